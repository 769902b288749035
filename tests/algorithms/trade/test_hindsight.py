from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.trade.hindsight import best_gft_curve, best_price
from algorithms.trade.levels import Enclosure
from algorithms.trade.multiples import Multiples
from algorithms.trade.valuations import from_multiples, from_pairs
from gamecert.core.errors import InputError
from tests.algorithms.trade.sequences import TINY, anything, brute_best, sequences


@given(sequences())
def test_levels_are_the_distinct_values_in_order(pairs):
    valuations = from_pairs(pairs)
    levels = [valuations.levels.exact(k) for k in range(len(valuations.levels))]
    assert levels == sorted({value for pair in pairs for value in pair})
    assert valuations.pairs() == pairs


@given(st.lists(st.tuples(st.floats(-0.0, 1), st.floats(0, 1)), min_size=1, max_size=8))
def test_a_float_means_its_shortest_decimal(pairs):
    written = [(F(str(s)), F(str(b))) for s, b in pairs]
    assert from_pairs(pairs).pairs() == from_pairs(np.array(pairs)).pairs() == written
    assert best_price(iter(pairs)) == brute_best(written)


@pytest.mark.parametrize("cell", [np.nan, np.inf, -1e-300, 1.5])
def test_a_bad_float_is_refused_with_its_round(cell):
    with pytest.raises(InputError, match="round 2"):
        from_pairs(np.array([[0, 1], [0, cell]]))


@given(sequences(), anything, st.sampled_from([1, 3, 4, 12, 1000]))
def test_prices_are_placed_exactly(pairs, price, steps):
    levels = from_pairs(pairs).levels
    below, not_above = levels.on_grid(steps)
    position = levels.position(price)
    for k in range(len(levels)):
        value = levels.exact(k)
        assert (k <= position, position <= k) == (value <= price, price <= value)
        assert below[k] == -(-value * steps // 1)
        assert not_above[k] == value * steps // 1 + 1


@given(sequences(14))
def test_best_price_matches_trying_every_price(pairs):
    assert best_price(pairs) == brute_best(pairs)


@given(sequences())
def test_curve_follows_the_prefixes(pairs):
    curve = best_gft_curve(from_pairs(pairs), np.arange(1, len(pairs) + 1))
    assert curve == pytest.approx([brute_best(pairs[: t + 1])[1] for t in range(len(pairs))])


def test_a_lead_that_floats_cannot_see():
    assert best_price([(0, "0.3"), ("0.7", 1)]) == (0, F(3, 10))
    assert best_price([(0, "0.3"), (F(7, 10) - TINY, 1)]) == (F(7, 10) - TINY, F(3, 10) + TINY)


def test_a_lead_past_a_thousand_digits():
    hair = F(1, 7**3000)
    price, total = best_price([(0, F(1, 4)), (F(1, 2), F(3, 4) + hair)])
    assert price == F(1, 2)
    assert isinstance(total, Enclosure)
    assert total.low <= F(1, 4) + hair <= total.high < total.low + F(1, 10**990)


def test_thousands_of_tied_prices():
    pairs = [(F(k, 3000) + TINY, F(k, 3000) + F(1, 7000)) for k in range(3000)]
    assert best_price(pairs[::-1]) == (TINY, F(1, 7000) - TINY)


@pytest.mark.parametrize(
    "pairs", [[], [(0, 2)], [(-1, 1)], [(0,)], [0.5], ["01"], [(0, float("nan"))], [(0, "1/0")]]
)
def test_bad_pairs_are_refused(pairs):
    with pytest.raises(InputError):
        from_pairs(pairs)


def test_crowded_values_are_ordered():
    counts = np.random.default_rng(0).integers(10**6, size=(20_000, 2))
    valuations = from_multiples(
        Multiples(
            counts.ravel().astype(np.uint64) + 5 * 10**17, np.zeros(40_000, int), [F(1, 10**18)]
        )
    )
    ranks = np.unique(counts, return_inverse=True)[1].reshape(counts.shape)
    assert (valuations.seller == ranks[:, 0]).all() and (valuations.buyer == ranks[:, 1]).all()
