"""The claims of §3.1."""
