"""Millions of exact numbers, each held as a machine integer times one of a few units.

0.125 is 125 thousandths and 2/7 is 2 sevenths. A number too long for that is its own unit.
"""

import math
from array import array
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from algorithms.trade.levels import DIGITS, ROUNDING, Array, Enclosure, Levels
from gamecert.core.compiled import sized
from gamecert.core.formula import jitable

_HUGE = Fraction(2**500)  # Floats are cut off here, so that a product with a count stays finite.


class Multiples(NamedTuple):
    """Number i is `offset + counts[i] * units[kinds[i]]`."""

    counts: Array
    kinds: Array
    units: Sequence[Fraction]
    offset: Fraction = Fraction(0)

    def exact(self, index: int) -> Fraction:
        return Fraction(*self.ratio(index))

    def ratio(self, index: int) -> tuple[int, int]:
        """A numerator and a denominator, not in lowest terms."""
        top, bottom = self.units[self.kinds.item(index)].as_integer_ratio()
        offset, scale = self.offset.as_integer_ratio()
        return self.counts.item(index) * top * scale + offset * bottom, bottom * scale

    def fractions(self) -> list[Fraction]:
        return [self.exact(index) for index in range(len(self.counts))]

    def take(self, indices: Array) -> "Multiples":
        return self._replace(counts=self.counts[indices], kinds=self.kinds[indices])

    def rescaled(self, low: Fraction, high: Fraction) -> "Multiples":
        """The same numbers on the scale that has `low` at 0 and `high` at 1."""
        units = [unit / (high - low) for unit in self.units]
        moved = self._replace(units=units, offset=(self.offset - low) / (high - low))
        if abs(moved.offset) <= 100:
            return moved
        # In floats, so large an offset would cancel the digits that matter.
        spellings, _, spelling_of = moved.distinct()
        return as_multiples(spellings.fractions()).take(spelling_of)

    def floats(self) -> tuple[Array, float]:
        """Approximations, and a bound on their error for the numbers in [0, 1]."""
        units = [float(max(-_HUGE, min(unit, _HUGE))) for unit in self.units]
        values: Array = np.array(units)[self.kinds]
        values *= self.counts
        values += float(self.offset)
        return values, ROUNDING * (1 + abs(float(self.offset)))

    def first_outside_unit_interval(self) -> int | None:
        """The index of the first number that is not in [0, 1]."""
        values, error = self.floats()
        doubtful = np.flatnonzero((values <= error) | (values >= 1 - error))
        beyond = np.abs(values[doubtful] - 0.5) > 0.5 + error
        if beyond.any():
            doubtful = doubtful[: beyond.argmax() + 1]
        _, first, _ = self.take(doubtful).distinct()
        outside = (int(i) for i in doubtful[np.sort(first)] if not 0 <= self.exact(i) <= 1)
        return next(outside, None)

    def distinct(self) -> tuple["Multiples", Array, Array]:
        """The distinct spellings, where each first occurs, and which one each number has."""
        _, count_ids = np.unique(self.counts, return_inverse=True)
        keys = count_ids * len(self.units) + self.kinds
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        return self.take(first), first, inverse


def count_and_unit(number: Fraction) -> tuple[int, tuple[int, int]]:
    """A number as a count that fits 64 unsigned bits, and the two terms of its unit."""
    top, bottom = number.numerator, number.denominator
    if abs(top) < 2**64:
        return abs(top), (-1 if top < 0 else 1, bottom)
    return 1, (top, bottom)


def as_multiples(numbers: Sequence[Fraction]) -> Multiples:
    """Hold exact numbers in that form."""
    kinds: dict[tuple[int, int], int] = {}
    counts, chosen = [], []
    for number in numbers:
        count, unit = count_and_unit(number)
        counts.append(count)
        chosen.append(kinds.setdefault(unit, len(kinds)))
    units = [Fraction(*unit) for unit in kinds]
    return Multiples(np.array(counts, np.uint64), np.array(chosen, np.int32), units)


def shortest_decimals(floats: Array) -> Multiples:
    """Floats in [0, 1], each as the decimal that Python prints for it."""
    counts, places = array("Q"), array("H")
    for text in map(float.__repr__, floats):
        mantissa, _, exponent = text.partition("e")
        whole, _, decimals = mantissa.partition(".")
        counts.append(int(whole + decimals))
        places.append(len(decimals) - int(exponent or 0))
    kinds = np.frombuffer(places, np.uint16)
    units = [Fraction(1, 10**place) for place in range(kinds.max() + 1)]
    return Multiples(np.frombuffer(counts, np.uint64), kinds, units)


class MultipleLevels(Levels):
    """Levels held as multiples."""

    def __init__(self, numbers: Multiples) -> None:
        self.numbers = numbers
        self.floats, self.error = numbers.floats()
        np.maximum.accumulate(self.floats, out=self.floats)
        np.clip(self.floats, 0, 1, out=self.floats)
        denominator = numbers.offset.denominator
        for kind in np.flatnonzero(np.bincount(numbers.kinds)).tolist():
            denominator = math.lcm(denominator, numbers.units[kind].denominator)
            if denominator >= 2**62:
                return
        self.denominator = denominator

    def exact(self, level: int) -> Fraction:
        return self.numbers.exact(level)

    def nearest(self, level: int) -> float:
        top, bottom = self.numbers.ratio(level)
        return top / bottom

    def total(self, levels: Array, signs: Array, digits: int = DIGITS) -> Enclosure:
        terms = [self.numbers.offset * int(signs.sum())]
        for kind, count in self._counts_by_kind(levels, signs).items():
            terms.append(count * self.numbers.units[kind])
        total, scale = Fraction(0), 10**digits
        for term in terms:
            total += term
            if total.denominator > scale:
                floor = sum(term.numerator * scale // term.denominator for term in terms)
                return Enclosure(Fraction(floor, scale), Fraction(floor + len(terms), scale))
        return Enclosure(total, total)

    def _counts_by_kind(self, levels: Array, signs: Array) -> dict[int, int]:
        numbers = self.numbers
        if len(levels) < len(numbers.units):  # Then most kinds do not occur.
            numbers = numbers.take(levels)
            kinds, groups = np.unique(numbers.kinds, return_inverse=True)
            levels = np.arange(len(levels))
        else:
            kinds, groups = np.arange(len(numbers.units)), numbers.kinds
        halves = np.zeros((len(kinds), 2), np.int64)
        counts = numbers.counts.view(np.int64)
        sized(_add_halves, len(levels))(halves, counts, groups, levels, signs)
        sums = ((high << 32) + low for high, low in halves.tolist())
        return {kind: total for kind, total in zip(kinds.tolist(), sums, strict=True) if total}


@jitable
def _add_halves(halves: Array, counts: Array, groups: Array, levels: Array, signs: Array) -> None:
    """Add up the high and the low 32 bits of the counts apart, so that neither sum overflows."""
    for index in range(len(levels)):
        count, group, sign = counts[levels[index]], groups[levels[index]], int(signs[index])
        halves[group, 0] += sign * (count >> 32 & 0xFFFFFFFF)
        halves[group, 1] += sign * (count & 0xFFFFFFFF)
