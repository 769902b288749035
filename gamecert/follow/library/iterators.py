"""Built-in functions on iterables, `itertools`, and their like."""

import bisect
import functools
import itertools
import operator
from collections.abc import Iterator
from typing import Any

from gamecert.follow import objects, spans
from gamecert.follow.iteration import (
    Lazy,
    compacted,
    each,
    each_unchanged,
    in_any_order,
    listed,
    members_of,
    over,
    pull,
)
from gamecert.follow.library.spanned import in_step
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.merging import ABSENT, Maybe, Spanned, has_span, is_span
from gamecert.follow.reachable import Watch
from gamecert.follow.refusal import Inexact
from gamecert.follow.scalars import concretely
from gamecert.follow.term import is_number

_NONE: Any = object()

primitive(iter)(over)


@primitive(next)
def _next(m: Machine, iterator: Any, default: Any = ABSENT) -> Any:
    return pull(m, iterator, lambda: m.throw(StopIteration()) if default is ABSENT else default)


@primitive(sum)
def _sum(m: Machine, iterable: Any, /, start: Any = 0) -> Any:
    return m.call(_total, in_any_order(iterable) if is_number(start) else iterable, start)


primitive(in_any_order)(lambda m, iterable: in_any_order(iterable))


def _total(iterable: Any, total: Any) -> Any:
    for member in iterable:
        total = total + member
    return total


@equivalent(any)
def _any(iterable: Any, /) -> bool:
    for member in iterable:  # noqa: SIM110
        if member:
            return True
    return False


@equivalent(all)
def _all(iterable: Any, /) -> bool:
    for member in iterable:  # noqa: SIM110
        if not member:
            return False
    return True


@equivalent(max)
def _max(*values: Any, key: Any = None, default: Any = _NONE) -> Any:
    return _extreme(operator.gt, values[0] if len(values) == 1 else values, key, default)


@equivalent(min)
def _min(*values: Any, key: Any = None, default: Any = _NONE) -> Any:
    return _extreme(operator.lt, values[0] if len(values) == 1 else values, key, default)


def _extreme(beats: Any, members: Any, key: Any, default: Any) -> Any:
    """The first of the best."""
    best = _NONE
    if _has_gaps(members):
        entries = [(member,) if key is None else (key(member), member) for member in members]
        members, key = _without_gaps(entries), _NONE
    for member in in_any_order(members) if key is None else members:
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
    if _is_pieced(members):
        slots = spans.sealed(m, tuple(members))
        whole = spans.tabulated(spans.length(slots), lambda k: spans.member(slots, k))
        return m.born([spans.thawed(m, slot) for slot in whole])
    if not spans.is_filtered(members):
        return members
    some, slots = spans.filled(members[0])
    return m.branch(some, lambda: Spanned(tuple, m.born(slots)), lambda: ())


@equivalent(enumerate)
def _enumerate(iterable: Any, start: int = 0) -> Iterator[Any]:
    for member in iterable:
        yield start, member
        start += 1


@primitive(zip)
def _zip(m: Machine, *iterables: Any, strict: Any = False) -> Any:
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
    def one(members: Any) -> Any:
        if has_span(members):
            watch, backwards = Watch(m, [members]), objects.item(m, members, slice(None, None, -1))

            def start(body: Any) -> None:
                if watch.changed:
                    raise Inexact("a list of symbolic length is changed after reversed() took it")
                each_unchanged(m, backwards, body, [members])

            return Lazy(m, start, members)
        if isinstance(members, list) and Maybe in map(type, members):
            return over(m, compacted(m, members, lambda present: tuple(reversed(present))))
        if isinstance(members, dict) or hasattr(members, "mapping"):
            return over(m, listed(m, members)[::-1])
        if callable(own := objects.lookup(type(members), "__reversed__")) and hasattr(
            own, "__code__"
        ):
            return m.call(own, members)
        return m.call(_backwards, members, m.call(len, members))

    return m.split(sequence, one)


def _backwards(sequence: Any, length: int) -> Iterator[Any]:
    for position in range(length - 1, -1, -1):
        if position >= len(sequence):
            return
        yield sequence[position]


