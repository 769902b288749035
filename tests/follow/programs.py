"""Random small Python functions of x and y, and their comparison on terms and on Fractions."""

import math
from fractions import Fraction

from gamecert.core.formula import formula
from gamecert.follow.functions import real
from gamecert.follow.runner import SeveralErrors, run
from gamecert.follow.term import term_expr
from tests.kernel.oracle import GRID, evaluate

# N is a number and B a truth value. Each N is a Fraction, since int/int is a float.
_NUMBERS = [
    *(
        "(N + N)",
        "(N - N)",
        "(N * N)",
        "(N / N)",
        "(N % N)",
        "(ONE * (N // N))",
        "(-N)",
        "(N ** 2)",
    ),
    *("(N ** -1)", "(N ** 0)", "abs(N)", "min(N, N)", "max(N, N, N)", "(N if B else N)"),
    *("(N or N)", "(N and N)", "(ONE * math.floor(N))", "(ONE * math.ceil(N))", "(N * B)"),
    *("(ONE * (B + B))", "sorted([N, N])[0]", "sum(k * N for k in range(2))", "(N, N)[0]"),
    *("gate(N, N)", "pair(N, N)[1]", "(0 * N)", "(1 - N)", "(2 / N)"),
]
_TRUTHS = [
    *("(N < N)", "(N <= N)", "(N > N)", "(N >= N)", "(N == N)", "(N != N)", "(N < N <= N)"),
    *("(B and B)", "(B or B)", "(not B)", "(not N)", "(B & B)", "(B | B)", "(B == B)", "(B < B)"),
    *("(B != True)", "((N, N) < (N, N))", "((N, N) == (N, N))", "(N in (N, N))", "any([B, B])"),
]
_LEAVES = {"N": ["x", "y", "x", "y", "z", "ONE", "(ONE / 2)"], "B": ["(x < y)", "(x != 0)", "True"]}
_STATEMENTS = [
    "z = N",
    "x += N",
    "if B: return N",
    "if B: y = N",
    "if B and B: raise ValueError",
    "for _ in range(2): z = z + N",
]


@formula
def gate(a, b):
    return b if a > 0 else a


@formula
def pair(a, b):
    return a / b, max(a, b)


def _expand(template, random, depth):
    def piece(letter):
        if depth == 0 or random.random() < 0.3:
            return random.choice(_LEAVES[letter])
        return _expand(random.choice(_NUMBERS if letter == "N" else _TRUTHS), random, depth - 1)

    return "ONE".join(
        "".join(piece(c) if c in "NB" else c for c in part) for part in template.split("ONE")
    )


def program(random):
    lines = [_expand(random.choice(_STATEMENTS), random, 1) for _ in range(random.randrange(3))]
    result = _expand(random.choice(["return N", "return B"]), random, 2)
    return "\n    ".join(["def f(x, y):", "z = x - y", *lines, result])


def on_fractions(function, *arguments):
    try:
        return function(*arguments)
    except (ZeroDivisionError, ValueError, SeveralErrors):
        return None


def compare(function, points, source=""):
    """The values at the points, which both routes must agree on. None stands for an error."""
    value = on_fractions(run, function, real("x"), real("y"))
    expected = [on_fractions(function, x, y) for x, y in points]
    for (x, y), wanted in zip(points, expected, strict=True):
        found = None if value is None else evaluate(term_expr(value), {"x": x, "y": y})
        assert found == wanted, f"{source}\nat {x}, {y}: {value}"
    return expected


def compare_random(random):
    source = program(random)
    names = {"math": math, "ONE": Fraction(1), "gate": gate, "pair": pair}
    exec(source, names)
    points = [(random.choice(GRID), random.choice(GRID)) for _ in range(12)]
    return compare(names["f"], points, source)
