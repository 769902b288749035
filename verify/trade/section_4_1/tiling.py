"""Theorem 4's sets, for any number of blocks and cells."""

from fractions import Fraction as F
from typing import Any

from algorithms.trade.distribution import Atom, Distribution
from gamecert.audit.api import ForAll, Nat, Real, claim, lemma, use
from gamecert.core.formula import Scalar
from instances.trade.hidden_block import PairRule, hidden_set, repaired_pair

SMALL: dict[str, Any] = {"blocks": 2, "cells": 2, "i": 0, "narrow": F(1, 4)}


def uniform(i: int, wide: Scalar, narrow: Scalar, rule: PairRule = repaired_pair) -> Distribution:
    """S_i, as a uniform distribution."""
    return [Atom(s, b, narrow) for s, b in hidden_set(i, wide, narrow, rule)]


def valuations(pairs: Distribution) -> dict[str, list[Scalar]]:
    """For the sequences `s` and `b` of a lemma."""
    return {"s": [pair.seller for pair in pairs], "b": [pair.buyer for pair in pairs]}


def tiles(blocks: int, cells: int, i: int, narrow: Real) -> list[Any]:
    """So many blocks of so many cells of this width make up [0, 1], and i is one of them."""
    return [narrow > 0, blocks * cells * narrow == 1, i < blocks]


def _truncated(x: Real, n: Nat) -> ForAll:
    return ForAll(given=[x == n], then=int(x) == n)


@claim("trade.thm4.size", source="Equation 6")
def set_size(blocks: Nat, cells: Nat, i: Nat, narrow: Real) -> ForAll:
    r"""A set has a pair for each cell.

    If $n$ blocks of $m$ cells tile $[0, 1]$, then $1/\delta = nm$, and the cells $im$ to
    $im + m - 1$ of block $i$ are among those.
    """
    N, first = blocks * cells, i * cells
    return ForAll(
        given=tiles(blocks, cells, i, narrow),
        then=int(1 / narrow) == N and 0 <= first < first + cells <= N,
        but_not=first + cells == N,
        using=[lemma(cells >= 1), lemma(1 / narrow == N), use(_truncated, x=1 / narrow, n=N)],
        counterexample=SMALL,
    )
