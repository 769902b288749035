"""Plots and pages of a user's own market results."""
