"""Classic results of online learning and game theory, proved for every size."""
