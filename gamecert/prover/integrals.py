"""Proposes how to integrate a piecewise polynomial, with SymPy. The kernel checks the result.

Where the pieces begin and end depends on the parameters. So a plan is made at one point, and
lists the conditions under which it stays the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy

from gamecert.kernel.syntax import Expr

_Condition = tuple[str, Any]
"""0 < polynomial or 0 ≤ polynomial, true at the point."""


class NotPiecewisePolynomial(Exception):
    """The integrand is not a polynomial between cuts that are linear in its variable."""


@dataclass(frozen=True)
class Plan:
    conditions: list[Expr]
    cuts: list[Expr]
    antiderivatives: list[list[Expr]]  # for each piece, the coefficients of 1, x, x², ...


def plan(integral: Expr, point: Mapping[str, Fraction]) -> Plan:
    """How to integrate near `point`, which gives a value to each free variable."""
    walk = _Walk({sympy.Symbol(name): sympy.Rational(value) for name, value in point.items()}, 1)
    ends, antiderivatives = walk.pieces(integral)
    return Plan(
        [(relation, "0", _expr(polynomial)) for relation, polynomial in walk.conditions],
        [_expr(cut) for cut in ends[1:-1]],
        [[_expr(c) for c in reversed(piece.all_coeffs())] for piece in antiderivatives],
    )


class _Walk:
    """Evaluates along the branches that one point takes, and notes what made it take them."""

    def __init__(self, point: dict[Any, Any], depth: int) -> None:
        self.point, self.depth = point, depth
        self.conditions: dict[_Condition, None] = {}

    def at(self, value: Any) -> Any:
        return value.xreplace(self.point)

    def note(self, relation: str, value: Any) -> None:
        """Keep 0 < value or 0 ≤ value, without its denominator."""
        numerator, denominator = sympy.fraction(sympy.cancel(value))
        sign = sympy.sign(self.at(denominator))
        for condition in (("<", sign * denominator), (relation, sign * numerator)):
            if condition[1].free_symbols:
                self.conditions[condition] = None

    def note_sign(self, value: Any) -> None:
        if sign := sympy.sign(self.at(value)):
            self.note("<", sign * value)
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
            return bool(self.at(gap) == 0)
        if self.at(gap) > 0 or (relation == "<=" and self.at(gap) == 0):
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
            case ("/", left, right) if self.at(divisor := self.value(right)) != 0:
                self.note_sign(divisor)
                return self.value(left) / divisor
            case ("if", condition, a, b):
                return self.value(a if self.truth(condition) else b)
            case ("integral", *_):
                ends, antiderivatives = self.pieces(term)
                areas = (
                    piece.as_expr().xreplace({piece.gen: b})
                    - piece.as_expr().xreplace({piece.gen: a})
                    for piece, a, b in zip(antiderivatives, ends, ends[1:], strict=False)
                )
                return sympy.cancel(sympy.Add(*areas))
        raise NotPiecewisePolynomial

    def pieces(self, integral: Expr) -> tuple[list[Any], list[Any]]:
        """The ends of the pieces, and an antiderivative on each."""
        _, name, lower, upper, body = integral
        x, ends, last = sympy.Symbol(name), [self.value(lower)], self.value(upper)
        if self.at(ends[0]) > self.at(last):
            raise NotPiecewisePolynomial
        if self.at(ends[0]) == self.at(last):
            self.note_sign(last - ends[0])
            return [*ends, last], [sympy.Poly(0, x)]
        antiderivatives = []
        while ends[-1] is not last:
            # Just inside the piece. An inner integral must step by less than an outer one.
            inside = self.at(ends[-1]) + sympy.Rational(1, 10 ** (40 * 3**self.depth))
            walk = _Walk(self.point | {x: inside}, self.depth + 1)
            antiderivatives.append(_polynomial(walk.value(body), x).integrate())
            ends.append(self._end_of_piece(list(walk.conditions), x, ends[-1], last))
        return ends, antiderivatives

    def _end_of_piece(self, conditions: list[_Condition], x: Any, start: Any, last: Any) -> Any:
        falling = []
        for relation, value in conditions:
            line = _polynomial(value, x)
            if line.degree() > 1:
                raise NotPiecewisePolynomial
            offset, slope = line.nth(0), line.nth(1)
            self.note_sign(slope)
            if self.at(slope) == 0:
                self.note(relation, offset)
            elif self.at(slope) > 0:
                self.note("<=", offset + slope * start)
            else:
                falling.append(sympy.cancel(-offset / slope))
        end = min([last, *falling], key=self.at)
        if self.at(end) <= self.at(start):
            raise NotPiecewisePolynomial
        for other in (last, *falling):
            self.note("<=", other - end)
        self.note("<=", end - start)
        return end


def _polynomial(value: Any, x: Any) -> Any:
    try:
        return sympy.Poly(sympy.cancel(value), x)
    except sympy.PolynomialError:
        raise NotPiecewisePolynomial from None


def _expr(value: Any) -> Expr:
    if value.is_Symbol or value.is_Rational:
        return str(value)
    if value.is_Pow:
        power = ("^", _expr(value.base), str(abs(value.exp)))
        power = power[1] if abs(value.exp) == 1 else power
        return power if value.exp > 0 else ("/", "1", power)
    return ("+" if value.is_Add else "*", *map(_expr, value.args))
