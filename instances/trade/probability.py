"""A probability cell: a polynomial in one parameter, read by a grammar and never evaluated.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = {"+" | "-"} primary [("^" | "**") integer]
primary = number ["%"] | name | "(" sum ")"
"""

import re
from fractions import Fraction

from algorithms.trade.polynomial import Polynomial, parameter, polynomial
from gamecert.core.errors import InputError
from gamecert.core.exact import MAX_DIGITS, excerpt, rational

MAX_DEGREE = 20
MAX_DEPTH = 20

_NAME = r"[A-Za-z][A-Za-z0-9_]{0,29}|[α-ωϵ]"
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|{_NAME}|\*\*|\S")
_TYPOGRAPHY = str.maketrans({"−": "-", "×": "*", "·": "*", "²": "^2 ", "³": "^3 "})
_NOT_NAMES = {"nan", "inf", "infinity", "na", "null", "none", "true", "false"}
_TOO_LONG = 10 ** (2 * MAX_DIGITS + 1)


def parse_probability(text: str) -> Polynomial:
    """The polynomial that `text` spells, such as `1/8 + eps` or `(1 - x)^2`."""
    if len(text) > MAX_DIGITS:
        raise InputError(f"{excerpt(text)} is longer than {MAX_DIGITS} characters")
    parser = _Parser(_TOKEN.findall(text.translate(_TYPOGRAPHY)))
    try:
        value = parser.sum(0)
        parser.expect("")
    except InputError as error:
        raise InputError(f"{excerpt(text)}: {error}") from None
    return value


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", *reversed(tokens)]  # a stack, over the empty end mark

    def sum(self, depth: int) -> Polynomial:
        if depth > MAX_DEPTH:
            raise InputError(f"more than {MAX_DEPTH} nested brackets")
        value = self._product(depth)
        while sign := self._take("+", "-"):
            term = self._product(depth)
            value = _bounded(value + term if sign == "+" else value - term)
        return value

    def expect(self, token: str) -> None:
        found = self._tokens.pop()
        if found == token:
            return
        if not found:
            raise InputError("a bracket is not closed")
        if re.fullmatch(rf"{_NUMBER}|{_NAME}|\(", found):
            raise InputError(f"an operator is missing before {excerpt(found)} (write 2*eps)")
        raise InputError(f"unexpected {excerpt(found)}")

    def _product(self, depth: int) -> Polynomial:
        value = self._signed(depth)
        while operator := self._take("*", "/"):
            factor = self._signed(depth)
            value = _bounded(value * factor if operator == "*" else value / factor)
        return value

    def _signed(self, depth: int) -> Polynomial:
        negative = False
        while sign := self._take("+", "-"):
            negative ^= sign == "-"
        value = self._primary(depth)
        if self._take("^", "**"):
            exponent = self._tokens.pop()
            if not re.fullmatch("[0-9]+", exponent) or int(exponent) > MAX_DEGREE:
                raise InputError(f"a power must be a whole number from 0 to {MAX_DEGREE}")
            base, value = value, polynomial(1)
            for _ in range(int(exponent)):
                value = _bounded(value * base)
        return -value if negative else value

    def _primary(self, depth: int) -> Polynomial:
        token = self._tokens.pop()
        if token == "(":
            value = self.sum(depth + 1)
            self.expect(")")
            return value
        if re.fullmatch(_NUMBER, token):
            return polynomial(rational(token) * (Fraction(1, 100) if self._take("%") else 1))
        if re.fullmatch(_NAME, token) and token.lower() not in _NOT_NAMES:
            return parameter(token)
        found = excerpt(token) if token else "the end"
        raise InputError(f"expected a number or a parameter, found {found}")

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._tokens[-1] in wanted else ""


def _bounded(value: Polynomial) -> Polynomial:
    """Checked after each operation, so that nested powers are stopped before they are large."""
    if value.degree > MAX_DEGREE:
        raise InputError(f"the degree is above {MAX_DEGREE}")
    if any(max(abs(c.numerator), c.denominator) > _TOO_LONG for c in value.coefficients):
        raise InputError(f"a coefficient has more than {2 * MAX_DIGITS} digits")
    return value
