"""Finite games: equilibria and optimal welfare."""
