"""Factors and quotients of the kernel's polynomials, from FLINT."""

from fractions import Fraction
from functools import lru_cache

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import symbols_of
from gamecert.prover.sos.ring import fraction, from_kernel, to_kernel


@lru_cache(maxsize=4096)
def factored(polynomial: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A number and the irreducible factors with their multiplicities, the shortest first."""
    if (value := polynomial.value()) is not None:
        return value, []
    symbols = symbols_of([polynomial])
    content, factors = from_kernel(polynomial, symbols).factor()
    found = [(to_kernel(factor, symbols), int(power)) for factor, power in factors]
    return fraction(content), sorted(found, key=lambda entry: len(entry[0].terms))


def divided(dividend: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder."""
    symbols = symbols_of([dividend, divisor]) or [0]
    quotient, remainder = divmod(from_kernel(dividend, symbols), from_kernel(divisor, symbols))
    return to_kernel(quotient, symbols), to_kernel(remainder, symbols)


def lowest_terms(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The same fraction, with a denominator whose leading coefficient is 1."""
    symbols = symbols_of([top, bottom]) or [0]
    a, b = from_kernel(top, symbols), from_kernel(bottom, symbols)
    common = a.gcd(b)
    common *= (b / common).leading_coefficient()
    return to_kernel(a / common, symbols), to_kernel(b / common, symbols)
