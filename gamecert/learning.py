"""Buyers who learn a data market: zooming, UCB, their regret, and seeded replicates."""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from algorithms.market.closeness import Closeness, closeness, common_lipschitz
from algorithms.market.means import Means, means_of
from algorithms.market.online import Learning, equilibrium_regret, learn
from algorithms.market.schedule import Phase, corollary_alpha
from algorithms.market.summary import Summary
from gamecert.core.replicates import Estimate, estimate, replicate
from instances.market.file import read_market
from instances.market.generated import additive_market, contested_market
from verify.market.plots.learning_curves import plot_regret, regret_figure, write_curves

__all__ = [
    "Closeness",
    "Estimate",
    "Learning",
    "Means",
    "Phase",
    "Summary",
    "additive_market",
    "closeness",
    "common_lipschitz",
    "contested_market",
    "corollary_alpha",
    "equilibrium_regret",
    "estimate",
    "learn",
    "means_of",
    "plot_regret",
    "read_market",
    "regret_figure",
    "replicate",
    "write_curves",
]
