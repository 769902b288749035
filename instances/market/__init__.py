"""The constructions of the data-market paper."""
