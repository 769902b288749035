"""Games given by their payoffs: pure, mixed and correlated equilibria, exactly."""

from algorithms.errors import InputError, LimitReached
from algorithms.games.dense import (
    best_response_dynamics,
    dominant_strategies,
    pure_equilibria,
    solve,
)
from algorithms.games.dynamics import Move, Trajectory
from algorithms.games.mixed import expected_utilities
from algorithms.games.normal_form import NormalForm
from algorithms.games.payoff_arrays import make_game
from algorithms.games.solution import Outcome, Solution
from algorithms.games.watch import Watch
from instances.formats.nfg import read_nfg, write_nfg
from verify.kernel.certificate import check
from verify.search.correlated import CorrelatedRange, correlated_range
from verify.search.normal_form import MixedEquilibria, mixed_equilibria, pure_certificate

__all__ = [
    "CorrelatedRange",
    "InputError",
    "LimitReached",
    "MixedEquilibria",
    "Move",
    "NormalForm",
    "Outcome",
    "Solution",
    "Trajectory",
    "Watch",
    "best_response_dynamics",
    "check",
    "correlated_range",
    "dominant_strategies",
    "expected_utilities",
    "make_game",
    "mixed_equilibria",
    "pure_certificate",
    "pure_equilibria",
    "read_nfg",
    "solve",
    "write_nfg",
]
