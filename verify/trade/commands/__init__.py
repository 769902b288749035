"""The commands `trade`, `table` and `minimax`."""
