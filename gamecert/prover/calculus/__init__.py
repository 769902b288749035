"""Proves the sign of a term with exp, ln and roots: by normal forms, bounds and derivatives."""
