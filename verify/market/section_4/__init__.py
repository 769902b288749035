"""The claims of §4."""
