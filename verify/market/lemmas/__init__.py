"""The lemmas that the theorems for every n `use`. A theorem's certificate holds their proofs."""
