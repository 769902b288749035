"""Plots and tables of a user's own trade results."""
