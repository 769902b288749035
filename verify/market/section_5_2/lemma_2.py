"""The first part of Lemma 2: how often an order is bought."""

from functools import partial
from math import log
from typing import Any

from algorithms.market.confidence import squared_radius
from gamecert.audit.api import (
    ForAll,
    Hint,
    Real,
    between,
    claim,
    invariant,
    ln,
    termwise,
    theorem,
    use,
)
from verify.market.section_5_1.trace import Run, example, for_any_run
from verify.market.section_5_2.equations_10_to_12 import buys_within, eq12_repaired


@claim("market.lemma2.pulls.step", source="Lemma 2")
def pulls_step(log: Real, n: Real, gap: Real, c: Real) -> ForAll:
    r"""The radius before the last purchase bounds their number.

    If $0 \le \Delta \le 3c$, where $c$ is the radius after $n - 1 \ge 0$ purchases, then
    $n\Delta^2 \le 108 \ln T$.
    """
    return ForAll(
        given=[n >= 1, c**2 == squared_radius(log, n - 1), between(0, gap, 3 * c)],
        then=n * gap**2 <= 108 * log,
        but_not=n * gap**2 <= 107 * log,
        counterexample={"log": 1, "n": 12, "gap": 3, "c": 1},
    )


def is_seldom_bought(run: Run, t: int, a: int, constant: int = 108) -> Any:
    return run.pulls[t, a] * run.gap(a) ** 2 <= constant * log(run.T)


def _at_first(T: Real, n: Real, gap: Real) -> ForAll:
    return ForAll(given=[T >= 2, n == 0], then=n * gap**2 <= 108 * ln(T))


def _one_round(T: Real, before: Real, n: Real, gap: Real, c: Real) -> ForAll:
    """The bound is kept, whether or not the order is bought."""
    given = [
        T >= 2,
        before >= 0,
        c**2 == squared_radius(ln(T), before),
        before * gap**2 <= 108 * ln(T),
    ]
    return ForAll(
        given=[*given, (n == before) | ((n == before + 1) & between(0, gap, 3 * c))],
        then=n * gap**2 <= 108 * ln(T),
    )


@for_any_run
def _every_round(run: Run) -> ForAll:
    """By induction, from Equation 12."""

    def all_seldom(t: int) -> bool:
        return all(is_seldom_bought(run, t, a) for a in range(run.size))

    def step(t: int) -> list[Hint]:
        def at(a: int) -> list[Hint]:
            counts = {"before": run.pulls[t, a], "n": run.pulls[t + 1, a]}
            return [
                run.squared(t, a),
                use(_one_round, **counts, gap=run.gap(a), c=run.radius[t, a]),
            ]

        return [termwise(partial(is_seldom_bought, run, t + 1), run.size, using=at)]

    return ForAll(
        given=[run.has_radii(), run.has_gaps(), run.counts(), buys_within(run, 3)],
        then=run.always(partial(is_seldom_bought, run), more=1),
        using=[
            termwise(
                partial(is_seldom_bought, run, 0),
                run.size,
                using=lambda a: [use(_at_first, n=run.pulls[0, a], gap=run.gap(a))],
            ),
            invariant(all_seldom, run.rounds, using=step),
        ],
    )


@theorem(
    "market.lemma2.pulls",
    source="Lemma 2",
    steps=["market.eq12.repaired", "market.lemma2.pulls.step"],
)
@for_any_run
def pulls(run: Run) -> ForAll:
    r"""A poor order is seldom bought.

    Under the conditions for covering, and on the buyer's clean event, every order has
    $n_t \Delta^2 \le 108 \ln T$ in every round.

    That is plain if $n_t = 0$. Otherwise the order was last chosen with $n_t - 1$ purchases behind
    it, and its gap is at most three times the radius that it had then.

    Runs are as in market.covering.
    """
    return ForAll(
        given=[*run.conditions(), run.is_clean()],
        then=run.always(partial(is_seldom_bought, run), more=1),
        but_not=run.always(partial(is_seldom_bought, run, constant=2), more=1),
        using=[use(eq12_repaired), use(_every_round)],
        counterexample=example(),
    )
