"""Repeated bilateral trade: the best fixed price, learners, adversaries and their α-regret.

experiment = run_trade(read_valuations("rides.csv"), ["mw", "blocks"], curve=True)
plot_regret(experiment, "regret.pdf")
"""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from algorithms.trade.blocks import Expert, MultiplicativeWeights
from algorithms.trade.custom import Valuation
from algorithms.trade.hindsight import BestPrice, Objective, alpha_regret, best_price
from algorithms.trade.learners import Learner, blocks
from algorithms.trade.levels import Enclosure
from algorithms.trade.protocol import Feedback, gft, social_welfare
from algorithms.trade.regret import Adversary, Experiment, Result, fitted_exponent, run_trade
from algorithms.trade.valuations import Valuations, from_pairs
from algorithms.trade.weights import play_weights
from instances.trade.adversaries import adversary
from instances.trade.valuations_file import read_valuations
from verify.trade.plots.regret import plot_regret, write_curves

__all__ = [
    "Adversary",
    "BestPrice",
    "Enclosure",
    "Experiment",
    "Expert",
    "Feedback",
    "Learner",
    "MultiplicativeWeights",
    "Objective",
    "Result",
    "Valuation",
    "Valuations",
    "adversary",
    "alpha_regret",
    "best_price",
    "blocks",
    "fitted_exponent",
    "from_pairs",
    "gft",
    "play_weights",
    "plot_regret",
    "read_valuations",
    "run_trade",
    "social_welfare",
    "write_curves",
]
