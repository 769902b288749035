from fractions import Fraction as F

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import welfare
from instances.market.building import BOTH, FIRST
from instances.market.joint import collapse_market
from verify.audit.api import ForAll, Real, all_of, claim, unit
from verify.claims.market.equilibria import in_terms, only_equilibrium, optimal, within_model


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
