"""A call on known values runs natively only if it gives what exact arithmetic would."""

import cmath
import enum
import json
import math
import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.special
import sympy

from gamecert.follow.functions import run
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import rational


class Fee(enum.Enum):
    LOW = 0.25


@pytest.mark.parametrize(
    "function",
    [
        lambda: np.cos(1e-9),
        lambda: np.cos([1e-9])[0],
        lambda: np.polyval([1, 1], 1e-20),
        lambda: np.convolve([1, 1], [1, 1e-20])[1],
        lambda: np.convolve([2**32], [2**32])[0],
        lambda: np.linalg.matrix_power(np.array([[2]]), 64)[0, 0],
        lambda: np.linalg.matrix_rank([[10**17, 0], [0, 1]]),
        lambda: np.unique([1, 1 + 1e-20]).size,
        lambda: np.unique([0.5, 10**17, 10**17 + 1]).size,
        lambda: np.isin(Fraction(1, 10), [0.1]),
        lambda: np.unique(np.array([1, 1 + 1e-20])).size,
        lambda: np.kron(1 - 0.5 ** np.array([60.0]), [1])[0],
        lambda: np.percentile(np.arange(101), 29, method="lower"),
        lambda: np.interp(1e-20, [0, 1], [1, 2]),
        lambda: np.fromfunction(lambda i: i + 1e-20 > i, (2,), dtype=int)[1],
        lambda: float("0.10000000000000000001"),
        lambda: float("1e-400"),
        lambda: 1e-400,
        lambda: 1e400,
        lambda: json.loads("0.10000000000000000001"),
        lambda: Fraction.from_float(0.1),
        lambda: Decimal(0.1) > Decimal("0.1"),  # noqa: RUF032
        lambda: cmath.exp(1e-20).real,
        lambda: scipy.special.comb(5, 2),
        lambda: sympy.Float(2).is_integer,
    ],
)
def test_a_library_call_that_may_round_is_refused(function):
    with pytest.raises(CannotFollow, match=r"test_native.py, line \d+: .*(may round|range)"):
        run(function)


def test_a_function_of_the_users_never_runs_natively():
    def rounded():
        class Local:
            pass

        return 0.1 + 0.2 > 0.3

    with pytest.raises(CannotFollow, match="a class defined here"):
        run(lambda: rounded())


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda: np.polyval([1, 2, 3], 0.5), Fraction(17, 4)),
        (lambda: np.kron([[1, 2]], [[0.5, 3]])[0, 3], 6),
        (lambda: np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 10)[0, 1], 55),
        (lambda: np.unique([0.3, 0.1, 0.3])[0], Fraction(1, 10)),
        (lambda: np.bincount([1, 1, 0])[1], 2),
        (lambda: Fee.LOW.value, Fraction(1, 4)),
        (lambda: Fee(0.25) is Fee.LOW and callable(Fee), 1),
        (lambda: np.eye(2)[1, 1], 1),
        (lambda: float("0.1"), Fraction(1, 10)),
        (lambda: float(f"{1 / 3:.2f}"), Fraction(33, 100)),
        (lambda: np.exp(-math.inf), 0),
        (lambda: len(re.sub("a+", "a", "aab")), 2),
        (lambda: scipy.special.comb(5, 2, exact=True), 10),
        (lambda: int(sympy.binomial(5, 2)), 10),
    ],
)
def test_an_exact_call_gives_its_value(function, expected):
    assert rational(run(function)) == expected
