"""Nested intervals for social welfare, where §5 asserts a lower bound and gives no construction.

The interval starts near 0 and nearly always turns left, so sellers' valuations add almost nothing.
"""

from gamecert.core.formula import Scalar, jitable
from instances.trade.nested import Copy


@jitable
def right_chance(epsilon: Scalar) -> Scalar:
    """The probability of a right turn, against (2 − ε)-regret."""
    return epsilon / 2


@jitable
def lopsided_copy(epsilon: Scalar) -> Copy:
    """The interval starts where a low price and a high one earn the same welfare."""
    c = right_chance(epsilon)
    return 0, c, c + epsilon**2 / 16, 1
