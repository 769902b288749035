from dataclasses import replace
from fractions import Fraction

from hypothesis import given

from algorithms.market.guarantees import scope
from algorithms.market.model import deviate, is_equilibrium, utility
from algorithms.market.symmetric import potential, symmetrise
from tests.algorithms.market.oracle import markets

SMALL = markets(shapes=[(1, 2), (2, 2), (2, 3), (3, 2)])


@given(SMALL)
def test_symmetrising_keeps_the_utilities_of_one_half(market):
    half, shared = replace(market, alpha=Fraction(1, 2)), symmetrise(market)
    assert shared.alpha == 0 and scope(shared).symmetric
    for profile in market.profiles():
        for buyer in market.buyers:
            assert utility(shared, buyer, profile) == utility(half, buyer, profile)


@given(SMALL)
def test_the_potential_follows_every_deviation(market):
    half = replace(market, alpha=Fraction(1, 2))
    for profile in half.profiles():
        for buyer in half.buyers:
            moved = deviate(profile, buyer, 0)
            gain = utility(half, buyer, moved) - utility(half, buyer, profile)
            assert potential(half, moved) - potential(half, profile) == gain
    assert is_equilibrium(half, max(half.profiles(), key=lambda p: potential(half, p)))
