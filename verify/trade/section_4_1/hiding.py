"""What a single price sees of Theorem 4's sets."""

from fractions import Fraction as F

from algorithms.trade.distribution import Distribution, feedback_law
from algorithms.trade.protocol import gft, two_bits
from gamecert.audit.api import (
    ForAll,
    Formula,
    Real,
    all_of,
    claim,
    fact,
    floor,
    if_else,
    integer,
    lemma,
    unit,
)
from gamecert.core.formula import Scalar
from instances.trade.hidden_block import (
    PairRule,
    printed_pair,
    repaired_pair,
    repaired_widths,
)
from verify.trade.section_4_1.tiling import uniform


def sets(wide: F, narrow: F, rule: PairRule) -> list[Distribution]:
    return [uniform(i, wide, narrow, rule) for i in range(int(1 / wide))]


def off_grid(p: Real, narrow: F) -> Formula:
    return unit(p) & ~integer(p / narrow)


def laws(p: Real, rule: PairRule) -> list[tuple[Scalar, ...]]:
    """The feedback of each set, at Δ = 1/2 and δ = 1/8."""
    return [feedback_law(pairs, p, p) for pairs in sets(*repaired_widths(F(2)), rule)]


@claim(
    "trade.thm4.hiding",
    source="Equation 6",
    expected="refuted",
    repair="trade.thm4.hiding.repaired",
    printed=r"$S_i = \{(i\Delta, (i + 1)\Delta)\} \cup \bigcup_{j \ne i} "
    r"\bigcup_{k=0}^{\Delta/\delta - 1} \{(j\Delta + k\delta, j\Delta + (k + 1)\delta)\} "
    r"\cup \bigcup_{k=1}^{\Delta/\delta - 1} \{(i\Delta + k\delta, i\Delta + (k + "
    r"1)\delta)\}$. The proof goes on: “regardless of the $S_i$ selected by the "
    "adversary”, the feedback “follows the same distribution”.",
    sides=("the chance of a trade under $S_0$", "that under $S_1$"),
    effect="Theorem 4 holds, with its constant, on the sets that Figure 3's caption describes.",
)
def printed(p: Real) -> ForAll:
    r"""The sets of Equation 6 all give the same feedback.

    At $\Delta = 1/2$ and $\delta = 1/8$, a price $p$ off the grid trades as often under $S_0$ as
    under $S_1$.

    Inside the hidden block it trades with both the long pair and a short one, so with probability
    $2\delta$ and not $\delta$.
    """
    first, second = laws(p, printed_pair)
    return ForAll(
        given=[off_grid(p, F(1, 8))],
        then=first[3] == second[3],
        counterexample={"p": "3/16"},
    )


def in_block(i: Scalar, k: Scalar, cells: Scalar) -> Formula:
    return all_of([i * cells <= k, k < i * cells + cells])


def trading_pair(i: Scalar, k: Scalar, cells: Scalar) -> Scalar:
    """The one pair of S_i that trades with a price in cell k."""
    return i * cells if in_block(i, k, cells) else k


@claim("trade.thm4.pair", source="Figure 3")
def one_pair(i: Real, j: Real, k: Real, cells: Real, narrow: Real, p: Real) -> ForAll:
    r"""What each repaired pair shows to a price in cell k.

    Let a block have $m$ cells, and $k\delta < p < (k + 1)\delta$. Put $j^* = im$ if cell $k$ is in
    block $i$, and $j^* = k$ if not. In pair $j$ of $S_i$ the seller accepts if and only if $j \le
    k$, and the buyer if and only if $j > k$ or $j = j^*$. So only pair $j^*$ trades. It gains
    $\Delta$ in block $i$, and $\delta$ elsewhere.
    """
    hidden, trader = in_block(i, k, cells), j == trading_pair(i, k, cells)

    def shows(rule: PairRule) -> Formula:
        s, b = rule(i, j, cells * narrow, narrow)
        seller, buyer = two_bits(p, p, s, b)
        gain = if_else(trader, if_else(hidden, cells * narrow, narrow), 0)
        return all_of([seller == (j <= k), buyer == ((j > k) | trader), gft(p, p, s, b) == gain])

    first = floor(i) * floor(cells)
    ends = [floor(k), floor(k) + 1, first, first + floor(cells)]
    gaps = [(a, floor(j)) for a in ends] + [(a, floor(k)) for a in ends[2:]]
    return ForAll(
        given=[
            integer(i, j, k, cells),
            cells >= 1,
            narrow > 0,
            k * narrow < p,
            p < (k + 1) * narrow,
        ],
        then=shows(repaired_pair),
        but_not=shows(printed_pair),
        using=[
            lemma(first == i * cells),
            *(fact("floor_gap", gap) for a, b in gaps for gap in (a - b, b - a)),
        ],
        counterexample={"i": 0, "j": 1, "k": 1, "cells": 4, "narrow": "1/8", "p": "3/16"},
    )


@claim(
    "trade.thm4.feedback",
    source="Proof of Theorem 4",
    expected="refuted",
    repair="trade.thm4.feedback.repaired",
    effect="None: the proof needs only that the law is the same for every set.",
    printed="The feedback is $(1, 0)$ with probability "
    r"$\frac{1}{N_\delta}(j(p)\frac{\Delta}{\delta} + k(p) - 1)$.",
    sides=("the chance of $(1, 0)$", "the printed formula"),
)
def printed_law(p: Real) -> ForAll:
    r"""The printed law of the feedback.

    Even on the repaired sets, at $\Delta = 1/2$ and $\delta = 1/8$: a price in cell $k$ sees
    $(1, 0)$ with probability $(k - 1)/N$.

    In the first cell that would be negative.
    """
    return ForAll(
        given=[off_grid(p, F(1, 8))],
        then=all_of(law[2] == (floor(8 * p) - 1) / 8 for law in laws(p, repaired_pair)),
        counterexample={"p": "1/16"},
    )


@claim("trade.thm4.feedback.small", source="Proof of Theorem 4")
def small_law(p: Real) -> ForAll:
    r"""The repaired law, with two blocks.

    At $\Delta = 1/2$ and $\delta = 1/8$, under either repaired set, a price in cell $k$ sees
    $(1, 1)$ with probability $1/8$ and $(1, 0)$ with probability $k/8$.
    """

    def follows(rule: PairRule) -> Formula:
        return all_of((law[3] == F(1, 8)) & (law[2] == floor(8 * p) / 8) for law in laws(p, rule))

    return ForAll(
        given=[off_grid(p, F(1, 8))], then=follows(repaired_pair), but_not=follows(printed_pair)
    )
