from fractions import Fraction as F
from functools import partial
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.trade.blocks import (
    Draws,
    MultiplicativeWeights,
    block_bounds,
    block_parameters,
    choose_prices,
    play_blocks,
    random_draws,
)
from algorithms.trade.draws import injection
from algorithms.trade.valuations import from_pairs
from benchmarks.trade_baselines import loop_blocks, numpy_blocks
from gamecert.core.errors import InputError
from instances.trade.adversaries import adversary
from tests.algorithms.trade.sequences import sequences


@given(st.one_of(st.integers(1, 700), st.integers(1, 10**7)))
def test_parameters_and_blocks(rounds):
    prices, blocks = block_parameters(rounds)
    assert (prices - 2) ** 4 < rounds <= (prices - 1) ** 4
    assert blocks**2 <= rounds < (blocks + 1) ** 2
    starts, stops = block_bounds(np.arange(blocks), blocks, rounds)
    assert [*starts, rounds] == [0, *stops]
    assert np.ptp(stops - starts) <= 1
    assert ((stops - starts).min() < prices) == (rounds in (1, 2, 4, 5))


def test_every_injection_is_as_likely():
    draws = product(*([F(k, size) for k in range(size)] for size in (4, 3, 2)))
    assert sorted(tuple(injection(4, draw)) for draw in draws) == list(permutations(range(4), 3))


def by_pseudocode(pairs, draws, rate):
    blocks, _, prices = draws.probes.shape
    weights = [F(1)] * prices
    for block, (slots, coins, spreads) in enumerate(draws.probes):
        rounds = pairs[block * len(pairs) // blocks : (block + 1) * len(pairs) // blocks]
        target = draws.choices[block] * sum(weights)
        chosen = next(k for k in range(prices) if sum(weights[: k + 1]) > target)
        probes = list(injection(max(len(rounds), prices), slots))
        for t, (s, b) in enumerate(rounds):
            k = probes.index(t) if t in probes else None
            p = q = F(chosen if k is None else k, prices - 1)
            if k is not None:
                p, q = (spreads[k] * p, p) if coins[k] < p else (p, p + spreads[k] * (1 - p))
                weights[k] *= 1 + rate * (s <= p and q <= b)
            yield (b - s) * (s <= p and q <= b)


@given(sequences(30), st.integers(0, 1000))
def test_a_run_follows_the_pseudocode(pairs, seed):
    generator, valuations = np.random.default_rng(seed), from_pairs(pairs)
    floats = random_draws(len(pairs), generator)
    marks = np.arange(1, len(pairs) + 1)
    # Coarse draws make probes tie with valuations.
    for convert in (F, lambda draw: F(int(draw * 6), 6)):
        draws = Draws(*(np.vectorize(convert, [object])(part) for part in floats))
        run = play_blocks(valuations, draws, partial(MultiplicativeWeights, rate=F(1, 2)), marks)
        expected = np.cumsum(list(by_pseudocode(pairs, draws, F(1, 2))))
        assert list(run.earned) == list(expected)
        if convert is F:
            fast = play_blocks(valuations, floats, partial(MultiplicativeWeights, rate=0.5), marks)
            assert fast.earned == pytest.approx(expected.astype(float))


def test_compiled_run_matches_both_baselines():
    generator = np.random.default_rng(2)
    valuations = adversary("random", 60_001).draw(generator)
    draws, floats = random_draws(60_001, generator), valuations.levels.floats
    for baseline in (loop_blocks, numpy_blocks):
        expected = baseline(floats[valuations.seller], floats[valuations.buyer], *draws)
        assert play_blocks(valuations, draws).earned[-1] == pytest.approx(expected, rel=1e-11)


def test_an_expert_asked_in_turn_plays_as_the_built_in_one():
    class InTurn(MultiplicativeWeights):
        state, offers = np.ones(10), None

        def weights(self):
            return self.state

        def update(self, gains):
            self.state = self.state * (1 + self.rate * gains)

    generator = np.random.default_rng(3)
    estimates, draws = generator.integers(0, 2, (2000, 10)).astype(float), generator.random(2000)
    ours = choose_prices(MultiplicativeWeights(10, 2000), estimates, draws)
    assert list(choose_prices(InTurn(10, 2000), estimates, draws)) == list(ours)


def expert_with(weights):
    class Stubborn:
        def __init__(self, actions, rounds):
            pass

        def weights(self):
            return weights

        def update(self, gains):
            assert set(gains) <= {0, 1}

    return Stubborn


def test_another_expert():
    draws = random_draws(16, np.random.default_rng(0))
    run = play_blocks(from_pairs([(0, 1)] * 16), draws, expert_with([0, 5, 0]))
    assert list(run.choices) == [1] * 4


@pytest.mark.parametrize("weights", [[1], [0, 0, 0], [1, -1, 1], [1, np.nan, 1], [np.inf, 1, 1]])
def test_a_broken_expert_is_refused(weights):
    draws = random_draws(16, np.random.default_rng(0))
    with pytest.raises(InputError, match="expert"):
        play_blocks(from_pairs([(0, 1)] * 16), draws, expert_with(weights))
