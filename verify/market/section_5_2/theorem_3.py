from fractions import Fraction as F

from algorithms.market.confidence import squared_radius, ucb_index
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    between,
    claim,
    fact,
    lemma,
    ln,
    theorem,
    unit,
)

SOURCE = "Theorem 3"


@claim("market.thm3.growth", source=SOURCE)
def growth(k: Real) -> ForAll:
    r"""The packings grow more slowly than 2^(0.71k).

    For $k \ge 1$, $k^2 (k + 1)^2 \cdot 1.63^k \le e^{25} \cdot 2^{0.71k}$.
    """
    nats = 2 * ln(k) + 2 * ln(k + 1) + k * ln(F(163, 100))
    return ForAll(
        given=[k >= 1],
        then=nats <= 25 + F(71, 100) * k * ln(2),
        but_not=nats <= 25 + F(70, 100) * k * ln(2),
        using=[
            lemma(F(71, 100) * ln(2) - ln(F(163, 100)) >= F(1, 300)),
            lemma(ln(1200) <= F(71, 10)),
            fact("ln_tangent", k, 1200),
            fact("ln_tangent", k + 1, 1200),
        ],
        counterexample={"k": 1023},
    )


@theorem(
    "market.eq19",
    source="Equation 19",
    steps=["market.eq17.repaired", "market.thm3.growth"],
    assumes=[Assumption.ASYMPTOTICS],
)
def eq19() -> None:
    r"""Regret on the clean event.

    Under the conditions for covering, and on the buyer's clean event, the gaps of the orders bought
    total at most $\sqrt{108 kT \ln T} + O(2^{0.71k} \ln T/\lambda)$. For a fixed $\lambda$ that is
    $O(k^2 \sqrt{T \log T}) + O(k^3 \log^2 T \cdot 2^{3k/4})$.

    Bound the second term of the sum over spheres by its growth. The paper's parameter $\delta$ and
    its assumption $T > k$ are not needed.
    """


@claim(
    "market.thm3.failure",
    source=SOURCE,
    misprint="The failure of the clean event is charged 2/T², without the regret that it allows.",
)
def failure(T: Real, chance: Real, clean: Real) -> ForAll:
    r"""A failure of the clean event adds almost nothing.

    If it has probability $p \le 2/T^3$ and costs $3T$, and $R \ge 0$ bounds the regret otherwise,
    then $(1 - p)R + 3Tp \le R + 6/T^2$.
    """
    regret = (1 - chance) * clean + chance * 3 * T
    return ForAll(
        given=[T >= 2, clean >= 0, unit(chance), chance <= 2 / T**3],
        then=regret <= clean + 6 / T**2,
        but_not=regret <= clean + 2 / T**2,
        using=[
            lemma(T**3 > 0),
            lemma(T**2 > 0),
            lemma(chance * T**3 <= 2),
            lemma(chance * T <= 2 / T**2),
        ],
        counterexample={"T": 2, "chance": "1/4", "clean": 0},
    )


@theorem(
    "market.thm3.sharper",
    source=SOURCE,
    steps=["market.eq19", "market.lemma1.buyer", "market.gap-range", "market.thm3.failure"],
    assumes=[Assumption.EXPECTATION, Assumption.ASYMPTOTICS],
)
def sharper() -> None:
    r"""Effective regret has the exponent 0.71.

    For any number of buyers, any $k$ and $T \ge 2$, and gaps that are close with a fixed
    $\lambda > 0$, Algorithm 1 has $R_d(T) = O(\sqrt{kT \log T} + 2^{0.71k} \log T)$.

    A round costs at most 3, which settles $T < 21$. From there on the conditions for covering hold.
    The buyer's clean event fails with probability at most $2/T^3$, which adds at most $6/T^2$ to
    the bound on that event.

    Both terms are smaller than the printed ones. The hidden constant of the second is vast, so this
    says nothing about a market of practical size.
    """


@theorem(
    "market.thm3", source=SOURCE, steps=["market.thm3.sharper"], assumes=[Assumption.ASYMPTOTICS]
)
def thm3() -> None:
    r"""Zooming has low effective regret.

    For $T \ge 2$ and gaps that are close with a fixed $\lambda > 0$, each buyer has
    $R_d(T) = O(k^2 \sqrt{T \log T}) + O(k^3 \log^2 T \cdot 2^{3k/4})$.

    Each term bounds its counterpart in the sharper form. The printed proof slips at Equations 7, 12
    and 17 and in Lemma 3, and this one uses their repairs.
    """


@claim("market.ucb.step", source="§5.1")
def ucb_step(log: Real, n: Real, gap: Real, u: Real, mean: Real, c: Real) -> list[ForAll]:
    r"""UCB buys an order only while its gap is at most two radii.

    If a mean is within $c$ of $\bar u$, its index is in $[\bar u, \bar u + 2c]$. If
    $0 \le \Delta \le 2c$ for the radius after $n - 1 \ge 0$ purchases, then
    $n\Delta^2 \le 48 \ln T$.
    """
    index = ucb_index(mean, c)
    return [
        ForAll(
            given=[abs(mean - u) <= c], then=between(u, index, u + 2 * c), but_not=index < u + 2 * c
        ),
        ForAll(
            given=[n >= 1, c**2 == squared_radius(log, n - 1), between(0, gap, 2 * c)],
            then=n * gap**2 <= 48 * log,
            but_not=n * gap**2 <= 47 * log,
            using=[lemma(n * c**2 == 12 * log), lemma(gap**2 <= 4 * c**2)],
            counterexample={"log": 1, "n": 12, "gap": 2, "c": 1},
        ),
    ]


@theorem(
    "market.ucb",
    source="§5.1",
    steps=[
        "market.ucb.step",
        "market.eq17.few",
        "market.lemma1.buyer",
        "market.gap-range",
        "market.thm3.failure",
    ],
    assumes=[Assumption.SUM, Assumption.EXPECTATION],
)
def ucb() -> None:
    r"""UCB has effective regret Õ(√(2^k T)).

    For $T \ge 2$, and with no closeness, UCB over all $2^k$ orders has
    $R_d(T) \le \sqrt{48 \cdot 2^k T \ln T} + 6/T^2$.

    On the clean event the dominant order's index is at least its expectation, so an order is chosen
    only if its gap is at most twice its radius. Then $n\Delta^2 \le 48 \ln T$, and $2^k$ such
    orders cost at most the first term. A failure of the event adds the second.
    """
