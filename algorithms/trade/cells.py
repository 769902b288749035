"""The exact cell decomposition of the price triangle 0 ≤ p ≤ q ≤ 1, for a finite support.

Cut both axes at 0, 1 and every valuation. Within a cell, each comparison between p, q and a
valuation has one outcome, so one sample decides whatever depends on those comparisons alone.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

from algorithms.trade.distribution import Distribution
from gamecert.core.formula import Scalar


class Interval(NamedTuple):
    """A non-empty interval of prices. `closed` says which of its ends it holds."""

    low: Fraction
    high: Fraction
    closed: tuple[bool, bool]

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def middle(self) -> Fraction:
        return (self.low + self.high) / 2

    def holds(self, price: Scalar) -> bool:
        above = self.low <= price if self.closed[0] else self.low < price
        return bool(above and (price <= self.high if self.closed[1] else price < self.high))

    def through(self, last: "Interval") -> "Interval":
        """From the start of this interval to the end of `last`."""
        return Interval(self.low, last.high, (self.closed[0], last.closed[1]))

    def __str__(self) -> str:
        if self.is_point:
            return f"{{{self.low}}}"
        return f"{'(['[self.closed[0]]}{self.low}, {self.high}{')]'[self.closed[1]]}"


class Cell(NamedTuple):
    """The pairs from two pieces of the axis that have p = q if `diagonal`, and else p < q."""

    p: Interval
    q: Interval
    diagonal: bool

    @property
    def dimension(self) -> int:
        """0 for a point, 1 for an open edge and 2 for an open face."""
        return (not self.p.is_point) + (not self.q.is_point and not self.diagonal)

    @property
    def sample(self) -> tuple[Fraction, Fraction]:
        p, q = self.p.middle, self.q.middle
        return (p, q) if self.diagonal or p < q else (p, (q + self.q.high) / 2)

    def holds(self, p: Scalar, q: Scalar) -> bool:
        return bool(self.p.holds(p) and self.q.holds(q) and (p == q if self.diagonal else p < q))


def pieces(distribution: Distribution) -> list[Interval]:
    """[0, 1] from left to right: each cut, and the open interval between it and the next."""
    values = {Fraction(value) for atom in distribution for value in (atom.seller, atom.buyer)}
    cuts = sorted({Fraction(0), Fraction(1)} | {value for value in values if 0 < value < 1})
    axis = [Interval(cuts[0], cuts[0], (True, True))]
    for low, high in pairwise(cuts):
        axis += [Interval(low, high, (False, False)), Interval(high, high, (True, True))]
    return axis


def cells(distribution: Distribution) -> Iterator[Cell]:
    """The cells, which partition the triangle. There are 2m² − 1 of them for m cuts."""
    for p, q in combinations_with_replacement(pieces(distribution), 2):
        if p == q:
            yield Cell(p, q, diagonal=True)
        if p != q or not p.is_point:
            yield Cell(p, q, diagonal=False)
