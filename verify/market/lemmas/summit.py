"""In a market whose potential is exact, a profile of greatest potential is a good equilibrium."""

from functools import partial
from typing import Any

from algorithms.market.guarantees import symmetric_bound
from algorithms.market.model import (
    Market,
    Profile,
    deviate,
    is_best_response,
    is_equilibrium,
    welfare,
)
from algorithms.market.symmetric import potential
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Hint,
    Nat,
    Real,
    Seq,
    all_of,
    any_of,
    implies,
    termwise,
    use,
)
from gamecert.audit.claim import Claim
from verify.market.any_size import AnyProfile, market_of, row
from verify.market.lemmas.moves import same_utility
from verify.market.lemmas.sums import each_pair, greatest
from verify.market.notions import (
    has_bounded_loss,
    has_equilibrium_within,
    is_closed,
    is_deviation,
    is_exact,
    lists_deviations,
    rise,
)
from verify.market.section_3.model import revenue_neutral


def exact_throughout(m: Market, table: Seq, rows: int, reason: Claim) -> Hint:
    """The potential is exact between any two rows, by a claim about any two profiles."""
    return each_pair(
        lambda k, j: is_exact(m, row(m, table, k), row(m, table, j)),
        (rows, rows),
        lambda k, j: [use(reason, s=row(m, table, k), t=row(m, table, j))],
    )


def _is_exact_from(m: Market, table: Seq, rows: int, s: Profile) -> Formula:
    return all_of(is_exact(m, s, row(m, table, k)) for k in range(rows))


def _is_potential_game(m: Market, table: Seq, rows: int) -> Formula:
    exact = all_of(_is_exact_from(m, table, rows, row(m, table, k)) for k in range(rows))
    return is_closed(m, table, rows) & exact


def _is_highest(m: Market, table: Seq, rows: int, s: Profile) -> Formula:
    return all_of(potential(m, row(m, table, k)) <= potential(m, s) for k in range(rows))


def highest_is_stable(
    n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, table: Seq, rows: Nat, r: Nat
) -> ForAll:
    """A row of greatest potential is an equilibrium."""
    m = market_of(n, gain, loss, alpha, orders)
    s = row(m, table, r)

    def no_gain(i: int, a: int) -> Any:
        return rise(m, i, s, deviate(s, i, a)) <= 0

    def by_its_row(i: int, a: int) -> list[Hint]:
        moved, worse = deviate(s, i, a), no_gain(i, a)
        return [
            termwise(
                lambda k: implies(is_deviation(m, s, i, a, row(m, table, k)), worse),
                rows,
                using=lambda k: [use(same_utility, s=moved, t=row(m, table, k), i=i)],
            )
        ]

    def by_order(i: int) -> list[Hint]:
        return [termwise(lambda a: no_gain(i, a), orders, using=lambda a: by_its_row(i, a))]

    return ForAll(
        given=[
            notion(m, table, rows, s) for notion in (lists_deviations, _is_exact_from, _is_highest)
        ],
        then=is_equilibrium(m, s),
        using=[termwise(lambda i: is_best_response(m, i, s), n, using=by_order)],
    )


def summit(
    n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, table: Seq, rows: Nat
) -> ForAll:
    """Some row is an equilibrium of greatest potential."""
    m = market_of(n, gain, loss, alpha, orders)

    def is_summit(s: Profile) -> Formula:
        return _is_highest(m, table, rows, s) & is_equilibrium(m, s)

    return ForAll(
        given=[_is_potential_game(m, table, rows)],
        then=any_of(is_summit(row(m, table, k)) for k in range(rows)),
        using=[
            use(highest_is_stable),
            use(greatest, n=rows, x=lambda k: potential(m, row(m, table, k))),
        ],
    )


def loses_half(
    n: Nat, gain: Function, loss: Function, alpha: Real, best: AnyProfile, s: AnyProfile
) -> ForAll:
    """A profile of no less potential loses at most n/2."""
    m = market_of(n, gain, loss, alpha)
    return ForAll(
        given=[
            has_bounded_loss(m, best),
            has_bounded_loss(m, s),
            potential(m, best) <= potential(m, s),
        ],
        then=welfare(m, best) - welfare(m, s) <= symmetric_bound(n),
        using=[use(revenue_neutral), use(revenue_neutral, s=best)],
    )


def good_equilibrium(
    n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, table: Seq, rows: Nat
) -> ForAll:
    """If the total loss is always in [0, n], some row is an equilibrium that loses at most n/2."""
    m = market_of(n, gain, loss, alpha, orders)
    at = partial(row, m, table)

    def is_near(k: int, j: int) -> Formula:
        lower = potential(m, at(j)) <= potential(m, at(k))
        return implies(lower, welfare(m, at(j)) - welfare(m, at(k)) <= symmetric_bound(n))

    return ForAll(
        given=[
            _is_potential_game(m, table, rows),
            all_of(has_bounded_loss(m, at(k)) for k in range(rows)),
        ],
        then=has_equilibrium_within(m, table, rows, symmetric_bound(n)),
        using=[
            each_pair(is_near, (rows, rows), lambda k, j: [use(loses_half, s=at(k), best=at(j))]),
            use(summit),
        ],
    )
