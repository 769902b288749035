"""Markets with joint externality: Theorem 5's instance, and what lies beyond Lemma 4."""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from algorithms.market.model import Independent, Joint, Market
from gamecert.core.formula import Scalar
from instances.market.building import BOTH, FIRST, NONE, SECOND, check_count, everyone, full_loss

Loss: TypeAlias = Callable[[int, int, int, int], Scalar]
"""`loss(i, j, a, b)` is what buyer i's order a costs buyer j, who orders b."""

MAX_SELLERS = 10


def theorem5_block(sellers: int) -> tuple[int, int]:
    """The orders a and b. With one seller, one of them has to be buying nothing."""
    return (NONE, FIRST) if sellers == 1 else (FIRST, SECOND)


def theorem5_gain(sellers: int, order: int, *, printed: bool = False) -> int:
    """As printed, the orders a and b gain 1. With one seller that gives buying nothing a gain, so
    the repaired instance has no gains there.
    """
    return 1 if order in theorem5_block(sellers) and (printed or sellers > 1) else 0


def theorem5_loss(sellers: int) -> Loss:
    return _pennies(theorem5_block(sellers), Fraction(1, 2))


def theorem5_market(sellers: int, alpha: Scalar, *, printed: bool = False) -> Market:
    """Two buyers who have no pure equilibrium unless α = 1/2."""
    check_count("sellers", sellers, 1, MAX_SELLERS)
    gains = [theorem5_gain(sellers, order, printed=printed) for order in range(1 << sellers)]
    return _two_buyers(gains, theorem5_loss(sellers), alpha)


def collapse_market(alpha: Scalar, epsilon: Scalar) -> Market:
    """Two buyers and two sellers. Unless α = 1/2, the best WRaE is 2 − ε, for 0 < ε < 1.

    It is Theorem 5's instance with a stake of ε, in which buying both gains 1 too. The buyers
    cannot rest among the harmless orders, so both buying both is the only equilibrium.
    """
    gains = [0 if order == NONE else 1 for order in range(BOTH + 1)]
    return _two_buyers(gains, _pennies((FIRST, SECOND), epsilon), alpha)


def exposed_market(alpha: Scalar, epsilon: Scalar, *, victim_decides: bool) -> Market:
    """Two buyers and one seller. A loss of 1 comes with its source's purchase, or its victim's.

    Buying gains ε more than the buyer's share of that loss, so both buy. The WRaE is 2(1 − α − ε)
    if the source decides, and 2(α − ε) if the victim does, while that is not negative.
    """
    share = 1 - alpha if victim_decides else alpha
    table = Joint([[0, 1], [0, 1]] if victim_decides else [[0, 0], [1, 1]])
    return Market([[0, share + epsilon]] * 2, {(0, 1): table, (1, 0): table}, alpha)


def hub_market(buyers: int) -> Market:
    """Whoever buys creates a loss of 1: buyer 0 spreads it, and the others aim it at buyer 0.

    Once symmetrised, buyer 0 creates n/2.
    """
    rivals = everyone(buyers)[1:]
    spread = {(0, rival): Independent([0, full_loss(buyers)]) for rival in rivals}
    aimed = {(rival, 0): Independent([0, 1]) for rival in rivals}
    return Market([[0, 1]] * buyers, spread | aimed, Fraction(1, 2))


def _pennies(block: tuple[int, int], stake: Scalar) -> Loss:
    """In the block, buyer 0 loses the stake on a match, and else buyer 1. Outside, both lose 1."""

    def loss(source: int, target: int, a: int, b: int) -> Scalar:
        if a not in block or b not in block:
            return 1
        return stake if (a == b) == (target == 0) else 0

    return loss


def _two_buyers(gains: list[int], loss: Loss, alpha: Scalar) -> Market:
    orders = range(len(gains))
    tables = {
        (i, j): Joint([[loss(i, j, a, b) for b in orders] for a in orders])
        for i, j in ((1, 0), (0, 1))
    }
    return Market([gains, gains], tables, alpha)
