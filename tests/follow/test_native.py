"""A call on known values runs natively only if it gives what exact arithmetic would."""

import cmath
import itertools
import json
import math
import os
import re
from decimal import Decimal
from fractions import Fraction
from math import exp as grown

import numpy as np
import pytest
import scipy.special
import sympy

from gamecert.follow.functions import run
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import rational

TINY, NAMES = 1e-20, {"ann", "bob"}


def runs(values):
    """`groupby` is not followed, so whatever calls this can only run natively."""
    return [len(list(group)) for _, group in itertools.groupby(values)]


def natively(compute):
    def with_a_class():
        class Local:
            pass

        return compute()

    return with_a_class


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


@pytest.mark.parametrize(
    "compute",
    [
        lambda: 0.1 + 0.2 > 0.3,
        lambda: 1 + TINY > 1,
        lambda: 1 / 49 * len(runs([1])) * 49 == 1,
        lambda n=10: 1 + n**-20 > 1,
        lambda: float(10**17) == 10**17 + 1,
        lambda: math.sqrt(2) * math.sqrt(2) == 2,
        lambda: grown(-800) > 0,
        lambda: np.mean([10**17, 10**17 + 2]) > 10**17,
        lambda: next(iter(NAMES)),
        lambda: next(iter({"ann", "bob"})),
        lambda: len(os.environ),
    ],
)
def test_code_that_is_not_followed_may_not_round_or_vary(compute):
    with pytest.raises(CannotFollow):
        run(natively(compute))


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda: runs([1, 1, 2, 2, 2])[1], 3),
        (natively(lambda: Fraction(math.comb(5, 2), 3)), Fraction(10, 3)),
        (lambda: np.polyval([1, 2, 3], 0.5), Fraction(17, 4)),
        (lambda: np.kron([[1, 2]], [[0.5, 3]])[0, 3], 6),
        (lambda: np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 10)[0, 1], 55),
        (lambda: np.unique([0.3, 0.1, 0.3])[0], Fraction(1, 10)),
        (lambda: np.bincount([1, 1, 0])[1], 2),
        (lambda: np.eye(2)[1, 1], 1),
        (lambda: float("0.1"), Fraction(1, 10)),
        (lambda: float(f"{1 / 3:.2f}"), Fraction(33, 100)),
        (lambda: np.exp(-math.inf), 0),
        (lambda: len(re.sub("a+", lambda found: found[0][0], "aab")), 2),
        (lambda: scipy.special.comb(5, 2, exact=True), 10),
        (lambda: int(sympy.binomial(5, 2)), 10),
    ],
)
def test_an_exact_call_gives_its_value(function, expected):
    assert rational(run(function)) == expected
