import random
from fractions import Fraction
from itertools import combinations, islice, pairwise, permutations, product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.market.model import Joint, Market, utility
from algorithms.market.solve import solve, solve_egalitarian
from algorithms.market.tables import Tables, Weights
from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix import compilation
from gamecert.finite.polymatrix.interleaving import finish
from tests.algorithms.market import oracle

pytestmark = pytest.mark.filterwarnings("error")
CLASH = Joint([[0, 0], [0, 1]])


@settings(max_examples=150)
@given(oracle.markets(shapes=oracle.SHAPES[:-2]) | oracle.alike_markets(), st.integers(1, 40))
def test_a_diagram_matches_brute_force(market, keep):
    tables = Tables(market)
    game = tables.whole_game(Weights.of_utility(tables.alpha))
    welfare = tables.whole_game(Weights.of_welfare(tables.alpha))
    found = finish(compilation.compile_diagram(welfare, game), Watch()).summary(keep)
    expected = [(profile, value * tables.scale) for profile, value in oracle.equilibria(market)]
    assert (found.count, list(found.first)) == (len(expected), expected[:keep])
    assert found.best == max(expected, key=lambda entry: entry[1], default=None)
    assert found.worst == min(expected, key=lambda entry: entry[1], default=None)
    profile, value = oracle.optimum(market)
    assert finish(compilation.compile_diagram(welfare), Watch()).extreme(1) == (
        profile,
        value * tables.scale,
    )


@settings(max_examples=100)
@given(oracle.markets(shapes=oracle.SHAPES[:-2]) | oracle.alike_markets())
def test_an_egalitarian_diagram_matches_brute_force(market):
    tables = Tables(market)
    weights = Weights.of_utility(tables.alpha)
    game, scale = tables.whole_game(weights), tables.scale * weights.scale
    least = {
        p: scale * min(utility(market, i, p) for i in market.buyers) for p in market.profiles()
    }
    stable = [profile for profile, _ in oracle.equilibria(market)]
    for rules, profiles in ((None, least), (game, stable)):
        diagram = finish(compilation.compile_diagram(game, rules, egalitarian=True), Watch())
        assert diagram.summary(len(least)).first in ([(p, least[p]) for p in profiles], ())
        assert diagram.summary(0).count == len(profiles)


def test_identical_buyers_are_counted():
    # A buyer buys while at most 20 others do, so 21 buy. k buyers have welfare 20.5k − k(k − 1).
    n, gain = 60, Fraction(41, 2)
    market = Market([[0, gain]] * n, dict.fromkeys(permutations(range(n), 2), CLASH))
    solution = solve(market, 100, watch=Watch(60))
    assert solution.count == comb(n, 21)
    assert solution.optimum.profile == (0,) * 49 + (1,) * 11
    assert solution.best_wrae == solution.worst_wrae == 11 * (gain - 10) - 21 * (gain - 20)
    idle = [tuple(i for i in range(n) if not e.profile[i]) for e in solution.equilibria]
    assert idle == list(islice(combinations(range(n), n - 21), 100))
    # Whoever does not buy gets 0, so no equilibrium and no profile does better for the worst off.
    fair = solve_egalitarian(market, 0, watch=Watch(60))
    assert (fair.count, fair.optimum.welfare, fair.worst_wrae) == (comb(n, 21), 0, 0)
    with pytest.raises(LimitReached, match="names every equilibrium"):
        solve(market, record=True, watch=Watch(60))


def test_a_shuffled_chain_has_its_maximal_independent_sets():
    n = 300
    line = random.Random(0).sample(range(n), n)
    links = {pair: CLASH for ends in pairwise(line) for pair in permutations(ends)}
    solution = solve(Market([[0, Fraction(1, 2)]] * n, links), 50, watch=Watch(60))
    padovan = [1, 1, 2]
    while len(padovan) <= n:
        padovan.append(padovan[-2] + padovan[-3])
    assert solution.count == padovan[n]
    assert (solution.best.welfare, solution.worst.welfare) == (n // 4, n // 6)
    profiles = [outcome.profile for outcome in solution.equilibria]
    assert profiles == sorted(set(profiles)) and len(profiles) == 50
    for profile in profiles:
        text = "0" + "".join(str(profile[buyer]) for buyer in line) + "0"
        assert "11" not in text and "000" not in text


def test_the_search_goes_on_when_the_diagram_gives_up(monkeypatch):
    monkeypatch.setattr(compilation, "_MAX_ENTRIES", 200)
    n = 16
    market = Market([[0, Fraction(15, 2)]] * n, dict.fromkeys(permutations(range(n), 2), CLASH))
    found = [outcome.profile for outcome in solve(market, 20_000).equilibria]
    assert found == [profile for profile in product((0, 1), repeat=n) if sum(profile) == 8]
