import math
from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.market import bandit, model
from algorithms.market.model import Independent, Market
from algorithms.market.noise import noisy, noisy_reward, realised_utility
from benchmarks.zooming_baseline import numpy_learners


def random_means(seed, buyers, sellers):
    generator = np.random.default_rng(seed)
    shape = (buyers, 2**sellers)
    return generator.uniform(-1, 1, shape), generator.random(shape)


def pulls_by_order(play, learner, gains, created, alpha, horizon, lipschitz, seed):
    buyers, orders = gains.shape
    generator = np.random.default_rng(seed)
    state = bandit.start(learner, buyers, orders.bit_length() - 1, horizon, generator, lipschitz)
    play(state, gains, created, alpha, generator.random((horizon, buyers, 2)))
    return [
        np.bincount(*pair, minlength=orders) for pair in zip(state.orders, state.pulls, strict=True)
    ]


@given(
    learner=st.sampled_from(["zooming", "ucb"]),
    buyers=st.integers(1, 3),
    sellers=st.integers(1, 9),
    horizon=st.sampled_from([1, 2, 3, 20, 64, 300, 2000]),
    lipschitz=st.sampled_from([0.25, 1, 3, 6, 40]),
    alpha=st.sampled_from([0.0, 0.3, 1.0]),
    seed=st.integers(0, 99),
)
def test_every_purchase_matches_numpy(learner, buyers, sellers, horizon, lipschitz, alpha, seed):
    job = (*random_means(seed, buyers, sellers), alpha, horizon)
    generator = np.random.default_rng(seed)
    expected = numpy_learners(*job, generator, zooming=learner == "zooming", lipschitz=lipschitz)
    for play in [bandit.compiled_play()] + [bandit.play] * (horizon <= 64):
        assert np.array_equal(pulls_by_order(play, learner, *job, lipschitz, seed), expected)


@pytest.mark.parametrize(("sellers", "horizon"), [(12, 30_000), (16, 5_000)])
def test_large_cubes_match_numpy(sellers, horizon):
    job = (*random_means(1, 1, sellers), 0.5, horizon)
    expected = numpy_learners(*job, np.random.default_rng(1), lipschitz=3)
    assert np.count_nonzero(expected) > 20
    assert np.array_equal(pulls_by_order(bandit.compiled_play(), "zooming", *job, 3, 1), expected)


@pytest.mark.parametrize("lipschitz", [1, 3])
def test_each_step_follows_algorithm_1(lipschitz):
    sellers, horizon = 4, 1500
    generator = np.random.default_rng(5)
    state = bandit.start("zooming", 1, sellers, horizon, generator, lipschitz)
    rewards = {int(state.orders[0, 0]): []}

    def radius(order):
        return math.sqrt(12 * math.log(horizon) / (len(rewards[order]) + 1))

    def uncovered():
        return [
            order
            for order in range(2**sellers)
            if all(lipschitz * (order ^ a).bit_count() / sellers > radius(a) for a in rewards)
        ]

    for _ in range(horizon):
        holes = uncovered()
        slot = bandit.choose(state, 0)
        new = set(state.orders[0, : state.active[0]].tolist()) - set(rewards)
        assert len(new) == bool(holes) and new <= set(holes)
        rewards |= {order: [] for order in new}
        assert not uncovered()
        index = {a: sum(r) / max(len(r), 1) + 2 * radius(a) for a, r in rewards.items()}
        order = int(state.orders[0, slot])
        assert index[order] == max(index.values())
        rewards[order].append(float(generator.random() < order.bit_count() / sellers))
        bandit.observe(state, 0, slot, rewards[order][-1])
    assert len(rewards) > 2


GRID = [F(step, 6) for step in range(6)]  # The law is constant between multiples of 1/6.


@pytest.mark.parametrize("mean", [F(step, 6) for step in range(-9, 10)])
def test_noise_keeps_the_mean_and_a_window_of_width_one(mean):
    samples = [noisy(mean, draw) for draw in GRID]
    assert sum(samples) == 6 * mean
    assert max(samples) - min(samples) <= 1
    assert abs(mean) > 1 or all(-1 <= sample <= 1 and sample * mean >= 0 for sample in samples)


def test_rewards_are_unbiased():
    total = sum(noisy_reward(F(1, 4), F(-1, 3), F(5, 6), *pair) for pair in product(GRID, GRID))
    assert total / 36 == F(-1, 3) - F(5, 24)


def test_realised_utilities_are_unbiased():
    losses = {(0, 1): [0, F(1, 6)], (0, 2): [0, F(1, 2)], (1, 0): [0, F(1, 2)], (2, 0): [0, 0]}
    externality = {pair: Independent(table) for pair, table in losses.items()}
    market = Market([[0, F(5, 6)], [0, F(-1, 6)], [0, F(1, 2)]], externality, F(1, 3))
    for buyer in market.buyers:
        total = sum(realised_utility(market, buyer, (1, 1, 1), [(u, u)] * 3) for u in GRID)
        assert total / 6 == model.utility(market, buyer, (1, 1, 1))
