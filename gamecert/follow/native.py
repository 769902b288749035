"""Runs a call natively. That needs known values alone, and a call that is repeatable."""

import numbers
import random
import sys
from collections.abc import Iterable, Iterator
from types import BuiltinFunctionType, FunctionType
from typing import Any

from gamecert.follow.exactness import only_moves, rounds
from gamecert.follow.expression import FunctionName
from gamecert.follow.hash_loops import has_order
from gamecert.follow.iteration import Lazy, listed
from gamecert.follow.machine import Machine
from gamecert.follow.packages import LIBRARIES, module_of, name_of
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scopes import Scope, names_in
from gamecert.follow.set_order import table_of
from gamecert.follow.term import Symbolic
from gamecert.follow.values import Unknown

PURE = frozenset(
    "builtins cmath decimal enum fractions itertools json math numbers re string textwrap typing "
    "unicodedata".split()
)
"""Standard modules whose functions depend on their arguments alone, but for `_IMPURE`."""

_RANDOM = frozenset({"random", "secrets", "uuid"})
_IMPURE = frozenset(
    (
        "breakpoint compile datetime delattr dir eval exec globals hash id input io locals open os "
        "posix nt socket subprocess sys threading time vars numpy.seterr numpy.set_printoptions"
    ).split()
)


UNREPEATABLE = _RANDOM | _IMPURE
_UNKNOWN = Symbolic, Unknown, FunctionName  # A Seq or a Function holds its name.


def refuse_if_unrepeatable(function: Any) -> None:
    module = module_of(function)
    if _RANDOM & set(module.split(".")):
        raise CannotFollow(
            f"{name_of(function)} draws random numbers; pass the draws in as variables"
        )
    if module.partition(".")[0] in _IMPURE or name_of(function) in _IMPURE:
        raise CannotFollow(f"{name_of(function)} depends on more than its arguments")


def is_native(function: Any) -> bool:
    return module_of(function).partition(".")[0] in PURE | LIBRARIES


def is_known(values: Iterable[Any]) -> bool:
    return not any(isinstance(value, _UNKNOWN) for value, _ in reachable(values))


def is_ordinary(values: Iterable[Any]) -> bool:
    """Whether they reach nothing that only the interpreter can work with."""
    return not any(_is_stand_in(value) for value, _ in reachable(values))


def _is_stand_in(value: Any) -> bool:
    return isinstance(value, _UNKNOWN) or hasattr(type(value), "stands_for")


def call(m: Machine, function: Any, arguments: Iterable[Any], keywords: dict[str, Any]) -> Any:
    name, copies = name_of(function), list[Any]()
    m.may_warn += module_of(function) not in PURE
    arguments = list(arguments)
    if not is_native(function) and Lazy in map(type, (*arguments, *keywords.values())):
        raise CannotFollow(f"{name} cannot be given an iterator")
    given = [_ordinary(m, value, copies) for value in arguments]
    named = {key: _ordinary(m, value, copies) for key, value in keywords.items()}
    before = list(reachable([function, given, named]))
    unordered = [
        *(value for value, _ in before if id(value) in m.unordered),
        *(value for value in (*given, *named.values()) if not has_order(m, value)),
    ]
    if unordered and not _ignores_order(function):
        raise CannotFollow(f"{name} cannot be given a set or a dictionary whose order is not known")
    for value, _ in before:
        if _is_stand_in(value):
            raise CannotFollow(f"{name} is followed on known values only")
        if isinstance(value, Iterator | BaseException):  # An error may have a model's words.
            raise CannotFollow(f"{name} cannot be given an iterator or an error")
        if _draws(value):
            raise CannotFollow(f"{name} may draw random numbers; pass the draws in as variables")
    simple = module_of(function) in PURE and not any(callable(v) for v, _ in before[1:])
    generators = None if simple else _generators()
    try:
        result = function(*given, **named)
        again = result if simple else function(*given, **named)
    except CannotFollow:
        raise
    except Exception as error:
        if copies or not _is_unchanged(before):
            raise CannotFollow(f"{name} cannot be followed here: {error}") from None
        m.throw(error.with_traceback(None))
    if not only_moves(function, "pandas") and not _is_unchanged(before):  # It fills caches.
        raise CannotFollow(f"{name} changes an object, and is not among what can be followed")
    if not simple and (generators != _generators() or not is_alike(result, again)):
        raise CannotFollow(f"{name} is not repeatable: it draws random numbers, or keeps a state")
    if rounds(function, given, named, result, [array for array, _ in copies]):
        raise CannotFollow(f"{name} may round; work this out before the claim, as fractions")
    if unordered and isinstance(result, set | frozenset):
        m.unordered.add(id(result))
        table_of(m, result)  # This also keeps it alive, so that no other object gets its id.
    is_new = module_of(function) == "builtins" and all(result is not one for one, _ in before)
    if is_new and type(result) in (list, dict, set):
        m.born(result)
    return _adopted(m, result, before, copies, name)


