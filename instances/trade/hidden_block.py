"""One long interval among many short ones, which a single price cannot find (Theorem 4).

[0, 1] is cut into blocks of width Δ (`wide`), and those into cells of width δ (`narrow`). The
set S_i has one pair of valuations for each cell. In block i, the first spans the whole block.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from algorithms.trade.draws import uniform_index
from algorithms.trade.levels import Array
from algorithms.trade.valuations import Valuations, from_pairs
from gamecert.core.formula import Scalar, jitable
from instances.trade.shift import shift_pairs

PairRule: TypeAlias = Callable[[Scalar, Scalar, Scalar, Scalar], tuple[Scalar, Scalar]]


@jitable
def printed_pair(i: Scalar, j: Scalar, wide: Scalar, narrow: Scalar) -> tuple[Scalar, Scalar]:
    """Pair j of S_i as in Equation 6, for 0 ≤ j < 1/δ. The long pair overlaps short ones."""
    start = j * narrow
    if start == i * wide:
        return start, start + wide
    return start, start + narrow


@jitable
def repaired_pair(i: Scalar, j: Scalar, wide: Scalar, narrow: Scalar) -> tuple[Scalar, Scalar]:
    """Pair j of S_i as in Figure 3's caption: under the long pair, the others have no length."""
    start, end = printed_pair(i, j, wide, narrow)
    if i * wide < start and start < (i + 1) * wide:
        return start, start
    return start, end


@jitable
def printed_widths(alpha: Scalar) -> tuple[Scalar, Scalar]:
    """(Δ, δ) as printed. They tile [0, 1] only where 2α is an integer."""
    return 1 / (2 * alpha), 1 / (8 * alpha**2)


@jitable
def repaired_widths(blocks: Scalar) -> tuple[Scalar, Scalar]:
    """(Δ, δ) for n blocks of 2n cells each. Pass n as a Fraction."""
    return 1 / blocks, 1 / (2 * blocks**2)


def block_count(alpha: Fraction) -> int:
    """The integer n nearest to 2α; a half rounds up."""
    return math.floor(2 * alpha + Fraction(1, 2))


def hidden_set(
    i: int, wide: Fraction, narrow: Fraction, rule: PairRule = repaired_pair
) -> list[tuple[Fraction, Fraction]]:
    """The set S_i, whose 1/δ pairs are equally likely."""
    return [rule(i, j, wide, narrow) for j in range(int(1 / narrow))]


def hidden_valuations(
    alpha: Fraction,
    block_draw: Scalar,
    shift_draw: Fraction | None,
    draws: Array,
    rule: PairRule = repaired_pair,
) -> Valuations:
    """Theorem 4's sequence, from uniform draws: two at the start, then one a round.

    With None for the shift, the valuations are neither halved nor shifted.
    """
    blocks = block_count(alpha)
    pairs = hidden_set(uniform_index(blocks, block_draw), *repaired_widths(Fraction(blocks)), rule)
    support = from_pairs(pairs if shift_draw is None else shift_pairs(pairs, shift_draw))
    return support.take((draws * len(pairs)).astype(np.int32))
