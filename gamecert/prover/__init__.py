"""Untrusted search. Nothing found here counts until the kernel has replayed it."""
