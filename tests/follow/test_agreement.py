"""A function has the same value on terms as on Fractions, and is undefined where it raises."""

from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
import pytest

from gamecert.follow.functions import integral, real
from gamecert.follow.runner import run
from tests.follow.programs import compare, compare_random, gate, pair
from tests.kernel.oracle import evaluate

POINTS = list(product([Fraction(n, 2) for n in (-3, -2, 0, 1, 2)], repeat=2))


def test_random_functions():
    random = Random(0)
    values = [value for _ in range(400) for value in compare_random(random)]
    assert 200 < values.count(None) < len(values) / 2


def divides_before_its_guard(x, y):
    ratio = x / y
    if y == 0:
        return 0
    return ratio


def fills_its_own_list(x, y):
    kept = []
    for value in (x, y):
        if value > 0:
            kept.append(value)
    return sum(kept) + len(kept)


def catches_its_own_error(x, y):
    try:
        if x < 0:
            raise KeyError
    except KeyError:
        return y
    return x


def fails_two_ways(x):
    raise ValueError if x > 0 else ZeroDivisionError


def asserts(x, y):
    if not x < y:
        raise ValueError
    return 1


@pytest.mark.parametrize(
    "function",
    [
        divides_before_its_guard,
        fills_its_own_list,
        catches_its_own_error,
        asserts,
        lambda x, y: (run(asserts, x, y), x)[1],
        lambda x, y: run(fails_two_ways, y) if x > 0 else y,
        lambda x, y: (y != 0) & (x / y > 0),
        lambda x, y: y != 0 and x / y > 0,
        lambda x, y: gate(y, x / y),
        lambda x, y: pair(x, y)[1],
        lambda x, y: 1 if x / y > 0 else Fraction(1),
        lambda x, y: [z := x / y] == [z],
        lambda x, y: x % y + -x // 2 + 3 % y,
        lambda x, y: x**0 + y**-2,
        lambda x, y: (x > 0) - (y > 0) == True,  # noqa: E712
        lambda x, y: np.int64(3) * x + np.array([x, y]).max(),
    ],
)
def test_awkward_functions(function):
    assert set(compare(function, POINTS)) != {None}


def test_named_tuples_are_joined_member_by_member():
    class Range(NamedTuple):
        low: object
        high: object

    found = run(lambda x: Range(x, 1) if x < 1 else Range(1, x), real("x"))
    assert [evaluate(end.expr, {"x": 3}) for end in (found.low, found.high)] == [1, 3]


def test_nested_integrals_keep_their_variables_apart():
    mean = run(lambda p: integral(lambda u: integral(lambda v: u * u * v / p)), real("p"))
    assert [evaluate(mean.expr, {"p": p}) for p in (2, 0)] == [Fraction(1, 12), None]
