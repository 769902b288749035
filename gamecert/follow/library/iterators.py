"""Built-in functions on iterables, and `reduce`."""

import functools
import operator
from collections import deque
from collections.abc import Iterator
from typing import Any

from gamecert.follow import objects, spans
from gamecert.follow.iteration import (
    Lazy,
    each,
    each_unchanged,
    in_any_order,
    listed,
    over,
    pull,
)
from gamecert.follow.library.sorting import as_values, has_own_order
from gamecert.follow.library.spanned import in_step
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.reachable import Watch
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import sealed, thawed
from gamecert.follow.state import DICT_VIEWS, mapping_of
from gamecert.follow.term import is_number
from gamecert.follow.values import ABSENT, Maybe, Spanned, has_span, is_span

_NONE: Any = object()

primitive(iter)(over)


@primitive(next)
def _next(m: Machine, iterator: Any, default: Any = ABSENT, /) -> Any:
    return pull(m, iterator, lambda: m.throw(StopIteration()) if default is ABSENT else default)


@primitive(sum)
def _sum(m: Machine, iterable: Any, /, start: Any = 0) -> Any:
    return m.call(_total, as_values(m, iterable) if is_number(start) else iterable, start)


def _as_values(iterable: Any) -> Any:
    """`as_values`, for the code that is followed."""


primitive(_as_values)(as_values)
primitive(in_any_order)(lambda m, iterable: in_any_order(iterable))


def _total(iterable: Any, total: Any) -> Any:
    for member in iterable:
        total = total + member
    return total


@equivalent(any)
def _any(iterable: Any, /) -> bool:
    for member in in_any_order(iterable):  # noqa: SIM110
        if member:
            return True
    return False


@equivalent(all)
def _all(iterable: Any, /) -> bool:
    for member in in_any_order(iterable):  # noqa: SIM110
        if not member:
            return False
    return True


@equivalent(max)
def _max(*values: Any, key: Any = None, default: Any = _NONE) -> Any:
    return _extreme(operator.gt, values, key, default)


@equivalent(min)
def _min(*values: Any, key: Any = None, default: Any = _NONE) -> Any:
    return _extreme(operator.lt, values, key, default)


def _extreme(beats: Any, values: Any, key: Any, default: Any) -> Any:
    """The first of the best."""
    if not values or (len(values) > 1 and default is not _NONE):
        raise TypeError("expected several arguments, or one iterable and perhaps a default")
    best, members = _NONE, values[0] if len(values) == 1 else values
    if _has_gaps(members):
        entries = [(member,) if key is None else (key(member), member) for member in members]
        members, key = _without_gaps(entries), _NONE
    for member in _as_values(members) if key is None else members:
        entry = member if key is _NONE else (member,) if key is None else (key(member), member)
        if best is _NONE or beats(entry[0], best[0]):
            best = entry
    if best is not _NONE:
        return best[-1]
    if default is _NONE:
        raise ValueError("an empty sequence has no greatest or least member")
    return default


def _has_gaps(members: Any) -> Any:
    """Whether it has been picked from a sequence of symbolic length."""


def _without_gaps(members: list[Any]) -> Any:
    """Its first member fills each gap, which changes neither its best nor which is first."""


@primitive(_has_gaps)
def _is_picked(m: Machine, members: Any) -> bool:
    if type(members) is Lazy:
        return members.filters
    slots = spans.slots_of(members) if has_span(members) else []
    return spans.is_filtered(slots) or _is_pieced(slots)


def _is_pieced(slots: list[Any]) -> bool:
    """As `x[:i] + x[i + 1:]` is: its first member may lie in any of its parts."""
    indexed = all(map(spans.is_indexed, filter(is_span, slots)))
    return len(slots) > 1 and is_span(slots[0]) and indexed


