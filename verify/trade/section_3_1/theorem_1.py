from fractions import Fraction as F

from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.protocol import gft
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Nat,
    Real,
    Seq,
    all_of,
    claim,
    lemma,
    termwise,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from instances.trade.nested import (
    Copy,
    nested_pairs,
    nested_step,
    repaired_step,
    single_copy,
    single_delta,
)
from verify.trade.samples import total_gain
from verify.trade.section_3_1.invariant import last_interval, shared_price


def within(copy: Copy, c: Real, d: Real) -> Formula:
    """[c, d] is an interval that this copy can reach."""
    return all_of([copy[1] <= c, c < d, d <= copy[2]])


def offers(copy: Copy, c: Real, d: Real) -> list[tuple[Scalar, Scalar]]:
    """The next valuations after a left turn and after a right turn."""
    step = repaired_step(d - c, 1)  # The step depends only on the present width.
    return [nested_step(c, d, step, turn, copy[0], copy[3])[2:] for turn in (0, 1)]


def starts_well(copy: Copy, width: Real) -> Formula:
    """The first interval has this width and lies in its range, which lies in [0, 1]."""
    low, c, d, high = copy
    return all_of([d - c == width, low >= 0, low <= c, d <= high, high <= 1])


@claim("trade.thm1.start", source="Proof of Theorem 1")
def start(delta: Real) -> ForAll:
    r"""The construction starts inside [0, 1].

    For $0 < \delta < 1$, the first interval has width $\delta$ and lies in a range within $[0, 1]$.
    """
    fits = starts_well(single_copy(delta), delta)
    return ForAll(
        given=[delta > 0, delta < 1], then=fits, but_not=ForAll(given=[delta > 0], then=fits)
    )


@claim("trade.eq3.round", source="Equation 3")
def learner(delta: Real, c: Real, d: Real, p: Real, q: Real) -> ForAll:
    r"""Any prices trade with at most one of the two offers.

    Whatever the past, a round's expected gain is at most $(1 + \delta)/4$.
    """
    mean: Scalar = sum(gft(p, q, s, b) for s, b in offers(single_copy(delta), c, d)) / 2
    return ForAll(
        given=[delta < 1, within(single_copy(delta), c, d)],
        then=mean <= (1 + delta) / 4,
        but_not=mean <= F(1, 4),
    )


@theorem(
    "trade.eq3",
    source="Equation 3",
    steps=["trade.thm1.start", "trade.thm1.invariant", "trade.coin", "trade.eq3.round"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def learner_total() -> None:
    r"""A learner gains at most (1 + δ)T/4.

    Against the repaired nested intervals, any deterministic learner's expected gain is at most
    $(1 + \delta)T/4$.

    A round's turn is independent of the past, and so of the prices.
    """


@claim("trade.eq4.round", source="Equation 4")
def hindsight(delta: Real, c: Real, d: Real) -> ForAll:
    r"""Every offer is worth nearly 1/2.

    Whatever the past, each offer has $b - s \ge (1 - \delta)/2$.
    """
    copy = single_copy(delta)
    gains = [b - s for s, b in offers(copy, c, d)]
    return ForAll(
        given=[delta < 1, within(copy, c, d)],
        then=all_of(gain >= (1 - delta) / 2 for gain in gains),
        but_not=all_of(gain >= (1 - delta / 2) / 2 for gain in gains),
    )


def _wide_offers(T: Nat, s: Seq, b: Seq, low: Real, high: Real, p: Real, least: Real) -> ForAll:
    """Offers that reach from a price to an end of the range."""
    return ForAll(
        given=[
            low + least <= p <= high - least,
            all(s[t] <= p <= b[t] and (s[t] == low or b[t] == high) for t in range(T)),
        ],
        then=total_gain([(s[t], b[t]) for t in range(T)], p) >= least * T,
        using=[termwise(lambda t: gft(p, p, s[t], b[t]) >= least, T)],
    )


@theorem(
    "trade.eq4",
    source="Equation 4",
    steps=["trade.thm1.start", "trade.thm1.invariant", "trade.eq4.round"],
)
def hindsight_total(T: Nat, turns: Seq, delta: Real, p: Real) -> ForAll:
    r"""The best price gains at least (1 − δ)T/2.

    On every outcome of the repaired nested intervals, the price that all offers share gains at
    least $(1 - \delta)T/2$.
    """
    low, first, last, high = copy = single_copy(delta)
    pairs, (c, _) = nested_pairs(delta, turns[:T]), last_interval(copy, turns[:T])
    return ForAll(
        given=[delta > 0, delta < 1, p == c],
        then=total_gain(pairs, p) >= (1 - delta) / 2 * T,
        but_not=total_gain(pairs, p) >= T / 2,
        using=[
            lemma(3**T > 0),
            lemma((last - first) / 3**T > 0),
            use(shared_price, low=low, c=first, d=last, high=high),
            use(
                _wide_offers,
                s=[s for s, _ in pairs],
                b=[b for _, b in pairs],
                low=low,
                high=high,
                least=(1 - delta) / 2,
            ),
        ],
    )


@claim("trade.thm1.last-step", source="Proof of Theorem 1")
def last_step(eps: Real, delta: Real) -> ForAll:
    r"""The closing inequality holds exactly when δ ≤ ε/(8 − 2ε).

    For $\varepsilon \in (0, 1]$, a round's regret $(1 - \delta)/2 - (2 - \varepsilon)(1 +
    \delta)/4$ is at least $\varepsilon/8$ if and only if $\delta \le \varepsilon/(8 -
    2\varepsilon)$. Any $\delta < \varepsilon/8$ will do, and the adversary's is positive and that
    small.
    """
    enough = alpha_regret((1 - delta) / 2, (1 + delta) / 4, 2 - eps) >= eps / 8
    limit, chosen = eps / (8 - 2 * eps), single_delta(eps)
    return ForAll(
        given=[eps > 0, eps <= 1],
        then=(enough == (delta <= limit)) & (chosen > 0) & (chosen < eps / 8) & (eps / 8 < limit),
        but_not=enough == (delta <= eps / 8),
    )


@theorem(
    "trade.thm1",
    source="Theorem 1",
    steps=["trade.eq3", "trade.eq4", "trade.thm1.last-step"],
    assumes=[Assumption.YAO],
)
def lower_bound() -> None:
    r"""No learner has sublinear α-regret for α < 2.

    With full feedback, for all $\varepsilon \in (0, 1]$ and all $T$,
    $R_T^{2-\varepsilon,\star} \ge \varepsilon T/8$.

    Play the repaired nested intervals. The last step compares Equations 3 and 4.
    """
