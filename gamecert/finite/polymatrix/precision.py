"""Lets a search prune in 64-bit integers, however long the game's numbers are.

Long numbers are rounded. The search then leaves a margin, and what survives is decided exactly.
If rounding hides so much that the survivors pile up, the search starts again on exact numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from gamecert.finite.polymatrix.game import Array, Polymatrix

T = TypeVar("T")

_MAX_SUM = 2**56
"""What the terms of one sum may add up to, so that differences and bounds fit in 64 bits."""

_MAX_WASTED_WORK = 2**24
"""How many table entries may be read in deciding profiles that rounding let through."""


class _TooCoarse(Exception):
    pass


@dataclass
class Scaled:
    """A game's tables times `scale`. If `rounded`, each entry is too large by less than 1."""

    game: Polymatrix
    scale: Fraction
    rounded: bool
    _wasted: int = 0

    def count_false_positives(self, profiles: int) -> None:
        """Count profiles that survived only through rounding."""
        self._wasted += profiles * min(self.game.players * self.game.own.size + 500, 2**17)
        if self.rounded and self._wasted > _MAX_WASTED_WORK:
            raise _TooCoarse


def search_scaled(game: Polymatrix, terms: int, search: Callable[[Scaled], T]) -> T:
    """Run `search` on tables in which a sum of `terms` entries cannot overflow."""
    try:
        return search(_in_64_bits(game, _MAX_SUM // terms))
    except _TooCoarse:
        factor = 2**16  # so that an entry can be shared out almost evenly
        own, pair = (table.astype(object) * factor for table in (game.own, game.pair))
        return search(Scaled(Polymatrix(own, pair), Fraction(factor), False))


def _in_64_bits(game: Polymatrix, room: int) -> Scaled:
    largest = game.largest
    if game.own.dtype != object and largest <= room:
        factor = 1 << (room // max(largest, 1)).bit_length() - 1
        return Scaled(Polymatrix(game.own * factor, game.pair * factor), Fraction(factor), False)
    top, bottom = largest.as_integer_ratio()
    scale = Fraction(2) ** (room.bit_length() - top.bit_length() + bottom.bit_length() - 2)
    own, pair = (rounded_up(table, scale).astype(np.int64) for table in (game.own, game.pair))
    return Scaled(Polymatrix(own, pair), scale, True)


def rounded_up(table: Array, scale: Fraction) -> Array:
    """The least integers that are at least `table * scale`."""
    if scale.numerator > 1:
        table = table.astype(object, copy=False) * scale.numerator
    ceilings: Array = -(table // -scale.denominator)
    return ceilings
