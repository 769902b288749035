"""A model accepts more than the function that it stands for, which would raise an error there.

So the function itself is tried on plain values of the same types and shapes.
"""

import itertools
import sys
import warnings
from collections import Counter, defaultdict, deque
from functools import cache, lru_cache, partial
from operator import attrgetter, itemgetter
from types import BuiltinFunctionType, FunctionType, MethodType, NoneType
from typing import Any, TypeAlias

from gamecert.follow import spans
from gamecert.follow.expression import negate
from gamecert.follow.iteration import Lazy
from gamecert.follow.library.unbounded import Seq
from gamecert.follow.machine import Machine
from gamecert.follow.packages import module_of, name_of
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.state import DICT_VIEWS
from gamecert.follow.term import REAL, Symbolic, Types, is_number
from gamecert.follow.values import Choice, Row, Spanned, Text

Picks: TypeAlias = dict[Choice, Any]  # the option that is tried for each

_MODULES = ("numpy", "math", "statistics", "itertools")
_TEXTS = (str, format, str.format, str.__mod__, str.join)
_OTHERS = (*_TEXTS, enumerate, zip, map, filter, reversed, divmod, round, lru_cache)
# NumPy itself does these, and they take less time than a rehearsal would.
_DIRECT = "__getitem__ __setitem__ __len__ shape ndim size dtype T".split()
_WIDEST = "int int64 float float64 bool Fraction".split()


class _NoSample(Exception):
    """The value may run the user's code."""


@cache
def is_rehearsed(function: Any) -> bool:
    modelled = module_of(function).partition(".")[0] in _MODULES
    return (modelled and function.__name__ not in _DIRECT) or function in _OTHERS


def rehearse(m: Machine, function: Any, arguments: Any, keywords: dict[str, Any]) -> None:
    """Refuse the call if it raises an error whatever the variables are.

    If that depends on which of several values it is given, the hypotheses must rule those out.
    """
    picks: Picks = {}
    if reason := _rejection(function, arguments, keywords, picks):
        raise CannotFollow(reason)
    for choice, first in list(picks.items()):
        for guard, option in choice.options:
            unlike = type(option) is not type(first)
            if unlike and _rejection(function, arguments, keywords, picks | {choice: option}):
                m.insist(negate(guard))


def _rejection(function: Any, arguments: Any, keywords: dict[str, Any], picks: Picks) -> str:
    by_type = function in (*_TEXTS, itertools.islice)
    # A real variable may be a size, and then stands for an integer.
    for real in (float,) if function in (*_TEXTS, lru_cache) else (float, int):
        try:
            given = [_sample(value, real, picks) for value in arguments]
            named = {key: _sample(value, real, picks) for key, value in keywords.items()}
        except _NoSample:
            return ""
        try:
            with warnings.catch_warnings(action="ignore"):
                function(*given, **named)
            return ""
        except Exception as error:
            if real is float and not by_type and not isinstance(error, TypeError | AttributeError):
                return ""  # That may be due to the samples' values and lengths.
            reason = f"{name_of(function)} raises an error on such arguments: {error}"
    return reason


def _type(types: Types, real: type) -> type:
    """Of several, one that is accepted most widely."""
    return real if types == REAL else min(types, key=lambda one: _WIDEST.index(one.__name__))


def _sample(value: Any, real: type, picks: Picks, depth: int = 6) -> Any:
    kind = type(value)
    if kind is Choice:
        first = next(one for _, one in value.options if one is not None)
        return _sample(picks.setdefault(value, first), real, picks, depth)
    if isinstance(value, Symbolic):
        return _type(value.types, real)(1)
    if is_number(value) or kind in (NoneType, str, range, slice, type, BuiltinFunctionType):
        return value
    if kind in (FunctionType, MethodType, attrgetter, itemgetter, partial):
        return lambda *_: 1
    if kind in (Text, Lazy, Seq):
        return "1" if kind is Text else iter(()) if kind is Lazy else [1]
    if (value.kind if kind is Spanned else getattr(kind, "stands_for", kind)).__name__ == "ndarray":
        types = getattr(value, "types", None)
        dtype = _type(types, float) if types else value.dtype
        return sys.modules["numpy"].ones(getattr(value, "shape", 1), dtype)
    if kind in (set, frozenset, *DICT_VIEWS):
        return {}.keys() if kind in DICT_VIEWS else set()
    if kind in (dict, defaultdict, Counter) and depth:
        return {key: _sample(one, real, picks, depth - 1) for key, one in value.items()}
    if kind in (list, tuple, deque, Spanned, Row) and depth:
        slots = spans.leaves(getattr(value, "slots", value))
        members = [_sample(member, real, picks, depth - 1) for member in slots]
        kind = getattr(value, "kind", kind)
        return kind(members) if kind in (tuple, deque) else members
    raise _NoSample
