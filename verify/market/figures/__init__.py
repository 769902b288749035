"""The quick figures of every report."""
