"""The supremum of the welfare regret at equilibrium over all data markets of a shape."""

from verify.market.extremal.supremum import Extremal, extremal

__all__ = ["Extremal", "extremal"]
