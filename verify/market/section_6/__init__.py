"""The claims of §6."""
