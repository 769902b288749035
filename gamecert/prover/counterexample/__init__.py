"""The search for a point at which a statement fails: numerical first, and then exact."""
