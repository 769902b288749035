"""Markets in which what a buyer gains by moving does not depend on the others."""

from functools import partial
from typing import Any

from algorithms.market.model import Market, Profile, created, deviate, effective_utility, suffered
from gamecert.audit.api import ForAll, Formula, Function, Nat, Real, all_of, termwise
from gamecert.core.formula import Scalar
from verify.market.any_size import AnyProfile, Entries, independent, market_of, profile
from verify.market.notions import is_profile, rests_only_at, rise


def effective(m: Market, i: int, order: int) -> Scalar:
    """An order's effective utility. Under independent externality the others may order anything."""
    causes = created(m, i, profile(m, lambda _: order))
    return effective_utility(m.alpha, m.gains[i][order], causes)


def moves_by(m: Market, s: Profile, value: Entries) -> Formula:
    """From s, buyer i gains value(i, a) − value(i, s[i]) by moving to the order a."""

    def gains(i: int, a: int) -> Any:
        return rise(m, i, s, deviate(s, i, a)) == value(i, a) - value(i, s[i])

    return all_of(all_of(gains(i, a) for a in m.orders) for i in m.buyers)


def is_strictly_best(m: Market, s: Profile, value: Entries) -> Formula:
    return all_of(
        all_of(a == s[i] or value(i, a) < value(i, s[i]) for a in m.orders) for i in m.buyers
    )


def moves_by_effective(
    n: Nat, orders: Nat, gain: Function, loss: Function, alpha: Real, s: AnyProfile
) -> ForAll:
    """Under independent externality, a move changes utility as it changes effective utility."""
    m = market_of(n, gain, independent(loss), alpha, orders)

    def suffers_the_same(i: int) -> Formula:
        return all_of(suffered(m, i, deviate(s, i, a)) == suffered(m, i, s) for a in m.orders)

    return ForAll(then=moves_by(m, s, partial(effective, m)), using=[termwise(suffers_the_same, n)])


def strictly_dominant(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    value: Function,
    stable: AnyProfile,
    s: AnyProfile,
) -> ForAll:
    """Strictly dominant orders are the only equilibrium."""
    m = market_of(n, gain, loss, alpha, orders)
    return ForAll(
        given=[
            is_profile(m, s),
            is_profile(m, stable),
            moves_by(m, s, value),
            is_strictly_best(m, stable, value),
        ],
        then=rests_only_at(m, stable, s),
    )
