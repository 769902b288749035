"""Buyers who take turns in a symmetric market climb its potential."""

from functools import partial

from algorithms.market.model import Market, Profile, is_best_response, is_equilibrium
from algorithms.market.symmetric import potential
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Nat,
    Real,
    Seq,
    any_of,
    implies,
    lemma,
    termwise,
    use,
)
from verify.market.any_size import AnyProfile, market_of, row, symmetric
from verify.market.lemmas.moves import same_potential, same_response
from verify.market.lemmas.sums import rising, still
from verify.market.notions import plays_round, same, takes_turn
from verify.market.section_6.potential import exact_potential


def _climbs(m: Market, i: int, s: Profile, t: Profile) -> Formula:
    change = potential(m, t) - potential(m, s)
    return any_of([change > 0, same(m, s, t) & is_best_response(m, i, s) & (change == 0)])


def one_turn(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    s: AnyProfile,
    t: AnyProfile,
    i: Nat,
) -> ForAll:
    """A turn raises the potential, unless the buyer has a best response and stays."""
    m = market_of(n, gain, symmetric(loss), alpha, orders)
    return ForAll(
        given=[i < n, takes_turn(m, i, s, t)],
        then=_climbs(m, i, s, t),
        using=[use(exact_potential), use(same_potential, loss=symmetric(loss))],
    )


def one_round(n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, run: Seq) -> ForAll:
    """A round raises the potential, unless it starts at an equilibrium."""
    m = market_of(n, gain, symmetric(loss), alpha, orders)
    at = partial(row, m, run)
    goal = potential(m, at(n)) > potential(m, at(0)) or is_equilibrium(m, at(0))
    nobody_moved = [
        use(still, T=n, x=run),
        termwise(
            lambda i: is_best_response(m, i, at(0)),
            n,
            using=lambda i: [use(same_response, loss=symmetric(loss), s=at(i), t=at(0), i=i)],
        ),
    ]
    return ForAll(
        given=[plays_round(m, run, 0)],
        then=goal,
        using=[
            termwise(
                lambda i: _climbs(m, i, at(i), at(i + 1)),
                n,
                using=lambda i: [use(one_turn, s=at(i), t=at(i + 1), i=i)],
            ),
            use(rising, x=lambda k: potential(m, at(k))),
            lemma(goal, using=nobody_moved),
        ],
    )


def listed_potential(
    n: Nat, gain: Function, loss: Function, table: Seq, rows: Nat, s: AnyProfile
) -> ForAll:
    """A profile that is in a table has the potential of one of its rows."""
    m = market_of(n, gain, loss)
    at = partial(row, m, table)
    return ForAll(
        given=[any_of(same(m, s, at(k)) for k in range(rows))],
        then=any_of(potential(m, s) == potential(m, at(k)) for k in range(rows)),
        using=[
            termwise(
                lambda k: implies(same(m, s, at(k)), potential(m, s) == potential(m, at(k))),
                rows,
                using=lambda k: [use(same_potential, t=at(k))],
            )
        ],
    )
