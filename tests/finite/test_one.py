"""One equilibrium, the value of a game, and iterated dominance."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linprog

from gamecert.finite.bimatrix import enumeration, one
from gamecert.kernel.reading import Rejected
from gamecert.normal_form import (
    Watch,
    check,
    iterated_dominance,
    make_game,
    matrix_game,
    mixed_equilibria,
    one_equilibrium,
    solve,
)
from tests.finite import oracle

MATRIX = [[3, -1], [-2, 1]]


@pytest.mark.parametrize("float_paths", [400, -1])
@given(oracle.payoff_arrays((2, 2), 4))
def test_every_method_gives_an_extreme_equilibrium(float_paths, payoffs):
    game, expected = make_game(payoffs), oracle.extreme_equilibria(*payoffs)
    first, second = one.matrix(game, 0), one.matrix(game, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(one, "_FLOAT_PATHS", float_paths)
        assert one.lemke_howson(first, second, Watch()) in expected
    assert one_equilibrium(game).equilibrium in expected
    assert one.minimax(first, Watch()) in oracle.extreme_equilibria(payoffs[0], -payoffs[0])


@pytest.mark.parametrize("top", [2, 1000])
def test_the_value_against_floats(top):
    first = np.random.default_rng(0).integers(0, top, (30, 25))
    found = one_equilibrium(matrix_game(first, 7 - first))
    peer = linprog([-1] * 25, first, [1] * 30)
    assert float(found.value) == pytest.approx(-1 / peer.fun)
    assert mixed_equilibria(matrix_game(first), certify=True).completeness_certified


@given(oracle.payoff_arrays((2, 2), 4))
def test_constant_sum_games_are_listed_from_one_solution(payoffs):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enumeration, "_SMALL_GAME", 0)
        found = mixed_equilibria(matrix_game(payoffs[0], 1 - payoffs[0]), certify=True)
    assert list(found.equilibria) == oracle.extreme_equilibria(payoffs[0], -payoffs[0])
    assert found.completeness_certified and found.certificate["format"] == 2


def test_forged_values():
    found = one_equilibrium(matrix_game(MATRIX))
    assert found.value == Fraction(1, 7)
    for path, value in [
        (("value",), "1/6"),
        (("equilibrium", 0), ["1/2", "1/2"]),
        (("game", "payoffs", 1), ["-6", "2", "4", "-2"]),
    ]:
        with pytest.raises(Rejected):
            check(oracle.edited(found.certificate, ("statement", *path), lambda _, v=value: v))
    coordination = mixed_equilibria(matrix_game(np.eye(2), np.eye(2))).certificate
    statement = coordination["statement"] | {"complete": True, "components": [[0]]}
    statement["equilibria"] = statement["equilibria"][:1]
    with pytest.raises(Rejected, match="constant-sum"):
        check(
            {"format": 2, "statement": statement, "proof": {"steps": [["exchange", 0], ["listed"]]}}
        )


def survivors(payoffs):
    """All of a round at once, by a linear program in floats."""
    left = [list(range(count)) for count in payoffs.shape[1:]]

    def is_dominated(player, strategy):
        rows = np.moveaxis(payoffs[player][np.ix_(*left)], player, 0).reshape(len(left[player]), -1)
        gains = (rows - rows[left[player].index(strategy)]).T
        return linprog([0] * len(rows), -gains, [-1] * len(gains)).success

    while True:
        kept = [[a for a in own if not is_dominated(i, a)] for i, own in enumerate(left)]
        if kept == left:
            return tuple(map(tuple, left))
        left = kept


@pytest.mark.parametrize(("shape", "top"), list(product([(7, 2), (4, 4), (6, 2, 2)], [3, 50])))
def test_dominance_against_floats(shape, top):
    for seed in range(4):
        payoffs = np.random.default_rng(seed).integers(0, top, (len(shape), *shape))
        assert iterated_dominance(make_game(payoffs)).surviving == survivors(payoffs)


def test_dominance_by_a_mixture_and_its_forgeries():
    found = iterated_dominance(matrix_game([[3, 0], [0, 3], [1, 1]], [[1, 0], [1, 0], [0, 5]]))
    assert [(r.player, r.strategy) for r in found.removed] == [(0, 2), (1, 1), (0, 1)]
    assert found.removed[0].by == (Fraction(1, 2), Fraction(1, 2), 0)
    removed = "statement", "removed"
    for path, change in [
        (removed, lambda steps: steps[::-1]),
        ((*removed, 0, "by"), lambda _: ["1/3", "2/3", "0"]),
        ((*removed, 0, "by"), lambda _: ["1", "1", "0"]),
        (("statement", "surviving"), lambda _: [[1], [0]]),
    ]:
        with pytest.raises(Rejected):
            check(oracle.edited(found.certificate, path, change))
    early = found.certificate["statement"] | {"surviving": [[0, 1], [0]]}
    early["removed"] = early["removed"][:2]
    for column, message in ((0, "may be dominated"), (1, "uses the removed")):
        beliefs = [{"profiles": [[0, own]], "weights": ["1"]} for own in (0, column)]
        with pytest.raises(Rejected, match=message):
            check({"format": 2, "statement": early, "proof": {"beliefs": [beliefs, beliefs[:1]]}})


def test_prices():
    battle = matrix_game([[4, 0], [0, 1]], [[2, 0], [0, 2]])
    assert (solve(battle).price_of_anarchy, solve(battle).price_of_stability) == (2, 1)
    mixed = mixed_equilibria(battle)  # Mixing pays the two 4/5 and 1.
    assert (mixed.worst_wrae, mixed.price_of_anarchy) == (Fraction(21, 5), Fraction(10, 3))
    assert solve(matrix_game([[0]])).price_of_anarchy is None
