"""The supremum of the welfare regret at equilibrium over all data markets of a shape."""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from verify.market.extremal.supremum import Extremal, extremal

__all__ = ["Extremal", "extremal"]
