"""Whether a native call gives what exact arithmetic would.

Its result does not show that: 1 + 1e-20 is a short float, and a matrix's rank is an integer. So
the call must only move and compare numbers, or meet no float, or give the same on fractions.
"""

import math
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import EnumType
from fractions import Fraction
from numbers import Number
from typing import Any

from gamecert.follow.packages import is_own_function, module_of, name_of
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Float, is_number, rational

_NO_NUMBERS = frozenset("ascii callable format repr str str.__mod__ str.format".split())
_CONTAINERS = frozenset("dict frozenset list set tuple".split())
_MOVERS = {
    "numpy": frozenset(
        (
            "argwhere array_equiv atleast_3d block clip compress diag_indices diagflat extract eye "
            "flatnonzero identity indices intersect1d isfinite isin isinf isnan isscalar ix_ "
            "lexsort meshgrid ndindex ravel_multi_index resize select setdiff1d take_along_axis "
            "tri tril_indices triu_indices union1d unique unravel_index"
        ).split()
    ),
    "pandas": frozenset(
        (
            "__contains__ __getattr__ __getitem__ __len__ _values at iat iloc loc shape to_dict "
            "to_list to_numpy tolist values"
        ).split()
    ),
}
_POLYNOMIAL = frozenset(  # NumPy's, which only add, multiply and compare
    (
        "accumulate bincount convolve correlate cross digitize ediff1d einsum kron matrix_power "
        "multi_dot outer polyadd polyder polymul polysub polyval ptp reduce tensordot vander vdot"
    ).split()
)
_ON_FLOATS = frozenset({"mpmath", "pandas", "scipy"})  # even if they are given integers
_FLOATS = frozenset("acb arb mpc mpf Float".split())  # of flint, mpmath and SymPy
_COUNTS = frozenset("comb factorial perm".split())


def rounds(
    function: Any, given: list[Any], named: dict[str, Any], result: Any, arrays: list[Any]
) -> bool:
    """`arrays` are the interpreter's own, of which the call was given copies."""
    package, name = module_of(function).partition(".")[0], name_of(function)
    if name in _NO_NUMBERS:
        return False
    if function is float and isinstance(given[0], str | bytes):
        return _misspells(given[0], result)
    if not is_faithful([given, named, arrays]):
        return True
    taken, made = _numbers([given, named]), _numbers([result])
    of_enum = package == "enum" and not any(is_own_function(getattr(x, "fget", 0)) for x in given)
    if name.partition(".")[0] in _CONTAINERS or of_enum or isinstance(function, EnumType):
        return _would_be_cast(taken)
    if package == "gamecert":  # It reads a float as its decimal.
        return any(map(_is_float, made))
    reached = (value for value, _ in reachable([function, given, named]))
    if package != "builtins" and any(map(is_own_function, reached)):
        return True  # The user's code would run on floats.
    if only_moves(function, package):
        return _would_be_cast([*taken, *made])
    if package == "numpy":
        if name.rpartition(".")[2] in _POLYNOMIAL:
            return not _agrees_on_fractions(function, given, named, result)
        return not _is_limit(taken) and bool(taken or made)
    if package in _ON_FLOATS:
        return not (named.get("exact") and name.rpartition(".")[2] in _COUNTS)
    return not _is_limit(taken) and any(map(_is_float, (*taken, *made)))


def only_moves(function: Any, package: str) -> bool:
    """Whether it is of this package, and does nothing with numbers but move and compare them."""
    parts = name_of(function).split(".")
    return parts[0] == package and parts[-1] in _MOVERS.get(package, ())


def _numbers(values: Iterable[Any]) -> list[Any]:
    return [one for one in _leaves(values) if is_number(one) or _is_float(one)]


def _leaves(values: Iterable[Any]) -> Iterator[Any]:
    for value, members in reachable([list(values)], code=False):
        if not is_number(value):
            yield from value.flat if hasattr(type(value), "__array_interface__") else members


def _is_float(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    of_numpy = isinstance(value, Number) and hasattr(value, "dtype") and value.dtype.kind in "fc"
    return of_numpy or isinstance(value, complex) or type(value).__name__ in _FLOATS


def is_faithful(values: Iterable[Any]) -> bool:
    """Native code sees the nearest float alone, and that of 1 + 1e-20 would pass for 1."""
    floats = (one for one in _leaves(values) if type(one) is Float)
    return all(one.exact == Fraction(repr(float(one))) for one in floats)


def _is_limit(taken: list[Any]) -> bool:
    """Whether only infinity is given, as in exp(−∞) = 0."""
    return bool(taken) and all(isinstance(one, float) and math.isinf(one) for one in taken)


def _would_be_cast(numbers: list[Any]) -> bool:
    """Whether floats meet a fraction, or a number that none of them stands for."""
    others = (one for one in numbers if not isinstance(one, float))
    return any(map(_is_float, numbers)) and any(
        _is_float(one) or isinstance(one, Fraction) or abs(int(one)) >= 10**15 for one in others
    )


def _misspells(text: Any, number: float) -> bool:
    spelt = Decimal(text if isinstance(text, str) else text.decode())
    return spelt.is_finite() and spelt != Decimal(repr(number))


def _agrees_on_fractions(
    function: Any, given: list[Any], named: dict[str, Any], result: Any
) -> bool:
    """NumPy works on arrays of objects with their own arithmetic, which cannot overflow either."""
    try:
        again = function(*map(_exactly, given), **{k: _exactly(v) for k, v in named.items()})
        exact, found = _numbers([again]), _numbers([result])
        same = list(map(rational, exact)) == list(map(rational, found))
    except (ArithmeticError, AttributeError, CannotFollow, LookupError, TypeError, ValueError):
        return False
    return same and not any(map(_is_float, exact))


def _exactly(value: Any, inside: bool = False) -> Any:
    numpy = sys.modules["numpy"]
    if isinstance(value, numpy.ndarray):
        return numpy.array(_exactly(value.tolist(), True), dtype=object).reshape(value.shape)
    if type(value) in (list, tuple):
        return type(value)(_exactly(member, True) for member in value)
    return rational(value) if _is_float(value) or (inside and type(value) is int) else value
