"""What lists, tuples and ranges of symbolic length can do. Any other method is refused."""

import itertools
from collections.abc import Iterator
from typing import Any

from gamecert.follow import objects, spans, state
from gamecert.follow.binding import at_most, difference, least, total, unclamped
from gamecert.follow.expression import TRUE, Bound, associate
from gamecert.follow.iteration import (
    Body,
    Lazy,
    as_tuple,
    each,
    each_unchanged,
    keeping_lengths,
    listed,
)
from gamecert.follow.machine import MODELS, Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import sealed, thawed
from gamecert.follow.spans import slots_of
from gamecert.follow.term import INT, Real, is_truth
from gamecert.follow.values import Span, Spanned, has_span, is_finite, spanning


def make_range(m: Machine, *ends: Any) -> Spanned:
    start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
    if type(step) is not int or not step or len(ends) > 3:
        raise CannotFollow("a range with a symbolic end needs a known step that is not 0")
    first, last = spans.whole(m, start), spans.whole(m, stop)
    if step > 0 and at_most("0", first) is TRUE:
        last = unclamped(last)
    distance = difference(last, first) if step > 0 else difference(first, last)
    count = spans.steps(distance, abs(step))
    index = Bound("0", count)
    member = Real(total(first, associate("*", [str(step), index])), INT)
    made = Spanned(range, m.born([spanning(Span(index, count, (member,)))]))
    made.fields = {"start": start, "stop": stop, "step": step}
    return made


@primitive(list.__len__, tuple.__len__, range.__len__, spans=True)
def length(m: Machine, sequence: Any) -> Real:
    return Real(spans.length(slots_of(sequence)), INT)


@primitive(list.__getitem__, tuple.__getitem__, range.__getitem__, spans=True)
def item(m: Machine, sequence: Any, key: Any) -> Any:
    if has_span(key):
        m.throw(TypeError("an index must be an integer or a slice"))
    slots = slots_of(sequence)
    if type(key) is not slice:
        return spans.located(m, slots, key, lambda k: thawed(m, spans.member(slots, k)))
    if (pick := spans.window(m, slots, key)) is not list:
        slots = [thawed(m, slot) for slot in pick(sealed(m, tuple(slots)))]
    return spans.sequence(m, _type(sequence), slots)


@primitive(list.__setitem__, spans=True)
def set_item(m: Machine, members: Any, key: Any, value: Any) -> Any:
    def store(slots: list[Any]) -> None:
        m.touch(members)
        state.write(members, slots)

    if type(key) is slice and key.start is key.stop is key.step is None:
        return store(listed(m, value))
    if not has_span(members):
        return MODELS[list.__setitem__](m, members, key, value)
    slots, new = sealed(m, (tuple(slots_of(members)), value))
    return spans.located(m, slots, key, lambda k: store(spans.with_member(slots, k, new)))


@equivalent(list.reverse, spans=True)
def _reverse(members: list[Any]) -> None:
    members[:] = members[::-1]


@equivalent(list.insert, spans=True)
def _insert(members: list[Any], position: int, member: Any) -> None:
    members[:] = [*members[:+position], member, *members[position:]]  # None is no position.


@primitive(list.__delitem__, spans=True)
def _delete(m: Machine, members: list[Any], key: Any) -> None:
    spans.whole(m, key)  # It refuses a slice.
    m.call(_pop, members, key)


equivalent(vars(range)["__bool__"], spans=True)(lambda members: len(members) > 0)


@equivalent(list.pop, spans=True)
def _pop(members: list[Any], position: int = -1) -> Any:
    member = members[position]
    position = position + len(members) if position < 0 else position
    members[:] = members[:position] + members[position + 1 :]
    return member


def _type(value: Any) -> type:
    if type(value) is Spanned:
        return value.kind
    return next((kind for kind in (list, tuple) if isinstance(value, kind)), type(value))


@primitive(tuple.__add__, spans=True)
def _concatenate(m: Machine, left: Any, right: Any) -> Any:
    return (
        as_tuple(m, listed(m, left) + listed(m, right)) if _type(right) is tuple else NotImplemented
    )


def _equality(kind: type, name: str) -> None:
    @primitive(vars(kind)[name], spans=True)
    def model(m: Machine, left: Any, right: Any) -> Any:
        if _type(right) is not kind:
            return NotImplemented
        equal = m.call(_are_equal, left, right)
        return equal if name == "__eq__" else objects.falsehood(m, equal)


def _are_equal(a: Any, b: Any) -> bool:
    return len(a) == len(b) and all((x,) == (y,) for x, y in zip(a, b, strict=False))


for _kind in (list, tuple, range):
    _equality(_kind, "__eq__")
    _equality(_kind, "__ne__")


def in_step(m: Machine, sequences: tuple[Any, ...], strict: Any, body: Body) -> None:
    """A loop over `zip`, by index."""
    lists = [listed(m, one) if type(one) is range else one for one in sequences]
    sizes = [spans.extent(found[1]) for found in map(spans.opened, lists) if found]
    if len(sizes) < len(lists):
        raise CannotFollow(
            "zip() pairs a sequence of symbolic length with sequences only; use list()"
        )
    shortest = sizes[0]
    for size in sizes[1:]:
        shortest = least(shortest, size)
    positions = make_range(m, Real(shortest, INT))
    each(m, m.call(_rows, sequences, positions, strict), keeping_lengths(sequences, body))


def _rows(sequences: Any, positions: range, strict: bool) -> Iterator[Any]:
    for position in positions:
        yield tuple([one[position] for one in sequences])
    if strict and any(len(one) != len(sequences[0]) for one in sequences[1:]):
        raise ValueError("zip() arguments differ in length")


@equivalent(itertools.product, spans=True)
def _product(*iterables: Any, repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError("repeat must not be negative")
    return _tuples([_kept(iterable) for iterable in iterables] * repeat)


def _kept(iterable: Any) -> Any:
    return iterable if isinstance(iterable, range) else tuple(iterable)


def _tuples(pools: list[Any]) -> Iterator[Any]:
    if not pools:
        return iter([()])
    return ((*first, last) for first in _tuples(pools[:-1]) for last in pools[-1])


@equivalent(itertools.combinations, spans=True)
def _combinations(iterable: Any, r: int) -> Iterator[Any]:
    if r < 0:
        raise ValueError("r must not be negative")
    return _choices(_kept(iterable), r, 0)


def _choices(pool: Any, r: int, start: int) -> Iterator[Any]:
    if r == 0:
        return iter([()])
    return (
        (pool[k], *rest) for k in range(start, len(pool)) for rest in _choices(pool, r - 1, k + 1)
    )


def _by_index(function: Any, plainer: Any) -> None:
    """On a list of numbers, it is plainer than a loop whose first turn is unlike the others."""

    @primitive(function, spans=True)
    def model(m: Machine, members: Any, *others: Any, **options: Any) -> Any:
        slots = slots_of(members) if has_span(members) and not others and not options else []
        if len(slots) == 1 and spans.is_indexed(slots[0]):
            [member] = slots[0].span.slots
            if is_finite(member) and not is_truth(member):
                made = m.call(plainer, members)
                return Lazy(m, lambda body: each_unchanged(m, made, body, [members]), members)
        return MODELS[function](m, members, *others, **options)


def _pairs(members: Any) -> Iterator[Any]:
    for k in range(len(members) - 1):
        yield members[k], members[k + 1]


def running(fold: Any, members: Any) -> Iterator[Any]:
    for k in range(len(members)):
        yield fold(members[: k + 1])


_by_index(itertools.accumulate, lambda members: running(sum, members))
_by_index(itertools.pairwise, _pairs)
