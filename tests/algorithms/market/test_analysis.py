"""Accounts, dynamics, guarantees and the normal form, each against the model's definitions."""

from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given

from algorithms.market import model
from algorithms.market.accounts import accounts
from algorithms.market.dynamics import best_response_dynamics, improving_cycle
from algorithms.market.guarantees import scope
from algorithms.market.model import Independent, Joint, Market, deviate, is_equilibrium, utility
from algorithms.market.solve import solve
from algorithms.market.tensor import normal_form
from gamecert.core.errors import LimitReached
from tests.algorithms.market import oracle

SMALL = oracle.markets(shapes=[(1, 4), (2, 2), (2, 4), (3, 2)])
HALF = Fraction(1, 2)


def check_moves(market, start, moves):
    for move in moves:
        assert move.profile == deviate(start, move.player, move.profile[move.player])
        before, after = (utility(market, move.player, at) for at in (start, move.profile))
        assert move.gain == after - before > 0
        start = move.profile


@given(SMALL)
def test_accounts_and_the_normal_form(market):
    game, profiles = normal_form(market), list(market.profiles())
    for profile, book in zip(profiles, accounts(market, profiles), strict=True):
        utilities = tuple(utility(market, i, profile) for i in market.buyers)
        assert tuple(line.utility for line in book) == game.utilities(profile) == utilities
        paid = [model.transaction_cost(market, i, profile) for i in market.buyers]
        assert [line.transfer for line in book] == paid


def test_a_large_market_is_not_written_out():
    with pytest.raises(LimitReached, match="normal form"):
        normal_form(Market([[0, 1]] * 40, {}))


@given(oracle.markets())
def test_best_responses_stop_at_an_equilibrium_or_cycle(market):
    path = best_response_dynamics(market, [0] * len(market.buyers))
    check_moves(market, path.start, path.moves)
    assert path.converged == is_equilibrium(market, path.end)
    assert path.converged or path.profiles[path.cycle_start] == path.end


def test_moving_on_ties_can_cycle_in_a_potential_game():
    pairs = {(0, 1): [[1, 0], [1, 1]], (0, 2): [[0, 1], [1, 1]], (1, 2): [[0, 0], [0, 1]]}
    losses = {pair: Joint(table) for pair, table in pairs.items()}
    losses |= {(j, i): Joint(list(zip(*t, strict=True))) for (i, j), t in pairs.items()}
    market = Market([[0, 1], [0, 0], [0, 1]], losses)
    assert best_response_dynamics(market, (0, 0, 0)).converged
    cycle = best_response_dynamics(market, (0, 0, 0), move_on_ties=True).cycle
    assert ["".join(map(str, m.profile)) for m in cycle] == [
        "100",
        "110",
        "111",
        "011",
        "001",
        "000",
    ]


def test_a_market_without_an_equilibrium_has_an_improving_cycle():
    restless = 0
    for seed in range(150):
        market = oracle.random_market(seed, 5, 3, kinds="jj-i")
        solution = solve(market)
        assert bool(solution.restless) == (solution.count == 0)
        if solution.restless:
            cycle = improving_cycle(market, solution.restless, solution.optimum.profile)
            check_moves(market, cycle[-1].profile, cycle)
            restless += 1
    assert restless >= 5


def test_scope_of_every_tiny_market():
    tables = [None, *(Independent(row) for row in product((0, 1), repeat=2))]
    tables += [Joint([row[:2], row[2:]]) for row in product((0, 1), repeat=4)]
    for there, back in product(tables, repeat=2):
        losses = {pair: t for pair, t in (((0, 1), there), ((1, 0), back)) if t}
        market = Market([[0, 1], [0, HALF]], losses)
        standing, profiles = scope(market), list(market.profiles())
        assert standing.symmetric == all(
            market.loss(0, 1, p) == market.loss(1, 0, p) for p in profiles
        )
        assert standing.independent == all(
            market.loss(i, j, p) == market.loss(i, j, deviate(p, j, 0))
            for i, j in permutations((0, 1))
            for p in profiles
        )
        for at in (market, replace(market, alpha=HALF)):
            solution = solve(at)
            dominant, worst, exists, best = scope(at).guarantees(solution)
            assert not dominant.applies or all(solution.dominant)
            assert not exists.applies or solution.count
            assert all(bound.room >= 0 for bound in (worst, best) if bound.applies)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"alpha": 2}, "α is 2"),
        ({"gains": [[0, 1], [HALF, 1], [0, 0]]}, "buyer2 gains 1/2 with the order none"),
        ({"gains": [[0, -1], [0, 1], [0, -3]]}, "buyer3 gains -3 with the order seller1"),
        (
            {"externality": {(1, 0): Independent([0, -1])}},
            "buyer2 can cause a loss of -1 with the order seller1",
        ),
        (
            {"externality": {(0, 1): Joint([[0, 0], [1, 0]]), (0, 2): Independent([1, HALF])}},
            "buyer1 can create 3/2 with the order seller1",
        ),
    ],
)
def test_a_broken_assumption_is_named_and_no_bound_is_applied(change, place):
    sound = Market([[0, 1]] * 3, {(0, 1): Independent([0, 1])}, HALF)
    assert [g.bound for g in scope(sound).guarantees(solve(sound))] == [None, 3 * HALF] * 2
    broken = replace(sound, **change)
    assert [violation.place for violation in scope(broken).violations] == [place]
    assert [g.bound for g in scope(broken).guarantees(solve(broken))] == [None] * 4
