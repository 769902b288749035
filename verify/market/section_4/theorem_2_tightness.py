from fractions import Fraction as F

from algorithms.market.guarantees import independent_bound
from algorithms.market.model import effective_utility, net_utility, welfare
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    all_of,
    between,
    claim,
    exact,
    theorem,
    unit,
)
from instances.market.building import BOTH, SECOND
from instances.market.independent import theorem2_market, theorem2_menu, tied_menu
from verify.market.equilibria import in_terms, only_equilibrium, optimal, within_model


@claim(
    "market.eq6",
    source="Equation 6",
    expected="refuted",
    repair="market.eq6.repaired",
    effect="None: welfare is still greatest at k = 0, provided that ε ≤ 1 − α.",
    printed=r"$sw(S) = (n - k)[1 - \alpha - \epsilon - \frac{k}{n - 1}] + k[1 - \frac{k}{n - 1}] ="
    r" n - n\alpha - n\epsilon - k[\frac{n}{n - 1} - \alpha - \epsilon]$.",
    sides=("the welfare", "the printed formula"),
)
def equation6(alpha: Real, epsilon: Real) -> ForAll:
    r"""Welfare in Theorem 2's instance.

    If $k$ buyers take both sellers and the rest take the second, welfare is
    $n - n\alpha - n\epsilon - k(n/(n - 1) - \alpha - \epsilon)$; here for $n = 3$ and $k = 1$.

    It charges each of the $k$ buyers for $k$ losses, but a buyer causes itself none.
    """
    n, k = 3, 1
    market = in_terms(theorem2_market(n, alpha, epsilon))
    printed = n - n * alpha - n * epsilon - k * (F(n, n - 1) - alpha - epsilon)
    return ForAll(
        given=[unit(alpha), epsilon > 0, epsilon <= 1 - alpha],
        then=welfare(market, (BOTH,) * k + (SECOND,) * (n - k)) == printed,
        counterexample={"alpha": F(1, 2), "epsilon": F(1, 10)},
    )


@claim("market.eq6.repaired", source="Equation 6")
def equation6_repaired(n: Real, k: Real, alpha: Real, epsilon: Real) -> ForAll:
    r"""Welfare in Theorem 2's instance is (n − k)(1 − α − ε).

    For $n \ge 2$ and $0 \le k \le n$, that is the sum of the utilities of $k$ buyers of both
    sellers and $n - k$ buyers of the second.
    """
    gains, losses = theorem2_menu(n, alpha, epsilon)
    caused = k * losses[BOTH] + (n - k) * losses[SECOND]

    def utility(order: int) -> Real:
        own = losses[order]
        return exact(net_utility(alpha, gains[order], (n - 1) * own, caused - own))

    total = k * utility(BOTH) + (n - k) * utility(SECOND)
    return ForAll(
        given=[n >= 2, between(0, k, n)],
        then=total == (n - k) * (1 - alpha - epsilon),
        but_not=total == (n - k) * (1 - alpha),
    )


@claim("market.thm2.instance", source="Theorem 2")
def instance(n: Real, alpha: Real, epsilon: Real) -> ForAll:
    r"""In Theorem 2's instance each buyer wastes 1 − α − ε.

    For $n \ge 2$, $\alpha \ge 0$ and $0 < \epsilon \le 1 - \alpha$, a buyer's gains and losses are
    within the model. Buying both is strictly dominant, and adds 0 to welfare. No order adds more
    than the second seller's $1 - \alpha - \epsilon$.

    The paper does not state $\epsilon \le 1 - \alpha$, and the second seller is not optimal without
    it.
    """
    gains, losses = theorem2_menu(n, alpha, epsilon)
    orders = [(gain, (n - 1) * loss) for gain, loss in zip(gains, losses, strict=True)]
    *rest, both = (effective_utility(alpha, gain, created) for gain, created in orders)
    adds = [gain - created for gain, created in orders]
    ranges = [gains[0] == 0, *(unit(gain, created) for gain, created in orders)]
    waste = [adds[BOTH] == 0, adds[SECOND] == 1 - alpha - epsilon]
    best = all_of(value <= adds[SECOND] for value in adds)
    given = [n >= 2, alpha >= 0, epsilon > 0]
    return ForAll(
        given=[*given, epsilon <= 1 - alpha],
        then=all_of([*ranges, *(value < both for value in rest), *waste, best]),
        but_not=ForAll(given=[*given, alpha < 1, epsilon < 1], then=best),
    )


@claim("market.thm2.attained", source="Theorem 2")
def attained(n: Real, alpha: Real) -> ForAll:
    r"""With ties, each buyer wastes the whole of 1 − α.

    For $n \ge 2$ and $\alpha \in [0, 1]$, let buying gain $\alpha$ and create 1. That is within the
    model, ties with buying nothing, and wastes one $n$-th of the bound $n(1 - \alpha)$.
    """
    (nothing, gain), losses = tied_menu(n, alpha)
    harmless, created = ((n - 1) * loss for loss in losses)
    tie = effective_utility(alpha, gain, created) == effective_utility(alpha, nothing, harmless)
    waste = (nothing - harmless) - (gain - created)
    return ForAll(
        given=[n >= 2, unit(alpha)],
        then=all_of([nothing == 0, unit(gain, harmless, created), tie])
        & (n * waste == independent_bound(n, alpha)),
        but_not=waste > 0,
    )


@claim("market.thm2.instance.small", source="Theorem 2")
def small(alpha: Real, epsilon: Real) -> ForAll:
    r"""Theorem 2's instance for two buyers.

    For $\alpha \ge 0$ and $0 < \epsilon \le 1 - \alpha$ it is within the model, and has one
    equilibrium, which loses $2(1 - \alpha - \epsilon)$.
    """
    m, both, second = in_terms(theorem2_market(2, alpha, epsilon)), (BOTH,) * 2, (SECOND,) * 2
    lost = welfare(m, second) - welfare(m, both)
    return ForAll(
        given=[alpha >= 0, epsilon > 0, epsilon <= 1 - alpha],
        then=all_of([within_model(m), only_equilibrium(m, both), optimal(m, second)])
        & (lost == 2 * (1 - alpha - epsilon)),
        but_not=lost == 2 * (1 - alpha),
    )


@theorem(
    "market.thm2",
    source="Theorem 2",
    steps=[
        "market.effective-utility",
        "market.thm2.dominant",
        "market.eq2.repaired",
        "market.eq3",
        "market.thm2.ties.repaired",
        "market.eq6.repaired",
        "market.thm2.instance",
        "market.thm2.attained",
    ],
    assumes=[Assumption.SUM, Assumption.FINITE_MAXIMUM],
)
def theorem2() -> None:
    r"""Under the transaction cost, welfare regret is at most n(1 − α), and that is tight.

    Under independent externality and for every $\alpha \in [0, 1]$, an order of greatest effective
    utility is dominant. Every equilibrium is within $n(1 - \alpha)$ of the optimum. For $n \ge 2$
    no smaller bound holds, even for the best equilibrium.

    Utility is effective utility less a share of what the buyer suffers, which its own order does
    not change. So at an equilibrium each buyer has an order of greatest effective utility. The
    regret is a sum over buyers, and each wastes at most $1 - \alpha$.

    For $\alpha < 1$ the only equilibrium of the paper's instance loses $n(1 - \alpha - \epsilon)$,
    for any small $\epsilon$. In a market of ties the worst equilibrium loses $n(1 - \alpha)$
    exactly.
    """
