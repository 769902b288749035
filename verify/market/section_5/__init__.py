"""The claims of §5."""
