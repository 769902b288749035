"""Terms and formulas at one point, in ball arithmetic.

Two numbers whose balls overlap count as equal. So an answer here is a good guess, and no proof.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from math import ceil, floor, prod
from typing import Any, TypeAlias

import flint

from gamecert.kernel.syntax import Expr, expression

Ball: TypeAlias = Any

BITS = 400
_BISECTIONS = 160


class Undefined(Exception):
    """Its argument is the term that has no value."""


class Unknown(Exception):
    """The value cannot be worked out here: it is an integral, or too large."""


@contextmanager
def precision(bits: int = BITS) -> Iterator[None]:
    with flint.ctx.workprec(bits):
        yield


def ball(number: Fraction) -> Ball:
    return flint.arb(flint.fmpq(number.numerator, number.denominator))


def fraction(exact: Ball) -> Fraction:
    """A ball's midpoint."""
    mantissa, exponent = map(int, exact.mid().man_exp())
    if abs(exponent) > 10_000:
        raise Unknown
    return mantissa * Fraction(2) ** exponent


def as_fraction(value: Ball) -> Fraction | None:
    """The short fraction that a ball holds, if it holds one that is too short to be chance."""
    middle = fraction(value)
    short = middle.limit_denominator(10**12)
    telling = fraction(value.rad()) * short.denominator**2 * 10**12 < 1
    return short if telling and value.overlaps(ball(short)) else None


def decimal_ends(value: Ball) -> tuple[Fraction, Fraction]:
    """Short decimals around a ball, with 13 places, and as many digits if it is small."""
    middle, radius, unit = fraction(value), fraction(value.rad()), Fraction(1, 10**13)
    while radius < abs(middle) < unit * 10**12:
        unit /= 10
    return floor((middle - radius) / unit) * unit, ceil((middle + radius) / unit) * unit


class Values:
    """The values of terms at a point. Use it under `precision`."""

    def __init__(self, point: Mapping[str, Ball], definitions: Iterable[tuple[str, Expr]] = ()):
        self.point, self._definitions = dict(point), dict(definitions)
        for name, term in self._definitions.items():  # In order, to keep the recursion shallow.
            try:
                self.point[name] = self.term(term)
            except (Undefined, Unknown) as failure:
                self.point[name] = failure

    def holds(self, formula: Expr) -> bool:
        match formula:
            case ("not", operand):
                return not self.holds(operand)
            case ("and", *operands):
                return all(map(self.holds, operands))
            case ("or", *operands):
                return any(map(self.holds, operands))
        relation, left, right = formula
        gap = self.term(right) - self.term(left)
        return bool(
            gap > 0 if relation == "<" else not gap < 0 and (relation == "<=" or not gap > 0)
        )

    def term(self, expr: Expr) -> Ball:
        if isinstance(expr, str):
            value = self.point[expr] if expr.isidentifier() else ball(Fraction(expr))
            if isinstance(value, Exception):
                raise value
            return value
        if expr[0] == "if":
            return self.term(expr[2] if self.holds(expr[1]) else expr[3])
        if expr[0] == "integral":
            raise Unknown
        value = _apply(expr, [self.term(operand) for operand in expr[1:]])
        if not value.is_finite():
            raise Unknown
        return value

    def resolved(self, term: Expr) -> Expr:
        """The term, with each `if` replaced by the branch that it takes here."""
        if isinstance(term, str):
            return term
        if term[0] == "if":
            return self.resolved(term[2] if self.holds(term[1]) else term[3])
        return (term[0], *map(self.resolved, term[1:]))


def _apply(expr: Expr, operands: list[Ball]) -> Ball:
    match expr[0], *operands:
        case ("+", *_):
            return sum(operands, flint.arb(0))
        case ("*", *_):
            return prod(operands, start=flint.arb(1))
        case ("-", a, b):
            return a - b
        case ("^", a, _):
            return prod([a] * int(expr[2]), start=flint.arb(1))
        case ("/", a, b) if b > 0 or b < 0:
            return a / b
        case ("sqrt", a) if not a < 0:
            return a.sqrt() if a > 0 else flint.arb(0)
        case ("ln", a) if a > 0:
            return a.log()
        case ("exp", a):
            return a.exp()
        case ("floor", a):
            return a.upper().floor()
        case ("pow", a, b) if a > 0:
            return (b * a.log()).exp()
        case ("pow", a, b) if not a < 0 and b > 0:
            return flint.arb(0)
    raise Undefined(expr)


def bisected(function: Expr, name: str, low: Ball, high: Ball, point: Mapping[str, Ball]) -> Ball:
    """A root of a function that is negative at `low` and positive at `high`."""
    values = Values(point)

    def at(x: Ball) -> Ball:
        values.point[name] = x
        return values.term(function)

    for _ in range(_BISECTIONS):
        # The middle may be the root itself. A point a third of the way is then not.
        for x in ((low + high) / 2).mid(), ((2 * low + high) / 3).mid():
            if (value := at(x)) < 0 or value > 0:
                low, high = (x, high) if value < 0 else (low, x)
                break
        else:
            break
    return low.union(high)


def balls_of(certificate: dict[str, Any]) -> dict[str, Ball]:
    """A ball around each coordinate of the witness of an `exists`."""
    written = certificate["proof"]["witness"]
    point: dict[str, Ball] = {}
    with precision():
        for name, value in dict(written).items():
            if isinstance(value, dict):
                low, high = (ball(Fraction(end)) for end in value["between"])
                point[name] = bisected(expression(value["root"]), name, low, high, point)
            else:
                point[name] = Values(point).term(expression(value))
    return point
