"""The claims of §4.2."""
