"""The second part of Lemma 2: how far apart active orders are."""

from fractions import Fraction as F
from functools import partial
from typing import Any

from algorithms.market.confidence import covers, squared_radius
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Hint,
    Real,
    between,
    claim,
    lemma,
    ln,
    termwise,
    theorem,
    use,
)
from verify.market.section_5_1.trace import Run, example, for_any_run
from verify.market.section_5_2.lemma_2 import is_seldom_bought, pulls


@theorem(
    "market.lemma2.separation",
    source="Lemma 2",
    concludes="refuted",
    steps=["market.lemma2.witness"],
    assumes=[Assumption.INSTANTIATION],
    repair="market.lemma2.separation.repaired",
    effect="None on Theorem 3, which holds with Δ/4.",
    printed=r"$D_h(\gamma^1, \gamma^2) \ge \max(\frac{1}{k}, \frac{1}{3}\min(\Delta_i(\gamma^1), "
    r"\Delta_i(\gamma^2)))$, for two active sets.",
)
def separation() -> None:
    r"""Active orders are a third of their gap apart.

    At $\lambda = 1$ and on the clean event, two active orders have
    $D \ge \max(1/k, \min(\Delta_1, \Delta_2)/3)$.

    In the run that refutes Equation 12, two active orders with gaps above $3/5$ are $1/5$ apart.
    The margin is slight: it is the one purchase that Equation 11 overlooks.
    """


@claim("market.lemma2.separation.step", source="Lemma 2")
def separation_step(T: Real, n: Real, gap: Real, lipschitz: Real, D: Real) -> ForAll:
    r"""What an active order does not cover is more than a quarter of its gap away.

    Let $T \ge 2$, $0 \le \Delta \le 3$ and $n\Delta^2 \le 108 \ln T$. If the radius after $n$
    purchases does not cover $D$, then $\lambda D > \Delta/4$.
    """
    c2 = squared_radius(ln(T), n)
    given = [T >= 2, n >= 0, lipschitz >= 0, D >= 0, between(0, gap, 3), n * gap**2 <= 108 * ln(T)]
    return ForAll(
        given=[*given, ~covers(lipschitz, D, c2)],
        then=4 * lipschitz * D > gap,
        but_not=3 * lipschitz * D >= gap,
        using=[
            lemma(ln(T) >= F(2, 3)),
            lemma(gap**2 <= 9),
            lemma((n + 1) * gap**2 <= 192 * ln(T)),
            lemma(gap**2 <= 16 * c2),
            lemma(lipschitz * D >= 0),
        ],
        counterexample={"T": 50_000, "n": 3245, "gap": "0.600001", "lipschitz": 1, "D": "1/5"},
    )


def _one_pair(
    T: Real, n: Real, c: Real, gap: Real, lipschitz: Real, D: Real, back: Real, k: Real
) -> ForAll:
    """The step, for two orders of the cube and either way round."""
    order = [
        n >= 0,
        c**2 == squared_radius(ln(T), n),
        between(0, gap, 3),
        n * gap**2 <= 108 * ln(T),
    ]
    return ForAll(
        given=[
            T >= 2,
            lipschitz > 0,
            k >= 1,
            k * D >= 1,
            back == D,
            *order,
            ~covers(lipschitz, D, c**2),
        ],
        then=4 * lipschitz * D > gap and 4 * lipschitz * back > gap,
        using=[lemma(D >= 0), use(separation_step)],
    )


def is_beyond(run: Run, a: int, b: int) -> Any:
    """If b was activated after a, it is more than a quarter of a's gap away."""
    later = run.since[a] < run.since[b] < run.rounds
    return not later or all(
        4 * run.lipschitz * D > run.gap(a) for D in (run.distance(a, b), run.distance(b, a))
    )


def all_beyond(run: Run, a: int) -> bool:
    return all(is_beyond(run, a, b) for b in range(run.size))


@for_any_run
def _later_is_beyond(run: Run) -> ForAll:
    """An order is activated only where the earlier ones do not cover it."""

    def at(a: int, b: int) -> list[Hint]:
        t = run.since[b]
        order = {"n": run.pulls[t, a], "c": run.radius[t, a], "gap": run.gap(a)}
        return [
            lemma(a != b and t >= 0),
            run.squared(t, a),
            use(_one_pair, **order, D=run.distance(a, b), back=run.distance(b, a)),
        ]

    def row(a: int) -> list[Hint]:
        return [termwise(partial(is_beyond, run, a), run.size, using=partial(at, a))]

    market = [run.lipschitz > 0, run.k >= 1, run.is_cube(), run.has_gaps()]
    seldom = run.always(partial(is_seldom_bought, run), more=1)
    return ForAll(
        given=[run.has_radii(), *market, run.starts(), run.activates_the_uncovered(), seldom],
        then=all(all_beyond(run, a) for a in range(run.size)),
        using=[termwise(partial(all_beyond, run), run.size, using=row)],
    )


def are_apart(run: Run, a: int, b: int) -> Any:
    D, gap = run.distance(a, b), min(run.gap(a), run.gap(b))
    return run.k * D >= 1 and 4 * run.lipschitz * D > gap


@for_any_run
def _one_is_later(run: Run) -> ForAll:
    """No two orders are activated in one round."""
    beyond = all(all_beyond(run, a) for a in range(run.size))
    return ForAll(
        given=[run.is_cube(), run.activates_singly(), beyond],
        then=run.active_pairs(partial(are_apart, run)),
    )


@theorem(
    "market.lemma2.separation.repaired",
    source="Lemma 2",
    steps=["market.lemma2.pulls", "market.lemma2.separation.step"],
)
@for_any_run
def separation_repaired(run: Run) -> ForAll:
    r"""Active orders are more than a quarter of their gap apart.

    Under the conditions for covering, and on the buyer's clean event, two active orders have
    $D \ge 1/k$ and $\lambda D > \min(\Delta_1, \Delta_2)/4$.

    They differ in some seller. When the later one was activated, the earlier one did not cover it,
    and had been bought no more often than the first part of the lemma allows.

    Runs are as in market.covering.
    """
    return ForAll(
        given=[*run.conditions(), run.is_clean()],
        then=run.active_pairs(partial(are_apart, run)),
        but_not=run.active_pairs(lambda a, b: run.k * run.distance(a, b) > 1),
        using=[use(pulls), use(_later_is_beyond), use(_one_is_later)],
        counterexample=example(),
    )
