"""The eight-point distribution behind the T^(2/3) lower bound (§4.3)."""

from fractions import Fraction as F

from algorithms.trade.distribution import Atom, Distribution
from gamecert.core.formula import Scalar


def eight_point(eps: Scalar) -> Distribution:
    """Price 1/4 is best when ε > 0 and price 3/4 when ε < 0. The paper takes |ε| < 1/12."""
    base = F(1, 8)
    return (
        Atom(F(0), F(1, 4), base + eps),
        Atom(F(1, 4), F(1, 2), base),
        Atom(F(1, 2), F(3, 4), base),
        Atom(F(3, 4), F(1), base - eps),
        Atom(F(1, 6), F(1, 4), base - eps),
        Atom(F(1, 4), F(1, 3), base),
        Atom(F(2, 3), F(3, 4), base),
        Atom(F(3, 4), F(5, 6), base + eps),
    )
