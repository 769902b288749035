"""Mixed equilibria of two-player games."""