@primitive(_without_gaps)
def _filled(m: Machine, members: list[Any]) -> Any:
    if spans.is_filtered(members) and has_own_order(members):
        raise CannotFollow(
            "the best of a filtered list of symbolic length needs Python's own order"
        )
    if _is_pieced(members):
        slots = sealed(m, tuple(members))
        whole = spans.tabulated(spans.length(slots), lambda k: spans.member(slots, k))
        return m.born([thawed(m, slot) for slot in whole])
    if not spans.is_filtered(members):
        return members
    some, slots = spans.filled(members[0])
    return m.branch(some, lambda: Spanned(tuple, m.born(slots)), lambda: ())


@equivalent(enumerate)
def _enumerate(iterable: Any, start: int = 0) -> Iterator[Any]:
    range(start)  # It must be an integer, even if no member is asked for.
    return _numbered(iterable, start)


def _numbered(iterable: Any, start: int) -> Iterator[Any]:
    for member in iterable:
        yield start, member
        start += 1


@primitive(zip)
def _zip(m: Machine, *iterables: Any, strict: Any = False) -> Any:
    strict = objects.truth(m, strict)

    def start(body: Any) -> None:
        if any(map(has_span, iterables)):
            return in_step(m, iterables, strict, body)
        plain = all(type(one) in (tuple, range) for one in iterables)
        if plain and len(set(map(len, iterables))) == 1:
            return each(m, tuple(zip(*iterables, strict=True)), body)
        return each(m, m.call(_rows, iterables, strict), body)

    return Lazy(m, start, *iterables)


def _rows(iterables: Any, strict: bool) -> Iterator[Any]:
    if not iterables:
        return
    others = [iter(iterable) for iterable in iterables[1:]]
    for first in iterables[0]:
        row = (first,)
        for other in others:
            member = next(other, _NONE)
            if member is _NONE:
                if strict:
                    raise ValueError("zip() arguments differ in length")
                return
            row += (member,)  # type: ignore[assignment]
        yield row
    if strict and any(next(other, _NONE) is not _NONE for other in others):
        raise ValueError("zip() arguments differ in length")


@equivalent(map)
def _map(function: Any, iterable: Any, /, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in zip(iterable, *others))  # noqa: B905
    return (function(member) for member in iterable)


@equivalent(filter)
def _filter(test: Any, iterable: Any, /) -> Iterator[Any]:
    return (member for member in iterable if (member if test is None else test(member)))


@primitive(reversed)
def _reversed(m: Machine, sequence: Any) -> Any:
    def copied(container: Any, backwards: Any) -> Lazy:
        """Python reads the container itself as it goes, so that must not change."""
        watch = Watch(m, [])
        watch.add_alone(getattr(container, "store", container))

        def start(body: Any) -> None:
            if watch.changed:
                raise CannotFollow("a container is changed after reversed() took it")
            each_unchanged(m, backwards, body, [container], "what reversed() took")

        return Lazy(m, start, container)

    def one(members: Any) -> Any:
        if hasattr(own := objects.lookup(type(members), "__reversed__"), "__code__"):
            return m.call(own, members)
        if has_span(members):
            return copied(members, objects.item(m, members, slice(None, None, -1)))
        if isinstance(members, list) and Maybe in map(type, members):
            return copied(members, list.copy(members)[::-1])
        if isinstance(members, (dict, deque, *DICT_VIEWS)):
            return copied(mapping_of(members), listed(m, members)[::-1])
        return m.call(_backwards, members, m.call(len, members))

    return m.split(sequence, one)


def _backwards(sequence: Any, length: int) -> Iterator[Any]:
    for position in range(length - 1, -1, -1):
        if position >= len(sequence):
            return
        yield sequence[position]


@equivalent(functools.reduce)
def _reduce(function: Any, iterable: Any, total: Any = _NONE, /) -> Any:
    for member in iterable:
        total = member if total is _NONE else function(total, member)
    if total is _NONE:
        raise TypeError("reduce() of an empty iterable with no initial value")
    return total
