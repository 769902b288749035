"""The distinct valuations of a sequence, in increasing order: its levels.

A round is then two small integers, and comparing valuations is comparing integers. Floats only
filter: whatever they cannot decide within their known error is decided exactly.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamecert.core.exact import rational

Array: TypeAlias = NDArray[Any]

DIGITS = 1000
"""An exact answer with a longer denominator than this is given as an enclosure."""

ROUNDING = 2.0**-49
"""A generous bound on the relative error of a few floating-point operations."""


class Enclosure(NamedTuple):
    """Rigorous bounds on a number. They are equal where it is known exactly."""

    low: Fraction
    high: Fraction

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def plus(self, other: "Enclosure") -> "Enclosure":
        return Enclosure(self.low + other.low, self.high + other.high)

    @property
    def value(self) -> "Fraction | Enclosure":
        """The number itself if it is known, and otherwise these bounds."""
        return self.low if self.low == self.high else self


def enclosure(value: Fraction | Enclosure) -> Enclosure:
    """Bounds on a number, whether or not it is known exactly."""
    return value if isinstance(value, Enclosure) else Enclosure(value, value)


class Levels(ABC):
    """Distinct exact numbers in increasing order, addressed by their index."""

    floats: Array
    """Non-decreasing approximations."""

    error: float = ROUNDING
    """A level and a price in [0, 1] whose floats differ by more than this compare as those do."""

    denominator: int | None = None
    """A common denominator, where one is known that fits a machine integer."""

    def __len__(self) -> int:
        return len(self.floats)

    @abstractmethod
    def exact(self, level: int) -> Fraction:
        """The value of a level."""

    @abstractmethod
    def total(self, levels: Array, signs: Array, digits: int = DIGITS) -> Enclosure:
        """The sum of these levels, each times its sign. It is exact once `digits` is enough."""

    @abstractmethod
    def nearest(self, level: int) -> float:
        """The level as a float, correctly rounded."""

    def side(self, level: int, price: Fraction) -> int:
        """The sign of price − level."""
        value = self.exact(level)
        return (price > value) - (price < value)

    def sides(self, levels: Array, prices: Array) -> Array:
        """`side`, element by element. A float price means its shortest decimal."""
        gap = prices.astype(float, copy=False) - self.floats[levels]
        sides: Array = np.sign(gap)
        for index in np.flatnonzero(np.abs(gap) <= self.error):
            sides[index] = self.side(int(levels[index]), rational(prices[index]))
        return sides

    def position(self, price: Fraction) -> float:
        """A price on the scale of the indices: k at level k, and k + ½ between k and k + 1."""
        window = float(price) - self.error, float(price) + self.error
        start, stop = map(int, np.searchsorted(self.floats, window))
        level = bisect_left(range(stop), 0, start, key=lambda k: -self.side(k, price))
        return level if level < stop and self.side(level, price) == 0 else level - 0.5

    def numerators(self, limit: int) -> tuple[Array, int] | None:
        """The levels as exact integers over a denominator of at most `limit`, if there is one."""
        if self.denominator is None or self.denominator > min(limit, 0.25 / self.error):
            return None
        return np.rint(self.floats * self.denominator).astype(np.int64), self.denominator

    def fixed_point(self, terms: int) -> tuple[Array, int, float]:
        """The levels times a scale, as integers of which `terms` add up without overflow.

        Also returns the scale, and the largest error of an integer, which is 0 if they are exact.
        """
        scale = 2**61 // terms
        if exact := self.numerators(scale):
            return *exact, 0
        return np.rint(self.floats * scale).astype(np.int64), scale, 1 + self.error * scale

    def on_grid(self, steps: int) -> tuple[Array, Array]:
        """For each level, how many of the prices i/steps lie below it, and how many not above."""
        if exact := self.numerators(2**62 // steps):
            multiples, denominator = exact
            multiples *= steps
            below = (multiples + (denominator - 1)) // denominator
            return below.astype(np.int32), (multiples // denominator + 1).astype(np.int32)
        scaled = self.floats * steps
        nearest = np.rint(scaled).astype(np.int32)
        scaled -= nearest
        for level in np.flatnonzero(np.abs(scaled) <= self.error * steps):
            nearest[level] = index = self._last_price_at_most(int(level), steps)
            scaled[level] = -self.side(int(level), Fraction(index, steps))
        return nearest + (scaled > 0), nearest + (scaled >= 0)

    def _last_price_at_most(self, level: int, steps: int) -> int:
        start = max(0, int((self.floats[level] - self.error) * steps) - 1)
        stop = min(steps + 1, int((self.floats[level] + self.error) * steps) + 2)
        first_above = bisect_left(
            range(stop), 1, start, key=lambda i: self.side(level, Fraction(i, steps))
        )
        return first_above - 1
