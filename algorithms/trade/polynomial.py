"""Polynomials in one named parameter, with exact coefficients: the probabilities of a family.

They mix with integers and fractions, and a constant one equals its number. SymPy would do the
same, but takes longer to import than a table takes to compute.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import zip_longest

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar

_NOUGHT = Fraction(0)


class Polynomial:
    """`coefficients[i]` multiplies `name` to the power i. A constant has the empty name."""

    __slots__ = ("coefficients", "name")

    def __init__(self, coefficients: Iterable[Fraction], name: str = "") -> None:
        terms = list(coefficients)
        while len(terms) > 1 and not terms[-1]:
            terms.pop()
        self.coefficients = tuple(terms)
        self.name = name if len(terms) > 1 else ""

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def at(self, value: Scalar) -> Scalar:
        """The value where the parameter is a number or a symbolic term."""
        total = self.coefficients[-1]
        for coefficient in reversed(self.coefficients[:-1]):
            total = total * value + coefficient
        return total

    def __add__(self, other: Scalar) -> "Polynomial":
        other = polynomial(other)
        if not other.name and not other.coefficients[0]:
            return self
        pairs = zip_longest(self.coefficients, other.coefficients, fillvalue=_NOUGHT)
        return Polynomial(
            (a + b if b else a for a, b in pairs),
            common_name(self.name, other.name),
        )

    def __mul__(self, other: Scalar) -> "Polynomial":
        if type(other) is int and other in (0, 1):
            return self if other else ZERO
        other = polynomial(other)
        product = [_NOUGHT] * (self.degree + other.degree + 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(other.coefficients):
                product[i + j] += a * b
        return Polynomial(product, common_name(self.name, other.name))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Polynomial":
        return Polynomial((-c for c in self.coefficients), self.name)

    def __sub__(self, other: Scalar) -> "Polynomial":
        return self + -polynomial(other)

    def __rsub__(self, other: Scalar) -> "Polynomial":
        return polynomial(other) - self

    def __truediv__(self, other: Scalar) -> "Polynomial":
        divisor = polynomial(other)
        if divisor.name:
            raise InputError(f"dividing by {excerpt(divisor.name)} does not give a polynomial")
        if divisor == 0:
            raise InputError("division by zero")
        return self * (1 / divisor.coefficients[0])

    def __pow__(self, exponent: int) -> "Polynomial":
        if exponent < 0:
            raise InputError("a negative power does not give a polynomial")
        return self * self ** (exponent - 1) if exponent else polynomial(1)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Polynomial):
            return (self.name, self.coefficients) == (other.name, other.coefficients)
        return not self.name and self.coefficients[0] == other

    def __hash__(self) -> int:
        return hash(self.coefficients if self.name else self.coefficients[0])

    def __repr__(self) -> str:
        return f"<Polynomial {self}>"

    def __str__(self) -> str:
        def term(size: Fraction, power: int) -> str:
            if power == 0:
                return str(size)
            factor = f"{size.numerator}*" * (size.numerator != 1)
            divisor = f"/{size.denominator}" * (size.denominator != 1)
            return factor + self.name + f"**{power}" * (power > 1) + divisor

        return self.written(term)

    def written(self, term: Callable[[Fraction, int], str]) -> str:
        """The signed sum, in rising powers, of `term(|coefficient|, power)`."""
        signed = [
            f"{'-' if c < 0 else '+'} {term(abs(c), power)}"
            for power, c in enumerate(self.coefficients)
            if c
        ]
        text = " ".join(signed) or "+ 0"
        return "-" * (text[0] == "-") + text[2:]


def common_name(first: str, second: str) -> str:
    """The one parameter of two polynomials. Two different ones are refused."""
    if first and second and first != second:
        raise InputError(f"two parameters, {excerpt(first)} and {excerpt(second)}; one is allowed")
    return first or second


def polynomial(value: Scalar) -> Polynomial:
    """A number as a constant polynomial. A polynomial stays as it is."""
    if isinstance(value, Polynomial):
        return value
    if type(value) is int and value == 0:
        return ZERO
    return Polynomial([value if type(value) is Fraction else rational(value)])


def parameter(name: str) -> Polynomial:
    """The parameter itself, from which arithmetic builds the other polynomials."""
    return Polynomial([Fraction(0), Fraction(1)], name)


ZERO = Polynomial([_NOUGHT])
