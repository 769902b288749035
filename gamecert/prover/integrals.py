"""Proposes how to integrate piece by piece, with SymPy. The kernel checks the result.

Where the pieces begin and end depends on the parameters. So a plan is made at one point, and
lists the conditions under which it stays the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any, NamedTuple

import sympy

from gamecert.kernel.syntax import Expr
from gamecert.prover.primitives import (
    NotElementary,
    as_term,
    critical_parts,
    is_real,
    primitive,
    roots,
    sign,
)

_Condition = tuple[str, Any]
"""0 < value or 0 ≤ value, true at the point."""


class _Piece(NamedTuple):
    integrand: Any
    primitive: Any


@dataclass(frozen=True)
class Plan:
    conditions: list[Expr]
    cuts: list[Expr]
    pieces: list[dict[str, Expr]]  # as the kernel's rule takes them, but for the proofs


def plan(integral: Expr, point: Mapping[str, Fraction]) -> Plan:
    """How to integrate near `point`, which gives a value to each free variable."""
    walk = _Walk({sympy.Symbol(name): sympy.Rational(value) for name, value in point.items()}, 1)
    ends, pieces = walk.pieces(integral)
    return Plan(
        [(relation, "0", as_term(value)) for relation, value in walk.conditions],
        [as_term(cut) for cut in ends[1:-1]],
        [_written(piece, sympy.Symbol(integral[1])) for piece in pieces],
    )


def _written(piece: _Piece, x: Any) -> dict[str, Expr]:
    if piece.primitive.is_polynomial(x):
        coefficients = sympy.Poly(piece.primitive, x).all_coeffs()
        return {"antiderivative": [as_term(c) for c in reversed(coefficients)]}
    return {"primitive": as_term(piece.primitive), "slope": as_term(piece.integrand)}


class _Walk:
    """Evaluates along the branches that one point takes, and notes what made it take them."""

    def __init__(self, point: dict[Any, Any], depth: int) -> None:
        self.point, self.depth = point, depth
        self.conditions: dict[_Condition, None] = {}

    def at(self, value: Any) -> Any:
        return value.xreplace(self.point)

    def sign(self, value: Any) -> int:
        return sign(self.at(value))

    def note(self, relation: str, value: Any) -> None:
        """Keep 0 < value or 0 ≤ value, without its denominator."""
        numerator, denominator = _tidy(value).as_numer_denom()
        way = self.sign(denominator)
        for condition in (("<", way * denominator), (relation, way * numerator)):
            if condition[1].free_symbols:
                self.conditions[condition] = None

    def note_sign(self, value: Any) -> None:
        if way := self.sign(value):
            self.note("<", way * value)
        else:
            self.note("<=", value)
            self.note("<=", -value)

    def truth(self, formula: Expr) -> bool:
        match formula:
            case ("not", operand):
                return not self.truth(operand)
            case ("and", *operands):
                return all(map(self.truth, operands))
            case ("or", *operands):
                return any(map(self.truth, operands))
        relation, left, right = formula
        gap = self.value(right) - self.value(left)
        if relation == "=":
            self.note_sign(gap)
            return self.sign(gap) == 0
        if self.sign(gap) >= (relation == "<"):
            self.note(relation, gap)
            return True
        self.note("<" if relation == "<=" else "<=", -gap)
        return False

    def value(self, term: Expr) -> Any:
        match term:
            case str():
                return sympy.Symbol(term) if term.isidentifier() else sympy.Rational(term)
            case ("+" | "*" as operator, *operands):
                return (sympy.Add if operator == "+" else sympy.Mul)(*map(self.value, operands))
            case ("-", left, right):
                return self.value(left) - self.value(right)
            case ("^", base, exponent):
                return self.value(base) ** int(exponent)
            case ("/", left, right) if self.sign(divisor := self.value(right)):
                self.note_sign(divisor)
                return self.value(left) / divisor
            case ("if", condition, a, b):
                return self.value(a if self.truth(condition) else b)
            case ("exp", operand):
                return sympy.exp(self.value(operand))
            case ("ln" | "sqrt" as function, operand):
                inner = self.value(operand)
                return sympy.log(inner) if function == "ln" else sympy.sqrt(inner)
            case ("pow", base, exponent):
                return self.value(base) ** self.value(exponent)
            case ("floor", operand) if is_real(self.at(inner := self.value(operand))):
                whole = sympy.floor(self.at(inner))
                self.note("<=", inner - whole)
                self.note("<", whole + 1 - inner)
                return whole
            case ("integral", *_):
                return self.area(term)
        raise NotElementary

    def area(self, integral: Expr) -> Any:
        x, (ends, pieces) = sympy.Symbol(integral[1]), self.pieces(integral)
        areas = (
            piece.primitive.xreplace({x: b}) - piece.primitive.xreplace({x: a})
            for piece, (a, b) in zip(pieces, pairwise(ends), strict=True)
        )
        whole = sympy.Add(*areas).replace(lambda e: e.is_Pow and e.base == 0, lambda _: 0)
        return _tidy(whole)

    def pieces(self, integral: Expr) -> tuple[list[Any], list[_Piece]]:
        """The ends of the pieces, and the integrand and a primitive on each."""
        _, name, lower, upper, body = integral
        x, ends, last = sympy.Symbol(name), [self.value(lower)], self.value(upper)
        if self.sign(last - ends[0]) < 0:
            raise NotElementary
        if self.sign(last - ends[0]) == 0:
            self.note_sign(last - ends[0])
            return [*ends, last], [_Piece(sympy.S.Zero, sympy.S.Zero)]
        pieces = []
        while ends[-1] is not last:
            # Just inside the piece. An inner integral must step by less than an outer one.
            inside = self.at(ends[-1]) + sympy.Rational(1, 10 ** (10 * 3**self.depth))
            walk = _Walk(self.point | {x: inside}, self.depth + 1)
            pieces.append(walk.piece(_tidy(walk.value(body)), x))
            ends.append(self._end_of_piece(list(walk.conditions), x, ends[-1], last))
        return ends, pieces

    def piece(self, integrand: Any, x: Any) -> _Piece:
        if integrand.is_polynomial(x):
            return _Piece(integrand, sympy.Poly(integrand, x).integrate().as_expr())
        found = primitive(integrand, x).replace(
            sympy.log, lambda argument: sympy.log(argument * (self.sign(argument) or 1))
        )
        for part in critical_parts(found):
            self.note_sign(part)
            if not self.sign(part):  # A special value of a parameter, such as a rate of 0.
                names = sorted(part.free_symbols, key=str)
                values = [{y: r} for y in names for r in roots(part, y) if not self.sign(y - r)]
                if x in names or not values:
                    raise NotElementary
                return self.piece(_tidy(integrand.xreplace(values[0])), x)
        return _Piece(integrand, found)

    def _end_of_piece(self, conditions: list[_Condition], x: Any, start: Any, last: Any) -> Any:
        ahead = []
        for relation, value in conditions:
            if not value.has(x):
                self.note(relation, value)
                continue
            for root in self._roots(value, x):
                if self.sign(root - start) > 0:
                    ahead.append(root)
                else:
                    self.note("<=", start - root)
        end = reduce(lambda a, b: b if self.sign(b - a) < 0 else a, ahead, last)
        for other in (last, *ahead):
            self.note("<=", other - end)
        self.note("<=", end - start)
        return end

    def _roots(self, value: Any, x: Any) -> list[Any]:
        """The real ones. What decides how many there are, and the sign between them, is noted."""
        found = []
        for factor in sympy.Mul.make_args(_factored(value)):
            factor = factor.base if factor.is_Pow and factor.exp.is_positive else factor
            if factor.is_polynomial(x):
                polynomial = sympy.Poly(factor, x)
                self.note_sign(polynomial.LC())
                if factor.has(x) and not self.sign(polynomial.LC()):
                    found += self._roots(
                        (polynomial - polynomial.LC() * x ** polynomial.degree()).as_expr(), x
                    )
                    continue
            for root in roots(factor, x) if factor.has(x) else ():
                for part in critical_parts(root):
                    if is_real(self.at(part)):
                        self.note_sign(part)
                if is_real(self.at(root)):
                    found.append(_tidy(root))
        return found


@lru_cache(4096)  # Each case of an integral meets the same few expressions.
def _tidy(value: Any) -> Any:
    return sympy.cancel(value) if value.is_rational_function() else value


_factored = lru_cache(1024)(sympy.factor)
