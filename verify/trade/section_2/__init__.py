"""The claims of §2."""
