"""The statements of the two papers, one result to a file."""
