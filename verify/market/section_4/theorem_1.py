from fractions import Fraction as F

from algorithms.market.model import net_utility, welfare
from gamecert.audit.api import Assumption, ForAll, Real, all_of, between, claim, theorem, unit
from instances.market.independent import OTHER, OWN, theorem1_market, theorem1_menu
from verify.market.equilibria import in_terms, only_equilibrium, optimal, within_model


@claim(
    "market.thm1.instance",
    source="Theorem 1",
    expected="refuted",
    repair="market.thm1.instance.repaired",
    effect="None: when buying nothing gains 0, the WRaE is still n(1 − ε).",
    printed=r"$\bar g_i(\gamma^i) = 1$, and $\bar g_i(\gamma) = 1 - \epsilon$ for any $\gamma \ne "
    r"\gamma^i$.",
    sides=("the gain from buying nothing", "the model's value for it"),
)
def instance(epsilon: Real) -> ForAll:
    r"""Theorem 1's instance is within the model.

    For $0 < \epsilon < 1$, the instance of two buyers keeps the ranges of Section 3.

    It gives every order but one the gain $1 - \epsilon$. That includes buying nothing, whose gain
    the model fixes at 0.
    """
    market = in_terms(theorem1_market(2, epsilon, printed=True))
    return ForAll(
        given=[epsilon > 0, epsilon < 1],
        then=within_model(market),
        counterexample={"epsilon": F(1, 10)},
    )


@claim("market.thm1.instance.repaired", source="Theorem 1")
def repaired(n: Real, epsilon: Real) -> ForAll:
    r"""With no gain from buying nothing, each buyer still wastes 1 − ε.

    For $n \ge 2$ and $0 < \epsilon \le 1$, a buyer's gains and losses are within the model. Its own
    seller gains strictly the most, and adds 0 to welfare. No order adds more than $1 - \epsilon$,
    and any other seller adds that.
    """
    gains, losses = theorem1_menu(n, epsilon)
    adds = [gain - (n - 1) * loss for gain, loss in zip(gains, losses, strict=True)]
    ranges = [gains[0] == 0, unit(*gains), unit(*((n - 1) * loss for loss in losses))]
    choice = [gains[OWN] > gains[0], gains[OWN] > gains[OTHER]]
    waste = [adds[OWN] == 0, adds[OTHER] == 1 - epsilon, adds[0] <= adds[OTHER]]
    goal = all_of([*ranges, *choice, *waste])
    return ForAll(
        given=[n >= 2, epsilon > 0, epsilon <= 1],
        then=goal,
        but_not=ForAll(given=[n >= 2, unit(epsilon)], then=goal),
    )


@claim("market.thm1.small", source="Theorem 1")
def small(epsilon: Real) -> ForAll:
    r"""Theorem 1's instance for two buyers.

    For $0 < \epsilon \le 1$ the repaired instance is within the model. Its only equilibrium has
    welfare 0, and its optimum has $2(1 - \epsilon)$.
    """
    market, own, swapped = in_terms(theorem1_market(2, epsilon)), (1, 2), (2, 1)
    values = (welfare(market, own) == 0) & (welfare(market, swapped) == 2 * (1 - epsilon))
    return ForAll(
        given=[epsilon > 0, epsilon <= 1],
        then=within_model(market)
        & only_equilibrium(market, own)
        & optimal(market, swapped)
        & values,
        but_not=optimal(market, own),
    )


@claim("market.thm1.buyer", source="Theorem 1")
def buyer(g: Real, c: Real, other_g: Real, other_c: Real, suffered: Real) -> ForAll:
    r"""Without intervention a buyer takes the greatest gain, and wastes at most 1.

    Let two orders gain $g \ge g'$ and create $c, c' \in [0, 1]$. At $\alpha = 0$ the first is
    better by $g - g'$, whatever the buyer suffers, and $(g' - c') - (g - c) \le 1$.
    """
    lead = net_utility(0, g, c, suffered) - net_utility(0, other_g, other_c, suffered)
    waste = (other_g - other_c) - (g - c)
    return ForAll(
        given=[g >= other_g, between(0, c, 1), between(0, other_c, 1)],
        then=(lead == g - other_g) & (waste <= 1),
        but_not=waste < 1,
    )


@theorem(
    "market.thm1",
    source="Theorem 1",
    steps=[
        "market.revenue-neutral",
        "market.thm1.buyer",
        "market.thm1.instance.repaired",
        "market.thm1.small",
    ],
    assumes=[Assumption.SUM, Assumption.FINITE_MAXIMUM, Assumption.ASYMPTOTICS],
)
def theorem1() -> None:
    r"""Without intervention, welfare regret at equilibrium (WRaE) can be of order n.

    Under independent externality with $\alpha = 0$, an order of greatest gain is dominant. The WRaE
    is at most $n$, and some instance has WRaE $\Theta(n)$.

    What a buyer suffers does not depend on its own order, so it takes one of greatest gain. Welfare
    is the sum over buyers of the gain less the loss created, and each wastes at most 1 of it. In
    the repaired instance each wastes $1 - \epsilon$.
    """
