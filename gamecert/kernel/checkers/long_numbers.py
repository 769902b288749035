"""Numbers that solve linear systems, which are as long as all the coefficients together."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm

from gamecert.kernel.reading import Rejected

MAX_LONG_DIGITS = 100_000
_RATIO = re.compile(r"(-?[0-9]+)(?:/([0-9]+))?")


def long_rational(value: object) -> Fraction:
    """An exact number such as "-1/3". Decimal reads past Python's limit of 4,300 digits."""
    match = isinstance(value, str) and len(value) <= MAX_LONG_DIGITS and _RATIO.fullmatch(value)
    if not match:
        raise Rejected(f'expected an exact number such as "1/3", found {value!r:.40}')
    if len(match[0]) < 500:
        return Fraction(int(match[1]), int(match[2])) if match[2] else Fraction(int(match[1]))
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def whole(numbers: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numbers times a positive factor that makes them all whole, and that factor."""
    ratios = [number.as_integer_ratio() for number in numbers]
    factor = lcm(*{denominator for _, denominator in ratios})
    return [numerator * (factor // denominator) for numerator, denominator in ratios], factor