def _ignores_order(function: Any) -> bool:
    of_sets = getattr(function, "__objclass__", None) in (set, frozenset)
    return of_sets and function.__name__ not in ("pop", "__iter__", "__repr__", "__reduce__")


def _ordinary(m: Machine, value: Any, copies: list[Any]) -> Any:
    """An array or an iterator of the interpreter's, as Python's own."""
    if type(value) is Lazy:
        value = listed(m, value)
    if hasattr(type(value), "stands_for"):
        copies.append((value, value.ordinary()))
        return copies[-1][1]
    if type(value) in (list, tuple):
        members = [_ordinary(m, member, copies) for member in value]
        return value if all(map(_is_same, members, value)) else type(value)(members)
    return value


def _adopted(m: Machine, result: Any, before: list[Any], copies: list[Any], name: str) -> Any:
    """A view of an array's copy would go stale."""
    old = {id(value) for value, _ in before}
    for value, _ in reachable([result]):
        if isinstance(value, Symbolic) or any(value is copy for _, copy in copies):
            raise CannotFollow(f"what {name} returns cannot be followed")
    if type(result).__name__ == "ndarray" and result.base is None and id(result) not in old:
        return m.call(sys.modules["numpy"].array, result)
    return result


def _draws(value: Any) -> bool:
    if type(value) is FunctionType and not is_native(value):
        words = names_in(value.__code__)
        if words & {*_RANDOM, "urandom", "default_rng"}:
            return True
    is_code = isinstance(value, type | FunctionType | BuiltinFunctionType)
    return bool(_RANDOM & set(module_of(value if is_code else type(value)).split(".")))


def _generators() -> object:
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and [getattr(p, "data", p) for p in numpy.get_state()]


def _is_same(a: Any, b: Any) -> bool:
    """An array's bytes and a function's `Scope` are made anew each time that they are read."""
    return a is b or (type(a) is type(b) and (type(a) is Scope or (type(a) is bytes and a == b)))


def _is_unchanged(before: list[tuple[Any, list[Any]]]) -> bool:
    for value, members in before:
        _, now = next(reachable([value]))
        if len(now) != len(members) or not all(map(_is_same, now, members)):
            return False
    return True


def is_alike(a: Any, b: Any) -> bool:
    """Whether two results have the same shape and the same atoms."""

    def outline(value: Any) -> list[Any]:
        reached = list(reachable([[value]]))
        places = {id(one): place for place, (one, _) in enumerate(reached)}

        def label(member: Any) -> Any:
            if isinstance(member, numbers.Number | str | bytes | range):
                return repr(member)
            if isinstance(member, type | BuiltinFunctionType | FunctionType):
                return getattr(member, "__code__", member.__qualname__)
            return places.get(id(member))

        return [(type(one), list(map(label, members))) for one, members in reached]

    return outline(a) == outline(b)
