"""Mixed equilibria of any number of players. The search is in floats; the kernel checks it."""
