from fractions import Fraction as F

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import welfare
from gamecert.audit.api import (
    ForAll,
    Formula,
    Real,
    all_of,
    any_of,
    between,
    claim,
    exact,
    lemma,
    unit,
)
from instances.market.building import BOTH, FIRST
from instances.market.joint import collapse_market, exposed_market
from verify.market.equilibria import (
    any_market,
    in_terms,
    loses_at_most,
    only_equilibrium,
    optimal,
    stable,
    welfares,
    within_model,
)


@claim("market.thm8.collapse", source="Beyond the paper")
def collapse(alpha: Real, epsilon: Real) -> ForAll:
    r"""Theorem 8's guarantee collapses as soon as α leaves 1/2.

    For every $\alpha \in [0, 1]$ other than 1/2 and $0 < \epsilon < 1$, a joint market of two
    buyers and two sellers within the model has exactly one pure equilibrium, and it loses
    $2 - \epsilon$. That is more than the $n/2 = 1$ which Theorem 8 guarantees at $\alpha = 1/2$.

    Every order but nothing gains 1. While each buyer takes one seller, they play Theorem 5's game
    for a stake of $\epsilon$, in which they cannot rest. Anywhere else each loses 1.
    """
    m, rest, top = in_terms(collapse_market(alpha, epsilon)), (BOTH, BOTH), (FIRST, FIRST)
    lost, stakes = welfare(m, top) - welfare(m, rest), [unit(alpha), epsilon > 0, epsilon < 1]
    return ForAll(
        given=[*stakes, alpha != F(1, 2)],
        then=all_of([within_model(m), only_equilibrium(m, rest), optimal(m, top)])
        & (lost == 2 - epsilon)
        & (lost > symmetric_bound(2)),
        but_not=ForAll(given=stakes, then=only_equilibrium(m, rest)),
    )


@claim("market.thm8.one-seller", source="Beyond the paper")
def one_seller(alpha: Real) -> list[ForAll]:
    r"""With two buyers and one seller the guarantee only degrades.

    For every $\alpha \in [0, 1]$, if such a joint market within the model has a pure equilibrium,
    then it has one within $2\max(\alpha, 1 - \alpha)$ of the optimum.

    Best responses from the optimum stop next to it, where at most 1 is lost, or opposite it.
    """
    m = any_market(2, 2, "joint", alpha)
    rests, w = {s: stable(m, s) for s in m.profiles()}, welfares(m)
    settles = any_of(rests.values())
    losses = [m.loss(i, j, s) for i, j in m.externality for s in m.profiles()]

    def some_loses_at_most(most: Real) -> Formula:
        return any_of(rests[s] & loses_at_most(w, s, most) for s in m.profiles())

    def half(larger: Real) -> ForAll:
        shares = 1 - larger, 2 * larger - 1  # With these products the proof is linear.
        return ForAll(
            given=[between(F(1, 2), larger, 1), within_model(m), settles],
            then=some_loses_at_most(2 * larger),
            but_not=some_loses_at_most(exact(1)),
            using=[lemma(between(0, share * loss, share)) for loss in losses for share in shares],
        )

    return [half(alpha), half(1 - alpha)]


@claim("market.thm8.one-seller.tight", source="Beyond the paper")
def one_seller_tight(alpha: Real, epsilon: Real) -> list[ForAll]:
    r"""No smaller bound holds with two buyers and one seller.

    For $\alpha \in [0, 1]$, let $w$ be $\alpha$ or $1 - \alpha$, and $0 < \epsilon \le w$. Some
    such joint market within the model has exactly one pure equilibrium, and it loses
    $2(w - \epsilon)$.
    """

    def wastes(w: Real, victim_decides: bool) -> ForAll:
        m = in_terms(exposed_market(alpha, epsilon, victim_decides=victim_decides))
        nobody, both = (0, 0), (1, 1)
        lost = welfare(m, nobody) - welfare(m, both)
        return ForAll(
            given=[unit(alpha), epsilon > 0, epsilon <= w],
            then=all_of([within_model(m), only_equilibrium(m, both), optimal(m, nobody)])
            & (lost == 2 * (w - epsilon)),
            but_not=lost == 2 * w,
        )

    return [wastes(1 - alpha, False), wastes(alpha, True)]
