"""Whether a native call gives what exact arithmetic would.

Its result does not show that: 1 + 1e-20 is a short float, and a matrix's rank is an integer. So
the call must only move and compare numbers, or meet no float, or give the same on fractions.
"""

import dis
import math
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import EnumType
from fractions import Fraction
from numbers import Number
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from gamecert.follow.reachable import is_library, is_own_function, module_of, name_of, reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.source import nested
from gamecert.follow.term import Float, is_number, rational

_TEXTS = frozenset("ascii format repr str str.__mod__ str.format".split())
_CONTAINERS = frozenset("dict frozenset list set tuple".split())
_MOVERS = {
    "numpy": frozenset(
        (
            "argwhere array_equiv array_split atleast_1d atleast_2d atleast_3d block clip compress "
            "diag_indices diagflat diagonal extract eye flatnonzero fliplr flipud identity indices "
            "intersect1d isfinite isin isinf isnan isscalar ix_ lexsort meshgrid ndim ndindex "
            "ravel_multi_index resize rot90 setdiff1d shape size take_along_axis tri tril_indices "
            "triu_indices union1d unique unravel_index"
        ).split()
    ),
    "pandas": frozenset(
        (
            "__contains__ __getattr__ __getitem__ __len__ _values at iat iloc loc shape to_dict "
            "to_list to_numpy tolist values"
        ).split()
    ),
}
_ON_FLOATS = frozenset({"mpmath", "numpy", "pandas", "scipy"})  # even if they are given integers
_FLOATS = frozenset("acb arb mpc mpf Float".split())  # of flint, mpmath and SymPy
_COUNTS = frozenset("comb factorial gcd isqrt lcm perm".split())
_EXACT_MODULES = frozenset(
    "abc bisect builtins collections contextlib copy dataclasses enum fractions functools heapq "
    "itertools math re string textwrap types typing".split()
)
_INEXACT_NAMES = {name for name in vars(math) if name[0] != "_"} - {*_COUNTS, "prod"}
_INEXACT_NAMES |= {"__pow__", "__truediv__", "complex", "float"}
_INEXACT_OPERATORS = frozenset({"/", "/=", "**", "**="})


def rounds(function: Any, given: list[Any], named: dict[str, Any], result: Any) -> bool:
    package, name = module_of(function).partition(".")[0], name_of(function)
    if name in _TEXTS:
        return False
    taken, made = _numbers([given, named]), _numbers([result])
    if function is float and isinstance(given[0], str | bytes):
        return _misspells(given[0], result)
    if not all(map(_is_faithful, taken)):
        return True
    if name.partition(".")[0] in _CONTAINERS or isinstance(function, EnumType):
        return _would_be_cast(taken)
    if only_moves(function, package):
        return _would_be_cast([*taken, *made])
    if any(map(may_round, (value for value, _ in reachable([function, given, named])))):
        return True
    if package == "gamecert":  # It reads a float as its decimal.
        return any(map(_is_float, made))
    if package == "numpy" and not _is_limit(taken):
        return not _agrees_on_fractions(function, given, named, result)
    if package in _ON_FLOATS - {"numpy"}:
        return not (named.get("exact") and name.rpartition(".")[2] in _COUNTS)
    return not _is_limit(taken) and any(map(_is_float, (*taken, *made)))


def only_moves(function: Any, package: str) -> bool:
    """Whether it is of this package, and does nothing with numbers but move and compare them."""
    parts = name_of(function).split(".")
    return parts[0] == package and parts[-1] in _MOVERS.get(package, ())


def _numbers(values: Iterable[Any]) -> list[Any]:
    return [one for one in _leaves(values) if is_number(one) or _is_float(one)]


def _leaves(values: Iterable[Any]) -> Iterator[Any]:
    for value, members in reachable([list(values)]):
        if not is_number(value):
            yield from value.flat if hasattr(type(value), "__array_interface__") else members


def _is_float(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    of_numpy = isinstance(value, Number) and hasattr(value, "dtype") and value.dtype.kind in "fc"
    return of_numpy or isinstance(value, complex) or type(value).__name__ in _FLOATS


def _is_faithful(number: Any) -> bool:
    """Native code sees the nearest float alone, and that of 1 + 1e-20 would pass for 1."""
    return type(number) is not Float or number.exact == Fraction(repr(float(number)))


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


def may_round(value: Any) -> bool:
    """Whether this is code that the call may run, and that could make a float."""
    if not is_own_function(value):
        return False
    for code in nested(value.__code__):
        steps = list(dis.get_instructions(code))
        if (
            _INEXACT_NAMES.intersection(code.co_names)
            or any(map(_is_float, _numbers(code.co_consts)))
            or any(s.opname == "BINARY_OP" and s.argrepr in _INEXACT_OPERATORS for s in steps)
            or any(s.opname == "IMPORT_NAME" and s.argval not in _EXACT_MODULES for s in steps)
        ):
            return True
    reached = [one for one, _ in reachable([value])]
    return any(map(_is_float, _numbers([value]))) or any(map(_is_inexact_library, reached))


def _is_inexact_library(value: Any) -> bool:
    if type(value) is ModuleType:
        package = value.__name__.partition(".")[0]
        return is_library(vars(value)) and package not in _EXACT_MODULES
    is_code = isinstance(value, type | FunctionType | BuiltinFunctionType)
    module = module_of(value if is_code else type(value))
    if module.startswith("gamecert.follow.") or not _is_of_library(module):
        return False
    inexact = is_code and value.__name__ in _INEXACT_NAMES
    return inexact or module.partition(".")[0] not in _EXACT_MODULES


def _is_of_library(module: str) -> bool:
    return module in sys.modules and is_library(vars(sys.modules[module]))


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
