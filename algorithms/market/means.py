"""A market as its learners meet it: each order's mean gain, and the externality it creates."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algorithms.market.model import Independent, Market, effective_utility
from algorithms.market.names import buyer_names
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar

MAX_BUYERS = 10_000
MAX_SELLERS = 20
MAX_ENTRIES = 2**22
"""The most buyers × orders."""

MAX_MEAN = 10**12


@dataclass(frozen=True)
class Means:
    """Arrays have a row per buyer and a column per order.

    Large markets repeat their values, so exact work is done once for each repeated one:
    `exact[i][level[i, order]]` is the pair that `gains` and `created` hold in floating point.
    """

    gains: np.ndarray
    created: np.ndarray
    level: np.ndarray
    exact: Sequence[Sequence[tuple[Fraction, Fraction]]]
    alpha: Fraction

    @property
    def buyers(self) -> int:
        return len(self.gains)

    @property
    def sellers(self) -> int:
        return int(self.gains.shape[1]).bit_length() - 1

    def utilities(self, buyer: int, alpha: Fraction) -> list[Fraction]:
        """The buyer's exact effective utility, by level. At α = 1 it is its share of welfare."""
        return [effective_utility(alpha, gain, created) for gain, created in self.exact[buyer]]

    def best_orders(self, buyer: int, alpha: Fraction) -> np.ndarray:
        """Every order with the highest effective utility, in increasing order."""
        utilities = self.utilities(buyer, alpha)
        best = max(utilities)
        return np.flatnonzero(np.array([u == best for u in utilities])[self.level[buyer]])

    def gaps(self, alpha: Fraction) -> np.ndarray:
        """Δ: what each order loses against the buyer's best, in floating point."""
        utilities = effective_utility(float(alpha), self.gains, self.created)
        return np.asarray(utilities.max(axis=1, keepdims=True) - utilities)


def means_of(market: Market | Means) -> Means:
    """Prepare a market for learning. One with joint externality is refused."""
    if isinstance(market, Means):
        return market
    orders, names = len(market.orders), buyer_names(market)
    if orders < 2 or orders & (orders - 1):
        raise InputError(f"learning needs 2^k orders for k ≥ 1 sellers, not {orders}")
    check_size(len(names), orders.bit_length() - 1)
    tables = [[list(gains)] for gains in market.gains]
    for (source, target), table in market.externality.items():
        if isinstance(table, Independent):
            tables[source].append(list(table.losses))
        elif all(loss == row[0] for row in table.losses for loss in row):
            tables[source].append([row[0] for row in table.losses])
        else:
            raise InputError(
                f"the externality from {excerpt(names[source])} to {excerpt(names[target])} is "
                "joint, and the paper has a learner only for independent externality"
            )
    levels, exact = zip(*map(_levels, tables), strict=True)
    for name, pairs in zip(names, exact, strict=True):
        if any(abs(mean) > MAX_MEAN for pair in pairs for mean in pair):
            raise InputError(f"{excerpt(name)} has a gain or an externality beyond ±{MAX_MEAN:.0e}")
    floats = [
        np.array(pairs, float).T[:, level] for pairs, level in zip(exact, levels, strict=True)
    ]
    gains, created = np.ascontiguousarray(np.stack(floats, axis=1))
    return Means(gains, created, np.stack(levels), exact, rational(market.alpha))


def check_size(buyers: int, sellers: int) -> None:
    if buyers < 1 or sellers < 1:
        raise InputError("a market needs at least one buyer and one seller")
    if sellers > MAX_SELLERS or buyers > MAX_BUYERS or buyers << sellers > MAX_ENTRIES:
        raise InputError(
            f"{buyers:,} buyers and {sellers:,} sellers are too many to learn: the limits are "
            f"{MAX_BUYERS:,}, {MAX_SELLERS}, and {MAX_ENTRIES:,} for buyers × 2^sellers"
        )


def _levels(tables: list[list[Scalar]]) -> tuple[np.ndarray, list[tuple[Fraction, Fraction]]]:
    """Group the orders whose gain (the first table) and losses (the rest) are the same objects.

    Hashing a fraction is slow, and equal values that stay apart cost only time.
    """
    identities = np.array([np.fromiter(map(id, table), np.int64) for table in tables])
    sequence = np.lexsort(identities)
    is_first = np.append(True, np.diff(identities[:, sequence]).any(axis=0))
    level = np.empty_like(sequence)
    level[sequence] = np.cumsum(is_first) - 1
    gains, *losses = tables
    return level, [
        (rational(gains[order]), sum((rational(table[order]) for table in losses), Fraction(0)))
        for order in sequence[is_first].tolist()
    ]
