"""Which orders of the Hamming cube lie in none of a buyer's shrinking balls.

Each order keeps the number of balls that miss it, so it is uncovered when that is all of them. A
ball starts as the whole cube, which changes no count, and sheds one sphere at a time: over its
life it touches each order at most once, and a round in which no ball shrinks costs nothing.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from gamecert.core.formula import jitable


class Spheres(NamedTuple):
    """`flips[starts[d] : starts[d + 1]]` are the bitmasks with d bits set."""

    flips: np.ndarray
    starts: np.ndarray


@cache
def spheres(sellers: int) -> Spheres:
    weights = np.bitwise_count(np.arange(1 << sellers))
    starts = np.concatenate(([0], np.cumsum(np.bincount(weights))))
    return Spheres(np.argsort(weights, kind="stable").astype(np.uint32), starts)


@jitable
def shed(misses: np.ndarray, cube: Spheres, centre: int, distance: int) -> int:
    """Take a ball's outer sphere away. Returns the most balls that miss one of its orders."""
    most = 0
    for flip in cube.flips[cube.starts[distance] : cube.starts[distance + 1]]:
        order = flip ^ centre
        misses[order] += 1
        most = max(most, misses[order])
    return most


@jitable
def first_uncovered(misses: np.ndarray, balls: int, origin: int) -> int:
    """The uncovered order whose XOR with `origin` is least, which favours no seller."""
    flip = 0
    while misses[flip ^ origin] != balls:
        flip += 1
    return flip ^ origin
