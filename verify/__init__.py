"""Checking: the kernel, the search for certificates, the claims and the report."""
