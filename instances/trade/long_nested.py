"""The nested adversaries at any horizon, still exact.

Round t's valuation has about t/2 digits, so only the turns are stored. They alone give the
order: each right turn adds a level above all earlier right turns', and each left turn one below
all earlier left turns'. Values are worked out only as deep as a question needs.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from algorithms.trade.draws import heads
from algorithms.trade.levels import DIGITS, Array, Enclosure, Levels
from algorithms.trade.valuations import Valuations
from gamecert.core.compiled import sized
from gamecert.core.formula import jitable
from instances.trade.nested import (
    Copy,
    choose_copy,
    left_copy,
    nested_step,
    right_copy,
    single_copy,
    walk,
)

FLOAT_DEPTH = 40
"""After this many turns the interval is narrower than the error allowed to a float."""


class _Nest:
    """One copy's T + 2 levels: its low end, the values of c, those of d, and its high end."""

    def __init__(self, copy: Copy, turns: Array) -> None:
        self.copy: Copy = (Fraction(copy[0]), copy[1], copy[2], Fraction(copy[3]))
        self.right = ~heads(turns).astype(bool)
        rounds = np.arange(1, len(turns) + 1, dtype=np.int32)
        self.depths = np.concatenate(
            ([0], rounds[self.right], rounds[~self.right][::-1], [0]), dtype=np.int32
        )
        self.last_c = int(self.right.sum())
        self.intervals = [self.copy[1:3]]

    def interval(self, depth: int) -> tuple[Fraction, Fraction]:
        """[c, d] after this many turns."""
        if depth > 4 * DIGITS:
            return _narrowed(self.copy[1:3], self.right[:depth])
        if depth >= len(self.intervals):
            known = len(self.intervals) - 1
            start = (self.copy[0], *self.intervals[known], self.copy[3])
            self.intervals += [step[:2] for step in walk(start, self.right[known:depth].tolist())]
        return self.intervals[depth]

    def exact(self, level: int) -> Fraction:
        depth, is_upper = int(self.depths[level]), level > self.last_c
        ends = self.interval(depth) if depth else (self.copy[0], self.copy[3])
        return ends[is_upper]

    def side(self, level: int, price: Fraction) -> int:
        depth = FLOAT_DEPTH
        while depth < self.depths[level]:
            c, d = self.interval(depth)  # The level lies strictly inside.
            if not c < price < d:
                return 1 if price >= d else -1
            depth *= 2
        value = self.exact(level)
        return (price > value) - (price < value)

    def floats(self) -> Array:
        values = np.full(
            len(self.depths), float(self.interval(min(FLOAT_DEPTH, len(self.right)))[0])
        )
        for level in np.flatnonzero(self.depths <= FLOAT_DEPTH):
            values[level] = self.exact(int(level))
        return values

    def total(self, levels: Array, signs: Array, digits: int) -> Enclosure:
        depth = math.ceil(digits / math.log10(3))
        shallow = self.depths[levels] <= depth
        distinct, group = np.unique(levels[shallow], return_inverse=True)
        counts = np.bincount(group, signs[shallow]).astype(int)
        terms = zip(distinct.tolist(), counts.tolist(), strict=True)
        total = sum((count * self.exact(level) for level, count in terms if count), Fraction(0))
        if shallow.all():
            return Enclosure(total, total)
        c, d = self.interval(depth)
        added, removed = (int((signs[~shallow] == sign).sum()) for sign in (1, -1))
        return Enclosure(total + added * c - removed * d, total + added * d - removed * c)


def _narrowed(interval: tuple[Fraction, Fraction], turns: Array) -> tuple[Fraction, Fraction]:
    """The interval after many turns. Each half of them acts as it would on [0, 1], scaled."""
    unit = Fraction(0), Fraction(1)
    if len(turns) <= 64:
        c, d = next(islice(walk((0, *unit, 1), turns.tolist()), len(turns) - 1, None))[:2]
    else:
        half = len(turns) // 2
        c, d = _narrowed(_narrowed(unit, turns[:half]), turns[half:])
    start, width = interval[0], interval[1] - interval[0]
    return start + width * c, start + width * d


class NestedLevels(Levels):
    """The levels of copies that lie side by side, in increasing order."""

    def __init__(self, copies: Sequence[Copy], turns: Sequence[Array]) -> None:
        self.nests = [_Nest(*pair) for pair in zip(copies, turns, strict=True)]
        self.size = len(turns[0]) + 2
        self.floats = np.concatenate([nest.floats() for nest in self.nests])

    def exact(self, level: int) -> Fraction:
        return self.nests[level // self.size].exact(level % self.size)

    def nearest(self, level: int) -> float:
        return float(self.floats[level])  # Deep levels are far closer together than floats are.

    def side(self, level: int, price: Fraction) -> int:
        return self.nests[level // self.size].side(level % self.size, price)

    def total(self, levels: Array, signs: Array, digits: int = DIGITS) -> Enclosure:
        total = Enclosure(Fraction(0), Fraction(0))
        for index, nest in enumerate(self.nests):
            mine = levels // self.size == index
            total = total.plus(nest.total(levels[mine] - index * self.size, signs[mine], digits))
        return total


@jitable
def _walk_levels(turns: Array, low: int) -> Array:
    """The same walk on the indices of the levels, where every step is 1."""
    high = low + len(turns) + 1
    c, d, offers = low, high, np.empty((2, len(turns)), np.int32)
    for t in range(len(turns)):
        c, d, offers[0, t], offers[1, t] = nested_step(c, d, 1, turns[t], low, high)
    return offers


@jitable
def _choose_offers(coins: Array, left: Array, right: Array) -> Array:
    offers = np.empty_like(left)
    for t in range(len(coins)):
        pair = choose_copy(coins[t], left[0, t], left[1, t], right[0, t], right[1, t])
        offers[0, t], offers[1, t] = pair
    return offers


def nested_valuations(delta: Fraction, turns: Array) -> Valuations:
    """Theorem 1's sequence, as repaired, from one uniform draw a round. It needs 0 < δ < 1."""
    seller, buyer = sized(_walk_levels, len(turns), turns)(turns, 0)
    return Valuations(NestedLevels([single_copy(delta)], [turns]), seller, buyer)


def twin_valuations(
    delta: Fraction, left_turns: Array, right_turns: Array, coins: Array
) -> Valuations:
    """Theorem 3's sequence, as repaired, from three uniform draws a round. It needs 0 < δ < 1/4."""
    levels = NestedLevels([left_copy(delta), right_copy(delta)], [left_turns, right_turns])
    offers = sized(_walk_levels, len(coins), left_turns, right_turns)
    left, right = offers(left_turns, 0), offers(right_turns, levels.size)
    seller, buyer = sized(_choose_offers, len(coins), coins)(coins, left, right)
    return Valuations(levels, seller, buyer)
