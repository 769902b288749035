"""Decimal bounds on ln, exp and sqrt of a rational number, with their proofs."""

from fractions import Fraction
from math import ceil, floor, isqrt
from typing import NamedTuple

from flint import arb

from gamecert.kernel.facts import SERIES_TERMS
from gamecert.kernel.polynomial import Polynomial, constant
from gamecert.prover.calculus.known import Block, Known
from gamecert.prover.calculus.samples import ball, fraction

MAX_DIGITS = 10
"""The series for ln 2 is good to 13 places, and exp multiplies its error by up to 400."""
FINE_DIGITS = 30
"""For closed statements. The series is then used only up to `_NEAR_ONE`."""
_NEAR_ONE = Fraction(17, 16)
_LONGEST = 40
MAX_EXPONENT = 250


class Limit(NamedTuple):
    """A bound on a term from one side: `known` is about side·(term − value)."""

    value: Fraction
    known: Known


def rounded(value: Fraction, side: int, digits: int) -> Fraction:
    """A lower bound (side 1) or an upper bound (side −1) with few significant digits."""
    if abs(value.numerator) < 10**digits and value.denominator < 10**digits:
        return value
    size = (value.numerator.bit_length() - value.denominator.bit_length()) * 3 // 10
    unit = Fraction(10) ** (size - digits)
    return (floor if side > 0 else ceil)(value / unit) * unit


def root_bound(value: Fraction, side: int, digits: int) -> Fraction:
    near = fraction(ball(value).sqrt())
    if (exact := near.limit_denominator(10**6)) ** 2 == value:
        return exact
    return rounded(near * (1 - Fraction(side, 10 ** (digits + 2))), side, digits)


class Enclosures:
    """They depend on no supposition, so they belong to the outermost block."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._found: dict[tuple[str, Fraction, int, int], Limit] = {}

    def limit(self, kind: str, at: Fraction, side: int, digits: int) -> Limit:
        key = kind, at, side, digits
        if key not in self._found:
            self._found[key] = (self._ln if kind == "ln" else self._exp)(at, side, digits)
        return self._found[key]

    def _gap(self, kind: str, at: Fraction, side: int, value: Fraction) -> Polynomial:
        return constant(side) * (self._block.terms.apply(kind, constant(at)) - constant(value))

    def _ln(self, at: Fraction, side: int, digits: int) -> Limit:
        block = self._block
        if at == 1:
            return Limit(Fraction(0), block.follows("<=", Polynomial()))
        if 1 < at <= 2 and at.denominator > 10**_LONGEST:  # Its 25th power would be too long.
            near = rounded(at, side, _LONGEST - 2)
            a, b = (constant(near), constant(at))[::side]
            rise = block.increasing("ln", a, b, block.follows("<=", b - a))
            end = self.limit("ln", near, side, digits)
            return Limit(end.value, block.sum(rise, end.known))
        if 1 < at <= (2 if digits < FINE_DIGITS else _NEAR_ONE):
            z = (at - 1) / (at + 1)
            *head, following = (2 * z**k / k for k in range(1, 2 * SERIES_TERMS + 2, 2))
            exact = sum(head, Fraction(0)) + (0 if side > 0 else following / (1 - z * z))
            step = block.fact("ln_series", constant(at))
            parts = [block.follows("<=", self._gap("ln", at, side, exact), steps=[step])]
            equal = []
        else:  # The series converges fast only near 1, so powers of 2 come out.
            first = 1 / at if at < 1 else Fraction(2 ** (floor(at).bit_length() // 2))
            if 1 < at <= 2:
                first = Fraction(isqrt(floor(at * 64**2)), 64)
            pair = (at, first) if at < 1 else (first, at / first)
            law = block.ln_product(*(block.follows("<", constant(part)) for part in pair))
            if at < 1:
                inverse = self.limit("ln", first, -side, digits)
                gap = block.sum(inverse.known, equal=[(constant(-side), law)])
                return Limit(-inverse.value, gap)
            limits = [self.limit("ln", part, side, digits + 1) for part in pair]
            exact = sum((limit.value for limit in limits), Fraction(0))
            parts, equal = [limit.known for limit in limits], [(constant(side), law)]
        value = rounded(exact, side, digits)
        if value != exact:
            parts.append(block.follows("<", constant(side * (exact - value))))
        return Limit(value, block.sum(*parts, equal=equal))

    def _exp(self, at: Fraction, side: int, digits: int) -> Limit:
        block = self._block
        if at == 0:
            return Limit(Fraction(1), block.follows("<=", Polynomial()))
        near = fraction(arb.exp(ball(at))) * (1 - Fraction(side, 10**digits))
        value = rounded(near, side, digits)

        def prove() -> Known:
            spare = len(str(floor(abs(at)))) + 1
            logarithm = self.limit("ln", value, -side, digits + spare)
            slack = block.follows("<", constant(side * (at - logarithm.value)))
            equal = [(constant(side), block.ln_of_exp(constant(at)))]
            gap = block.sum(logarithm.known, slack, equal=equal)
            a, b = (constant(value), block.terms.apply("exp", constant(at)))[::side]
            return block.increasing("ln", a, b, gap, [block.exp_positive(constant(at))], True)

        return Limit(value, block.later("<", self._gap("exp", at, side, value), prove))
