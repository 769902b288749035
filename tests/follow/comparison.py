"""A function's followed value against CPython's, at exact points.

`python -m tests.follow.comparison FIRST LAST` compares the random programs of these seeds.
"""

import itertools
import linecache
import math
import operator
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from gamecert.follow.calls import Interpreter
from gamecert.follow.functions import real, where_sound
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.runner import follow
from gamecert.follow.term import term_expr
from tests.follow.programs import PRELUDE, program

GRID = [Fraction(n, 2) for n in range(-4, 5)] + [Fraction(1, 3), Fraction(-7, 5)]
_ERRORS = (
    *(ArithmeticError, AssertionError, LookupError, NameError, RuntimeError),
    *(StopIteration, TypeError, ValueError),
)
_OPERATORS = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": operator.sub,
    "/": operator.truediv,
    "^": operator.pow,
    "floor": lambda x: Fraction(math.floor(x)),
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
    "pow": math.pow,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}


def evaluate(value, point):
    """By the specification of certificates. None where any member is undefined."""
    done = {}

    def of(expr):
        if isinstance(expr, str):
            return point[expr] if expr.isidentifier() else Fraction(expr)
        if id(expr) not in done:
            name, *operands = expr
            if name == "if":
                done[id(expr)] = of(operands[1] if of(operands[0]) else operands[2])
            elif name in ("and", "or"):
                done[id(expr)] = (all if name == "and" else any)(map(of, operands))
            else:
                done[id(expr)] = _OPERATORS[name](*map(of, operands))
        return done[id(expr)]

    def whole(one):
        return [whole(m) for m in one] if isinstance(one, tuple | list) else of(term_expr(one))

    try:
        return whole(value)
    except (ZeroDivisionError, ValueError):
        return None


def run(function, *arguments):
    """As in a claim, where a change to an outside object is undone."""
    m = Interpreter()
    followed = follow(m, lambda: m.call(function, *arguments))
    return where_sound(followed.value, followed)


def _or_none(function, *arguments):
    try:
        return function(*arguments)
    except CannotFollow:
        raise
    except _ERRORS:
        return None


def _listed(value):
    return [_listed(member) for member in value] if isinstance(value, tuple | list) else value


def compare(function, points, source=""):
    """CPython's values at the points, which the followed value must have. None is an error."""
    followed = _or_none(run, function, real("x"), real("y"))
    expected = [_listed(_or_none(function, x, y)) for x, y in points]
    for (x, y), wanted in zip(points, expected, strict=True):
        found = None if followed is None else evaluate(followed, {"x": x, "y": y})
        assert found == wanted, f"{source}\nat {x}, {y}:\n{found}\n{wanted}"
    return expected


def defined(text, file, names, *, with_source=True):
    if with_source:
        linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec", dont_inherit=True), names)
    return names


@cache
def _prelude():
    return defined(PRELUDE, "<prelude>", {"__name__": __name__})


def compare_random(seed, *, with_source=True):
    """CPython's values, or the refusal."""
    random = Random(seed)
    text = program(random, without=() if with_source else ("try", "match"))
    function = defined(text, f"<{seed} {with_source}>", dict(_prelude()), with_source=with_source)
    points = [(random.choice(GRID), random.choice(GRID)) for _ in range(16)]
    try:
        return compare(function["f"], points, f"seed {seed}{text}")
    except CannotFollow as refusal:
        return refusal


POINTS = list(itertools.product([Fraction(k, 2) for k in range(-2, 5)], repeat=2))


def agrees(function):
    assert any(value is not None for value in compare(function, POINTS))


def is_refused(function, cause):
    with pytest.raises(CannotFollow, match=rf"^test_\w+.py, line \d+: .*{cause}"):
        run(function, real("x"), real("y"))


if __name__ == "__main__":
    outcomes = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        try:
            found = compare_random(seed, with_source=seed % 4 != 3)
        except Exception as error:
            print(seed, type(error).__name__, error)
            found = "WRONG"
        outcomes["compared" if isinstance(found, list) else str(found).rpartition(": ")[2]] += 1
    print(*(f"{count:6} {outcome}" for outcome, count in outcomes.most_common()), sep="\n")
