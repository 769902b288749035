"""Factors of polynomials, from FLINT. They show where an inequality is tight."""

from fractions import Fraction
from functools import lru_cache

import flint

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import degree, symbols_of


def repeated_factors(polynomial: Polynomial) -> list[Polynomial]:
    return [factor for factor, power in _factors(polynomial) if power > 1 and len(factor.terms) > 1]


def rational_roots(polynomial: Polynomial) -> list[Fraction]:
    """Those of a polynomial in one variable."""
    lines = [factor.terms for factor, _ in _factors(polynomial) if degree(factor) == 1]
    return [-terms.get((), Fraction(0)) / terms[max(terms)] for terms in lines]


@lru_cache(maxsize=1024)
def _factors(polynomial: Polynomial) -> list[tuple[Polynomial, int]]:
    variables = symbols_of([polynomial])
    ring = flint.fmpq_mpoly_ctx.get(("x", len(variables)), "lex")
    element = ring.from_dict(
        {
            tuple(m.count(s) for s in variables): flint.fmpq(c.numerator, c.denominator)
            for m, c in polynomial.terms.items()
        }
    )
    return [
        (
            Polynomial(
                (
                    tuple(s for s, n in zip(variables, powers, strict=True) for _ in range(n)),
                    Fraction(int(c.p), int(c.q)),
                )
                for powers, c in factor.to_dict().items()
            ),
            int(power),
        )
        for factor, power in element.factor()[1]
    ]
