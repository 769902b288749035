"""The long experiments of `all --full`."""
