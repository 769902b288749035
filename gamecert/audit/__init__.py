"""What a claim is, and how it gets its verdict and its evidence."""
