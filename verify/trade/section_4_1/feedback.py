"""The law of the feedback on Theorem 4's repaired sets, in one round and over all."""

from fractions import Fraction as F
from math import prod
from typing import Any

from algorithms.trade.distribution import Atom, feedback_law
from algorithms.trade.protocol import two_bits
from gamecert.audit.api import (
    ForAll,
    Function,
    Nat,
    Real,
    Seq,
    claim,
    floor,
    integer,
    invariant,
    termwise,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from instances.trade.hidden_block import repaired_pair
from verify.trade.section_4_1.hiding import one_pair, trading_pair
from verify.trade.section_4_1.tiling import SMALL, set_size, tiles, uniform, valuations

SOURCE = "Proof of Theorem 4"


def answers(p: Real, s: Scalar, b: Scalar, j: int, k: int, trader: int) -> Any:
    """In pair j, the seller accepts if j ≤ k, and the buyer if not, or if it is the trader."""
    return two_bits(p, p, s, b) == (j <= k, j > k or j == trader)


def law_of(n: int, s: Seq, b: Seq, mass: Scalar, p: Real) -> tuple[Scalar, ...]:
    return feedback_law([Atom(s[j], b[j], mass) for j in range(n)], p, p)


@claim("trade.thm4.count", source=SOURCE)
def count(size: Nat, s: Seq, b: Seq, k: int, trader: int, p: Real) -> ForAll:
    r"""How many pairs give each feedback.

    Of any number of pairs, let the seller accept in those up to $k$, and the buyer in one of these
    and in all that follow. Then that one shows $(1, 1)$, the others up to $k$ show $(1, 0)$, and
    the rest $(0, 1)$.
    """

    def counted(n: int) -> Any:
        sellers, trades = min(max(k + 1, 0), n), 1 if 0 <= trader < n else 0
        return law_of(n, s, b, 1, p) == (0, n - sellers, sellers - trades, trades)

    return ForAll(
        given=[trader <= k, all(answers(p, s[j], b[j], j, k, trader) for j in range(size))],
        then=counted(size),
        but_not=law_of(size, s, b, 1, p)[3] == 0,
        using=[invariant(counted, size)],
    )


def law_in_cell(k: Scalar, N: Scalar) -> tuple[Scalar, ...]:
    """The chances of (0, 0), (0, 1), (1, 0) and (1, 1)."""
    if k < 0:
        return 0, 1, 0, 0
    if k >= N:
        return 0, 0, 1, 0
    return 0, (N - k - 1) / N, k / N, 1 / N


def _scaled(N: Real, k: Real, mass: Real, x: Real, y: Real, z: Real) -> ForAll:
    counts: tuple[Scalar, ...] = (N, 0, 0) if k < 0 else (0, N, 0) if k >= N else (N - k - 1, k, 1)
    return ForAll(
        given=[N > 0, N * mass == 1, (x, y, z) == counts],
        then=(0, mass * x, mass * y, mass * z) == law_in_cell(k, N),
    )


def _weighed(size: Nat, N: Nat, s: Seq, b: Seq, k: int, trader: int, p: Real, mass: Real) -> ForAll:
    """From counts to chances."""
    _, x, y, z = law_of(size, s, b, 1, p)
    return ForAll(
        given=[
            size == N > 0,
            N * mass == 1,
            trader <= k,
            (0 <= trader < N) == (0 <= k < N),
            all(answers(p, s[j], b[j], j, k, trader) for j in range(size)),
        ],
        then=law_of(size, s, b, mass, p) == law_in_cell(k, N),
        using=[use(count), use(_scaled, x=x, y=y, z=z)],
    )


@theorem(
    "trade.thm4.feedback.repaired",
    source=SOURCE,
    steps=["trade.thm4.pair", "trade.thm4.size", "trade.thm4.count"],
)
def repaired_law(blocks: Nat, cells: Nat, i: Nat, narrow: Real, k: int, p: Real) -> ForAll:
    r"""The law of the feedback, without the −1.

    On every repaired set, a price in cell $k$ of the $N$ sees $(1, 1)$ with probability $1/N$,
    $(1, 0)$ with probability $k/N$, and otherwise $(0, 1)$.

    The seller accepts in pairs $0$ to $k$, the buyer in one of those, and in all that follow. A
    price below 0 always sees $(0, 1)$, and one above 1 always $(1, 0)$.
    """
    wide, N, size = cells * narrow, blocks * cells, int(1 / narrow)
    pairs, trader = uniform(i, wide, narrow), trading_pair(i, k, cells)

    def answered(j: int) -> Any:
        return answers(p, *repaired_pair(i, j, wide, narrow), j, k, trader)

    return ForAll(
        given=[*tiles(blocks, cells, i, narrow), k * narrow < p < (k + 1) * narrow],
        then=feedback_law(pairs, p, p) == law_in_cell(k, N),
        but_not=feedback_law(pairs, p, p)[2] == (k - 1) / N,
        using=[
            use(set_size),
            termwise(answered, size, using=lambda j: [use(one_pair, j=j)]),
            use(_weighed, **valuations(pairs), size=size, N=N, trader=trader, mass=narrow),
        ],
        counterexample=SMALL | {"k": 1, "p": F(3, 8)},
    )


def chance(i: int, cells: int, narrow: Real, p: Real, signal: Real) -> Scalar:
    """That of one of the signals 0 to 3, under S_i."""
    law = feedback_law(uniform(i, cells * narrow, narrow), p, p)
    return sum(law[z] if signal == z else 0 for z in range(4))


def _in_a_cell(p: Real, narrow: Real) -> ForAll:
    k = floor(p / narrow)
    return ForAll(given=[narrow > 0, ~integer(p / narrow)], then=k * narrow < p < (k + 1) * narrow)


def _one_round(
    blocks: Nat, cells: Nat, i: Nat, other: Nat, narrow: Real, p: Real, signal: Real
) -> ForAll:
    k = floor(p / narrow)
    return ForAll(
        given=[*tiles(blocks, cells, i, narrow), other < blocks, ~integer(p / narrow)],
        then=chance(i, cells, narrow, p, signal) == chance(other, cells, narrow, p, signal),
        using=[use(_in_a_cell), use(repaired_law, k=k), use(repaired_law, i=other, k=k)],
    )


def _equal_factors(T: Nat, x: Seq, y: Seq) -> ForAll:
    return ForAll(
        given=[all(x[t] == y[t] for t in range(T))],
        then=prod(x[:T]) == prod(y[:T]),
    )


@theorem("trade.thm4.hiding.repaired", source="Figure 3", steps=["trade.thm4.feedback.repaired"])
def repaired(
    blocks: Nat, cells: Nat, i: Nat, other: Nat, narrow: Real, T: Nat, learner: Function, seen: Seq
) -> ForAll:
    r"""With pairs of zero length under the long one, the sets cannot be told apart.

    Let the last union of Equation 6 be $\bigcup_{k=1}^{\Delta/\delta - 1} \{(i\Delta + k\delta,
    i\Delta + k\delta)\}$. Then for a deterministic learner that posts single prices off the grid,
    the whole history of feedback is independent of $i$.

    Number the four signals from 0. A price is any function of the round and of the number whose
    digits in base 4 are the signals so far. The rounds' pairs are independent, so a history's
    probability is the product of its signals' chances, and none of those involves $i$.
    """

    def price(t: int) -> Real:
        return learner(t, sum(seen[r] * 4**r for r in range(t)))

    def factor(block: int, t: int) -> Scalar:
        return chance(block, cells, narrow, price(t), seen[t])

    here, there = ([factor(block, t) for t in range(T)] for block in (i, other))
    off_grid = all(not integer(price(t) / narrow) for t in range(T))
    return ForAll(
        given=[*tiles(blocks, cells, i, narrow), other < blocks, off_grid],
        then=prod(here) == prod(there),
        but_not=prod(here) == narrow**T,
        using=[
            termwise(
                lambda t: factor(i, t) == factor(other, t),
                T,
                using=lambda t: [use(_one_round, p=price(t), signal=seen[t])],
            ),
            use(_equal_factors, x=here, y=there),
        ],
        counterexample=SMALL
        | {"other": 1, "T": 1, "learner": lambda t, past: F(3, 8), "seen": [1]},
    )
