"""Code whose symbolic value could differ from its value on Fractions is refused."""

import math
import numbers
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from gamecert.core.formula import formula
from gamecert.follow import runner
from gamecert.follow.functions import real
from gamecert.follow.runner import run
from gamecert.follow.term import CannotFollow

X = real("x")
TALLY = [0]

REFUSED = {
    "a float": lambda x: x + 0.5,
    "a NumPy float": lambda x: np.float64(2) * x,
    "a float on one path": lambda x: 0.5 if x > 0 else 0,
    "a float array": lambda x: np.zeros(1).fill(x),
    "math.sqrt": math.sqrt,
    "a fractional power": lambda x: x ** Fraction(1, 2),
    "a symbolic exponent": lambda x: Fraction(2) ** x,
    "int": int,
    "round": round,
    "trunc": math.trunc,
    "divmod": lambda x: divmod(x, 2),
    "Fraction": Fraction,
    "an index": lambda x: [0, 1][x > 0],
    "a set": lambda x: len({x, 1}),
    "a denominator": lambda x: getattr(x, "denominator", 1),
    "& on a number": lambda x: math.floor(x) & 1,
    "& with a number": lambda x: (x > 0) & 2,
    "^": lambda x: (x > 0) ^ (x > 1),
    "~ on a number": lambda x: ~math.floor(x),
    "a branch on ~": lambda x: 1 if ~(x > 0) else 0,
    "a branch on ~ inside |": lambda x: 1 if (x > 1) | ~(x > 0) else 0,
    "arithmetic on ~": lambda x: ~(x > 0) + 1,
    "~ against False": lambda x: ~(x > 0) == False,  # noqa: E712
    "is True": lambda x: 1 if (x > 0) is True else 0,
    "isinstance of Fraction": lambda x: 1 if isinstance(x, int | Fraction) else 0,
    "isinstance of a number": lambda x: 1 if isinstance(x, numbers.Real) else 0,
    "a comparison with None": lambda x: x == None,  # noqa: E711
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_even_if_the_code_catches_the_refusal(name):
    def forgiving(x):
        with suppress(Exception):
            return REFUSED[name](x)
        return 0

    for function in (REFUSED[name], forgiving):
        with pytest.raises(CannotFollow):
            run(function, X)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: ~(x > 0),
        lambda x: "up" if x > 0 else "down",
        lambda x: (1 / x, None)[1],
        lambda x: [1] if x > 0 else [1, 2],
        lambda x: (k for k in [x]) if x > 0 else (k for k in [1]),
    ],
)
def test_a_result_with_no_exact_meaning_is_refused(function):
    with pytest.raises(CannotFollow):
        run(function, X)


@dataclass
class Account:
    balance: int = 0


def marks(x, cells):
    if x > 0:
        cells[0] = 1
    return cells[0]


def pays(x, account):
    if x > 0:
        account.balance = 1
    return account.balance


def tallies(x):
    TALLY[0] += 1
    return TALLY[0] if x > 0 else -TALLY[0]


def counter():
    count = 0

    def counts(x):
        nonlocal count
        count += 1
        return count if x > 0 else -count

    return counts


@pytest.mark.parametrize(
    "call",
    [
        lambda: run(marks, X, [0]),
        lambda: run(marks, X, {0: 0}),
        lambda: run(marks, X, np.zeros(1, dtype=int)),
        lambda: run(lambda x, rows: marks(x, rows[0]), X, ([0],)),
        lambda: formula(marks)(X, [0]),
        lambda: run(pays, X, Account()),
        lambda: run(lambda x: tallies(x) + 1, X),
        lambda: run(counter(), X),
        lambda: run(lambda x, values: sum(values) + (1 if x > 0 else 0), X, iter([1, 2])),
    ],
)
def test_state_cannot_leak_from_one_path_to_the_next(call):
    with pytest.raises(CannotFollow, match=r"not pure|iterator"):
        call()


def test_what_is_harmless_is_followed():
    assert (
        repr(run(lambda x, a: 2 * a.balance if x > 0 else 0, X, Account(2)))
        == "if 0 < x then 4 else 0"
    )
    assert repr(run(lambda x: x[0] if isinstance(x, tuple) else Fraction(1, 2) + x, X)) == "1/2 + x"


def test_catching_one_error_does_not_hide_another():
    @formula
    def fails(x):
        raise ValueError if x > 0 else ZeroDivisionError

    def catches(x):
        with suppress(ValueError):
            fails(x)
        return 0

    with pytest.raises(runner.SeveralErrors, match="paths raise both"):
        run(catches, X)


def test_an_unbounded_loop_ends():
    def descends(x):
        while x > 0:
            x -= 1
        return x

    with pytest.raises(CannotFollow, match="unbounded"):
        run(descends, X)


def test_too_many_paths_end(monkeypatch):
    monkeypatch.setattr(runner, "MAX_PATHS", 50)
    with pytest.raises(CannotFollow, match="over 50 paths"):
        run(lambda x: sum(1 for k in range(40) if x > k), X)


def test_a_formula_has_no_truth_outside_a_run():
    with pytest.raises(CannotFollow, match="outside a claim"):
        bool(X > 0)


@pytest.mark.parametrize("name", ["_u1", "1", "x y", ""])
def test_a_variable_cannot_be_a_number_or_be_captured_by_an_integral(name):
    with pytest.raises(CannotFollow):
        real(name)
