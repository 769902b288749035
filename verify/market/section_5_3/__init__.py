"""The claims of §5.3."""
