"""HTML, Markdown and JSON from one list of results."""
