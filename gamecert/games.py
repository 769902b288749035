"""Your own market or game: exact equilibria, the optimum, WRaE, and certificates of them."""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from algorithms.market.accounts import Account, accounts
from algorithms.market.certificate import Certified, certify
from algorithms.market.dynamics import best_response_dynamics, improving_cycle
from algorithms.market.floats import is_equilibrium
from algorithms.market.guarantees import Guarantee, Scope, Violation, scope
from algorithms.market.model import Independent, Joint, Market, utility, welfare
from algorithms.market.phases import PhaseDiagram, Piece
from algorithms.market.solve import MarketSolution, solve, solve_egalitarian
from algorithms.market.sweep import sweep
from algorithms.market.tensor import normal_form
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Move, Trajectory
from gamecert.finite.solution import Outcome, Solution
from instances.market.document import make_market
from instances.market.examples.catalogue import example_names, example_path
from instances.market.file import read_market, write_market
from verify.market.answers.game import analyse
from verify.market.plots.phases import phase_figure, plot_phases

__all__ = [
    "Account",
    "Certified",
    "Guarantee",
    "Independent",
    "InputError",
    "Joint",
    "LimitReached",
    "Market",
    "MarketSolution",
    "Move",
    "Outcome",
    "PhaseDiagram",
    "Piece",
    "Scope",
    "Solution",
    "Trajectory",
    "Violation",
    "Watch",
    "accounts",
    "analyse",
    "best_response_dynamics",
    "certify",
    "example_names",
    "example_path",
    "improving_cycle",
    "is_equilibrium",
    "make_market",
    "normal_form",
    "phase_figure",
    "plot_phases",
    "read_market",
    "scope",
    "solve",
    "solve_egalitarian",
    "sweep",
    "utility",
    "welfare",
    "write_market",
]
