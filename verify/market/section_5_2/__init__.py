"""The claims of §5.2."""
