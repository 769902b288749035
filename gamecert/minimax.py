"""The exact minimax α-regret of bilateral trade on a finite support."""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from algorithms.trade.minimax.regret import Minimax, minimax_regret
from algorithms.trade.minimax.setting import Setting
from algorithms.trade.protocol import Feedback
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.watch import Watch
from gamecert.kernel.certificate import check
from instances.trade.valuations_file import read_valuations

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
