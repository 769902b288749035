"""Pure equilibria and optima of games whose payoffs are sums over pairs of players."""
