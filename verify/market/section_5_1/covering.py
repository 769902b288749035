from functools import partial
from typing import Any

from algorithms.market.confidence import covers, is_close, squared_radius
from gamecert.audit.api import (
    ForAll,
    Hint,
    Real,
    between,
    claim,
    implies,
    invariant,
    lemma,
    ln,
    termwise,
    theorem,
    unit,
    use,
)
from verify.market.section_5_1.trace import Run, example, for_any_run

SOURCE = "Algorithm 1"


@claim("market.covering.slope", source=SOURCE, depends_on=["market.gap-range"])
def slope(lipschitz: Real, k: Real, gap: Real) -> ForAll:
    r"""Closeness limits λ to 6.

    If $k \ge 2$ and the order opposite the dominant one is close, with a gap of at most 3, then
    $\lambda \le 6$.
    """
    return ForAll(
        given=[k >= 2, is_close(lipschitz, 1, 1 / k, gap), gap <= 3],
        then=lipschitz <= 6,
        but_not=lipschitz < 6,
    )


@claim("market.covering.fresh", source=SOURCE)
def fresh(lipschitz: Real, distance: Real, T: Real) -> list[ForAll]:
    r"""An order that has not been bought covers the whole cube.

    It covers every distance up to 1 if $T \ge 21$ and $0 \le \lambda \le 6$, or if $T \ge 2$ and
    $0 \le \lambda \le 2$.
    """

    def covered(horizon: int, most: int) -> ForAll:
        given = [between(0, lipschitz, most), unit(distance)]
        then = covers(lipschitz, distance, squared_radius(ln(T), 0))
        return ForAll(
            given=[*given, horizon <= T],
            then=then,
            but_not=ForAll(
                given=[*given, horizon - 1 <= T],
                then=then,
                counterexample={"lipschitz": most, "distance": 1, "T": horizon - 1},
            ),
        )

    return [covered(21, 6), covered(2, 2)]


@claim(
    "market.covering.reach", source=SOURCE, depends_on=["market.hamming", "market.covering.fresh"]
)
def reach(lipschitz: Real, distance: Real, k: Real, T: Real, n: Real, c: Real) -> ForAll:
    r"""What an order covers for certain.

    For $T \ge 2$ and $\lambda > 0$ it covers itself. If it has not been bought, and $\lambda \le 2$
    or else $T \ge 21$ and $\lambda \le 6$, it covers each distance from $1/k$ to 1 as well.
    """
    given = [T >= 2, k >= 1, lipschitz > 0, n >= 0, c**2 == squared_radius(ln(T), n)]
    slight = (lipschitz <= 2) | ((T >= 21) & (lipschitz <= 6))
    whole = (n == 0) & slight & (k * distance >= 1) & (distance <= 1)
    return ForAll(
        given=given,
        then=implies((distance == 0) | whole, covers(lipschitz, distance, c**2)),
        but_not=covers(lipschitz, distance, c**2),
        using=[
            lemma(implies(whole, unit(distance) & (c**2 == squared_radius(ln(T), 0)))),
        ],
        counterexample={"lipschitz": 1, "distance": 4, "k": 1, "T": 2, "n": 0},
    )


def is_idle(run: Run, t: int, a: int) -> Any:
    return run.since[a] < t or run.pulls[t, a] == 0


@claim("market.covering.idle", source=SOURCE)
@for_any_run
def idle(run: Run) -> ForAll:
    """An order is not bought before it is activated.

    In any run that buys only active orders, an order that was not active has the count 0.
    """

    def all_idle(t: int) -> bool:
        return all(is_idle(run, t, a) for a in range(run.size))

    return ForAll(
        given=[run.counts(), run.buys_the_active()],
        then=run.always(partial(is_idle, run), more=1),
        but_not=run.pulls[run.rounds, 0] == 0,
        using=[invariant(all_idle, run.rounds)],
        counterexample=example(),
    )


def reaches(run: Run, t: int, a: int, b: int) -> Any:
    return not (a == b or (run.k > 1 and run.pulls[t, a] == 0)) or run.covers(t, a, b)


def reaches_all(run: Run, t: int, a: int) -> bool:
    return all(reaches(run, t, a, b) for b in range(run.size))


@for_any_run
def _new_orders_reach(run: Run) -> ForAll:
    """Each order covers itself. For k ≥ 2, one that has not been bought covers all others."""

    def at(t: int, a: int) -> list[Hint]:
        def cited(b: int) -> list[Hint]:
            return [use(reach, distance=run.distance(a, b), n=run.pulls[t, a], c=run.radius[t, a])]

        return [run.squared(t, a), termwise(partial(reaches, run, t, a), run.size, using=cited)]

    opposite = any(run.distance(a, run.best) == 1 for a in range(run.size))
    least_gap = run.lipschitz * (1 - 1 / run.k)
    return ForAll(
        given=[run.has_radii(), run.is_close(), run.has_gaps(), run.is_cube(), run.is_long()],
        then=run.always(partial(reaches_all, run)),
        using=[
            lemma(opposite),
            lemma(least_gap <= 3),
            lemma(run.k == 1 or run.lipschitz <= 6, using=[use(slope, gap=least_gap)]),
            run.termwise(partial(reaches_all, run), at),
        ],
    )


@for_any_run
def _one_activation_suffices(run: Run) -> ForAll:
    """What was uncovered is covered by the new order or, for k = 1, by the first."""
    return ForAll(
        given=[
            run.k > 1 or run.size == 2,
            run.starts(),
            run.activates_if_needed(),
            run.always(partial(is_idle, run), more=1),
            run.always(partial(reaches_all, run)),
        ],
        then=run.always(run.is_covered),
    )


@theorem(
    "market.covering",
    source=SOURCE,
    steps=["market.covering.slope", "market.covering.reach", "market.covering.idle"],
)
@for_any_run
def covering(run: Run) -> ForAll:
    r"""Algorithm 1 keeps every order covered.

    Let a buyer's gaps, which the model keeps in $[0, 3]$, be close with $\lambda > 0$, and let
    $T \ge 21$, or $T \ge 2$ and $\lambda \le 2$. Whenever the buyer chooses, every order is covered
    by an active one.

    The algorithm activates one order a round, however many are uncovered, and the paper does not
    say why that is enough. If nothing is uncovered there is nothing to show. Otherwise the order
    just activated has not been bought. For $k \ge 2$, gaps are at most 3, so $\lambda \le 6$, and
    that order covers the whole cube by itself. For $k = 1$ both orders are then active, and each
    covers itself.

    These are the standing conditions of Lemma 2 and of what follows it. The paper's own choice,
    $\lambda = 1$, meets them for every $T \ge 2$.

    Here and in Lemma 2, a run is any sequence of activations, purchases, counts and means that
    obeys the algorithm's rules. The shipped learner is checked against them on two sample runs, in
    market.trace.runs. The distance is any with the properties of market.hamming.
    """
    return ForAll(
        given=run.conditions(),
        then=run.always(run.is_covered),
        but_not=run.always(run.was_covered),
        using=[use(idle), use(_new_orders_reach), use(_one_activation_suffices)],
        counterexample=example(),
    )
