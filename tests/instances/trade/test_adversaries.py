from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.trade.hindsight import best_price
from algorithms.trade.regret import run_trade
from instances.trade.adversaries import adversary
from instances.trade.eight_point import eight_point
from instances.trade.hidden_block import hidden_set, hidden_valuations, printed_pair
from instances.trade.long_nested import nested_valuations, twin_valuations
from instances.trade.mixture import mixture_valuations
from instances.trade.nested import nested_pairs, printed_step, twin_pairs
from instances.trade.shift import clamp_price, shift_value
from tests.algorithms.trade.sequences import brute_best

turn_lists = st.lists(st.sampled_from([0, 1]), min_size=1, max_size=100)


def test_the_printed_recursion_loses_the_common_price():
    assert nested_pairs(F(1, 20), [0, 1], printed_step) == [
        (0, F(17, 40)),
        (F(55, 120) + F(1, 20), 1),
    ]
    assert nested_pairs(F(1, 20), [0, 1]) == [(0, F(59, 120)), (F(35, 72), 1)]


@given(turn_lists, st.integers(0, 99))
def test_stored_turns_give_the_written_out_sequence(turns, probe):
    pairs = nested_pairs(F(1, 20), turns)
    valuations = nested_valuations(F(1, 20), np.array(turns))
    assert valuations.pairs() == pairs
    assert best_price(valuations) == (max(s for s, _ in pairs), sum(b - s for s, b in pairs))
    values = sorted({F(0), F(1), *(value for pair in pairs for value in pair)})
    level = probe % len(values)
    assert valuations.levels.position(values[level]) == level
    assert valuations.levels.position(values[level] + F(1, 3**200)) == level + 0.5
    assert valuations.levels.floats == pytest.approx(values, abs=2e-16)


@given(st.integers(1, 50), st.integers(0, 1000))
def test_two_copies(rounds, seed):
    draws = np.random.default_rng(seed).random((3, rounds))
    pairs = twin_pairs(F(1, 50), *draws)
    valuations = twin_valuations(F(1, 50), *draws)
    assert valuations.pairs() == pairs
    assert best_price(valuations) == brute_best(pairs)
    assert all(F(1, 4) - F(1, 50) <= b - s <= F(1, 4) for s, b in pairs)


def test_deep_rounds_are_exact_and_their_sum_is_enclosed():
    turns = np.random.default_rng(3).integers(2, size=4200)
    c, d, total = 19 * 3**4200, 21 * 3**4200, 0  # Over the denominator 40 · 3^4200.
    for turn in turns:
        c, d = (d - (d - c) // 3, d) if turn else (c, c + (d - c) // 3)
        total += 40 * 3**4200 - c if turn else d
    valuations, unit = nested_valuations(F(1, 20), turns), F(1, 40 * 3**4200)
    assert valuations.pair(4199) == ((c * unit, 1) if turns[-1] else (0, d * unit))
    price, gft = best_price(valuations)
    assert price.low <= c * unit <= price.high
    assert gft.low <= total * unit <= gft.high < gft.low + F(1, 10**990)


def test_following_the_leader_stays_fooled_past_the_resolution_of_floats():
    # In floats all intervals end at one point after 31 rounds, and the leader always trades.
    experiment = run_trade(adversary("nested", 100_000, "3/2"), "leader", runs=1)
    assert experiment["leader"].regret / 100_000 == pytest.approx(1 / 8, abs=0.025)


def test_hidden_sets():
    assert hidden_set(1, F(1, 2), F(1, 4)) == [
        (0, F(1, 4)), (F(1, 4), F(1, 2)), (F(1, 2), 1), (F(3, 4), F(3, 4))
    ]  # fmt: skip
    assert hidden_set(1, F(1, 2), F(1, 4), printed_pair)[-1] == (F(3, 4), 1)


def test_one_price_cannot_tell_the_hidden_blocks_apart():
    draws = np.array([F(k, 50) for k in range(50)])  # 2α = 4.6 gives 5 blocks of 10 cells.
    sets = [hidden_valuations(F(23, 10), F(i, 5), F(1, 7), draws).pairs() for i in range(5)]
    assert len({tuple(pairs) for pairs in sets}) == 5
    for price in (F(k, 101) for k in range(102)):
        laws = [Counter((s <= price, price <= b) for s, b in pairs) for pairs in sets]
        assert all(law == laws[0] for law in laws)


@pytest.mark.parametrize(("draw", "sign"), [(F(0), 0), (F(1, 3), 1), (F(2, 3), -1)])
def test_mixture_draws_each_atom_as_often_as_it_should(draw, sign):
    draws = np.array([F(k, 120) for k in range(120)])
    seen = Counter(mixture_valuations(F(1, 30), draw, F(1, 2), draws).pairs())
    atoms = eight_point(sign * F(1, 30))
    assert seen == {(s / 2 + F(1, 4), b / 2 + F(1, 4)): 120 * share for s, b, share in atoms}


@given(st.fractions(0, 1), st.fractions(0, 1))
def test_clamping_undoes_the_shift(value, draw):
    assert clamp_price(shift_value(value, draw), draw) == value
    assert (clamp_price(0, draw), clamp_price(1, draw)) == (0, 1)


@pytest.mark.parametrize("name", ["thm1", "thm3", "thm4", "thm6", "random"])
@pytest.mark.parametrize("rounds", [1, 2, 37])
def test_named_adversaries(name, rounds):
    valuations = adversary(name, rounds).draw(np.random.default_rng(0))
    pairs = valuations.pairs()
    assert len(pairs) == rounds and all(0 <= value <= 1 for pair in pairs for value in pair)
    assert best_price(valuations) == brute_best(pairs)
