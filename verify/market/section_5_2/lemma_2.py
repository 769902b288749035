from fractions import Fraction as F
from functools import partial
from math import log
from typing import Any

from algorithms.market.confidence import covers, squared_radius
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Hint,
    Real,
    between,
    claim,
    invariant,
    lemma,
    ln,
    termwise,
    theorem,
    use,
)
from verify.market.section_5_1.trace import Run, example, for_any_run, radius_after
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
    given = [T >= 2, before >= 0, c == radius_after(T, before), before * gap**2 <= 108 * ln(T)]
    return ForAll(
        given=[*given, (n == before) | ((n == before + 1) & between(0, gap, 3 * c))],
        then=n * gap**2 <= 108 * ln(T),
        using=[lemma(c**2 == squared_radius(ln(T), before))],
    )


@for_any_run
def _every_round(run: Run) -> ForAll:
    def all_seldom(t: int) -> bool:
        return all(is_seldom_bought(run, t, a) for a in range(run.size))

    def step(t: int) -> list[Hint]:
        def at(a: int) -> list[Hint]:
            counts = {"before": run.pulls[t, a], "n": run.pulls[t + 1, a]}
            return [use(_one_round, **counts, gap=run.gap(a), c=run.radius[t, a])]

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
    """
    return ForAll(
        given=[*run.conditions(), run.is_clean()],
        then=run.always(partial(is_seldom_bought, run), more=1),
        but_not=run.always(partial(is_seldom_bought, run, constant=2), more=1),
        using=[use(eq12_repaired), use(_every_round)],
        counterexample=example(),
    )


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
    order = [n >= 0, c == radius_after(T, n), between(0, gap, 3), n * gap**2 <= 108 * ln(T)]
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
        using=[lemma(D >= 0), lemma(c**2 == squared_radius(ln(T), n)), use(separation_step)],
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
    def at(a: int, b: int) -> list[Hint]:
        t = run.since[b]
        order = {"n": run.pulls[t, a], "c": run.radius[t, a], "gap": run.gap(a)}
        return [
            lemma(a != b and t >= 0),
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
    """
    return ForAll(
        given=[*run.conditions(), run.is_clean()],
        then=run.active_pairs(partial(are_apart, run)),
        but_not=run.active_pairs(lambda a, b: run.k * run.distance(a, b) > 1),
        using=[use(pulls), use(_later_is_beyond), use(_one_is_later)],
        counterexample=example(),
    )
