"""An array's dtype decides what a later store rounds, so it must be NumPy's, with no member too."""

import itertools

import numpy as np
import pytest

from gamecert.follow.refusal import CannotFollow
from tests.follow.comparison import agrees, is_refused, run

OPERATIONS = [
    *(np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.mod, np.power),
    *(np.maximum, np.less, np.logical_or, np.bitwise_and, np.logaddexp, np.isclose),
    *(np.matmul, np.dot, np.inner, np.outer, np.append),
    lambda a, b: np.where(a > 0, a, b),
    lambda a, b: np.where(a > 0, 0.5, b),
    lambda a, b: np.clip(a, b, 2.5),
    lambda a, b: np.concatenate([a, b]),
    lambda a, b: np.ones((2, len(a)), a.dtype) @ b,
    lambda a, b: a * 0.5,
    lambda a, b: 2 - a,
    lambda a, b: a / 2,
    lambda a, b: a**2,
    lambda a, b: a[a > 1],
    *(
        lambda a, b, f=f: f(a)
        for f in (
            *(np.sum, np.prod, np.cumsum, np.cumprod, np.diff, np.sort, np.argsort, np.any),
            *(np.sqrt, np.exp, np.log, np.abs, np.sign, np.floor, np.round, np.square),
            *(np.negative, np.count_nonzero, np.linalg.norm, np.isfinite, np.zeros_like, np.diag),
        )
    ),
    lambda a, b: np.ones((len(a), 2), a.dtype).sum(axis=0),
    lambda a, b: np.ones((len(a), 2), a.dtype).mean(axis=1),
    lambda a, b: np.ones((len(a), 2), a.dtype).max(axis=1),
    lambda a, b: np.ones((len(a), 2), a.dtype).std(axis=1),
    lambda a, b: np.ones((len(a), 2), a.dtype).argmax(axis=1),
]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_store_rounds_as_in_numpy(operation):
    def stored(size, left, right):
        result = operation(np.ones(size, left), np.ones(size, right))
        longer = np.append(result, np.zeros(1, bool))
        longer[-1] = 2.5
        return float(longer[-1])

    compared = 0
    for case in itertools.product([0, 1], *[[bool, int, float]] * 2):
        try:
            followed, expected = run(stored, *case), stored(*case)
        except (CannotFollow, TypeError):
            continue
        assert followed == expected, case
        compared += 1
    assert compared


def test_an_empty_selection_times_a_float_holds_floats():
    def income(price, _):
        values = np.array([0, 1])
        fees = np.append(values[values >= price] * 0.25, 0)
        fees[-1] = 0.5
        return fees.sum()

    agrees(income)


def test_a_truth_value_keeps_its_type():
    def both(x, y):
        bids = np.array([x, np.inf])
        return int((bids[1] > x) + (bids[1] > y))

    is_refused(both, "NumPy's booleans")
    agrees(lambda x, y: np.float64(x).is_integer() + np.float64(y).is_integer())
