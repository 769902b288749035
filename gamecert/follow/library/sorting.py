"""`sorted`, `list.sort`, and the first few in order.

They compare other pairs than CPython does. That gives the same result if `<` is a strict weak order
with no effects, so this is required of one that the user has defined.
"""

import heapq
from collections import deque
from typing import Any

from gamecert.follow import objects
from gamecert.follow.hash_loops import has_order
from gamecert.follow.iteration import Lazy, in_any_order, listed, members_of
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import is_number
from gamecert.follow.values import Choice, Maybe, is_span, types_of


def _unhandled(m: Machine, function: Any, *arguments: Any) -> Any:
    """No handler sees its errors, since CPython's sort may stop elsewhere or not at all."""
    return m.call(_failing, function, arguments) if m.handlers else m.call(function, *arguments)


def _failing(function: Any, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        return _fail(error)


def _fail(error: Exception) -> Any:
    """Past every handler."""


primitive(_fail)(lambda m, error: m.split(error, m.fail))


@primitive(sorted)
def _sorted(m: Machine, iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if type(key) is Choice:
        return m.split(key, lambda one: _sorted(m, iterable, key=one, reverse=reverse))
    if not types_of(reverse) <= {bool, int}:
        raise CannotFollow("`reverse` must be Python's True or False; use bool()")

    def ordered(members: list[Any]) -> Any:
        keys = members if key is None else [m.call(key, member) for member in members]
        if all(type(one) in (int, str) for one in keys) and type(reverse) is bool:
            positions = m.natively(sorted, range(len(keys)), key=keys.__getitem__, reverse=reverse)
            return tuple(members[position] for position in positions)
        if has_own_order(keys):
            with m.unchanging("a comparison that a sort makes has an effect"):
                _unhandled(m, _check_order, tuple(keys))
        pairs = m.born(
            [(k,) if key is None else (k, v) for k, v in zip(keys, members, strict=True)]
        )
        return _unhandled(m, _insertion_sort, pairs, reverse)

    return listed(m, members_of(m, as_values(m, iterable) if key is None else iterable, ordered))


def as_values(m: Machine, iterable: Any) -> Any:
    """Its members in any order. If that is not Python's, no two may tie and yet differ."""
    known = not iterable.at_once if type(iterable) is Lazy else has_order(m, iterable)
    members = in_any_order(iterable)
    if not known and type(members) is list and not all(map(_is_value, members)):
        raise CannotFollow("the order of these objects is not known; keep them in a list")
    return members


def _is_value(member: Any) -> bool:
    if type(member) is Choice:
        return all(_is_value(option) for _, option in member.options)
    if type(member) is Maybe:
        return all(map(_is_value, member.span.slots if is_span(member) else [member.value]))
    if isinstance(member, tuple):
        return not has_own_order(member) and all(map(_is_value, member))
    return is_number(member) or isinstance(member, str) or hasattr(type(member), "stands_for")


def has_own_order(value: Any) -> bool:
    """Whether comparing it may compare sets, or run a method that the user wrote."""
    if is_number(value):
        return False
    if type(value) is Choice:
        return any(has_own_order(option) for _, option in value.options)
    if type(value) is Maybe:
        return has_own_order(value.span.slots if is_span(value) else value.value)
    methods = (objects.lookup(type(value), name) for name in ("__lt__", "__gt__", "__eq__"))
    files = {method.__code__.co_filename for method in methods if hasattr(method, "__code__")}
    generated = files == {"<string>"} and hasattr(value, "__dataclass_fields__")
    if (files and not generated) or isinstance(value, set | frozenset):
        return True
    if generated:
        names = (name for name, field in value.__dataclass_fields__.items() if field.compare)
        return has_own_order([getattr(value, name, None) for name in names])
    return isinstance(value, list | tuple | deque) and any(map(has_own_order, value))


def _check_order(keys: tuple[Any, ...]) -> None:
    """In a strict weak order, the lesser of two has fewer below it."""
    places = range(len(keys))
    less = [[i != j and bool(keys[i] < keys[j]) for j in places] for i in places]
    below = [sum(less[i][j] for i in places) for j in places]
    if not all(less[i][j] == (below[i] < below[j]) for i in places for j in places):
        raise ValueError("`<` does not order what is sorted, so the result rests on the algorithm")


def _insertion_sort(entries: list[Any], reverse: bool) -> tuple[Any, ...]:
    """As a network of exchanges, so that each makes one test. It is stable, as Python's is."""
    for end in range(1, len(entries)):
        for k in range(end, 0, -1):
            low, high = entries[k - 1], entries[k]
            swapped = low[0] < high[0] if reverse else high[0] < low[0]
            if _is_false(swapped):
                break
            entries[k - 1], entries[k] = (high, low) if swapped else (low, high)
    return tuple([entry[-1] for entry in entries])


def _is_false(value: Any) -> bool:
    """Whether it is false at every point."""
    return value is False


primitive(_is_false)(lambda m, value: value is False)


@primitive(list.sort)
def _sort(m: Machine, members: list[Any], *, key: Any = None, reverse: Any = False) -> Any:
    return _unhandled(m, _in_place, members, key, reverse)


def _in_place(members: list[Any], key: Any, reverse: bool) -> None:
    """CPython empties the list meanwhile, and a key that reads it sees that."""
    given = members.copy()
    members.clear()
    ordered = sorted(given, key=key, reverse=reverse)
    if members:
        raise ValueError("list modified during sort")
    members[:] = ordered


equivalent(heapq.nsmallest)(lambda n, iterable, key=None: _first(n, iterable, key, False))
equivalent(heapq.nlargest)(lambda n, iterable, key=None: _first(n, iterable, key, True))


def _first(n: int, iterable: Any, key: Any, reverse: bool) -> list[Any]:
    """Each key is taken as its member comes. If none is asked for, none is looked at."""
    count = len(range(n))
    if not count:
        iter(iterable)
        return []
    if key is None:
        return _plain(sorted(iterable, reverse=reverse))[:count]
    entries = [(key(member), member) for member in iterable]
    _plain([entry[0] for entry in entries])
    return [entry[1] for entry in sorted(entries, key=lambda one: one[0], reverse=reverse)[:count]]


def _plain(keys: list[Any]) -> list[Any]:
    """The keys. `heapq` breaks their ties by `==`, which need not agree with a user's `<`."""
    return keys


@primitive(_plain)
def _refuse_own_order(m: Machine, keys: list[Any]) -> list[Any]:
    if has_own_order(keys):
        raise CannotFollow("`heapq` cannot pick among objects with an order of their own; sort")
    return keys
