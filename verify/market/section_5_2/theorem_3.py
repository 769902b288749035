from fractions import Fraction as F

from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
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
    misprint=r"$R_d^i(T) \le R_d^i(T \mid \mathcal{E})(1 - 2/T^2) + 2/T^2$.",
    effect="None. The last term lacks the regret that a failure allows, which is still small.",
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
