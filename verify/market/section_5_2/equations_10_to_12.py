from fractions import Fraction as F
from functools import partial
from typing import Any

from algorithms.market.confidence import covers, is_close, squared_radius, zooming_index
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Hint,
    Real,
    claim,
    ln,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from verify.market.section_5_1.covering import covering
from verify.market.section_5_1.trace import Run, example, for_any_run


@claim("market.eq10", source="Equation 10")
def optimism(
    lipschitz: Real, D: Real, step: Real, best: Real, u: Real, mean: Real, c: Real
) -> ForAll:
    r"""An order that covers the dominant one has an optimistic index.

    If a close order covers the dominant one, which it may itself be, and its mean is within its
    radius $c$, then its index is at least the dominant order's expected reward.
    """
    given = [c >= 0, covers(lipschitz, D, c**2), is_close(lipschitz, D, step, best - u)]
    return ForAll(
        given=[*given, abs(mean - u) <= c],
        then=zooming_index(mean, c) >= best,
        but_not=zooming_index(mean, c) >= best + c / 10,
    )


@claim(
    "market.eq11",
    source="Equation 11",
    expected="refuted",
    repair="market.eq11.repaired",
    effect="The count of purchases stands, and active orders are Δ/4 apart in place of Δ/3.",
    printed=r"$\bar u_i^e(\gamma) + 3c_s^i(\gamma) = \bar u_i^e(\gamma) + 3c_t^i(\gamma)$, “since "
    r"$s$ is the last time $\gamma$ was selected”.",
    sides=("$c_s^2$", "$c_t^2$"),
)
def same_radius(T: Real, n: Real) -> ForAll:
    r"""An order's radius is what it was when the order was last chosen.

    If an order was last chosen in round $s < t$, and has been bought $n$ times by round $t$, then
    $c_s = c_t$.

    The choice in round $s$ was made on $n - 1$ purchases.
    """
    return ForAll(
        given=[T >= 2, n >= 1],
        then=squared_radius(ln(T), n - 1) == squared_radius(ln(T), n),
        counterexample={"T": 100, "n": 1},
    )


@claim("market.eq11.repaired", source="Equation 11")
def index_bound(u: Real, mean: Real, c: Real) -> ForAll:
    r"""A clean order's index is at most three radii above its expectation.

    If the mean is within $c_s$ of $\bar u$, then the index in round $s$ is at most $\bar u + 3c_s$.
    """
    index = zooming_index(mean, c)
    return ForAll(given=[abs(mean - u) <= c], then=index <= u + 3 * c, but_not=index < u + 3 * c)


@theorem(
    "market.eq12",
    source="Equation 12",
    concludes="refuted",
    steps=["market.lemma2.witness"],
    assumes=[Assumption.INSTANTIATION],
    repair="market.eq12.repaired",
    effect="The count of purchases stands, and active orders are Δ/4 apart in place of Δ/3.",
    printed=r"$\Delta_i(\gamma) \le 3c_t^i(\gamma)$.",
)
def eq12() -> None:
    r"""An order's gap is at most three times its present radius.

    On the clean event, $\Delta(\gamma) \le 3c_t(\gamma)$ in every round.

    In a clean run at $k = 5$ and $T = 120000$, an order with a gap above $3/5$ reaches a radius
    below $1/5$.
    """


def is_optimistic(run: Run, t: int, a: int) -> Any:
    return not run.covers(t, a, run.best) or run.index(t, a) >= run.utility[run.best]


@for_any_run
def _covering_is_optimistic(run: Run) -> ForAll:
    """Equation 10, for each round and order."""

    def at(t: int, a: int) -> list[Hint]:
        market = {"D": run.distance(a, run.best), "step": 1 / run.k, "best": run.utility[run.best]}
        return [use(optimism, **market, u=run.utility[a], mean=run.mean[t, a], c=run.radius[t, a])]

    return ForAll(
        given=[run.has_radii(), run.is_close(), run.is_clean()],
        then=run.always(partial(is_optimistic, run)),
        using=[run.termwise(partial(is_optimistic, run), at)],
    )


def buys_within(run: Run, radii: Scalar) -> bool:
    """The gap of each order bought is at most this many of its radii."""
    return all(
        run.gap(a) <= radii * run.radius[s, a] for s, a in enumerate(run.bought[: run.rounds])
    )


@for_any_run
def _the_highest_is_near(run: Run) -> ForAll:
    """The order bought has an index no lower than that of one that covers the dominant order."""
    choices = [run.buys_the_active(), run.buys_the_highest()]
    covered = [run.always(run.is_covered), run.always(partial(is_optimistic, run))]
    return ForAll(
        given=[run.best < run.size, *choices, *covered, run.is_clean()], then=buys_within(run, 3)
    )


@theorem(
    "market.eq12.repaired",
    source="Equation 12",
    steps=["market.covering", "market.eq10", "market.eq11.repaired"],
)
@for_any_run
def eq12_repaired(run: Run) -> ForAll:
    r"""An order's gap is at most three times the radius at which it is chosen.

    Under the conditions for covering, and on the buyer's clean event, an order that is chosen in
    round $s$ has $\Delta \le 3c_s$.

    Some active order covers the dominant one, and its index is at least $\bar u(\gamma^d)$. The
    chosen order's index is no less, and is at most $\bar u(\gamma) + 3c_s$.

    Runs are as in market.covering.
    """
    return ForAll(
        given=[*run.conditions(), run.is_clean()],
        then=buys_within(run, 3),
        but_not=buys_within(run, F(1, 3)),
        using=[use(covering), use(_covering_is_optimistic), use(_the_highest_is_near)],
        counterexample=example(),
    )
