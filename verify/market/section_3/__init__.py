"""The claims of §3."""
