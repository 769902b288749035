"""Markets with independent externality: the instances of Theorems 1 and 2, and a market of ties.

Every buyer of an instance has the same kind of menu. A menu's parameters may be symbolic, the
number of buyers included, so one claim about it covers the instances of all sizes.
"""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from algorithms.market.model import Independent, Market
from gamecert.core.formula import Scalar
from instances.market.building import NONE, check_count, everyone, full_loss

OWN, OTHER = 1, 2
"""After buying nothing, the kinds of order in Theorem 1: the buyer's own seller, or any other."""

MAX_SELLERS = 16


class Menu(NamedTuple):
    """By order: a buyer's gain, and the loss that it causes each other buyer."""

    gains: Sequence[Scalar]
    losses: Sequence[Scalar]


def theorem1_menu(buyers: Scalar, epsilon: Scalar, *, printed: bool = False) -> Menu:
    """By kind of order. As printed, buying nothing gains 1 − ε, where the model says 0."""
    return Menu([1 - epsilon if printed else 0, 1, 1 - epsilon], [0, full_loss(buyers), 0])


def theorem1_kind(order: int, own: int) -> int:
    return NONE if order == NONE else OWN if order == own else OTHER


def theorem1_market(buyers: int, epsilon: Scalar, *, printed: bool = False) -> Market:
    """One seller for each buyer, and no intervention. The WRaE is n(1 − ε) for 0 < ε ≤ 1."""
    check_count("buyers", buyers, 2, MAX_SELLERS)
    kinds = theorem1_menu(buyers, epsilon, printed=printed)

    def menu(buyer: int) -> Menu:
        kind = [theorem1_kind(order, 1 << buyer) for order in range(1 << buyers)]
        return Menu([kinds.gains[k] for k in kind], [kinds.losses[k] for k in kind])

    return _market([menu(buyer) for buyer in range(buyers)], 0)


def theorem2_menu(buyers: Scalar, alpha: Scalar, epsilon: Scalar) -> Menu:
    return Menu([0, 0, 1 - alpha - epsilon, 1], [0, 0, 0, full_loss(buyers)])


def theorem2_market(buyers: int, alpha: Scalar, epsilon: Scalar) -> Market:
    """Two sellers, and everyone buys both. The WRaE is n(1 − α − ε) for 0 < ε ≤ 1 − α."""
    return _market([theorem2_menu(buyers, alpha, epsilon) for _ in everyone(buyers)], alpha)


def tied_menu(buyers: Scalar, alpha: Scalar) -> Menu:
    return Menu([0, alpha], [0, full_loss(buyers)])


def tied_market(buyers: int, alpha: Scalar) -> Market:
    """One seller, whose data gains just what the platform charges for the harm that it does.

    All 2^n profiles are equilibria. The best WRaE is 0 and the worst is n(1 − α).
    """
    return _market([tied_menu(buyers, alpha) for _ in everyone(buyers)], alpha)


def _market(menus: Sequence[Menu], alpha: Scalar) -> Market:
    tables = [Independent(menu.losses) for menu in menus]
    externality = {(i, j): tables[i] for i, j in permutations(range(len(menus)), 2)}
    return Market([menu.gains for menu in menus], externality, alpha)
