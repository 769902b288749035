"""The claims of §4.3."""
