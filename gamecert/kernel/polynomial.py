"""Polynomials with rational coefficients, in symbols that are numbered."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import TypeAlias

from gamecert.kernel.reading import Rejected, require
from gamecert.kernel.work import spend

Monomial: TypeAlias = tuple[int, ...]
"""Symbols in ascending order, each repeated as often as its exponent."""

MAX_PRODUCTS = 250_000
MAX_DEGREE = 1024
MAX_BITS = 100_000
# Most coefficients are small integers, and slow to make. The table is fixed, since a certificate
# could fill a cache with numbers of one hash.
_SMALL = {n: Fraction(n) for n in range(-512, 513)}


class Polynomial:
    """Immutable, and in normal form: equal polynomials have equal `terms`."""

    __slots__ = ("_hash", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        zeros, work = False, 0
        for monomial, value in terms:
            total[monomial] = value = _plus(total[monomial], value) if monomial in total else value
            top, bottom = value.as_integer_ratio()
            work += 1 + len(monomial) // 8 + ((top.bit_length() + bottom.bit_length()) // 1024) ** 2
            zeros = zeros or not top
            if work > 1000:
                spend(work)
                work = 0
        spend(work)
        self.terms = {m: value for m, value in total.items() if value} if zeros else total
        self._hash: int | None = None

    def __eq__(self, other: object) -> bool:
        spend(len(self.terms))
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset([(m, c.as_integer_ratio()) for m, c in self.terms.items()]))
        return self._hash

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return total((self, other))

    def __neg__(self) -> "Polynomial":
        return Polynomial([(monomial, _minus(value)) for monomial, value in self.terms.items()])

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        require(len(self.terms) * len(other.terms) <= MAX_PRODUCTS, "a product has too many terms")
        product = Polynomial(
            (tuple(sorted(m + n)), _times(c, d))
            for m, c in self.terms.items()
            for n, d in other.terms.items()
        )
        for monomial, value in product.terms.items():
            if len(monomial) > MAX_DEGREE:
                raise Rejected(f"a degree is above {MAX_DEGREE}")
            require(_bits(value) <= MAX_BITS, "a number has too many digits")
        return product

    def __pow__(self, exponent: int) -> "Polynomial":
        require(0 <= exponent <= MAX_DEGREE, f"an exponent must be from 0 to {MAX_DEGREE}")
        return product([self] * exponent)

    def value(self) -> Fraction | None:
        """The polynomial's value, if it is a constant."""
        if not self.terms:
            return _SMALL[0]
        return self.terms.get(()) if len(self.terms) == 1 else None

    def scaled(self) -> "Polynomial":
        """The positive multiple that stands for all positive multiples. It has the same sign."""
        lead = self.terms[max(self.terms)]
        if lead.as_integer_ratio() in ((1, 1), (-1, 1)):
            return self
        lead = abs(lead)
        return Polynomial((monomial, value / lead) for monomial, value in self.terms.items())


def _whole(n: int) -> Fraction:
    return _SMALL[n] if -512 <= n <= 512 else Fraction(n)


def _plus(x: Fraction, y: Fraction) -> Fraction:
    (a, b), (c, d) = x.as_integer_ratio(), y.as_integer_ratio()
    return _whole(a + c) if b == d == 1 else x + y


def _times(x: Fraction, y: Fraction) -> Fraction:
    (a, b), (c, d) = x.as_integer_ratio(), y.as_integer_ratio()
    return _whole(a * c) if b == d == 1 else x * y


def _minus(x: Fraction) -> Fraction:
    a, b = x.as_integer_ratio()
    return _whole(-a) if b == 1 else -x


def _bits(value: Fraction) -> int:
    numerator, denominator = value.as_integer_ratio()
    return numerator.bit_length() + denominator.bit_length()


def constant(value: Fraction | int) -> Polynomial:
    return Polynomial([((), value if type(value) is Fraction else Fraction(value))])


def symbol(number: int) -> Polynomial:
    return Polynomial([((number,), _SMALL[1])])


def total(summands: Iterable[Polynomial]) -> Polynomial:
    return Polynomial(chain.from_iterable(summand.terms.items() for summand in summands))


def product(factors: Iterable[Polynomial]) -> Polynomial:
    result = ONE
    for factor in factors:
        result = factor if result is ONE else result * factor
    return result


ZERO, ONE = constant(0), constant(1)
