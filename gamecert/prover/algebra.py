"""Operations on the kernel's polynomials that only the search needs."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from gamecert.kernel.language import Language
from gamecert.kernel.polynomial import ONE, ZERO, Monomial, Polynomial, symbol, total
from gamecert.kernel.syntax import Expr


class Constraint(NamedTuple):
    """0 < polynomial, 0 ≤ polynomial or 0 = polynomial."""

    relation: str
    polynomial: Polynomial

    def negated(self) -> "Constraint":
        return Constraint({"<": "<=", "<=": "<"}[self.relation], -self.polynomial)

    def decided(self) -> bool | None:
        """Its truth, if the polynomial is a constant."""
        value = self.polynomial.value()
        if value is None:
            return None
        return {"<": value > 0, "<=": value >= 0, "=": value == 0}[self.relation]


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial.terms), default=0)


def symbols_of(polynomials: Iterable[Polynomial]) -> list[int]:
    return sorted({s for polynomial in polynomials for m in polynomial.terms for s in m})


def monomial(symbols: Monomial) -> Polynomial:
    return Polynomial([(symbols, Fraction(1))])


def monomial_quotient(dividend: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(dividend)
    for factor in divisor:
        if factor not in rest:
            return None
        rest.remove(factor)
    return tuple(rest)


def evaluate(polynomial: Polynomial, point: Mapping[int, Fraction]) -> Fraction:
    """The value at a point, at which any symbol that is left out is 0."""
    values = (c * prod(point.get(s, 0) for s in m) for m, c in polynomial.terms.items())
    return sum(values, Fraction(0))


def coefficients(polynomial: Polynomial, variable: int) -> list[Polynomial]:
    """The coefficients of 1, variable, variable², ..."""
    highest = max((m.count(variable) for m in polynomial.terms), default=0)
    return [
        Polynomial(
            (tuple(s for s in m if s != variable), c)
            for m, c in polynomial.terms.items()
            if m.count(variable) == power
        )
        for power in range(highest + 1)
    ]


def pseudo_divide(
    dividend: Polynomial, divisor: Polynomial, variable: int
) -> tuple[int, Polynomial, Polynomial]:
    """(k, Q, R) with a^k·dividend = Q·divisor + R, where divisor = a·variable + c.

    R is free of the variable.
    """
    c, a = coefficients(divisor, variable)
    *lower, remainder = coefficients(dividend, variable)
    quotient, scale = ZERO, ONE
    for coefficient in reversed(lower):  # Horner's rule, with a·variable = divisor − c
        scale *= a
        quotient = quotient * a * symbol(variable) + remainder
        remainder = total((remainder * -c, coefficient * scale))
    return len(lower), quotient, remainder


def sum_expr(terms: Iterable[tuple[object, Iterable[tuple[Expr, int]]]]) -> Expr:
    """Each term is a coefficient, and bases with their exponents."""
    summands = []
    for value, powers in terms:
        factors: list[Expr] = [] if value == 1 else [str(value)]
        factors += (base if power == 1 else ("^", base, str(power)) for base, power in powers)
        summands.append(_joined("*", factors, "1"))
    return _joined("+", summands, "0")


def polynomial_expr(language: Language, polynomial: Polynomial) -> Expr:
    return sum_expr(
        (value, [(language.symbols[s].expr, symbols.count(s)) for s in dict.fromkeys(symbols)])
        for symbols, value in polynomial.terms.items()
    )


def constraint_expr(language: Language, constraint: Constraint) -> Expr:
    """The constraint as a person would write it, with no negative coefficient."""
    terms = constraint.polynomial.terms.items()
    left = Polynomial((m, -c) for m, c in terms if c < 0)
    right = Polynomial((m, c) for m, c in terms if c > 0)
    return constraint.relation, polynomial_expr(language, left), polynomial_expr(language, right)


def _joined(operator: str, operands: Sequence[Expr], neutral: str) -> Expr:
    return (operator, *operands) if len(operands) > 1 else operands[0] if operands else neutral
