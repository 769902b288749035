"""The constructions of the bilateral-trade paper."""
