"""A sequence of valuations, exact however long it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.trade.levels import DIGITS, ROUNDING, Array, Enclosure, Levels
from algorithms.trade.multiples import Multiples, as_multiples, shortest_decimals
from algorithms.trade.ordering import sort_levels
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational

MAX_ROUNDS = 20_000_000


@dataclass(frozen=True, eq=False)
class Valuations:
    """In round t the seller's valuation is level `seller[t]`, and the buyer's `buyer[t]`."""

    levels: Levels
    seller: Array
    buyer: Array

    def __len__(self) -> int:
        return len(self.seller)

    def pair(self, t: int) -> tuple[Fraction, Fraction]:
        """The exact (s, b) of a round, counted from 0."""
        return self.levels.exact(int(self.seller[t])), self.levels.exact(int(self.buyer[t]))

    def pairs(self) -> list[tuple[Fraction, Fraction]]:
        """Every round, exactly. For short sequences."""
        return [self.pair(t) for t in range(len(self))]

    def take(self, rounds: Array | slice) -> "Valuations":
        """The sequence of these rounds."""
        return Valuations(self.levels, self.seller[rounds], self.buyer[rounds])

    @cached_property
    def gains(self) -> Array:
        """What a trade would gain in each round, as a float; 0 where none is possible."""
        gains: Array = self.levels.floats[self.buyer]
        gains -= self.levels.floats[self.seller]
        return np.maximum(gains, 0, out=gains)

    def exact_gains(self) -> Array:
        """`gains`, as fractions."""
        return np.array([max(b - s, Fraction(0)) for s, b in self.pairs()], object)

    def total_gain(self, rounds: Array, digits: int = DIGITS) -> Enclosure:
        """The sum of b − s over these rounds."""
        buyers, sellers = self.buyer[rounds], self.seller[rounds]
        signs = np.repeat(np.array([1, -1], np.int8), len(buyers))
        return self.levels.total(np.concatenate((buyers, sellers)), signs, digits)


def from_multiples(numbers: Multiples) -> Valuations:
    """The sequence whose valuations, all in [0, 1], are s₁, b₁, s₂, b₂, …"""
    levels, level_of = sort_levels(numbers)
    return Valuations(levels, level_of[0::2].copy(), level_of[1::2].copy())


def from_pairs(pairs: Iterable[Iterable[object]]) -> Valuations:
    """The sequence of these (seller, buyer) pairs. A float means its shortest decimal."""
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError(f"expected pairs, not {excerpt(pairs)}; `read_valuations` reads a file")
    pairs = pairs if isinstance(pairs, np.ndarray) else list(pairs)
    check_rounds(len(pairs))
    if (floats := _valid_floats(pairs)) is not None:
        _refuse_noise(floats, floats)
        return from_multiples(shortest_decimals(floats))
    numbers: list[Fraction] = []
    inexact: list[float] = []
    for row, pair in enumerate(pairs, 1):
        try:
            written = list(pair) if isinstance(pair, Iterable) else []
            cells = list(map(rational, written))
            if len(cells) != 2 or isinstance(pair, str):
                raise InputError(f"expected a seller and a buyer, found {excerpt(pair)}")
            if not all(0 <= cell <= 1 for cell in cells):
                raise InputError("a valuation is outside [0, 1]")
        except InputError as error:
            raise InputError(f"round {row}: {error}") from None
        numbers += cells
        inexact += (cell for cell in written if isinstance(cell, float))
    if inexact:
        _refuse_noise(np.array(numbers, float), np.array(inexact))
    return from_multiples(as_multiples(numbers))


def _refuse_noise(values: Array, floats: Array) -> None:
    """Refuse a seller who is above a buyer by rounding alone, as 0.1 + 0.2 is above 0.3."""
    pairs = values.reshape(-1, 2)
    sellers, buyers = map(np.unique, pairs[pairs[:, 0] < pairs[:, 1]].T)
    below = np.append(-1, buyers)[buyers.searchsorted(sellers)]
    for seller, buyer in np.column_stack((sellers, below))[sellers - below <= ROUNDING].tolist():
        # Among millions of floats some are this close by chance, but not to a simple number too.
        exact = Fraction(seller)
        for simple in (exact.limit_denominator(10**5), round(exact, 10)):
            if simple and abs(simple - exact) <= ROUNDING and (seller in floats or buyer in floats):
                raise InputError(
                    f"the valuations {seller} and {buyer} may both be {simple}, apart from"
                    " rounding; round them, or give fractions or strings"
                )


def _valid_floats(pairs: Array | list[Any]) -> Array | None:
    """s₁, b₁, s₂, b₂, … if all are floats in [0, 1]. Those are read much faster than fractions."""
    if isinstance(pairs, list) and not all(
        isinstance(pair, tuple | list)
        and len(pair) == 2
        and isinstance(pair[0], float)
        and isinstance(pair[1], float)
        for pair in pairs
    ):
        return None
    table = np.asarray(pairs)
    if table.dtype != np.float64 or table.shape[1:] != (2,) or np.ma.is_masked(pairs):
        return None
    return table.ravel() if ((table >= 0) & (table <= 1)).all() else None


def check_rounds(rounds: int) -> int:
    """Refuse a horizon that is empty or past the limit. Callers may write 1e6."""
    if not 1 <= rounds <= MAX_ROUNDS or rounds % 1:
        raise InputError(f"the number of rounds must be from 1 to {MAX_ROUNDS:,}")
    return int(rounds)
