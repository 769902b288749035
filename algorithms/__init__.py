"""The mathematics that runs: one implementation for fractions, floats and symbolic terms."""
