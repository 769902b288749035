"""Strict readers for the JSON values of a certificate. Whatever they do not expect is rejected."""

import json
import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

MAX_DIGITS = 4000
_RATIONAL = re.compile(r"-?[0-9]+(/[0-9]*[1-9][0-9]*)?")
_fraction = lru_cache(4096)(Fraction)


class Rejected(Exception):
    """The certificate does not prove its statement. This says nothing about the statement."""


def require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def rational(value: object) -> Fraction:
    """An exact number: a string such as "-1/3". A JSON number is never one."""
    if not (isinstance(value, str) and len(value) <= MAX_DIGITS and _RATIONAL.fullmatch(value)):
        raise Rejected(f'expected an exact number such as "1/3", found {value!r:.40}')
    return _fraction(value)


def compact(value: object) -> str:
    """JSON without spaces. A list that holds itself nests too deeply."""
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def index(value: object, size: int) -> int:
    """A JSON integer in range(size)."""
    if type(value) is not int or not 0 <= value < size:
        raise Rejected(f"expected an integer from 0 to {size - 1}, found {value!r:.40}")
    return value


def items(value: object, length: int | None = None) -> list[Any]:
    """A JSON list, of the given length if there is one."""
    if not isinstance(value, list):
        raise Rejected(f"expected a list, found {value!r:.40}")
    if length is not None and len(value) != length:
        raise Rejected(f"expected a list of {length}, found one of {len(value)}")
    return value


def fields(value: object, *keys: str) -> list[Any]:
    """The values of a JSON object that has exactly these keys."""
    if not isinstance(value, dict) or value.keys() != set(keys):
        raise Rejected(f"expected an object with the keys {', '.join(keys)}")
    return [value[key] for key in keys]
