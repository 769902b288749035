from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given

from algorithms.trade.leader import play_leader
from gamecert.trade import adversary, from_pairs
from tests.algorithms.trade.sequences import TINY, brute_best, gain, sequences


def trades_by_definition(pairs):
    prices = sorted({F(0), *(s for s, _ in pairs)})
    totals, trades = dict.fromkeys(prices, F(0)), []
    for s, b in pairs:
        trades.append(s <= max(prices, key=totals.get) <= b and s < b)
        totals.update({price: totals[price] + b - s for price in prices if s <= price <= b})
    return trades


@given(sequences(15))
def test_the_least_best_price_so_far_is_posted(pairs):
    expected = [gain([pairs[t]], brute_best(pairs[:t])[0]) for t in range(len(pairs))]
    assert play_leader(from_pairs(pairs)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "rounds"), [("hidden-block", 150), ("mixture", 150), ("mixture", 3000), ("twin", 80)]
)
def test_a_random_shift_breaks_no_tie(name, rounds, seed):
    valuations = adversary(name, rounds).draw(np.random.default_rng(seed))
    assert (play_leader(valuations) > 0).tolist() == trades_by_definition(valuations.pairs())


@pytest.mark.parametrize("repeats", [3, 150])
@pytest.mark.parametrize("shift", [0, F(1, 7**20)])
@pytest.mark.parametrize("lead", [-TINY, 0, TINY])
def test_a_tie_in_every_other_round(repeats, shift, lead):
    cycle = [(0, F(1, 7)), (F(1, 3), F(1, 3) + F(1, 7) + lead)]
    pairs = [(s + shift, b + shift) for s, b in cycle] * repeats
    assert (play_leader(from_pairs(pairs)) > 0).tolist() == trades_by_definition(pairs)


def test_a_long_run_of_ties_goes_to_the_lower_price():
    shift = F(1, 7**20)
    cycle = from_pairs([(shift, shift + F(1, 7)), (shift + F(1, 3), shift + F(10, 21))])
    trades = play_leader(cycle.take(np.arange(100_000) % 2)) > 0
    assert np.flatnonzero(trades).tolist() == list(range(2, 100_000, 2))
