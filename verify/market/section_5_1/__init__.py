"""The claims of §5.1."""
