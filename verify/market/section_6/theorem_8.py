from fractions import Fraction as F
from functools import partial
from typing import Any

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import Market, is_equilibrium
from algorithms.market.symmetric import HALF, potential
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Nat,
    Real,
    Seq,
    all_of,
    any_of,
    claim,
    has_greatest,
    implies,
    is_greatest,
    lemma,
    termwise,
    use,
)
from verify.market.any_size import market_of, row, symmetric
from verify.market.equilibria import any_market, loses_at_most, stable, welfares, within_model
from verify.market.lemmas.summit import exact_throughout, good_equilibrium
from verify.market.notions import (
    has_bounded_loss,
    has_equilibrium_within,
    is_closed,
    within_model_at,
)
from verify.market.section_3.model import bounded_loss
from verify.market.section_6.potential import exact_at_half, exact_potential

# All the profiles of two buyers, in a market whose only equilibrium loses 4/5.
NEARLY_TIGHT: dict[str, Any] = {
    "n": 2,
    "orders": 2,
    "alpha": 0,
    "gain": lambda i, a: 3 * a / 5,
    "loss": lambda i, j, a, b: a / 2,
    "rows": 4,
    "table": lambda k, i: k % 2 if i == 0 else k // 2,
}


@claim(
    "market.thm8",
    source="Theorem 8",
    depends_on=["market.revenue-neutral", "market.potential", "market.total-loss"],
)
def theorem8(
    n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, table: Seq, rows: Nat
) -> ForAll:
    r"""With symmetric losses some equilibrium loses at most n/2.

    Every symmetric market whose total loss is always in $[0, n]$ has a pure equilibrium within
    $n/2$ of the optimum. That includes every symmetric market within the model.

    Formally, the profiles are the rows of any table that is closed under deviations, as the table
    of all profiles is. A row of greatest $\Phi$ is an equilibrium, and loses at most $n/2$.
    """
    m = market_of(n, gain, symmetric(loss), alpha, orders)
    at = partial(row, m, table)
    in_range = all_of(has_bounded_loss(m, at(k)) | within_model_at(m, at(k)) for k in range(rows))
    return ForAll(
        given=[is_closed(m, table, rows), in_range],
        then=has_equilibrium_within(m, table, rows, symmetric_bound(n)),
        but_not=has_equilibrium_within(m, table, rows, symmetric_bound(n) * F(3, 4)),
        counterexample=NEARLY_TIGHT,
        using=[
            termwise(
                lambda k: implies(within_model_at(m, at(k)), has_bounded_loss(m, at(k))),
                rows,
                using=lambda k: [use(bounded_loss, loss=symmetric(loss), s=at(k))],
            ),
            exact_throughout(m, table, rows, exact_potential),
            use(good_equilibrium, loss=symmetric(loss)),
        ],
    )


@claim(
    "market.thm8.joint",
    source="Theorem 8 and Lemma 4",
    depends_on=["market.revenue-neutral", "market.potential.joint", "market.total-loss"],
)
def carried_over(
    n: Nat, orders: Nat, gain: Function, loss: Function, table: Seq, rows: Nat
) -> ForAll:
    r"""At α = 1/2, some equilibrium of any joint market loses at most n/2.

    At $\alpha = 1/2$, every joint market within the model has a pure equilibrium within $n/2$ of
    the optimum.

    The profiles are a table, as in market.thm8. The potential is exact here too.
    """
    m = market_of(n, gain, loss, HALF, orders)
    at = partial(row, m, table)
    return ForAll(
        given=[is_closed(m, table, rows), all_of(within_model_at(m, at(k)) for k in range(rows))],
        then=has_equilibrium_within(m, table, rows, symmetric_bound(n)),
        but_not=is_equilibrium(m, at(0)),
        using=[
            termwise(
                lambda k: has_bounded_loss(m, at(k)),
                rows,
                using=lambda k: [use(bounded_loss, s=at(k))],
            ),
            exact_throughout(m, table, rows, exact_at_half),
            use(good_equilibrium, alpha=HALF),
        ],
    )


def every_market(m: Market) -> ForAll:
    rests, w = {s: stable(m, s) for s in m.profiles()}, welfares(m)

    def good(bound: F) -> list[Formula]:
        return [rests[s] & loses_at_most(w, s, bound) for s in m.profiles()]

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
