"""Markets with symmetric externality: Theorem 7's instance, and the limits of Theorems 6 and 8.

The tables' parameters may be symbolic, the number of buyers included.
"""

from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from algorithms.market.model import Market
from gamecert.core.formula import Scalar
from instances.market.building import Matrix, everyone, full_loss, symmetric_market

_HALF = Fraction(1, 2)


class Role(NamedTuple):
    """A buyer's gain by order, and the losses that it shares with each later buyer."""

    gains: list[Scalar]
    losses: Matrix


def theorem7_roles(buyers: Scalar, epsilon: Scalar) -> tuple[Role, Role]:
    """The first buyer, and each of the others.

    The paper leaves out buying nothing. Here it causes and suffers no loss, which makes it as
    tempting as it can be.
    """

    def losses(*rows: list[Scalar]) -> Matrix:
        return [[0] * 4, *([0, *(entry * full_loss(buyers) for entry in row)] for row in rows)]

    first = losses([1, 1, 4 * epsilon], [1, 1 - epsilon, 1], [1, 1, epsilon])
    other = losses([1, 1, 1], [1, 1 - epsilon, 1], [1, 1, 0])
    return Role([0, 1, 1, 1 - 4 * epsilon], first), Role([0, 0, 1, 1], other)


def theorem7_market(buyers: int, epsilon: Scalar) -> Market:
    """Two sellers. For 0 < ε ≤ 1/6 the best WRaE is 2ε and the worst is n − (n + 6)ε."""
    rest = everyone(buyers)[1:]
    first, other = theorem7_roles(buyers, epsilon)
    return _market([first, *(other for _ in rest)])


def theorem8_role(buyers: Scalar, epsilon: Scalar) -> Role:
    share = _HALF * full_loss(buyers)
    return Role([0, _HALF + epsilon], [[0, share], [share, 2 * share]])


def theorem8_market(buyers: int, epsilon: Scalar) -> Market:
    """One seller, and everyone buys. The WRaE is n(1/2 − ε) for 0 < ε ≤ 1/2."""
    return _market([theorem8_role(buyers, epsilon) for _ in everyone(buyers)])


TIE_CYCLE = ((0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1), (0, 0, 1))


def cycling_market() -> Market:
    """Three buyers and one seller. Best responses that move on ties go round `TIE_CYCLE`."""
    h = _HALF
    return symmetric_market(
        [[0, h], [0, 0], [0, h]],
        {(0, 1): [[h, 0], [h, h]], (0, 2): [[0, h], [h, h]], (1, 2): [[0, 0], [0, h]]},
    )


def two_step_market() -> Market:
    """Two buyers and one seller. From the optimum, where nobody buys, both buy in turn.

    The second move meets the first one's loss, which Equations 26 and 27 overlook.
    """
    return symmetric_market([[0, 1], [0, _HALF]], {(0, 1): [[0, 1], [Fraction(3, 4), 1]]})


def _market(roles: list[Role]) -> Market:
    losses = {(i, j): roles[i].losses for i, j in combinations(range(len(roles)), 2)}
    return symmetric_market([role.gains for role in roles], losses)
