"""Readers of statements that come as data: typed text, SMT-LIB and SymPy. Nothing is executed."""
