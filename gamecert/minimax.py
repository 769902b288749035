"""The exact minimax α-regret of bilateral trade on a finite support."""

from algorithms.errors import InputError, LimitReached
from algorithms.games.watch import Watch
from algorithms.trade.minimax import Setting
from algorithms.trade.protocol import Feedback
from instances.formats.valuations import read_valuations
from verify.kernel.certificate import check
from verify.search.minimax import Minimax, minimax_regret

__all__ = [
    "Feedback",
    "InputError",
    "LimitReached",
    "Minimax",
    "Setting",
    "Watch",
    "check",
    "minimax_regret",
    "read_valuations",
]
