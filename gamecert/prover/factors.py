"""Factors of polynomials, from FLINT. They show where an inequality is tight."""

from functools import lru_cache

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import symbols_of
from gamecert.prover.sos.ring import from_kernel, to_kernel


@lru_cache(maxsize=1024)
def repeated_factors(polynomial: Polynomial) -> list[Polynomial]:
    symbols = symbols_of([polynomial])
    factors = from_kernel(polynomial, symbols).factor()[1]
    return [to_kernel(p, symbols) for p, power in factors if power > 1 and len(p) > 1]
