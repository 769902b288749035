"""The model's notions as formulas, for claims about whole markets."""

from collections.abc import Iterator
from functools import cache

from algorithms.market.model import (
    Market,
    Profile,
    created,
    deviate,
    is_equilibrium,
    utility,
    welfare,
)
from gamecert.audit.api import Formula, Real, all_of, between, exact, real
from gamecert.core.formula import Scalar
from gamecert.follow.term import Number
from instances.market.unknown import Externality, map_entries, unknown_market

entry = cache(real)
"""The variable for an entry of a market. Two markets of one claim share theirs."""


def any_market(buyers: int, orders: int, externality: Externality, alpha: Number = 0) -> Market:
    """A market of this shape with a variable for each entry."""
    return unknown_market(entry, buyers, orders, externality, alpha)


def in_terms(market: Market) -> Market:
    """The same market, on whose known numbers the kernel redoes the arithmetic."""
    return map_entries(exact, market)


def within_model(market: Market) -> Formula:
    """Nothing gains 0, gains are in [−1, 1], no loss is negative, and none creates over 1."""
    conditions = [exact(row[0]) == 0 for row in market.gains]
    conditions += [between(-1, gain, 1) for row in market.gains for gain in row[1:]]
    for profile in market.profiles():
        conditions += [exact(market.loss(i, j, profile)) >= 0 for i, j in market.externality]
        conditions += [exact(created(market, buyer, profile)) <= 1 for buyer in market.buyers]
    return all_of(conditions)


def stable(market: Market, profile: Profile) -> Formula:
    """The profile is a pure equilibrium."""
    return all_of([is_equilibrium(market, profile)])


def only_equilibrium(market: Market, profile: Profile) -> Formula:
    others = (~stable(market, other) for other in market.profiles() if other != profile)
    return stable(market, profile) & all_of(others)


def welfares(market: Market) -> dict[Profile, Real]:
    """Each is followed once, however often a claim compares it."""
    return {profile: exact(welfare(market, profile)) for profile in market.profiles()}


def utilities(market: Market) -> dict[tuple[int, Profile], Scalar]:
    return {(i, s): utility(market, i, s) for i in market.buyers for s in market.profiles()}


def loses_at_most(welfare_at: dict[Profile, Real], profile: Profile, bound: Number) -> Formula:
    """No profile has more welfare than this one by over `bound`."""
    return all_of(other - welfare_at[profile] <= bound for other in welfare_at.values())


def optimal(market: Market, profile: Profile) -> Formula:
    return loses_at_most(welfares(market), profile, 0)


def deviations(market: Market) -> Iterator[tuple[int, Profile, Profile]]:
    """Each buyer, profile, and other profile that the buyer can move to."""
    for profile in market.profiles():
        for buyer in market.buyers:
            for order in market.orders:
                if order != profile[buyer]:
                    yield buyer, profile, deviate(profile, buyer, order)
