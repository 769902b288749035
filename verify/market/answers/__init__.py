"""What `game` and `sweep` say about a market."""
