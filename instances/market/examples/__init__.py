"""Small commented markets, to run and to edit."""
