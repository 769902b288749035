"""Users' numbers as exact rationals: a number means what is written, so 0.1 is 1/10."""

import numbers
import re
from decimal import Decimal
from fractions import Fraction

from gamecert.core.errors import InputError

MAX_DIGITS = 400
"""The most characters in a number, and its largest exponent. Every float64 fits."""

NOISE = 2.0**-49
"""What a few roundings can do to a float in [0, 1]."""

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


def refuse_noise(first: float, second: float) -> None:
    """Refuse two floats that look like one simple number rounded twice, as 0.1 + 0.2 and 0.3 do.

    Taken at their word they would break a tie, and an exact answer would rest on that.
    """
    # Sums of ordinary numbers leave nothing as small as 1e-30, so such a float is meant.
    if not NOISE / 2**16 < abs(first - second) <= NOISE:
        return
    exact = Fraction(first)
    for simple in (exact.limit_denominator(10**5), round(exact, 10)):
        if abs(simple - exact) <= NOISE:
            raise InputError(
                f"the floats {float(first)!r} and {float(second)!r} may both be {simple}, apart"
                " from rounding; round them, or give fractions or strings"
            )


def excerpt(value: object, width: int = 40) -> str:
    """A user's value, short and on one line, for an error message."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."
