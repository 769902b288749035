"""The exact minimax α-regret on a finite support."""
