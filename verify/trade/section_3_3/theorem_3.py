from fractions import Fraction as F

from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.protocol import gft
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    claim,
    exact,
    real,
    sqrt,
    theorem,
)
from gamecert.core.formula import Scalar
from instances.trade.nested import (
    choose_copy,
    left_copy,
    printed_twin_delta,
    right_copy,
    twin_delta,
)
from verify.trade.section_3_1.theorem_1 import offers, starts_well, within


def state(delta: Real) -> tuple[list[Formula], list[tuple[Scalar, Scalar]]]:
    """Hypotheses on the two copies' intervals, and the eight equally likely next offers."""
    left = left_copy(delta), real("c_left"), real("d_left")
    right = right_copy(delta), real("c_right"), real("d_right")
    pairs = [choose_copy(x, *a, *b) for x in (0, 1) for a in offers(*left) for b in offers(*right)]
    return [4 * delta < 1, within(*left), within(*right)], pairs


def margin(delta: Real, rounds: Real) -> Real:
    """The regret that the proof reaches, less √T/13."""
    best = (F(1, 4) - delta) * (rounds / 2 + sqrt(rounds) / 3)
    regret: Real = alpha_regret(best, rounds / 16, 2)
    return regret - sqrt(rounds) / 13


@claim("trade.thm3.start", source="Proof of Theorem 3")
def start(delta: Real) -> ForAll:
    r"""Both copies start inside [0, 1].

    For $0 < \delta < 1/4$, each starts from an interval of width $\delta$, in a range within $[0,
    1]$.
    """
    fits = starts_well(left_copy(delta), delta) & starts_well(right_copy(delta), delta)
    return ForAll(
        given=[delta > 0, 4 * delta < 1],
        then=fits,
        but_not=ForAll(given=[delta > 0, 3 * delta < 1], then=fits),
    )


@claim("trade.eq5.round", source="Equation 5")
def learner(delta: Real, p: Real, q: Real) -> ForAll:
    """Any prices trade with at most one of four offers.

    Whatever the past, a round's expected gain is at most $1/16$.
    """
    given, pairs = state(delta)
    mean = sum(gft(p, q, s, b) for s, b in pairs) / 8
    return ForAll(given=given, then=mean <= F(1, 16), but_not=mean <= F(1, 17))


@theorem(
    "trade.eq5",
    source="Equation 5",
    steps=["trade.thm3.start", "trade.thm1.invariant", "trade.coin", "trade.eq5.round"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def learner_total() -> None:
    """A learner gains at most T/16.

    Against the two repaired copies, any deterministic learner's expected gain is at most $T/16$.

    A round's three coins are independent of the past, and so of the prices.
    """


@claim("trade.thm3.offers", source="Proof of Theorem 3")
def hindsight(delta: Real) -> ForAll:
    r"""Every offer is worth nearly 1/4.

    Whatever the past, each offer has $b - s \ge 1/4 - \delta$.
    """
    given, pairs = state(delta)
    return ForAll(
        given=given,
        then=all_of(b - s >= F(1, 4) - delta for s, b in pairs),
        but_not=all_of(b - s >= F(1, 4) - delta / 2 for s, b in pairs),
    )


@claim("trade.thm3.majority", source="Proof of Theorem 3")
def majority(rounds: Real, lefts: Real) -> ForAll:
    r"""The copy that is chosen more often leads by a random walk.

    $\max(X, T - X) = T/2 + |2X - T|/2$.
    """
    most = max(lefts, rounds - lefts)
    return ForAll(then=most == rounds / 2 + abs(2 * lefts - rounds) / 2, but_not=most == rounds / 2)


@claim("trade.thm3.last-step", source="Proof of Theorem 3")
def last_step(rounds: Real) -> ForAll:
    r"""With δ = 1/T the closing inequality holds from T = 6188.

    For $T \ge 6188$, $(1/4 - \delta)(T/2 + \sqrt{T}/3) - T/8 \ge \sqrt{T}/13$. It fails at 6187.
    """
    closes = margin(printed_twin_delta(rounds), rounds) >= 0
    return ForAll(
        given=[rounds >= 6188],
        then=closes & (margin(printed_twin_delta(exact(6187)), exact(6187)) < 0),
        but_not=ForAll(given=[rounds >= 6187], then=closes, counterexample={"rounds": 6187}),
    )


@claim("trade.thm3.every-horizon", source="Proof of Theorem 3")
def every_horizon(rounds: Real, root: Real) -> ForAll:
    r"""With δ ≤ 1/(130√T) it holds for every T.

    For $T \ge 1$ and $r \ge \sqrt{T}$, the adversary's $\delta = 1/(130 r)$ is in $(0, 1/4)$ and
    meets the closing inequality.
    """
    delta = twin_delta(root)
    return ForAll(
        given=[rounds >= 1, root >= sqrt(rounds)],
        then=(delta > 0) & (4 * delta < 1) & (margin(delta, rounds) >= 0),
        but_not=margin(1 / (129 * root), rounds) >= 0,
        counterexample={"rounds": 1, "root": 1},
    )


@theorem(
    "trade.thm3",
    source="Theorem 3",
    steps=[
        "trade.eq5",
        "trade.thm1.invariant",
        "trade.thm3.offers",
        "trade.thm3.majority",
        "trade.lemma1",
        "trade.thm3.every-horizon",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION, Assumption.YAO],
)
def lower_bound() -> None:
    r"""Even full feedback forces 2-regret of order √T.

    For every $T \ge 1$, not only large $T$, $R_T^{2,\star} \ge \sqrt{T}/13$.

    Play two copies of the repaired nested intervals. A learner gains at most $T/16$. The price that
    one copy's offers share gains at least $1/4 - \delta$ whenever that copy is chosen, and by Lemma
    1 the more frequent copy is chosen at least $T/2 + \sqrt{T}/3$ times in expectation.
    """
