"""Markets of any size that keep the paper's ranges and the closeness assumption at λ = 1."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from algorithms.market.means import check_size
from algorithms.market.model import Independent, Market
from gamecert.core.errors import InputError
from gamecert.core.exact import rational


def additive_market(buyers: int, sellers: int, alpha: object = 0) -> Market:
    """Each dataset adds 1/k to the gain and harms nobody, so closeness holds at every α."""
    check_size(buyers, sellers)
    values = [Fraction(count, sellers) for count in range(sellers + 1)]
    gains = _table(values, np.bitwise_count(np.arange(1 << sellers)))
    return Market([gains] * buyers, {}, _share(alpha))


def contested_market(buyers: int, sellers: int, alpha: object = 0, seed: int = 0) -> Market:
    """Each buyer wants a random half of the datasets, and one of those costs the next buyer 1/2.

    The gains are set so that, at this α, an order that differs from the wanted one in d sellers
    has the gap (d − 1/2)/k. Society would have the harmful dataset dropped when α < 1 − 1/k.
    """
    check_size(buyers, sellers)
    if seed < 0:
        raise InputError(f"the seed must not be negative, and is {seed}")
    generator, share = np.random.default_rng(seed), _share(alpha)
    size = (sellers + 1) // 2
    losses = [Fraction(0), Fraction(1, 2) if buyers > 1 else Fraction(0)]
    gaps = [Fraction(max(0, 2 * distance - 1), 2 * sellers) for distance in range(sellers + 1)]
    # The empty order is `size` sellers away from the wanted one, and must gain nothing.
    values = [gaps[size] - gap + share * loss for gap in gaps for loss in losses]
    orders = np.arange(1 << sellers)
    gains, externality = [], {}
    for buyer in range(buyers):
        wanted = generator.choice(sellers, size, replace=False)
        harmful = orders >> wanted[0] & 1
        gains.append(_table(values, 2 * np.bitwise_count(orders ^ (1 << wanted).sum()) + harmful))
        if buyers > 1:
            externality[buyer, (buyer + 1) % buyers] = Independent(_table(losses, harmful))
    return Market(gains, externality, share)


def _share(alpha: object) -> Fraction:
    share = rational(alpha)
    if not 0 <= share <= 1:
        raise InputError("α must be from 0 to 1 in a generated market")
    return share


def _table(values: Sequence[Fraction], choice: np.ndarray) -> tuple[Fraction, ...]:
    return tuple(np.array(values, object)[choice].tolist())
