"""The claims of §3.3."""
