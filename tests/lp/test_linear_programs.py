import random
import threading
from fractions import Fraction
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from gamecert.lp import exact, highs, rounded, simplex
from gamecert.lp.exact import Constraint, Infeasible, Unbounded, maximise
from gamecert.lp.simplex import Basis
from gamecert.normal_form import LimitReached, Watch, correlated_range, make_game
from tests.finite import oracle


@st.composite
def programs(draw):
    number, width = draw(st.sampled_from(oracle.NUMBERS)), draw(st.integers(1, 5))
    row = st.lists(number, min_size=width, max_size=width).map(lambda row: dict(enumerate(row)))
    equal = st.sampled_from([False, False, False, True])
    rows = draw(st.lists(st.builds(Constraint, row, number, equal), max_size=6))
    return draw(row), rows, draw(st.sets(st.integers(0, width - 1), max_size=1))


def total(coefficients, point):
    return sum(value * point[key] for key, value in coefficients.items())


def bound_from(multipliers, objective, rows, free):
    """What these multipliers prove about the objective, by weak duality."""
    assert all(y >= 0 or row.equal for y, row in zip(multipliers, rows, strict=True))
    for key, cost in objective.items():
        price = sum(y * row.coefficients[key] for y, row in zip(multipliers, rows, strict=True))
        assert price == cost if key in free else price >= cost
    return sum(y * row.bound for y, row in zip(multipliers, rows, strict=True))


def proves_its_answer(objective, rows, free):
    try:
        best = maximise(objective, rows, free=free)
    except Infeasible as error:
        assert bound_from(error.multipliers, dict.fromkeys(objective, 0), rows, free) < 0
        return None
    except Unbounded:
        # There is a feasible point, and a direction that improves and stays feasible.
        proves_its_answer(dict.fromkeys(objective, 0), rows, free)
        maximise({}, rows, free=free)
        cone = [*(row._replace(bound=0) for row in rows), Constraint(objective, 1)]
        assert proves_its_answer(objective, cone, free) == 1
        return None
    assert all(value >= 0 or key in free for key, value in best.primal.items())
    for row in rows:
        used = total(row.coefficients, best.primal)
        assert used == row.bound if row.equal else used <= row.bound
    assert total(objective, best.primal) == best.value
    assert bound_from(best.dual, objective, rows, free) == best.value
    return best.value


def any_basis(program, watch):
    chance = random.Random(0)
    size = chance.randint(0, min(len(program.rows), len(program.costs)))
    sides = (set(chance.sample(range(len(side)), size)) for side in (program.rows, program.costs))
    return Basis(*sides)


@pytest.mark.parametrize("start", ["nothing", "HiGHS", "a wrong basis", "a refined one"])
@settings(max_examples=80)
@given(program=programs())
def test_every_outcome_carries_its_proof(start, program):
    with pytest.MonkeyPatch.context() as patch:
        if start != "nothing":
            patch.setattr(exact, "_TINY", 0)
        if start in ("a wrong basis", "a refined one"):
            patch.setattr(rounded, "highs_basis", any_basis)
        if start == "a refined one":
            patch.setattr(exact, "_FEW_PIVOTS", 1)
        proves_its_answer(*program)


def test_beales_cycling_example():
    quarter, half = Fraction(1, 4), Fraction(1, 2)
    rows = [[quarter, -8, -1, 9], [half, -12, -half, 3], [0, 0, 1, 0]]
    rows = [Constraint(dict(enumerate(row)), int(r == 2)) for r, row in enumerate(rows)]
    objective = dict(enumerate([3 * quarter, -20, half, -6]))
    assert proves_its_answer(objective, rows, ()) == Fraction(5, 4)


def deviations(payoffs, coarse):
    """One row for each deviation: its gain at each profile."""
    return np.array(
        [
            [
                oracle.gain(payoffs, i, s, new) * (coarse or s[i] == old)
                for s in oracle.profiles(payoffs)
            ]
            for i, new in oracle.moves(payoffs)
            for old in range(payoffs.shape[1 + i])
        ]
    )


@given(oracle.payoff_arrays(), st.booleans())
def test_both_ends_are_equilibria_and_hold_every_pure_one(payoffs, coarse):
    found, welfare = correlated_range(make_game(payoffs), coarse=coarse), payoffs.sum(axis=0)
    ends = (found.min_distribution, found.min_welfare), (found.max_distribution, found.max_welfare)
    for distribution, value in ends:
        chances = np.array([distribution.get(s, 0) for s in oracle.profiles(payoffs)])
        assert sum(chances) == 1 and max(deviations(payoffs, coarse) @ chances) <= 0
        assert welfare.ravel() @ chances == value
    assert all(found.min_welfare <= welfare[s] <= found.max_welfare for s in oracle.stable(payoffs))


@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("shape", [(3, 4), (6, 6), (3, 3, 3)])
def test_against_floats(shape, coarse):
    payoffs = np.random.default_rng(0).integers(0, 9, (len(shape), *shape))
    found, gains = correlated_range(make_game(payoffs), coarse=coarse), deviations(payoffs, coarse)
    welfare = payoffs.sum(axis=0).ravel()
    for sign, value in ((1, found.min_welfare), (-1, found.max_welfare)):
        peer = linprog(sign * welfare, gains, [0] * len(gains), [[1] * len(welfare)], [1])
        assert sign * peer.fun == pytest.approx(float(value))


def test_chicken():
    # Aumann's example: the best mediator draws (yield, yield) half the time.
    found = correlated_range(make_game([[[0, 7], [2, 6]], [[0, 2], [7, 6]]]))
    assert found.max_welfare == Fraction(21, 2)


def test_a_difference_that_floats_cannot_see_decides():
    # Defecting gains only 10⁻⁴⁰, but that is enough to rule out all else.
    first = np.array([[(7 - j) + Fraction(i, 10**40) for j in range(7)] for i in range(7)])
    found = correlated_range(make_game([first, first.T]))
    assert found.min_distribution == found.max_distribution == {(6, 6): 1}


def test_a_large_program_is_refused():
    with pytest.raises(LimitReached, match="coefficients"):
        correlated_range(make_game(np.zeros((2, 100, 100), int)))


def test_refining_spares_the_exact_pivots(monkeypatch):
    chance, taken = random.Random(1), []
    entries = [chance.randrange(3) + Fraction(chance.randrange(3), 10**40) for _ in range(128)]

    def counted(*arguments):
        for step in simplex.pivots(*arguments):
            taken.append(step)
            yield step

    monkeypatch.setattr(exact, "pivots", counted)
    correlated_range(make_game(np.array(entries).reshape(2, 8, 8)))
    assert 2 < len(taken) < 30  # From HiGHS's bases alone, it takes hundreds.


def test_highs_answers_and_can_be_stopped():
    program = ([3.0, 1.0, 1.0, 2.0, 1.0], [0, 1, 0, 1, 0], [0, 2, 4, 5]), [1, 1, 9], [1, 1]
    assert highs.optimal_basis(*program, Watch()) == ({0, 1}, {0, 1})
    size, watch, threads = 700, Watch(), threading.active_count()
    entries = np.random.default_rng(0).random(size**2)
    rows = entries, np.tile(np.arange(size), size), np.arange(size + 1) * size
    watch.check = Mock(side_effect=[None, KeyboardInterrupt])
    with pytest.raises(KeyboardInterrupt):
        highs.optimal_basis(rows, [1] * size, [1] * size, watch)
    assert threading.active_count() == threads
