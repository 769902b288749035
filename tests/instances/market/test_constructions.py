"""The constructions, against brute force on the model's definitions."""

from fractions import Fraction as F

import pytest

from algorithms.market.dynamics import best_response_dynamics
from algorithms.market.guarantees import scope
from algorithms.market.model import created, welfare
from algorithms.market.symmetric import symmetrise
from gamecert.core.errors import InputError
from instances.market.independent import theorem1_market, theorem2_market, tied_market
from instances.market.joint import collapse_market, hub_market, theorem5_market
from instances.market.symmetric import (
    TIE_CYCLE,
    cycling_market,
    theorem7_market,
    theorem8_market,
    two_step_market,
)
from instances.market.unknown import map_entries, unknown_market
from tests.algorithms.market.oracle import equilibria, optimum

CASES = [
    (theorem1_market(2, F(1, 10)), [(1, 2)], F(9, 5), F(9, 5)),
    (theorem1_market(3, F(1, 10)), [(1, 2, 4)], F(27, 10), F(27, 10)),
    (theorem2_market(3, F(1, 2), F(1, 10)), [(3, 3, 3)], F(6, 5), F(6, 5)),
    (tied_market(2, F(1, 3)), [(0, 0), (0, 1), (1, 0), (1, 1)], 0, F(4, 3)),
    (theorem7_market(3, F(1, 100)), [(1, 3, 3), (2, 2, 2)], F(1, 50), F(291, 100)),
    (theorem8_market(4, F(1, 100)), [(1, 1, 1, 1)], F(49, 25), F(49, 25)),
    (two_step_market(), [(1, 1)], F(1, 2), F(1, 2)),
    (cycling_market(), [(0, 1, 0), (1, 0, 1)], 0, 1),
    (collapse_market(F(49, 100), F(1, 100)), [(3, 3)], F(199, 100), F(199, 100)),
]


@pytest.mark.parametrize(("market", "stable", "best", "worst"), CASES)
def test_equilibria_and_wrae(market, stable, best, worst):
    found, top = dict(equilibria(market)), optimum(market)[1]
    assert list(found) == stable
    assert (top - max(found.values()), top - min(found.values())) == (best, worst)
    assert not scope(market).violations


@pytest.mark.parametrize("sellers", [1, 2, 3])
@pytest.mark.parametrize("printed", [False, True])
def test_theorem5_has_an_equilibrium_only_at_one_half(sellers, printed):
    for alpha in (0, F(49, 100), F(1, 2), F(51, 100), 1):
        market = theorem5_market(sellers, alpha, printed=printed)
        assert bool(equilibria(market)) == (alpha == F(1, 2))
        assert bool(scope(market).violations) == (printed and sellers == 1)


def test_theorem1_as_printed_rewards_buying_nothing():
    (violation,) = scope(theorem1_market(2, F(1, 10), printed=True)).violations
    assert violation.assumption == "buying nothing gains nothing"


def test_one_buyer_of_both_in_theorem2():
    assert welfare(theorem2_market(3, F(1, 2), F(1, 10)), (3, 2, 2)) == F(4, 5)


def test_ties_cycle():
    path = best_response_dynamics(cycling_market(), TIE_CYCLE[0], move_on_ties=True)
    assert path.profiles == (*TIE_CYCLE, TIE_CYCLE[0])
    assert best_response_dynamics(cycling_market(), TIE_CYCLE[0]).converged


def test_the_hub_creates_half_of_all_losses_once_symmetrised():
    assert not scope(hub_market(5)).violations
    assert created(symmetrise(hub_market(5)), 0, (1,) * 5) == F(5, 2)


@pytest.mark.parametrize(
    ("kind", "losses"), [("independent", 24), ("symmetric", 48), ("joint", 96)]
)
def test_an_unknown_market_has_one_name_for_each_free_entry(kind, losses):
    numbers = {}
    market = unknown_market(lambda name: numbers.setdefault(name, len(numbers) + 1), 3, 4, kind)
    assert len(numbers) == 9 + losses
    assert scope(market).externality == kind
    doubled = map_entries(lambda entry: 2 * entry, market)
    assert all(welfare(doubled, p) == 2 * welfare(market, p) for p in market.profiles())


@pytest.mark.parametrize("count", [-1, 0, 10**9])
@pytest.mark.parametrize(
    "build",
    [
        lambda n: theorem1_market(n, F(1, 10)),
        lambda n: theorem2_market(n, 0, F(1, 10)),
        lambda n: tied_market(n, 0),
        lambda k: theorem5_market(k, 0),
        lambda n: theorem7_market(n, F(1, 10)),
        lambda n: theorem8_market(n, F(1, 10)),
        hub_market,
    ],
)
def test_impossible_sizes_are_refused(build, count):
    with pytest.raises(InputError, match="this construction takes"):
        build(count)
