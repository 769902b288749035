"""Results of our own, beyond the paper."""
