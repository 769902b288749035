"""The claims of §4.1."""
