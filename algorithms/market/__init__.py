"""Fixed-price data markets with externality."""
