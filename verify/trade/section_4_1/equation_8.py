from fractions import Fraction as F

from algorithms.trade.distribution import Atom, expected_gft, feedback_law
from algorithms.trade.protocol import gft, two_bits
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Nat,
    Real,
    Seq,
    all_of,
    between,
    claim,
    lemma,
    theorem,
    unit,
    use,
)
from gamecert.core.formula import Scalar
from instances.trade.hidden_block import PairRule, printed_pair, printed_widths, repaired_pair
from verify.trade.section_4_1.hiding import off_grid, sets
from verify.trade.section_4_1.tiling import SMALL, set_size, tiles, uniform, valuations


@claim("trade.eq7.pair", source="Equation 7")
def hindsight(i: Real, j: Real, cells: Real, narrow: Real, p: Real) -> ForAll:
    r"""A price in the hidden block trades with the long pair.

    On the printed sets and the repaired ones, it gains $\Delta$ from the long pair, which is one of
    $1/\delta$, and at least 0 from any other.
    """
    wide = cells * narrow

    def gains(pair: Real) -> list[Real]:
        return [gft(p, p, *rule(i, pair, wide, narrow)) for rule in (printed_pair, repaired_pair)]

    return ForAll(
        given=[narrow > 0, cells >= 1, between(i * wide, p, (i + 1) * wide)],
        then=all_of([gain == wide for gain in gains(i * cells)] + [gain >= 0 for gain in gains(j)]),
        but_not=all_of(gain >= narrow for gain in gains(j)),
        counterexample={"i": 0, "j": 1, "cells": 4, "narrow": "1/8", "p": "1/16"},
    )


def _one_term(size: Nat, x: Seq, j: Nat) -> ForAll:
    terms = [x[k] for k in range(size)]
    return ForAll(given=[j < size, all(term >= 0 for term in terms)], then=sum(terms) >= x[j])


def _one_pair(size: Nat, s: Seq, b: Seq, j: Nat, mass: Real, p: Real, gain: Real, T: Nat) -> ForAll:
    """No pair loses, so any one bounds a round's expected gain."""
    mean = expected_gft([Atom(s[k], b[k], mass) for k in range(size)], p, p)

    def part(k: int) -> Scalar:
        return mass * gft(p, p, s[k], b[k])

    return ForAll(
        given=[mass > 0, j < size, gft(p, p, s[j], b[j]) == gain],
        then=sum(mean for _ in range(T)) >= mass * gain * T,
        using=[lemma(part(j) == mass * gain), use(_one_term, x=part), lemma(mean >= mass * gain)],
    )


@theorem("trade.eq7", source="Equation 7", steps=["trade.eq7.pair", "trade.thm4.size"])
def hindsight_total(blocks: Nat, cells: Nat, i: Nat, narrow: Real, p: Real, T: Nat) -> list[ForAll]:
    r"""The best price gains at least δΔT.

    On the printed sets and the repaired ones, a price in the hidden block gains at least
    $\delta\Delta T$ in expectation.

    The expected total is the sum of the rounds' expected gains.
    """
    wide = cells * narrow

    def gains(rule: PairRule) -> ForAll:
        pairs = uniform(i, wide, narrow, rule)
        total = sum(expected_gft(pairs, p, p) for _ in range(T))
        long = {"j": i * cells, "mass": narrow, "gain": wide}
        return ForAll(
            given=[*tiles(blocks, cells, i, narrow), between(i * wide, p, (i + 1) * wide)],
            then=total >= narrow * wide * T,
            but_not=total >= wide * T,
            using=[
                use(set_size),
                use(hindsight, j=0),
                use(_one_pair, **valuations(pairs), **long, size=int(1 / narrow)),
            ],
            counterexample=SMALL | {"p": F(1, 8), "T": 1},
        )

    return [gains(printed_pair), gains(repaired_pair)]


@claim(
    "trade.eq8",
    source="Equation 8",
    expected="refuted",
    repair="trade.eq8.repaired",
    effect="None on the repaired sets, where feedback says nothing about the hidden block.",
    printed=r"$E[\sum_{t=1}^{T} GFT_t(p_t)] \le \delta(\Delta^2 + \delta)T$, for all learners that"
    r" do not post multiples of $\delta$.",
    sides=("the learner's expected gain", "the printed bound"),
)
def printed(p: Real, q: Real, r: Real) -> ForAll:
    r"""On the sets of Equation 6, no learner gains more than δ(Δ² + δ)T.

    At $\alpha = 2$ and $T = 2$, the bound holds for a learner that posts $p$, and then $q$ if that
    traded and $r$ if it did not.

    A trade hints at the hidden block. So it pays to stay after a trade, and to move to another
    block otherwise.
    """
    wide, narrow = printed_widths(F(2))
    gain = 0
    for pairs in sets(wide, narrow, printed_pair):
        now, stay, move = (expected_gft(pairs, x, x) for x in (p, q, r))
        trade = feedback_law(pairs, p, p)[3]
        gain += wide * (now + trade * stay + (1 - trade) * move)
    return ForAll(
        given=[off_grid(x, narrow) for x in (p, q, r)],
        then=gain <= 2 * narrow * (wide**2 + narrow),
        counterexample={"p": "3/64", "q": "3/64", "r": "19/64"},
    )


@claim("trade.eq8.outside", source="Equation 8")
def outside(i: Real, j: Real, wide: Real, narrow: Real, p: Real) -> ForAll:
    r"""A price outside [0, 1] gains nothing and learns nothing.

    If block $i$ and cell $j$ lie in $[0, 1]$, so does the repaired pair. A price below 0 then sees
    $(0, 1)$, and one above 1 sees $(1, 0)$.
    """
    s, b = repaired_pair(i, j, wide, narrow)
    seller, buyer = two_bits(p, p, s, b)
    inside = unit(i * wide, (i + 1) * wide, j * narrow, (j + 1) * narrow)
    return ForAll(
        given=[inside, ~unit(p)],
        then=all_of([unit(s, b), seller == (p > 1), buyer == (p < 0), gft(p, p, s, b) == 0]),
        but_not=b < 1,
    )


@theorem(
    "trade.eq8.repaired",
    source="Equation 8",
    steps=["trade.thm4.pair", "trade.thm4.hiding.repaired", "trade.eq8.outside"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def repaired() -> None:
    r"""On the repaired sets, no learner gains more than δ(Δ² + (1 − Δ)δ)T.

    On the repaired sets, any deterministic learner that posts single prices off the grid has
    expected gain at most $\delta(\Delta^2 + (1 - \Delta)\delta)T$.

    Its price is independent of $i$, so it lies in the hidden block with probability $\Delta$. One
    pair in $1/\delta$ trades, for a gain of $\Delta$ there and $\delta$ elsewhere. A price outside
    $[0, 1]$ gains nothing and learns nothing.
    """
