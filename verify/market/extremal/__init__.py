"""The supremum of WRaE over all markets of a shape."""
