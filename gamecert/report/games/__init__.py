"""The answer about one game, for programs, terminals and pages."""