def _combinatorial(function: Any, iterables: int | None) -> None:
    """These read all of their inputs at once, and never look at a member."""

    @primitive(function)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        def known(done: list[Any]) -> Any:
            if len(done) == len(arguments):
                made = m.natively(function, *done, **keywords)
                return tuple(m.step() or row for row in made)  # type: ignore[func-returns-value]
            reads = members_of if iterables is None or len(done) < iterables else concretely
            return reads(m, arguments[len(done)], lambda value: known([*done, value]))

        return over(m, known([]))


_combinatorial(itertools.product, None)
_combinatorial(itertools.permutations, 1)
_combinatorial(itertools.combinations, 1)
_combinatorial(itertools.combinations_with_replacement, 1)


@equivalent(itertools.chain)
def _chain(*iterables: Any) -> Iterator[Any]:
    return (member for iterable in iterables for member in iterable)


@equivalent(itertools.chain.from_iterable)
def _flatten(iterables: Any) -> Iterator[Any]:
    return (member for iterable in iterables for member in iterable)


@equivalent(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = _NONE if initial is None else initial
    if initial is not None:
        yield total
    for member in iterable:
        total = member if total is _NONE else (func or operator.add)(total, member)
        yield total


@equivalent(functools.reduce)
def _reduce(function: Any, iterable: Any, total: Any = _NONE, /) -> Any:
    for member in iterable:
        total = member if total is _NONE else function(total, member)
    if total is _NONE:
        raise TypeError("reduce() of an empty iterable with no initial value")
    return total


@equivalent(itertools.pairwise)
def _pairwise(iterable: Any, /) -> Iterator[Any]:
    last = _NONE
    for member in iterable:
        if last is not _NONE:
            yield last, member
        last = member


@equivalent(itertools.islice)
def _islice(iterable: Any, /, *ends: Any) -> Iterator[Any]:
    start, stop, step = (0, ends[0], 1) if len(ends) == 1 else (*ends, 1)[:3]
    start, step = start or 0, 1 if step is None else step
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("islice() takes no negative index")
    if stop is not None and max(start, stop) == 0:
        return
    for position, member in enumerate(iterable):
        wanted = position >= start and (position - start) % step == 0
        if wanted and (stop is None or position < stop):
            yield member
        if stop is not None and position + 1 >= max(start, stop):
            return


@equivalent(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@equivalent(itertools.repeat)
def _repeat(value: Any, times: Any = None) -> Iterator[Any]:
    return (value for _ in (itertools.count() if times is None else range(times)))


@equivalent(itertools.cycle)
def _cycle(iterable: Any, /) -> Iterator[Any]:
    seen = []
    for member in iterable:
        seen.append(member)
        yield member
    while seen:
        yield from seen


@equivalent(itertools.starmap)
def _starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    return (function(*row) for row in iterable)


@equivalent(itertools.compress)
def _compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (member for member, chosen in zip(data, selectors, strict=False) if chosen)


@equivalent(itertools.filterfalse)
def _filterfalse(test: Any, iterable: Any, /) -> Iterator[Any]:
    return (member for member in iterable if not (member if test is None else test(member)))


@equivalent(itertools.takewhile)
def _takewhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    for member in iterable:
        if not test(member):
            return
        yield member


@equivalent(itertools.dropwhile)
def _dropwhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    dropping = True
    for member in iterable:
        dropping = dropping and bool(test(member))
        if not dropping:
            yield member


@equivalent(itertools.zip_longest)
def _zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    iterators = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(iterator, _NONE) for iterator in iterators]
        if all(member is _NONE for member in row):
            return
        yield tuple([fillvalue if member is _NONE else member for member in row])


@equivalent(bisect.bisect_right)
def _bisect_right(a: Any, x: Any) -> int:
    return _bisect(lambda member: not x < member, a)


@equivalent(bisect.bisect_left)
def _bisect_left(a: Any, x: Any) -> int:
    return _bisect(lambda member: member < x, a)


def _bisect(is_before: Any, members: Any) -> int:
    return _halving(is_before, members, 0, len(members))


@primitive(_bisect)
def _bisect_present(m: Machine, is_before: Any, members: Any) -> Any:
    return members_of(m, members, lambda some: m.call(_halving, is_before, some, 0, len(some)))


def _halving(is_before: Any, members: Any, low: int, high: int) -> int:
    """The search itself, since a list that is not sorted gets its answer from it too."""
    if low >= high:
        return low
    middle = (low + high) // 2
    if is_before(members[middle]):
        return _halving(is_before, members, middle + 1, high)
    return _halving(is_before, members, low, middle)
