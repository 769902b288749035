"""Factors and quotients of the kernel's polynomials, from FLINT."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import flint

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import symbols_of


@lru_cache(maxsize=4096)
def factored(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A number and the irreducible factors with their multiplicities, the shortest first."""
    if (value := polynomial.value()) is not None:
        return value, []
    symbols = symbols_of([polynomial])
    content, factors = _element(polynomial, symbols).factor()
    found = [(_polynomial(factor, symbols), int(power)) for factor, power in factors]
    return _fraction(content), sorted(found, key=lambda entry: len(entry[0].terms))


def divided(dividend: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    symbols = symbols_of([dividend, divisor]) or [0]
    quotient, remainder = divmod(_element(dividend, symbols), _element(divisor, symbols))
    return _polynomial(quotient, symbols), _polynomial(remainder, symbols)


def lowest_terms(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The same fraction, with a denominator whose leading coefficient is 1."""
    symbols = symbols_of([top, bottom]) or [0]
    a, b = _element(top, symbols), _element(bottom, symbols)
    common = a.gcd(b)
    common *= (b / common).leading_coefficient()
    return _polynomial(a / common, symbols), _polynomial(b / common, symbols)


def _element(polynomial: Polynomial, symbols: list[int]) -> Any:
    ring = flint.fmpq_mpoly_ctx.get(("x", len(symbols)), "lex")
    return ring.from_dict(
        {
            tuple(map(m.count, symbols)): flint.fmpq(c.numerator, c.denominator)
            for m, c in polynomial.terms.items()
        }
    )


def _polynomial(element: Any, symbols: list[int]) -> Polynomial:
    return Polynomial(
        (tuple(s for s, n in zip(symbols, powers, strict=True) for _ in range(n)), _fraction(c))
        for powers, c in element.to_dict().items()
    )


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))
