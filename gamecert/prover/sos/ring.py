"""FLINT's polynomials. Their order is lexicographic, so the first variable leads."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import flint

from gamecert.kernel.polynomial import Polynomial

Poly: TypeAlias = Any
"""`flint.fmpq_mpoly`."""

Powers: TypeAlias = tuple[int, ...]
"""The exponent of each variable."""


def ring(variables: int) -> Any:
    return flint.fmpq_mpoly_ctx.get(("x", variables), "lex")


def from_kernel(polynomial: Polynomial, symbols: Sequence[int | None]) -> Poly:
    return ring(len(symbols)).from_dict(
        {
            tuple(map(m.count, symbols)): flint.fmpq(c.numerator, c.denominator)
            for m, c in polynomial.terms.items()
        }
    )


def to_kernel(polynomial: Poly, symbols: Sequence[int]) -> Polynomial:
    return Polynomial(
        (tuple(sorted(s for s, n in zip(symbols, m, strict=True) for _ in range(n))), fraction(c))
        for m, c in terms(polynomial)
    )


def fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def terms(polynomial: Poly) -> list[tuple[Powers, Any]]:
    return list(zip(support(polynomial), polynomial.coeffs(), strict=True))


def support(polynomial: Poly) -> list[Powers]:
    return [tuple(map(int, m)) for m in polynomial.monoms()]


def variables_of(*polynomials: Poly) -> list[int]:
    return sorted({v for p in polynomials for v, n in enumerate(p.degrees()) if n > 0})


def content(polynomial: Poly) -> Any:
    """The positive number by which division leaves coprime whole coefficients."""
    return reduce(flint.fmpq.gcd, polynomial.coeffs(), flint.fmpq(0)) or flint.fmpq(1)


def primitive(polynomial: Poly) -> Poly:
    return polynomial / content(polynomial)


def in_powers(polynomial: Poly, variable: int) -> list[Poly]:
    """The coefficients of 1, variable, variable², ..."""
    x, found = polynomial.context().gen(variable), []
    while not polynomial.is_zero():
        polynomial, lowest = divmod(polynomial, x)
        found.append(lowest)
    return found


def weighted(powers: Powers, weights: Sequence[int]) -> int:
    return sum(map(int.__mul__, powers, weights))


def weight_of(polynomial: Poly, weights: Sequence[int]) -> int:
    return max((weighted(m, weights) for m in support(polynomial)), default=0)


def divide(polynomial: Poly, divisors: Iterable[Poly]) -> tuple[list[Poly], Poly]:
    """The quotients and the remainder of division by each divisor in turn."""
    quotients = []
    for divisor in divisors:
        quotient, polynomial = divmod(polynomial, divisor)
        quotients.append(quotient)
    return quotients, polynomial
