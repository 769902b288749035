from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from gamecert.finite.bimatrix import enumeration
from gamecert.kernel.checkers import best_replies
from gamecert.normal_form import (
    LimitReached,
    Watch,
    check,
    expected_utilities,
    make_game,
    mixed_equilibria,
)
from tests.finite import oracle


@settings(max_examples=150)
@given(oracle.payoff_arrays((2, 2), 4))
def test_against_every_square_system(payoffs):
    game, expected = make_game(payoffs), oracle.extreme_equilibria(*payoffs)
    for certify in (False, True):
        found = mixed_equilibria(game, certify=certify)
        assert list(found.equilibria) == expected
        assert found.completeness_certified == certify
    x, y = map(np.array, expected[0])
    assert expected_utilities(game, *expected[0]) == (x @ payoffs[0] @ y, x @ payoffs[1] @ y)


@pytest.mark.parametrize(("size", "top"), list(product([5, 8], [2, 3, 5])))
def test_searching_and_matching_all_vertices_agree_on_ties(monkeypatch, size, top):
    for seed in range(5):
        game, answers = make_game(np.random.default_rng(seed).integers(0, top, (2, size, size))), []
        for most, certify in ((10**6, False), (0, False), (0, True)):
            monkeypatch.setattr(enumeration, "_FEW_VERTICES", most)
            found = mixed_equilibria(game, certify=certify)
            answers.append(found.equilibria)
        assert answers[0] == answers[1] == answers[2]
        assert found.completeness_certified


def test_coordination_has_an_equilibrium_on_every_support():
    found = mixed_equilibria(make_game([np.eye(7, dtype=int)] * 2), certify=True)
    assert len(found.equilibria) == len(found.components) == 2**7 - 1


def test_components():
    # (0, 0) is strict. Against the second row the column player is indifferent.
    found = mixed_equilibria(make_game([[[2, 0, 0], [0, 1, 1]], [[2, 0, 0], [0, 1, 1]]]))
    groups = {frozenset(found.equilibria[k][0] for k in group) for group in found.components}
    assert groups == {frozenset([x]) for x in [(1, 0), (0, 1), (Fraction(1, 3), Fraction(2, 3))]}
    assert sorted(map(len, found.components)) == [1, 2, 2]
    assert len(mixed_equilibria(make_game(np.zeros((2, 20, 20), int))).components) == 1


def test_a_long_thin_game_needs_no_deep_recursion():
    first = np.random.default_rng(0).permutation(1100).reshape(2, 550)
    found = mixed_equilibria(make_game([first, -first]), certify=True)
    assert len(found.equilibria) == 1 and found.completeness_certified


def test_answers_past_pythons_digit_limit():
    chance = np.random.default_rng(0)
    noise = [Fraction(1, 10**300 + int(k)) for k in chance.integers(0, 10**9, 16)]
    first = np.eye(4, dtype=int) + np.array(noise).reshape(4, 4)
    found = mixed_equilibria(make_game([first, -first]), certify=True)
    assert max(map(len, check(found.certificate).statement["equilibria"][0][0])) > 2 * 4300


def test_completeness_is_not_claimed_where_the_kernel_gives_up(monkeypatch):
    monkeypatch.setattr(best_replies, "MAX_RAYS", 0)
    found = mixed_equilibria(make_game([np.eye(3, dtype=int)] * 2), certify=True)
    assert len(found.equilibria) == 7 and not found.completeness_certified
    assert "there may be others" in str(check(found.certificate))


def test_refusals(monkeypatch):
    with pytest.raises(LimitReached, match="profiles"):
        mixed_equilibria(make_game(np.zeros((3, 20, 20, 20), int)))
    with pytest.raises(LimitReached, match="profiles"):
        mixed_equilibria(make_game(np.zeros((2, 200, 200), int)))
    large = make_game(np.random.default_rng(0).integers(0, 99, (2, 40, 40)))
    with pytest.raises(LimitReached, match="timeout"):
        mixed_equilibria(large, watch=Watch(0.01))
    monkeypatch.setattr(enumeration, "MAX_EQUILIBRIA", 3)
    with pytest.raises(LimitReached, match="more than 3"):
        mixed_equilibria(make_game(np.zeros((2, 2, 2), int)))


@pytest.mark.parametrize("top", [2, 3, 4])
def test_pairing_all_vertices_finds_what_the_certified_search_finds(top):
    for seed, shape in enumerate([(9, 9), (9, 11), (10, 9)]):
        game = make_game(np.random.default_rng(seed).integers(0, top, (2, *shape)) / (1 + seed) - 1)
        proved = mixed_equilibria(game, certify=True)
        assert proved.completeness_certified
        assert mixed_equilibria(game).equilibria == proved.equilibria
