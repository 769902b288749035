"""Code whose meaning on exact reals could differ from its meaning in Python is refused."""

import functools
import math
import random
import time
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from gamecert.follow.functions import real, run
from gamecert.follow.refusal import CannotFollow
from tests.follow.comparison import defined

ROOT = math.sqrt(5)  # It prints in 15 digits.
THIRD, OUTSIDE, SPENT = 1 / 3, np.zeros(2), iter([1, 2])


class Account:
    def __init__(self, balance):
        self.balance = balance

    @functools.cache  # noqa: B019
    def doubled(self):
        return 2 * self.balance


def reads_a_stale_cache(x):
    account = Account(x)
    account.doubled()
    account.balance = 0
    return account.doubled()


def changes_what_is_cached(x):
    shared = functools.cache(lambda: [x])
    shared().append(1)
    return len(shared())


def rounds_into_integers(x):
    values = np.array([1 if x > 0 else 0.5])
    values[0] = 0.5
    return values[0]


def reuses_a_generator(x):
    values = (v for v in (x, 1, 2))
    return any(v > 0 for v in values) + sum(values)


def shrinks_its_list(x):
    values = [x, 1, 2]
    for value in values:
        values.remove(value)
    return len(values)


def orders_by_insertion(x):
    table = {}
    for key in (0, 1) if x > 0 else (1, 0):
        table[key] = key
    return next(iter(table))


def caches_across_paths(x):
    account = Account(0)
    if x > 0:
        account.balance = 1
        return account.doubled()
    return account.doubled()


def yields_one_list(x):
    def rounds():
        while True:
            state[0] += 1
            yield state

    state = [x]
    return [one for _, one in zip(range(3), rounds(), strict=False)][0][0]  # noqa: RUF015


def writes_to_what_may_be_a_copy(x):
    table = np.array([[x, 0], [1, 2]]).T * 2
    table.ravel()[0] = 7
    return table[0, 0]


def descends(x):
    while x > 0:
        x -= 1
    return x


def recurs(x):
    return 0 if x <= 0 else recurs(x - 1)


REFUSED = [
    (lambda x: x * THIRD, "the float 0.3333333333333333 was rounded"),
    (lambda x: x * math.pi, "was rounded"),
    (lambda x: math.erf(6) < 1, "may round"),
    (lambda x: Fraction(0.1) * x, "keeps a float's rounding"),
    (lambda x: math.sin(x), "math.sin is followed on known values only"),
    (lambda x: np.linalg.eigvals(np.array([[x]])), "known values only"),
    (lambda x: type(x) is Fraction, "asks for the type"),
    (lambda x: isinstance(x, int), "tests the type"),
    (lambda x: isinstance(x, float | int), "tests the type"),
    (lambda x: hasattr(x, "denominator"), "depends on its type"),
    (lambda x: str(x) == "1", "may only be printed"),
    (lambda x: x is x + 0, "`is` between numbers"),
    (lambda x: len({x, 1}), "used as a key"),
    (lambda x: [0, 1][x], "must be an integer"),
    (lambda x: 1 if ~(x > 0) else 0, "~True is -2"),
    (lambda x: 0 < x & x < 1, "need brackets"),
    (lambda x: x * random.random(), "draws random numbers"),
    (lambda x: np.random.default_rng().random() < 2, "draws random numbers"),
    (lambda x: time.time() > 0, "more than its arguments"),
    (lambda x: x * math.inf, "infinity"),
    (lambda x: (np.array([x])[0] > 0) + (np.array([x])[0] > 1), "NumPy's booleans"),
    (lambda x: np.array([2**62]) * 4, "can overflow"),
    (lambda x: np.zeros(1, np.int8) + x, "int8"),
    (lambda x: x * np.argsort([1, 1])[0], "ties either way"),
    (lambda x: OUTSIDE.fill(x), "from outside the claim"),
    (lambda x: sum(SPENT), "made outside the claim"),
    (reads_a_stale_cache, "is cached"),
    (changes_what_is_cached, "is cached"),
    (rounds_into_integers, "may hold integers"),
    (reuses_a_generator, "used again"),
    (shrinks_its_list, "loses members"),
    (orders_by_insertion, "order of this dict"),
    (caches_across_paths, "is cached"),
    (yields_one_list, "an iterator"),
    (writes_to_what_may_be_a_copy, "may or may not be a view"),
    (lambda x: ROOT * x, "was rounded"),
    (descends, "is a loop unbounded"),
    (recurs, "unbounded"),
]


@pytest.mark.parametrize(("function", "cause"), REFUSED)
def test_it_is_refused_with_its_line_even_if_the_code_catches_errors(function, cause):
    def forgiving(x):
        with suppress(Exception):
            return function(x)
        return 0

    with pytest.raises(CannotFollow, match=rf"^test_refusals.py, line \d+: .*{cause}"):
        run(forgiving, real("x"))


def test_code_in_an_installed_package_is_held_to_the_same():
    text = "def fee(x):\n    y = 2 * x\n    return y if type(x) is float else x\n"
    package = defined(text, np.__file__.replace("numpy", "fees"), {"__name__": "fees"})
    with pytest.raises(CannotFollow, match=r"__init__\.py, line 3: "):
        run(package["fee"], real("x"))


def test_a_formula_has_no_truth_outside_a_claim():
    with pytest.raises(CannotFollow, match="outside a claim"):
        bool(real("x") > 0)


@pytest.mark.parametrize("name", ["_u1", "_t1", "_r1", "1", "x y", ""])
def test_a_variable_cannot_be_a_number_or_take_a_reserved_name(name):
    with pytest.raises(CannotFollow):
        real(name)
