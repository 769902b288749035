from fractions import Fraction as F
from itertools import product

from algorithms.market.model import net_utility
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    Real,
    all_of,
    claim,
    exact,
    is_greatest,
    theorem,
    unit,
)
from instances.market.building import BOTH, FIRST, SECOND
from instances.market.symmetric import theorem7_market, theorem7_roles
from verify.market.equilibria import in_terms, loses_at_most, stable, welfares, within_model

ORDERS = range(4)


def options(n: Real, epsilon: Real, leader: int, rest: int) -> tuple[list[Real], list[Real]]:
    """The utilities by order, of buyer 1 and of another, around the profile (leader, rest, ...)."""
    first, other = theorem7_roles(n, epsilon)
    own = [(n - 1) * first.losses[a][rest] for a in ORDERS]
    theirs = [first.losses[leader][b] + (n - 2) * other.losses[b][rest] for b in ORDERS]
    return (
        [net_utility(0, first.gains[a], own[a], own[a]) for a in ORDERS],
        [net_utility(0, other.gains[b], theirs[b], theirs[b]) for b in ORDERS],
    )


def total(n: Real, epsilon: Real, leader: int, rest: int) -> Real:
    first, other = options(n, epsilon, leader, rest)
    return first[leader] + (n - 1) * other[rest]


@claim("market.thm7.instance", source="Theorem 7")
def instance(n: Real, epsilon: Real) -> ForAll:
    r"""Theorem 7's instance is within the model.

    For $n \ge 2$ and $0 \le \epsilon \le 1/4$, buying nothing gains 0, every gain is in $[0, 1]$
    and every loss in $[0, 1/(n - 1)]$. The losses among the later buyers do not depend on who is
    first.
    """
    first, other = theorem7_roles(n, epsilon)
    losses = [(n - 1) * loss for role in (first, other) for row in role.losses for loss in row]
    alike = [exact(other.losses[a][b]) == other.losses[b][a] for a, b in product(ORDERS, ORDERS)]
    ranges = unit(*first.gains, *other.gains, *losses)
    return ForAll(
        given=[n >= 2, epsilon >= 0, epsilon <= F(1, 4)],
        then=all_of([first.gains[0] == 0, other.gains[0] == 0, ranges, *alike]),
        but_not=ForAll(given=[n >= 2, epsilon >= 0, epsilon <= F(1, 3)], then=ranges),
    )


@claim("market.thm7.equilibria", source="Theorem 7")
def equilibria(n: Real, epsilon: Real) -> ForAll:
    r"""The instance has a bad equilibrium and a good one.

    For $n \ge 2$ and $0 \le \epsilon \le 1/4$, no buyer gains by leaving the profile where all take
    the second seller, whose welfare is $n\epsilon$. Nor does any gain where buyer 1 takes the first
    seller and the rest take both, whose welfare is $n - 8\epsilon$.
    """

    def rests(leader: int, rest: int) -> Formula:
        first, other = options(n, epsilon, leader, rest)
        return is_greatest(first[leader], first) & is_greatest(other[rest], other)

    bad = rests(SECOND, SECOND) & (total(n, epsilon, SECOND, SECOND) == n * epsilon)
    good = rests(FIRST, BOTH) & (total(n, epsilon, FIRST, BOTH) == n - 8 * epsilon)
    return ForAll(
        given=[n >= 2, epsilon >= 0, epsilon <= F(1, 4)], then=bad & good, but_not=rests(BOTH, BOTH)
    )


@claim("market.thm7.optimum", source="Theorem 7")
def optimum(n: Real, epsilon: Real) -> ForAll:
    r"""No pair does better than when all take both sellers.

    For $n \ge 2$ and $0 \le \epsilon \le 1/6$, that profile has welfare $n - 6\epsilon$. Whatever
    they order, one $(n - 1)$-th of buyer 1's gain and another buyer's gain, less their two losses,
    come to at most $(n - 6\epsilon)/(n - 1)$.

    The paper ignores buying nothing. If that has no externality, then past $\epsilon = 1/6$ it is
    better for buyer 1 to stay out.
    """
    first, other = theorem7_roles(n, epsilon)
    shares = all_of(
        first.gains[a] + (n - 1) * (other.gains[b] - 2 * first.losses[a][b]) <= n - 6 * epsilon
        for a, b in product(ORDERS, ORDERS)
    )
    return ForAll(
        given=[n >= 2, epsilon >= 0, epsilon <= F(1, 6)],
        then=(total(n, epsilon, BOTH, BOTH) == n - 6 * epsilon) & shares,
        but_not=ForAll(given=[n >= 2, epsilon >= 0, epsilon <= F(1, 5)], then=shares),
    )


@claim("market.thm7.small", source="Theorem 7")
def small(epsilon: Real) -> ForAll:
    r"""Theorem 7's instance for three buyers.

    For $0 < \epsilon \le 1/6$ it is within the model. Its optimum is not an equilibrium. One
    equilibrium loses $3 - 9\epsilon$, and another $2\epsilon$.
    """
    m = in_terms(theorem7_market(3, epsilon))
    top, bad, good = (BOTH,) * 3, (SECOND,) * 3, (FIRST, BOTH, BOTH)
    w = welfares(m)
    lost, is_best = [w[top] - w[s] for s in (bad, good)], loses_at_most(w, top, 0)
    return ForAll(
        given=[epsilon > 0, epsilon <= F(1, 6)],
        then=all_of([within_model(m), is_best, ~stable(m, top)])
        & all_of([stable(m, bad), lost[0] == 3 - 9 * epsilon])
        & all_of([stable(m, good), lost[1] == 2 * epsilon]),
        but_not=ForAll(given=[epsilon > 0, epsilon <= F(1, 5)], then=is_best),
    )


@theorem(
    "market.thm7",
    source="Theorem 7",
    steps=[
        "market.revenue-neutral",
        "market.thm7.instance",
        "market.thm7.equilibria",
        "market.thm7.optimum",
    ],
    assumes=[Assumption.SUM, Assumption.ASYMPTOTICS],
)
def theorem7() -> None:
    r"""With symmetric losses the worst equilibrium can lose nearly n.

    For $n \ge 2$ and $0 < \epsilon \le 1/6$, some symmetric market has an equilibrium that loses
    $n - (n + 6)\epsilon$, which is $\Omega(n)$, and another that loses $2\epsilon$.

    Sum the bound on a pair over the $n - 1$ pairs with buyer 1. The other pairs only lose, so the
    optimum is $n - 6\epsilon$. The two equilibria have welfare $n\epsilon$ and $n - 8\epsilon$.
    """
