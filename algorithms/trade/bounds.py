"""The paper's bounds on regret, as curves to draw beside a simulation."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.trade.levels import Array


class Bound(NamedTuple):
    """A bound on the expected regret, as a function of the horizon."""

    label: str
    at: Callable[[Array], Array]


def _curve(constant: float, power: float, log_power: float, rounds: Array) -> Array:
    return np.asarray(constant * rounds**power * np.log(rounds) ** log_power)


THEOREM_2 = Bound("Theorem 2: at most 5√(T ln T)", partial(_curve, 5, 1 / 2, 1 / 2))
THEOREM_3 = Bound("Theorem 3: at least √T/13", partial(_curve, 1 / 13, 1 / 2, 0))
THEOREM_5 = Bound("Theorem 5: at most 5T^¾√(ln T)", partial(_curve, 5, 3 / 4, 1 / 2))
THEOREM_6 = Bound("Theorem 6: at least T^⅔/288", partial(_curve, 1 / 288, 2 / 3, 0))


def theorem_1(alpha: Fraction) -> Bound:
    """For α < 2, under any feedback."""
    return Bound("Theorem 1: at least (2−α)T/8", partial(_curve, float(2 - alpha) / 8, 1, 0))


def theorem_4(alpha: Fraction) -> Bound:
    """For α > 1, with one price and at most two bits."""
    return Bound("Theorem 4: at least T/(128α³)", partial(_curve, 1 / float(128 * alpha**3), 1, 0))
