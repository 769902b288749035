"""A clean run of Algorithm 1 in which the purchase that Equation 11 overlooks matters."""

from fractions import Fraction as F

from algorithms.market.confidence import covers, is_close, squared_radius, zooming_index
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    claim,
    exact,
    implies,
    ln,
    sqrt,
    theorem,
)

T = 120_000
N = 3508
"""The purchase that takes a radius below 1/5."""

BEST = F(2, 5)
GAPS = (F(0), F(1, 5), F(2, 5), F(2, 5), F("0.600001"), F(1))
"""By the number of sellers in which an order differs from the dominant one."""

LAG = F("0.00001")


def reward(flips: int, purchase: int) -> F:
    """What an order pays at this purchase, until the worst order is activated."""
    if flips == 1:
        return -LAG
    return F(-1, 2) if (flips, purchase) == (4, N) else F(0)


@claim("market.lemma2.witness.numbers", source="Lemma 2")
def numbers() -> ForAll:
    r"""The witness's market is close, and its rewards are within their radii.

    The gaps $0, 1/5, 2/5, 2/5, 0.600001, 1$ are close at $k = 5$ and $\lambda = 1$, and
    $32N < T$. One to four sellers from the dominant order, the mean of the rewards is within the
    radius after $N - 1$ purchases. Two to four sellers from it, that also holds after $N$.
    """

    def within(flips: int, n: int) -> Formula:
        mean = (exact(reward(flips, 1)) * (n - 1) + reward(flips, n)) / n
        return exact(squared_radius(ln(T), n)) >= (mean - (BEST - GAPS[flips])) ** 2

    close = (is_close(1, exact(flips) / 5, F(1, 5), gap) for flips, gap in enumerate(GAPS))
    before = (within(flips, N - 1) for flips in (1, 2, 3, 4))
    after = (within(flips, N) for flips in (2, 3, 4))
    return ForAll(then=all_of([*close, 32 * exact(N) < T, *before, *after]), but_not=within(1, N))


@claim("market.lemma2.witness.radii", source="Lemma 2")
def radii(n: Real, c: Real, mean: Real, error: Real, log: Real) -> list[ForAll]:
    r"""How the witness's orders cover and rank.

    The radius $c^*$ after $N - 1$ purchases is below $1/4$. Up to then a radius is at least $c^*$
    and covers $1/5$; from $N$ on it is below $1/5$. The index is at least $2c^*$ at mean 0
    and $c \ge c^*$, and at mean $-10^{-5}$ and $c \ge 4/5$. It is less at a mean of at most 0
    and $c < 1/5$, and at mean $-10^{-5}$ and $c = c^*$. A reward equal to its expectation keeps a
    mean within its radius.
    """
    edge, c2 = squared_radius(ln(T), N - 1), squared_radius(ln(T), n)
    level = 2 * sqrt(edge)
    early = implies(n <= N - 1, (c2 >= edge) & covers(1, F(1, 5), c2))
    ranks = [
        sqrt(edge) < F(1, 4),
        implies(c >= sqrt(edge), zooming_index(0, c) >= level),
        implies(c >= F(4, 5), zooming_index(-LAG, c) >= level),
        implies((mean <= 0) & (c < F(1, 5)), zooming_index(mean, c) < level),
        zooming_index(-LAG, sqrt(edge)) < level,
    ]
    return [
        ForAll(
            given=[n >= 0],
            then=early & implies(n >= N, c2 < F(1, 25)),
            but_not=implies(n >= N - 1, c2 < F(1, 25)),
            counterexample={"n": N - 1},
        ),
        ForAll(
            then=all_of(ranks),
            but_not=implies(c >= F(1, 5), zooming_index(0, c) >= level),
            counterexample={"c": "1/5"},
        ),
        ForAll(
            given=[n >= 0, error**2 <= squared_radius(log, n)],
            then=(error * n / (n + 1)) ** 2 <= squared_radius(log, n + 1),
            but_not=error**2 <= squared_radius(log, n + 1),
        ),
    ]


@theorem(
    "market.lemma2.witness",
    source="Lemma 2",
    steps=["market.lemma1.first", "market.lemma2.witness.numbers", "market.lemma2.witness.radii"],
    assumes=[Assumption.INDUCTION, Assumption.INSTANTIATION],
)
def witness() -> None:
    r"""A clean run activates the neighbour of an active order, though both gaps exceed 3/5.

    At $k = 5$, $\lambda = 1$ and $T = 120000$, some market with close gaps has a clean run of
    positive probability in which an order with the gap 0.600001 stops covering its neighbour $w$,
    whose gap is 1, and $w$ is activated.

    Let $N = 3508$. There is no externality. The dominant order $d$ has the mean $2/5$, the gaps
    depend on the distance from $d$, and $w$ is opposite $d$. Buying nothing is two sellers from
    $d$. Until $w$ is activated, let $d$'s neighbours pay $-10^{-5}$ and the others 0, except that
    an order four sellers from $d$ pays $-1/2$ at its $N$-th purchase. Afterwards let each pay its
    mean. Laws on a few points give all this a positive probability.

    Start from a neighbour of $w$. Its opposite, a neighbour of $d$, is among the first orders to be
    uncovered: activate that one. Later, activate $w$ as soon as it is uncovered. Until then, no
    neighbour of $d$ is bought $N$ times, and no other order more than $N$ times, for this reason.

    While that holds, $d$ is covered and so never activated. An order that covers $w$ is either a
    neighbour of $d$ with a radius of at least $4/5$, or another with fewer than $N$ purchases. Its
    index is at least $2c^*$, and so is that of the order chosen. That rules out a neighbour of $d$
    with $N - 1$ purchases, and any other order with $N$.

    So $w$ is uncovered within $32N < T$ rounds. The first radius exceeds every mean. From the first
    purchase to purchase $N - 1$ a mean is constant while its radius falls, so the checks at $N - 1$
    and $N$ make the run clean until then. Rewards equal to their means keep it so.
    """
