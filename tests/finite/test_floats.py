"""Inputs that look like one game and once were read as another."""

from fractions import Fraction
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamecert import games
from gamecert.normal_form import (
    InputError,
    NormalForm,
    make_game,
    matrix_game,
    pure_equilibria,
    solve,
)

DILEMMA = [[(3, 3), (0, 5)], [(5, 0), (1, 1)]]


def test_a_table_of_cells():
    for table in (DILEMMA, np.array(DILEMMA), np.array(DILEMMA).tolist()):
        with pytest.raises(InputError, match=r"ambiguous.*cells=True"):
            make_game(table)
        assert pure_equilibria(make_game(table, cells=True)) == [(1, 1)]
    assert make_game(DILEMMA, cells=False).utilities((0, 1)) == (3, 0)
    three_rows = [*DILEMMA, [(9, 8), (0, 7)]]
    assert make_game(three_rows).utilities((2, 0)) == (9, 8)
    with pytest.raises(InputError, match=r"payoffs\[3\]\[1\]: expected 2 payoffs"):
        make_game([*three_rows, [(1, 1), (1, 1, 1)]])


def test_matrices_as_nashpy_takes_them():
    first = np.array([[0.5, -1], [2, 3]])
    assert matrix_game(first).utilities((0, 0)) == (Fraction(1, 2), Fraction(-1, 2))
    assert matrix_game(first, first.T).utilities((0, 1)) == (-1, 2)
    assert matrix_game([[-(2**63)]]).utilities((0, 0)) == (-(2**63), 2**63)


@given(st.integers(3, 14), st.sampled_from([1, 7, 10]))
def test_cournot_in_floats_is_cournot_in_fractions(steps, demand):
    def profit(unit):
        return lambda i, s: s[i] * unit * (demand - s[0] * unit - s[1] * unit)

    shape = (steps + 1,) * 2
    exact = NormalForm.from_function(shape, profit(Fraction(demand, steps)))
    rounded = NormalForm.from_function(shape, profit(demand / steps))
    assert rounded.payoffs(0) == exact.payoffs(0)
    arrays = np.array(
        [np.fromfunction(lambda *s, i=i: profit(demand / steps)(i, s), shape) for i in (0, 1)]
    )
    for table in (arrays, arrays.tolist()):
        assert pure_equilibria(make_game(table)) == pure_equilibria(exact)


@pytest.mark.parametrize(
    "payoffs",
    [
        [sqrt(2) * sqrt(3), sqrt(6)],
        [1 - 0.9 - 0.1, 0],
        [log(2), 0.1 + 0.2, 0.3],
        [0, 0.1 + 0.2 - 0.3, 1 - 0.7 - 0.3, 0.3 - 0.2 - 0.1, 1],
    ],
)
def test_noise_that_cannot_be_undone_is_named(payoffs):
    with pytest.raises(InputError, match="whether they tie is ambiguous"):
        make_game([payoffs])
    assert solve(make_game([list(map(str, payoffs))])).count == 1


def test_other_floats_mean_their_shortest_decimals():
    for table in (np.random.default_rng(0).random((2, 30, 30)), np.array([[1.00000000000001, 1]])):
        assert make_game(table).payoffs(0) == [Fraction(str(x)) for x in table[0].flat]


def test_markets():
    # The seller is worth 0.1 + 0.2 to the first buyer, who pays 0.3 for the loss that it causes.
    gains, loss = [[0, 0.1 + 0.2], [0, 1 / 3]], [0, 0.9]
    direct = games.Market(gains, {(0, 1): games.Independent(loss)}, 1 / 3)
    for market in (games.make_market(gains, {(0, 1): loss}, 1 / 3), direct):
        assert games.certify(market).solution.count == 2
        assert games.is_equilibrium(market, (0, 1)) and games.is_equilibrium(market, (1, 1))
        assert not games.best_response_dynamics(market, (0, 1)).moves
    with pytest.raises(InputError, match="ambiguous"):
        games.make_market([[0, sqrt(2) * sqrt(3)], [0, 0]], {(0, 1): [0, sqrt(6)]}, 1)
