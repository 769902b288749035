"""The probabilities of a family: FLINT's exact polynomials, with a name for their parameter."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, cast

from flint import fmpq, fmpq_poly

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar


def _lifted(
    operation: Callable[[Any, Any], Any], neutral: int | None = None
) -> Callable[["Polynomial", Scalar], "Polynomial"]:
    def method(self: "Polynomial", other: Scalar) -> "Polynomial":
        if type(other) is int:  # Most terms of a table are a probability times 0 or 1.
            return self if other == neutral else Polynomial(operation(self.flint, other), self.name)
        other = polynomial(other)
        return Polynomial(operation(self.flint, other.flint), common_name(self.name, other.name))

    return method


class Polynomial:
    """`coefficients[i]` multiplies `name` to the power i. A constant equals its number."""

    __slots__ = ("flint", "name")

    def __init__(self, coefficients: Iterable[Fraction] | fmpq_poly, name: str = "") -> None:
        if type(coefficients) is not fmpq_poly:
            coefficients = fmpq_poly([fmpq(*c.as_integer_ratio()) for c in coefficients])
        self.flint = cast(Any, coefficients)
        self.name = name if self.flint.length() > 1 else ""

    @property
    def degree(self) -> int:
        return max(int(self.flint.degree()), 0)

    @property
    def coefficients(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(int(c.p), int(c.q)) for c in self.flint.coeffs() or [fmpq(0)])

    def at(self, value: Scalar) -> Scalar:
        """The value where the parameter is a number or a symbolic term."""
        constant, *others = self.coefficients
        return sum((c * value**power for power, c in enumerate(others, 1)), constant)

    __add__ = __radd__ = _lifted(operator.add, 0)
    __mul__ = __rmul__ = _lifted(operator.mul, 1)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(lambda a, b: b - a)

    def __neg__(self) -> "Polynomial":
        return self * -1

    def __truediv__(self, other: Scalar) -> "Polynomial":
        divisor = polynomial(other)
        if divisor.name:
            raise InputError(f"dividing by {excerpt(divisor.name)} does not give a polynomial")
        if divisor == 0:
            raise InputError("division by zero")
        return Polynomial(self.flint / divisor.flint[0], self.name)

    def __pow__(self, exponent: int) -> "Polynomial":
        if exponent < 0:
            raise InputError("a negative power does not give a polynomial")
        return Polynomial(self.flint**exponent, self.name)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Polynomial):
            return self.name == other.name and self.flint == other.flint
        return not self.name and self.coefficients[0] == other

    def __hash__(self) -> int:
        return hash(self.flint.repr() if self.name else self.flint[0])

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Polynomial, (self.coefficients, self.name)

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
    return Polynomial([value if type(value) is Fraction else rational(value)])


def parameter(name: str) -> Polynomial:
    """The parameter itself, from which arithmetic builds the other polynomials."""
    return Polynomial([Fraction(0), Fraction(1)], name)


ZERO = Polynomial([])
