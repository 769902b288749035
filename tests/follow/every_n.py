"""A function of a size, a sequence and a number: its followed value against CPython's."""

import math
import warnings
from fractions import Fraction
from random import Random

from gamecert.audit.problems import problems_of
from gamecert.audit.stating import state
from gamecert.claims import CannotFollow, ForAll, Seq
from tests.follow.meaning import Undefined, meaning

_ERRORS = ArithmeticError, AssertionError, IndexError, RecursionError, TypeError, ValueError


class Table(dict):
    """A slice with no end is longer than any that a test reads."""

    def __init__(self, random, number=Fraction):
        self.random, self.number = random, number

    def __missing__(self, index):
        return self.setdefault(index, self.number(self.random.randint(-3, 4)) / 2)

    def __getitem__(self, index):
        *row, end = index if isinstance(index, tuple) else [index]
        if not isinstance(end, slice):
            return super().__getitem__(index)
        start, stop = end.start or 0, 30 if end.stop is None else end.stop
        if min(start, stop) < 0:
            raise IndexError("there is no end to count back from")
        return [self[(*row, k) if row else k] for k in range(start, stop, end.step or 1)]

    def at(self, *index):
        return Fraction(self[index if len(index) > 1 else index[0]])


def followed(function, size=int):
    def build(n: size, g: Seq, x, y):
        return ForAll(then=abs(function(n, g, x) - y) <= Fraction(1, 10**9) * (1 + abs(y)))

    *_, problem = problems_of(state(build).parts[0])
    return problem


def compare(function, note="", *, number=Fraction, size=int, strict=True, rounds=4):
    """At how many points both have a value. It is the same, and an error is never given one.

    Unless `strict`, the statement may be undefined where CPython has a value. That loses a proof.
    """
    try:
        problem = followed(function, size)
    except CannotFollow:
        raise
    except _ERRORS:  # Every path fails.
        problem = None
    random, values = Random(0), 0
    for n in (-1, 0, 1, 2, 3, 4)[size is not int :] * rounds:
        g, x = Table(random, number), number(random.randint(-2, 3)) / 2
        try:
            with warnings.catch_warnings(action="ignore"):
                y = function(n, g, x)
        except _ERRORS:
            y = None
        y = y.item() if hasattr(y, "item") else y
        y = y if y is not None and math.isfinite(y) else None
        point = {"n": n, "x": Fraction(x), "y": Fraction(y or 0)}
        try:
            if problem is None:
                raise Undefined
            truth = meaning(problem, problem.goal, point, {"g": g.at})
        except Undefined:
            assert y is None or not strict, (note, point, g)
        else:
            assert truth and y is not None, (note, point, g, y)
            values += 1
    return values
