from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

from gamecert.core import compiled
from gamecert.normal_form import (
    InputError,
    LimitReached,
    best_response_dynamics,
    check,
    dominant_strategies,
    make_game,
    pure_certificate,
    pure_equilibria,
    solve,
)
from tests.finite import oracle


def agrees(game, payoffs):
    stable = oracle.stable(payoffs)
    assert pure_equilibria(game) == stable
    for combine in (sum, min):
        welfare = {s: combine(table[s] for table in payoffs) for s in oracle.profiles(payoffs)}
        found, top = solve(game, 2, egalitarian=combine is min), max(welfare, key=welfare.get)
        assert (found.optimum.profile, found.optimum.welfare) == (top, welfare[top])
        assert [(e.profile, e.welfare) for e in found.equilibria] == [
            (s, welfare[s]) for s in stable[:2]
        ]
        regrets = [welfare[top] - welfare[s] for s in stable] or [None]
        assert (found.count, found.best_wrae, found.worst_wrae) == (
            len(stable),
            min(regrets),
            max(regrets),
        )
        theorem = check(pure_certificate(game, found, egalitarian=combine is min))
        assert theorem.statement["count"] == len(stable)
    assert dominant_strategies(game) == [
        [
            new
            for new in range(count)
            if all(oracle.gain(payoffs, i, s, new) >= 0 for s in oracle.profiles(payoffs))
        ]
        for i, count in enumerate(payoffs.shape[1:])
    ]


@given(oracle.payoff_arrays((1, 4)))
def test_against_the_definitions(payoffs):
    agrees(make_game(payoffs), payoffs)


@pytest.mark.parametrize("compile_from", [0, 2**40])
@pytest.mark.parametrize(
    "values",
    [[0, 1, 2], [2**63 - 1, -(2**63), 2**62], [0.1, 0.2, 0.3, 0.300000000000001, -0.0, 1e-17]],
)
def test_machine_numbers_neither_wrap_nor_round(monkeypatch, compile_from, values):
    monkeypatch.setattr(compiled, "_PLAIN_STEPS", compile_from)
    for seed in range(15):
        payoffs = np.random.default_rng(seed).choice(values, (3, 2, 3, 2))
        exact = np.array([Fraction(str(entry)) for entry in payoffs.flat]).reshape(payoffs.shape)
        agrees(make_game(payoffs), exact)


def test_a_float_sum_does_not_decide_the_optimum():
    # As floats, 0.1 + 0.2 is the greater; as written, the two tie and the third is above both.
    game = make_game([[[0.1, 0.3, 0.3]], [[0.2, 0.0, 1e-30]]])
    assert solve(game).optimum.profile == (0, 2)


@given(oracle.payoff_arrays((2, 3)))
def test_dynamics_improve_until_they_stop_or_cycle(payoffs):
    path = best_response_dynamics(make_game(payoffs), [0] * len(payoffs))
    for move, (before, after) in zip(path.moves, pairwise(path.profiles), strict=True):
        assert 0 < move.gain == oracle.gain(payoffs, move.player, before, after[move.player])
    if path.converged:
        assert path.end in oracle.stable(payoffs)
    else:
        assert path.profiles[path.cycle_start] == path.end


@pytest.mark.parametrize(
    "payoffs",
    [
        [[["1/10", 3]], [[Fraction(1, 2), "-2"]]],
        [[[0.1, 3.0]], [[0.5, -2.0]]],
        np.array([[[0.1, 3]], [[0.5, -2]]], np.float32),
        (np.array([[0.1, 3]]), [(0.5, np.int8(-2))]),
        [[np.array([0.1, 3], np.float32)], np.array([["1/2", "-2"]])],
    ],
)
def test_every_spelling_is_the_same_game(payoffs):
    game = make_game(payoffs)
    assert [game.payoffs(0), game.payoffs(1)] == [[Fraction(1, 10), 3], [Fraction(1, 2), -2]]


def test_unsigned_and_mixed_arrays_stay_exact():
    assert make_game(np.array([[2**64 - 1, 1]], np.uint64)).payoffs(0) == [2**64 - 1, 1]
    assert make_game([np.array([[2**53 + 1]]), np.array([[0.5]])]).payoffs(0) == [2**53 + 1]


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ([], "1 to 64 players"),
        (3, "expected a list"),
        ([[1, 2], [3, 4]], r"payoffs\[0\]\[0\]: expected a list"),
        ([[[1, 2], [3]], [[1, 2], [3, 4]]], r"payoffs\[0\]\[1\]: expected 2 entries, found 1"),
        ([[[1]], [[[1]]]], r"payoffs\[1\]\[0\]\[0\]: expected a number"),
        ([[[]], [[]]], "at least one strategy"),
        (np.array([[1, np.nan]]), r"payoffs\[0\]\[1\]: 'nan' is not a number"),
        ([[1.0, float("inf")]], "not a number"),
        ([[True, False]], "expected a number"),
        ([["1/0"]], "divides by zero"),
        (["12"], "expected a list"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
    ],
)
def test_bad_arrays_are_named(payoffs, message):
    with pytest.raises(InputError, match=message):
        make_game(payoffs)


def test_bad_names_starts_and_sizes():
    with pytest.raises(InputError, match="names for the strategies"):
        make_game([[1, 2]], ["A"], [["x"]])
    with pytest.raises(InputError, match="from 0 to 1"):
        best_response_dynamics(make_game([[1, 2]]), [2])
    with pytest.raises(LimitReached):
        make_game(np.broadcast_to(0, (2, 10**5, 10**5)))
