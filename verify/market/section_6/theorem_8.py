from fractions import Fraction as F

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import Market, net_utility, welfare
from algorithms.market.symmetric import potential
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    any_of,
    between,
    claim,
    has_greatest,
    implies,
    is_greatest,
    lemma,
    theorem,
    unit,
)
from instances.market.symmetric import theorem8_market, theorem8_role
from verify.market.equilibria import (
    any_market,
    in_terms,
    loses_at_most,
    only_equilibrium,
    optimal,
    stable,
    within_model,
)


@theorem(
    "market.thm8",
    source="Theorem 8",
    steps=[
        "market.thm6",
        "market.eq26.repaired",
        "market.eq27.repaired",
        "market.thm8.n-c.repaired",
    ],
    assumes=[Assumption.SUM, Assumption.FINITE_MAXIMUM, Assumption.INSTANTIATION],
)
def theorem8() -> None:
    r"""With symmetric losses some equilibrium loses at most n/2.

    Every symmetric market whose total loss is always in $[0, n]$ has a pure equilibrium within
    $n/2$ of the optimum. That includes every symmetric market within the model.

    Best responses lead from an optimum to an equilibrium, and do not lower $\Phi$. A profile of no
    less potential loses at most $n/2$. The same goes for any profile that maximises $\Phi$.
    """


@theorem(
    "market.thm8.joint",
    source="Theorem 8 and Lemma 4",
    steps=["market.lemma4", "market.lemma4.normalisation.repaired", "market.thm8"],
    assumes=[Assumption.INSTANTIATION],
)
def carried_over() -> None:
    r"""At α = 1/2, some equilibrium of any joint market loses at most n/2.

    At $\alpha = 1/2$, every joint market within the model has a pure equilibrium within $n/2$ of
    the optimum.

    Its symmetrised market has the same utilities, and a total loss in $[0, n]$.
    """


def every_market(m: Market) -> ForAll:
    def good(bound: F) -> list[Formula]:
        return [stable(m, s) & loses_at_most(m, s, bound) for s in m.profiles()]

    bound, heights = symmetric_bound(len(m.buyers)), [potential(m, s) for s in m.profiles()]
    summits = zip((is_greatest(height, heights) for height in heights), good(bound), strict=True)
    return ForAll(
        given=[within_model(m)],
        then=any_of(good(bound)),
        but_not=any_of(good(bound * F(99, 100))),
        using=[*(lemma(implies(*summit)) for summit in summits), has_greatest(heights)],
    )


@claim("market.thm8.two-buyers", source="Theorem 8")
def two_buyers() -> ForAll:
    """Theorem 8 for all markets of two buyers and one seller.

    Every such symmetric market within the model has a pure equilibrium within 1 of the optimum.
    """
    return every_market(any_market(2, 2, "symmetric"))


@claim("market.thm8.three-buyers", source="Theorem 8")
def three_buyers() -> ForAll:
    """Theorem 8 for all markets of three buyers and one seller.

    Every such symmetric market within the model has a pure equilibrium within 3/2 of the optimum.
    """
    return every_market(any_market(3, 2, "symmetric"))


@claim("market.thm8.tight.buyer", source="Theorem 8")
def tight_buyer(n: Real, k: Real, epsilon: Real) -> ForAll:
    r"""Buying is dominant, and wastes 1/2 − ε.

    Let buying gain $1/2 + \epsilon$, and let each pair lose $(a + b)/(2(n - 1))$ at the orders
    $a, b \in \{0, 1\}$, for $n \ge 2$ and $0 < \epsilon \le 1/2$. That is within the model. If $k$
    others buy, buying raises the buyer's utility by $\epsilon$ and lowers welfare by
    $1/2 - \epsilon$.
    """
    gains, losses = theorem8_role(n, epsilon)
    shared = [k * row[1] + (n - 1 - k) * row[0] for row in losses]
    out, buys = (net_utility(0, gains[a], shared[a], shared[a]) for a in (0, 1))
    waste = (gains[0] - 2 * shared[0]) - (gains[1] - 2 * shared[1])
    ranges = unit(*gains, *((n - 1) * loss for row in losses for loss in row))
    return ForAll(
        given=[n >= 2, between(0, k, n - 1), epsilon > 0, epsilon <= F(1, 2)],
        then=all_of([gains[0] == 0, ranges, losses[0][1] == losses[1][0]])
        & (buys - out == epsilon)
        & (waste == F(1, 2) - epsilon),
        but_not=waste > 0,
    )


@claim("market.thm8.tight.small", source="Theorem 8")
def tight_small(epsilon: Real) -> ForAll:
    r"""Theorem 8 is tight for three buyers.

    For $0 < \epsilon \le 1/2$ that market is within the model, and its only equilibrium loses
    $3/2 - 3\epsilon$.
    """
    m, nobody, everybody = in_terms(theorem8_market(3, epsilon)), (0, 0, 0), (1, 1, 1)
    lost, bound = welfare(m, nobody) - welfare(m, everybody), symmetric_bound(3)
    return ForAll(
        given=[epsilon > 0, epsilon <= F(1, 2)],
        then=all_of([within_model(m), optimal(m, nobody), only_equilibrium(m, everybody)])
        & (lost == bound - 3 * epsilon),
        but_not=lost == bound,
    )


@theorem(
    "market.thm8.tight",
    source="Theorem 8",
    steps=["market.eq25", "market.thm8.tight.buyer", "market.thm8.tight.small"],
    assumes=[Assumption.INDUCTION],
)
def tight() -> None:
    r"""Theorem 8 is tight, which the paper does not claim.

    For $n \ge 2$ and $0 < \epsilon \le 1/2$, some symmetric market within the model has one
    equilibrium, and it loses $n(1/2 - \epsilon)$.

    Buying is strictly dominant, so everyone buys. Each buyer who joins lowers welfare by
    $1/2 - \epsilon$, so nobody buying is optimal.
    """
