"""Trusted checkers for finite problems. Each derives its obligations from the statement."""
