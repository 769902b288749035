from fractions import Fraction as F
from typing import Any

from algorithms.market.model import Profile, is_equilibrium, net_utility, welfare
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Hint,
    Nat,
    Real,
    all_of,
    any_of,
    between,
    claim,
    integer,
    termwise,
    unit,
    use,
)
from instances.market.building import FIRST, NONE, SECOND
from instances.market.independent import OTHER, OWN, theorem1_kind, theorem1_market, theorem1_menu
from verify.market.any_size import AnyProfile, by_order, independent, market_of
from verify.market.equilibria import in_terms, only_equilibrium, optimal, within_model
from verify.market.lemmas.dominance import moves_by_effective
from verify.market.lemmas.menus import entries_of, fits, menu_market, menu_regret
from verify.market.lemmas.regret import BOTH_WASTE, is_equilibrium_in_model, regret_bound
from verify.market.lemmas.sums import each_pair, powers
from verify.market.notions import greatest_is_dominant, has_regret, is_profile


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


def each_kind(n: Real, epsilon: Real, kind: Real, own: Real, other: Real) -> ForAll:
    """What market.thm1.instance.repaired says, of a kind of order that is a variable."""
    kinds = any_of(kind == one for one in (NONE, OWN, OTHER))
    return ForAll(
        given=[n >= 2, epsilon > 0, epsilon <= 1, kinds, own == OWN, other == OTHER],
        then=fits(n, entries_of(theorem1_menu(n, epsilon)), 0, 1 - epsilon, 0, (kind, own, other)),
    )


def _are_chosen(n: int, own: Profile, other: Profile) -> Formula:
    return all_of(own[i] == 2**i and other[i] == (SECOND if i == 0 else FIRST) for i in range(n))


def own_sellers(n: Nat, orders: Nat, own: AnyProfile, other: AnyProfile) -> ForAll:
    """Buyer i's own seller is the order 2^i. That and the other are distinct orders, and not 0."""

    def are_distinct(i: int) -> Formula:
        return all_of([own[i] != NONE, other[i] != NONE, own[i] != other[i]])

    m = menu_market(n, orders, lambda i, a: 0, lambda i, a: 0, 0)
    return ForAll(
        given=[n >= 2, orders == 2**n, _are_chosen(n, own, other)],
        then=is_profile(m, own) & is_profile(m, other) & all_of(map(are_distinct, m.buyers)),
        using=[
            use(powers, k=n),
            termwise(
                lambda i: integer(own[i]) & between(0, own[i], orders - 1) & are_distinct(i),
                n,
                using=lambda i: [use(powers, k=i)],
            ),
        ],
    )


def is_bad(n: int, orders: int, epsilon: Real, own: Profile, other: Profile, s: Profile) -> ForAll:
    """In `theorem1_market` each buyer takes its own seller, and that loses n(1 − ε)."""
    gains, losses = theorem1_menu(n, epsilon)

    def gain(i: int, a: int) -> Any:
        return by_order(gains, theorem1_kind(a, own[i]))

    def harm(i: int, a: int) -> Any:
        return by_order(losses, theorem1_kind(a, own[i]))

    def by_kind(i: int, a: int) -> list[Hint]:
        kind, mine, theirs = (theorem1_kind(order, own[i]) for order in (a, own[i], other[i]))
        return [use(each_kind, n=n, kind=kind, own=mine, other=theirs)]

    m, waste = menu_market(n, orders, gain, harm, 0), 1 - epsilon
    return ForAll(
        given=[
            epsilon > 0,
            epsilon <= 1,
            orders == 2**n,
            _are_chosen(n, own, other),
            is_profile(m, s),
        ],
        then=has_regret(m, n * waste, own, other, s),
        but_not=n * waste == n,
        using=[
            use(own_sellers, n=n, own=own, other=other),
            each_pair(
                lambda i, a: fits(n, (gain, harm), 0, waste, i, (a, own[i], other[i])),
                (n, orders),
                by_kind,
            ),
            use(
                menu_regret, n=n, gain=gain, harm=harm, alpha=0, waste=waste, stable=own, best=other
            ),
        ],
    )


@claim(
    "market.thm1",
    source="Theorem 1",
    depends_on=[
        "market.eq3",
        "market.thm2.ties.repaired",
        "market.thm1.instance.repaired",
        "market.thm1.small",
    ],
)
def theorem1(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    stable: AnyProfile,
    best: AnyProfile,
    s: AnyProfile,
    epsilon: Real,
) -> list[ForAll]:
    r"""Without intervention, welfare regret at equilibrium (WRaE) can be of order n.

    Under independent externality with $\alpha = 0$, an order of greatest gain is dominant. The WRaE
    is at most $n$, and some instance has WRaE $\Theta(n)$.

    The first two are Theorem 2 at $\alpha = 0$. For $n \ge 2$ and $0 < \epsilon \le 1$, the
    repaired instance is within the model and has one equilibrium, which loses $n(1 - \epsilon)$.
    """
    m = market_of(n, gain, independent(loss), 0, orders)
    dominant = ForAll(
        given=[is_profile(m, s)],
        then=greatest_is_dominant(m, s, gain),
        but_not=is_equilibrium(m, s),
        using=[use(moves_by_effective, alpha=0)],
    )
    regret = welfare(m, best) - welfare(m, s)
    bounded = ForAll(
        given=[is_equilibrium_in_model(m, best, s)],
        then=regret <= n,
        but_not=regret <= n * F(99, 100),
        counterexample=BOTH_WASTE,
        using=[use(regret_bound, alpha=0)],
    )
    # The instance has n + 2 buyers, so that its 1/(buyers − 1) is defined in every statement.
    return [dominant, bounded, is_bad(n + 2, orders, epsilon, stable, best, s)]
