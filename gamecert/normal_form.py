"""Games given by their payoffs: pure, mixed and correlated equilibria, exactly."""

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.certificates import pure_certificate
from gamecert.finite.correlated import CorrelatedRange, correlated_range
from gamecert.finite.dense import (
    best_response_dynamics,
    dominant_strategies,
    pure_equilibria,
    solve,
)
from gamecert.finite.dominance import Dominance, iterated_dominance
from gamecert.finite.dynamics import Move, Trajectory
from gamecert.finite.files import read_game
from gamecert.finite.mixtures import Interval, expected_utilities
from gamecert.finite.nash import MixedEquilibria, OneEquilibrium, mixed_equilibria, one_equilibrium
from gamecert.finite.nfg import read_nfg, write_nfg
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.payoff_arrays import make_game, matrix_game
from gamecert.finite.solution import Outcome, Solution
from gamecert.kernel.certificate import check
from gamecert.report.games.analysis import analyse

__all__ = [
    "CorrelatedRange",
    "Dominance",
    "InputError",
    "Interval",
    "LimitReached",
    "MixedEquilibria",
    "Move",
    "NormalForm",
    "OneEquilibrium",
    "Outcome",
    "Solution",
    "Trajectory",
    "Watch",
    "analyse",
    "best_response_dynamics",
    "check",
    "correlated_range",
    "dominant_strategies",
    "expected_utilities",
    "iterated_dominance",
    "make_game",
    "matrix_game",
    "mixed_equilibria",
    "one_equilibrium",
    "pure_certificate",
    "pure_equilibria",
    "read_game",
    "read_nfg",
    "solve",
    "write_nfg",
]
