"""Your own market or game: exact equilibria, the optimum, WRaE, and certificates of them."""

from algorithms.errors import InputError, LimitReached
from algorithms.games.dynamics import Move, Trajectory
from algorithms.games.solution import Outcome, Solution
from algorithms.games.watch import Watch
from algorithms.market.accounts import Account, accounts
from algorithms.market.dynamics import best_response_dynamics, improving_cycle
from algorithms.market.guarantees import Guarantee, Scope, Violation, scope
from algorithms.market.model import Independent, Joint, Market, is_equilibrium, utility, welfare
from algorithms.market.solve import MarketSolution, solve, solve_egalitarian
from algorithms.market.sweep import PhaseDiagram, Piece, sweep
from algorithms.market.tensor import normal_form
from instances.examples.catalogue import example_names, example_path
from instances.formats.market_document import make_market
from instances.formats.market_file import read_market, write_market
from verify.report.phase_plot import phase_figure, plot_phases
from verify.search.market_certificate import Certified, certify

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
