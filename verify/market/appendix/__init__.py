"""The claims of the appendix."""
