import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.trade.valuations import from_pairs
from algorithms.trade.weights import choose, learning_rate, new_tree, play_weights, reward
from benchmarks.trade_baselines import numpy_weights
from instances.trade.adversaries import adversary
from tests.algorithms.trade.sequences import sequences


def by_definition(pairs, steps, rate):
    prices = [F(i, steps) for i in range(steps + 1)]
    weights = [F(1)] * len(prices)
    for s, b in pairs:
        gains = [b - s if s <= price <= b else 0 for price in prices]
        yield sum(w * g for w, g in zip(weights, gains, strict=True)) / sum(weights)
        weights = [w * (1 + rate * g) for w, g in zip(weights, gains, strict=True)]


@given(sequences(), st.sampled_from([None, 1, 6, 12, 14]))
def test_fractions_and_floats_follow_the_definition(pairs, steps):
    expected = list(by_definition(pairs, steps or len(pairs), F(1, 3)))
    assert list(play_weights(from_pairs(pairs), steps=steps, rate=F(1, 3))) == expected
    assert play_weights(from_pairs(pairs), steps=steps, rate=1 / 3) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=5))
def test_each_price_is_chosen_in_proportion_to_its_weight(ranges):
    weights = np.ones(7, int)
    tree = new_tree(np.full(7, F(1)))
    for first, last in map(sorted, ranges):
        reward(tree, first, last + 1, F(2))
        weights[first : last + 1] *= 2
    total = int(weights.sum())
    assert np.bincount([choose(tree, F(k, total)) for k in range(total)]).tolist() == list(weights)


def test_realised_gains_average_to_the_expectation():
    valuations = from_pairs([(0, "1/2"), ("1/2", 1)])  # Weights 1, 1, 1 and then 2, 2, 1.
    draws = [np.array([F(k, 15)] * 2) for k in range(15)]
    runs = [play_weights(valuations, rate=F(2), draws=draw) for draw in draws]
    assert list(sum(runs) / 15) == [F(1, 3), F(3, 10)]


def test_rate():
    assert [learning_rate(t, t) for t in (1, 2, 8)] == [0, 0.5, 0.5]
    assert learning_rate(9, 9) == pytest.approx(math.sqrt(math.log(9)) / 3)


def test_compiled_run_matches_the_quadratic_one():
    valuations = adversary("random", 30_000).draw(np.random.default_rng(1))
    floats = valuations.levels.floats
    expected = numpy_weights(floats[valuations.seller], floats[valuations.buyer])
    assert play_weights(valuations).sum() == pytest.approx(expected, rel=1e-9)


def test_a_price_far_behind_comes_back_on_time():
    first, rounds = 900_000, 2_000_000  # The low prices lead by e^970, past the range of floats.
    late = (np.arange(rounds) >= first).astype(int)
    earned = play_weights(from_pairs([(0, "0.4"), ("0.6", 1)]).take(late))
    growth = math.log1p(0.4 * math.sqrt(math.log(rounds) / rounds))
    assert first * growth > 900
    t = np.arange(rounds)
    low, high = np.minimum(t, first) * growth, np.maximum(t - first, 0) * growth
    idle = math.log((0.2 * rounds - 1) / (0.4 * rounds + 1))
    share = np.exp(np.where(late, high, low) - np.logaddexp(np.logaddexp(low, high), idle))
    assert np.abs(earned - 0.4 * share).max() < 1e-7
    assert earned[2 * first - 20_000] < 1e-6 and earned[2 * first + 20_000] > 0.399
