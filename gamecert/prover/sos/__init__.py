"""Refutes polynomial constraints by sums of squares, on FLINT's polynomials."""
