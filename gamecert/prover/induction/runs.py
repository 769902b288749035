"""The values of sums and loops on random inputs. They only choose what to try."""

import math
import random
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import Any

from gamecert.kernel.binders import QUANTIFIERS
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.normal import Normal
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.problem import free_variables

MOST_STEPS = 256
_MAX_BITS = 4000
_JOINS: dict[str, Any] = {"sum": sum, "product": math.prod, "max": max, "min": min}
_JOINS |= {"all": all, "any": any}


class Run:
    """Variables that are not bound, and entries of sequences, are drawn when they are read."""

    def __init__(self, equations: Mapping[str, tuple[Expr, Expr]], seed: int | None = None) -> None:
        """With no seed there should be nothing to draw, and terms are rounded to floats."""
        self._exact = seed is not None
        self._equations, self._random = equations, random.Random(seed or 0)
        self._applied, self._term = cache(self._application), cache(self._body)
        self._variable = cache(lambda _: Fraction(self._random.randint(1, 5 + (seed or 0))))
        self.work = 0

    def value(self, expr: Expr, bound: Mapping[str, Fraction]) -> Any:
        """Raises one of `FAILURES` where there is none, or it would take long."""
        self.work += 1
        return estimate(expr, partial(self._unknown, bound), self._exact)

    def _unknown(self, bound: Mapping[str, Fraction], expr: Expr) -> Any:
        if isinstance(expr, str):
            return bound[expr] if expr in bound else self._variable(expr)
        if expr[0] == "apply":
            return self._applied(expr[1], *(self.value(argument, bound) for argument in expr[2:]))
        join, (_, name, low, high, body) = _JOINS[expr[0]], expr
        steps = range(*(math.ceil(self.value(end, bound)) for end in (low, high)))
        if len(steps) > MOST_STEPS:
            raise OverflowError
        used = set(free_variables(body)) - {name}
        outer = tuple(pair for pair in bound.items() if pair[0] in used)
        return _short(join(self._term(body, *outer, (name, Fraction(k))) for k in steps))

    def _body(self, expr: Expr, *bound: tuple[str, Fraction]) -> Any:
        value = self.value(expr, dict(bound))
        return value if self._exact or isinstance(value, bool) else float(value)

    def _application(self, name: str, *arguments: Fraction) -> Any:
        if name not in self._equations:
            return Fraction(self._random.randint(-12, 20), self._random.choice((1, 2, 8)))
        count, *rest = arguments
        if count % 1 or not 0 <= count <= MOST_STEPS:
            raise OverflowError
        equation, bound = self._equations[name][count > 0], {}
        for argument in [count - 1, *rest] if count else rest:
            bound[equation[1]], equation = argument, equation[2]
        return _short(self.value((equation[-1] if count else equation)[2], bound))


def sample(normal: Normal, term: Expr, seed: int = 0, least: int = 1) -> float:
    """With each unknown drawn from an interval of length 1. NaN where the term has no value."""

    def lookup(unknown: Expr) -> float:
        if unknown[0] in QUANTIFIERS:
            raise LookupError
        return least + random.Random(f"{seed}{normal.simplified(unknown)}").random()

    with suppress(*FAILURES):
        return float(estimate(term, lookup))
    return math.nan


def _short(value: Any) -> Any:
    if sum(part.bit_length() for part in value.as_integer_ratio()) > _MAX_BITS:
        raise OverflowError
    return value
