"""Runs ordinary Python functions on symbolic terms."""
