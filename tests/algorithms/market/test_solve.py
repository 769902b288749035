from fractions import Fraction
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.market.certificate import certify
from algorithms.market.model import Independent, Joint, Market, deviate, utility, welfare
from algorithms.market.solve import solve, solve_egalitarian
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.watch import Watch
from tests.algorithms.market import oracle

pytestmark = pytest.mark.filterwarnings("error")  # NumPy warns when a plain search overflows


@pytest.mark.parametrize("numbers", oracle.NUMBERS)
@settings(max_examples=12)
@given(data=st.data())
def test_certified_answers_match_brute_force(engine, numbers, data):
    market = data.draw(oracle.markets(numbers, oracle.SHAPES[:-2]))
    limit = data.draw(st.sampled_from([0, 1, 3, 1000]))
    solution, expected = certify(market, limit).solution, oracle.equilibria(market)
    assert oracle.pairs(solution.equilibria) == expected[:limit]
    assert (solution.count, solution.truncated) == (len(expected), len(expected) > limit)
    assert oracle.pairs([solution.optimum]) == [oracle.optimum(market)]
    if expected:
        extremes = [extreme(expected, key=lambda entry: entry[1]) for extreme in (max, min)]
        assert oracle.pairs([solution.best, solution.worst]) == extremes
        assert solution.worst_wrae == solution.optimum.welfare - extremes[1][1]
    else:
        assert solution.best_wrae is solution.worst_wrae is None


@given(oracle.markets("ties"), st.integers(0, 9))
def test_interleaved_groups_are_listed_in_order(market, limit):
    solution = solve(market, limit)
    assert oracle.pairs(solution.equilibria) == oracle.equilibria(market)[:limit]
    assert oracle.pairs([solution.optimum]) == [oracle.optimum(market)]


@settings(max_examples=30)
@given(oracle.markets(shapes=oracle.SHAPES[:-2]))
def test_egalitarian_optimum_matches_brute_force(engine, market):
    least = {p: min(utility(market, i, p) for i in market.buyers) for p in market.profiles()}
    found = solve_egalitarian(market, limit=1)
    assert found.optimum.welfare == least[found.optimum.profile] == max(least.values())
    regrets = [max(least.values()) - least[profile] for profile, _ in oracle.equilibria(market)]
    assert found.best_wrae == min(regrets, default=None)
    assert found.worst_wrae == max(regrets, default=None)


@given(oracle.markets(shapes=oracle.SHAPES[:6]))
def test_dominant_orders_match_brute_force(market):
    def dominant(i, order):
        return all(
            utility(market, i, deviate(p, i, order)) >= utility(market, i, p)
            for p in market.profiles()
        )

    expected = [tuple(a for a in market.orders if dominant(i, a)) for i in market.buyers]
    assert list(solve(market).dominant) == expected


@pytest.mark.parametrize(("buyers", "orders"), [(6, 8), (9, 4), (18, 2), (3, 64)])
@pytest.mark.parametrize("top", [1, 1000])
def test_deep_searches_match_the_payoff_tensor(buyers, orders, top):
    draw = np.random.default_rng([buyers, top])
    gains = draw.integers(0, top + 1, (buyers, orders))
    losses = {
        (i, j): draw.integers(0, top + 1, (orders, orders))
        for i, j in product(range(buyers), repeat=2)
        if i != j
    }
    axes = np.indices((orders,) * buyers, sparse=True)
    stable, total = True, 0
    for i in range(buyers):
        doubled = 2 * gains[i][axes[i]]
        for j in set(range(buyers)) - {i}:
            doubled = doubled - losses[i, j][axes[i], axes[j]] - losses[j, i][axes[j], axes[i]]
        stable, total = stable & (doubled == doubled.max(axis=i, keepdims=True)), total + doubled
    market = Market(gains, {pair: Joint(table) for pair, table in losses.items()}, Fraction(1, 2))
    solution = solve(market, 50) if buyers > 6 else certify(market, 50).solution
    assert solution.count == stable.sum()
    assert [list(e.profile) for e in solution.equilibria] == np.argwhere(stable)[:50].tolist()
    assert solution.optimum.profile == np.unravel_index(total.argmax(), total.shape)
    assert 2 * solution.worst.welfare == total[stable].min()


def test_tied_independent_equilibria_are_counted_not_listed():
    n, alpha = 1000, Fraction(1, 3)
    ring = {(i, (i + 1) % n): Independent([0, 1]) for i in range(n)}
    certified = certify(Market([[0, alpha]] * n, ring, alpha), limit=20)
    solution = certified.solution
    assert (solution.count, solution.best_wrae, solution.worst_wrae) == (2**n, 0, n * (1 - alpha))
    assert [e.profile for e in solution.equilibria] == list(islice(product((0, 1), repeat=n), 20))
    assert certified.certificate["proof"] == []


def test_differences_that_rounding_hides_do_not_make_the_search_exhaustive():
    n, tiny = 40, Fraction(1, 10**40)
    chain = {(i, i + 1): Joint([[0, 0, 0], [0, tiny, 0], [0, 0, 0]]) for i in range(n - 1)}
    market = Market([[0, 3 * tiny, -1]] * n, chain, Fraction(1, 2))
    solution = solve(market, watch=Watch(60))
    assert oracle.pairs(solution.equilibria) == [((1,) * n, welfare(market, (1,) * n))]
    assert solution.worst_wrae == 0


def test_a_search_stops_at_its_timeout_and_reports_progress():
    shares = []
    watch = Watch(0.5, lambda done, total: shares.append(done / total))
    with pytest.raises(LimitReached, match="no answer is claimed"):
        solve(oracle.random_market(0, 30, 4), watch=watch)
    assert all(0 <= share <= 1 for share in shares)


def test_a_group_past_the_size_limit_is_refused():
    chain = {(i, i + 1): Joint([[0, 0], [0, 1]]) for i in range(1024)}
    with pytest.raises(LimitReached, match="1,025 interacting buyers"):
        solve(Market([[0, 1]] * 1025, chain))


@pytest.mark.parametrize(
    "market",
    [
        Market([], {}),
        Market([[0, 1], [0], [0, 1, 2]], {}),
        Market([[0, 1]], {(0, 0): Independent([0, 1])}),
        Market([[0, 1], [0, 1]], {(0, -1): Independent([0, 1])}),
        Market([[0, 1], [0, 1]], {(0, 1): Joint([[0, 1]])}),
        Market([[0, float("nan")]], {}),
    ],
)
def test_a_malformed_market_is_refused(market):
    with pytest.raises(InputError):
        solve(market)
