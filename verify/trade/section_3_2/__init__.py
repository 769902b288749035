"""The claims of §3.2."""
