from fractions import Fraction as F

from algorithms.market.confidence import covers, is_close, squared_radius, zooming_index
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    between,
    claim,
    lemma,
    ln,
    theorem,
)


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


@theorem(
    "market.eq12.repaired",
    source="Equation 12",
    steps=["market.covering", "market.eq10", "market.eq11.repaired"],
    assumes=[Assumption.INSTANTIATION],
)
def eq12_repaired() -> None:
    r"""An order's gap is at most three times the radius at which it is chosen.

    Under the conditions for covering, and on the buyer's clean event, an order that is chosen in
    round $s$ has $\Delta \le 3c_s$.

    Some active order covers the dominant one, and its index is at least $\bar u(\gamma^d)$. The
    chosen order's index is no less, and is at most $\bar u(\gamma) + 3c_s$.
    """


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


@theorem(
    "market.lemma2.pulls",
    source="Lemma 2",
    steps=["market.eq12.repaired", "market.lemma2.pulls.step"],
    assumes=[Assumption.INSTANTIATION],
)
def pulls() -> None:
    r"""A poor order is seldom bought.

    Under the conditions for covering, and on the buyer's clean event, every order has
    $n_t \Delta^2 \le 108 \ln T$ in every round.

    That is plain if $n_t = 0$. Otherwise the order was last chosen with $n_t - 1$ purchases behind
    it, and its gap is at most three times the radius that it had then.
    """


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


@theorem(
    "market.lemma2.separation.repaired",
    source="Lemma 2",
    steps=["market.gap-range", "market.lemma2.pulls", "market.lemma2.separation.step"],
    assumes=[Assumption.INSTANTIATION],
)
def separation_repaired() -> None:
    r"""Active orders are more than a quarter of their gap apart.

    Under the conditions for covering, and on the buyer's clean event, two active orders have
    $D \ge 1/k$ and $\lambda D > \min(\Delta_1, \Delta_2)/4$.

    They differ in some seller. When the later one was activated, the earlier one did not cover it,
    and had been bought no more often than the first part of the lemma allows.
    """
