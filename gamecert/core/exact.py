"""Users' numbers as exact rationals: a number means what is written, so 0.1 is 1/10."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction

from gamecert.core.errors import InputError

MAX_DIGITS = 400
"""The most characters in a number, and its largest exponent. Every float64 fits."""

_NUMBER = re.compile(
    r"[+-]?(?:\d+\s*/\s*\d+|(?:\d+\.?\d*|\.\d+)(?:e(?P<exponent>[+-]?\d+))?)",
    re.ASCII | re.IGNORECASE,
)


def rational(value: object) -> Fraction:
    """Read an integer, a decimal, `1e-3` or `p/q`. A float means its shortest decimal."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real | Decimal):
        raise InputError(f"expected a number, found {excerpt(value)}")
    if isinstance(value, numbers.Rational):
        # A Fraction built on a NumPy integer would wrap silently.
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip().replace("−", "-")
    if len(text) > MAX_DIGITS:
        raise InputError(f"{excerpt(text)} is longer than {MAX_DIGITS} characters")
    match = _NUMBER.fullmatch(text)
    if match is None:
        raise InputError(f"{excerpt(text)} is not a number (write 3, 0.25, 1e-3 or 1/3)")
    if abs(int(match["exponent"] or 0)) > MAX_DIGITS:
        raise InputError(f"the exponent of {excerpt(text)} is beyond ±{MAX_DIGITS}")
    try:
        return Fraction("".join(text.split()))
    except ZeroDivisionError:
        raise InputError(f"{excerpt(text)} divides by zero") from None


def excerpt(value: object, width: int = 40) -> str:
    """A user's value, short and on one line, for an error message."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."
