"""The supremum of the welfare regret at equilibrium over all data markets of a shape."""

from verify.search.extremal import Extremal, extremal

__all__ = ["Extremal", "extremal"]
