from fractions import Fraction as F
from typing import Any

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import created, deviate, net_utility, welfare
from algorithms.market.symmetric import HALF
from gamecert.audit.api import (
    ForAll,
    Hint,
    Nat,
    Real,
    all_of,
    between,
    claim,
    lemma,
    termwise,
    unit,
    use,
)
from gamecert.core.formula import Scalar
from instances.market.building import full_loss
from instances.market.symmetric import theorem8_market, theorem8_role
from verify.market.any_size import AnyProfile, Entries, by_order, market_of
from verify.market.equilibria import in_terms, only_equilibrium, optimal, within_model
from verify.market.lemmas.dominance import is_strictly_best, moves_by, strictly_dominant
from verify.market.lemmas.sums import compare, each_pair, others, others_at_most, separable, shifted
from verify.market.notions import has_regret, is_profile, is_symmetric_at, rise, within_model_at
from verify.market.section_3.model import revenue_neutral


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


def tight_entries(n: int, epsilon: Real) -> tuple[Entries, Entries]:
    """The gains and losses of `theorem8_market`."""
    gains, losses = theorem8_role(n, epsilon)

    def loss(i: int, j: int, a: int, b: int) -> Any:
        return by_order([by_order(each, b) for each in losses], a)

    return lambda _, a: by_order(gains, a), loss


def if_buying(value: Scalar) -> Entries:
    return lambda _, a: by_order([0, value], a)


def tight_ranges(n: Nat, epsilon: Real, s: AnyProfile) -> ForAll:
    """The market is symmetric and within the model."""
    m, most = market_of(n, *tight_entries(n, epsilon)), full_loss(n)
    return ForAll(
        given=[n >= 2, epsilon > 0, epsilon <= HALF],
        then=is_symmetric_at(m, s) & within_model_at(m, s),
        using=[
            lemma(most > 0 and (n - 1) * most == 1),
            termwise(
                lambda i: created(m, i, s) <= 1,
                n,
                using=lambda i: [use(others_at_most, x=lambda j: m.loss(i, j, s), i=i, c=most)],
            ),
        ],
    )


def tight_moves(n: Nat, orders: Nat, epsilon: Real, s: AnyProfile) -> ForAll:
    """Buying gains ε, whatever the others do."""
    gain, loss = tight_entries(n, epsilon)
    m, value = market_of(n, gain, loss, 0, orders), if_buying(epsilon)

    def each_pair_changes(i: int, a: int) -> Hint:
        moved, more = deviate(s, i, a), loss(0, 1, a, 0) - loss(0, 1, s[i], 0)
        return use(
            others, x=lambda j: m.loss(j, i, s), y=lambda j: m.loss(j, i, moved), i=i, c=more
        )

    return ForAll(
        given=[n >= 2],
        then=moves_by(m, s, value),
        using=[
            each_pair(
                lambda i, a: rise(m, i, s, deviate(s, i, a)) == value(i, a) - value(i, s[i]),
                (n, orders),
                lambda i, a: [each_pair_changes(i, a)],
            )
        ],
    )


def tight_welfare(n: Nat, epsilon: Real, s: AnyProfile) -> ForAll:
    """Each buyer who buys wastes 1/2 − ε."""
    gain, loss = tight_entries(n, epsilon)
    m, adds = market_of(n, gain, loss), if_buying(epsilon - HALF)

    def own_part(i: int) -> Any:
        return loss(0, 1, s[i], 0)

    return ForAll(
        given=[n >= 2],
        then=welfare(m, s) == sum(adds(i, s[i]) for i in m.buyers),
        using=[
            use(separable, x=lambda i, j: m.loss(i, j, s), h=own_part),
            use(
                shifted,
                x=lambda i: gain(i, s[i]) - adds(i, s[i]),
                y=lambda i: 2 * (n - 1) * own_part(i),
                c=0,
            ),
            use(revenue_neutral, gain=gain, loss=loss, alpha=0),
        ],
    )


@claim(
    "market.thm8.tight",
    source="Theorem 8",
    depends_on=["market.revenue-neutral", "market.thm8.tight.buyer", "market.thm8.tight.small"],
)
def tight(
    n: Nat, orders: Nat, epsilon: Real, nobody: AnyProfile, everybody: AnyProfile, s: AnyProfile
) -> ForAll:
    r"""Theorem 8 is tight, which the paper does not claim.

    For $n \ge 2$ and $0 < \epsilon \le 1/2$, some symmetric market within the model has one
    equilibrium, and it loses $n(1/2 - \epsilon)$.

    Buying is strictly dominant, so everyone buys. Each buyer who joins lowers welfare by
    $1/2 - \epsilon$, so nobody buying is optimal.
    """
    gain, loss = tight_entries(n, epsilon)
    m, adds = market_of(n, gain, loss, 0, orders), if_buying(epsilon - HALF)
    waste, named = HALF - epsilon, all_of(nobody[i] == 0 and everybody[i] == 1 for i in m.buyers)
    return ForAll(
        given=[
            n >= 2,
            orders == 2,
            epsilon > 0,
            epsilon <= HALF,
            named,
            *(is_profile(m, p) for p in (everybody, nobody, s)),
        ],
        then=is_symmetric_at(m, s) & has_regret(m, n * waste, everybody, nobody, s),
        but_not=n * waste == symmetric_bound(n),
        using=[
            lemma(is_strictly_best(m, everybody, if_buying(epsilon))),
            use(compare, x=lambda i: adds(i, s[i]), y=lambda i: adds(i, nobody[i]), c=0),
            use(
                shifted, x=lambda i: adds(i, nobody[i]), y=lambda i: adds(i, everybody[i]), c=waste
            ),
            use(tight_ranges),
            use(tight_moves),
            use(
                strictly_dominant,
                gain=gain,
                loss=loss,
                alpha=0,
                value=if_buying(epsilon),
                stable=everybody,
            ),
            *(use(tight_welfare, s=p) for p in (nobody, everybody, s)),
        ],
    )
