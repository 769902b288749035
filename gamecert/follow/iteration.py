"""Loops. The iterable drives: it calls the loop's body on each of its members.

So a generator's own tests and the body's nest like any others, and what the loop does not ask
for is never computed.
"""

import inspect
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from enum import EnumType
from functools import partial
from types import CellType, FunctionType
from typing import Any, TypeAlias

from gamecert.follow import spans
from gamecert.follow.binding import difference, total
from gamecert.follow.expression import FALSE, TRUE, either, free_in
from gamecert.follow.hash_loops import each_in_dictionary, each_in_set
from gamecert.follow.loops import loop
from gamecert.follow.machine import Machine
from gamecert.follow.merging import Merger
from gamecert.follow.objects import lookup, special, type_of
from gamecert.follow.paths import Junction
from gamecert.follow.reachable import Watch, reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import thawed
from gamecert.follow.scalars import concretely
from gamecert.follow.state import DICT_VIEWS, mapping_of
from gamecert.follow.subclasses import refuse_overrides
from gamecert.follow.term import INT, Real, Symbolic
from gamecert.follow.values import (
    Choice,
    Maybe,
    Spanned,
    Unknown,
    guarded,
    has_span,
    is_span,
    maybe,
    replaced,
)
from gamecert.kernel.syntax import Expr

Body: TypeAlias = Callable[[Any], object]

_LEFT, _FINISHED = "left", "finished"

MAX_GROWTH = 200
"""Members that a loop may add to its own list, once some are there on some paths only."""


class Lazy(Unknown):
    """An iterator. It goes on from where `next` stopped by starting again and skipping."""

    __slots__ = (
        "at_once",
        "filters",
        "sequence",
        "sources",
        "start",
        "taken",
        "unstarted",
        "watch",
    )

    def __init__(self, m: Machine, start: Callable[[Body], object], *sources: Any) -> None:
        self.start, self.sources = start, sources
        self.taken = m.born(CellType(0))  # how many members, or how the last loop over it ended
        self.sequence: Sequence[Any] | None = None
        self.watch: Watch | None = None
        self.filters = False  # whether it picks from a sequence of symbolic length
        self.at_once: Callable[[], Any] | None = None  # its members, if their order is not known
        self.unstarted = _opened_at_once(m, sources)


def _opened_at_once(m: Machine, sources: Sequence[Any]) -> Watch | None:
    """Python calls `iter` when an iterator is made, and we when it starts. These can tell."""
    watch = None
    for source in sources:
        for _, one in source.options if type(source) is Choice else [(TRUE, source)]:
            if isinstance(one, (dict, set, deque, *DICT_VIEWS)):
                watch = watch or Watch(m, [])
                watch.add_alone(mapping_of(one))
            elif _is_eager(lookup(type(one), "__iter__")) and not isinstance(one, Symbolic):
                watch = watch or Watch(m, [])
                watch.add([one])
    return watch


def _is_eager(method: Any) -> bool:
    return type(method) is FunctionType and not inspect.isgeneratorfunction(method)


def over(m: Machine, iterable: Any) -> Any:
    """`iter(iterable)`."""
    if type(iterable) is Lazy:
        return iterable
    if type(iterable) is Choice:
        return m.split(iterable, lambda one: over(m, one))
    if type(iterable) is not Spanned and not _is_built_in(iterable):
        if (iterator := special(m, iterable, "__iter__")) is not NotImplemented:
            if iterator is iterable:
                raise CannotFollow("an iterator with `__next__` cannot be followed; use `yield`")
            return over(m, iterator)
        if hasattr(type(iterable), "__getitem__"):
            raise CannotFollow(f"{type(iterable).__name__} needs `__iter__` to be looped over")
        m.throw(TypeError(f"'{type_of(iterable).__name__}' object is not iterable"))
    lazy = Lazy(m, lambda body: each(m, iterable, body), iterable)
    lazy.sequence = iterable if type(iterable) in (list, tuple, range) else None
    return lazy


def _is_built_in(iterable: Any) -> bool:
    kind: Any = type(iterable)
    refuse_overrides(kind)
    owner = next((base for base in kind.__mro__ if "__iter__" in vars(base)), None)
    if isinstance(iterable, Iterator) and type(iterable).__module__ in ("builtins", "itertools"):
        raise CannotFollow("an iterator that was made outside the claim is spent by one use")
    return owner in (
        list,
        tuple,
        range,
        str,
        bytes,
        dict,
        set,
        frozenset,
        deque,
        EnumType,
        *DICT_VIEWS,
    )


def each(m: Machine, iterable: Any, body: Body) -> None:
    def visit(slot: Any) -> None:
        m.step()
        if is_span(slot):
            _each_in_span(m, slot, lambda inner, position: visit(inner))
        elif type(slot) is Maybe:
            m.branch(slot.guard, lambda: _discard(body(slot.value)), lambda: None)
        else:
            body(slot)

    if type(iterable) is Choice:
        m.split(iterable, lambda one: each(m, one, body))
    elif type(iterable) is Lazy:
        m.split(iterable.taken.cell_contents, lambda taken: _resume(m, iterable, taken, body))
    elif has_span(iterable):
        slots = spans.slots_of(iterable)
        if len(slots) == 1 and spans.is_indexed(slots[0]) and spans.opened(iterable):
            _each_by_index(m, iterable, slots[0], keeping_lengths([iterable], body))
        else:
            each_unchanged(m, tuple(slots), body, [iterable])
    elif not _is_built_in(iterable):
        each(m, over(m, iterable), body)
    elif isinstance(iterable, list):
        _each_in_list(m, iterable, visit)
    elif isinstance(iterable, deque):
        each_unchanged(m, tuple(iterable), body, [iterable], "a deque")
    elif isinstance(iterable, set | frozenset):
        each_in_set(m, iterable, visit)
    elif isinstance(iterable, (dict, *DICT_VIEWS)):
        each_in_dictionary(m, iterable, visit)
    else:
        for member in iterable:
            visit(member)


def each_unchanged(
    m: Machine,
    iterable: Any,
    body: Body,
    sequences: Sequence[Any],
    what: str = "a list of symbolic length",
) -> None:
    """A loop whose members were worked out from these sequences as they are now."""
    watch = Watch(m, [])
    for one in sequences:
        watch.add_alone(getattr(one, "store", one))

    def turn(member: Any) -> None:
        try:
            body(member)
        finally:  # The body may leave the loop on another path.
            if watch.changed:
                raise CannotFollow(
                    f"{what} is changed in a loop over it; loop over a copy, or by index"
                )

    each(m, iterable, turn)


def _each_in_list(m: Machine, members: Any, visit: Body) -> None:
    """By position, as Python does. A member that may be missing must not move under the loop."""
    passed: list[Expr] = []
    first = length = list.__len__(members)
    plain = True
    while len(passed) < list.__len__(members):
        slot = list.__getitem__(members, len(passed))
        passed.append(guarded(slot)[0])
        plain &= type(slot) is not Maybe
        visit(slot)
        if not plain or list.__len__(members) != length:
            now = [guarded(member)[0] for member in list.__iter__(members)]
            if len(now) < length or now[: len(passed)] != passed:
                raise CannotFollow("a list loses members during a loop over it; loop over a copy")
            length = len(now)
            if not plain and length > first + MAX_GROWTH:
                raise CannotFollow("a list may grow without end in a loop over it")


def _each_in_span(m: Machine, slot: Any, visit: Callable[[Any, Expr], object]) -> None:
    """A range keeps its own ends, so that a sum over it reads as it was written."""
    own, count, slots = slot.span
    only = slots[0] if len(slots) == 1 else None
    start = difference(only.expr, own) if isinstance(only, Real) and only.types == INT else own
    start = "0" if own in free_in(start) else start
    if origin := getattr(slot, "origin", None):
        (own, slots), start = origin, origin[0].low

    def turn(index: Expr) -> None:
        position = difference(index, start)
        for one in slots:
            value = thawed(m, replaced(one, {own: index if origin else position}))
            is_index = start != "0" and not origin
            visit(Real(total(value.expr), INT) if is_index else value, position)

    loop(m, start, own.high if origin else total(start, count), turn)


def _each_by_index(m: Machine, sequence: Any, slot: Any, body: Body) -> None:
    """As in Python, a turn sees what earlier turns have stored."""

    def turn(member: Any, position: Expr) -> None:
        m.step()
        slots = spans.slots_of(sequence)
        body(member if slots[0] is slot else thawed(m, spans.member(slots, position)))

    _each_in_span(m, slot, turn)


def keeping_lengths(sequences: Sequence[Any], body: Body) -> Body:
    """The body of a loop whose turns were counted before it began."""

    def lengths() -> list[Expr]:
        return [spans.length(found[1]) for found in map(spans.opened, sequences) if found]

    before = lengths()

    def turn(member: Any) -> None:
        body(member)
        if any(difference(*pair) != "0" for pair in zip(lengths(), before, strict=True)):
            raise CannotFollow("a list of symbolic length changes its length in a loop over it")

    return turn


def in_any_order(iterable: Any) -> Any:
    """For what gives the same result in every order, such as a sum."""
    if type(iterable) in (set, frozenset):
        return list(iterable)
    if type(iterable) is Lazy and iterable.at_once:
        return iterable.at_once()
    if type(iterable) not in (dict, *DICT_VIEWS):
        return iterable
    view = DICT_VIEWS.index(type(iterable)) if type(iterable) is not dict else 0
    items = dict.items(mapping_of(iterable))
    slots = ((key, *guarded(slot)) for key, slot in items)
    return [maybe(guard, (key, value, (key, value))[view]) for key, guard, value in slots]


def at_once(m: Machine, lazy: Lazy, start: Callable[[Body], object]) -> Any:
    """All that a generator yields when it starts in some order. None may rest on that order."""
    taken = lazy.taken.cell_contents
    if m.handlers or type(taken) is not int or taken or (lazy.unstarted and lazy.unstarted.changed):
        return lazy
    assign(m, lazy.taken, _LEFT)
    with m.unchanging("a loop over a set or a dictionary whose order is not known has an effect"):
        return listed(m, Lazy(m, start))


def _resume(m: Machine, lazy: Lazy, taken: Any, body: Body) -> None:
    if taken is _FINISHED:
        return
    if taken is _LEFT:
        raise CannotFollow("an iterator is used again after a loop or an error left it; use a list")

    def run(skip: int) -> None:
        assign(m, lazy.taken, _LEFT)
        _skipping(m, lazy, skip, body)
        assign(m, lazy.taken, _FINISHED)

    concretely(m, taken, run)


def _skipping(m: Machine, lazy: Lazy, skip: int, body: Body) -> None:
    if not skip:
        _run(m, lazy, body)
        return
    if (watch := lazy.watch) is None or watch.changed:
        raise CannotFollow("an iterator is resumed after what it reads has changed; use a list")
    left, births = m.born(CellType(skip)), m.births
    remade: set[int] = set()  # The code holds other objects in their place, from the first run.

    def new_in(member: Any) -> set[int]:
        return {id(one) for one, _ in reachable([member]) if m.birth(one) >= births}

    def refuse_changes() -> None:
        if watch.changed:
            raise CannotFollow("an iterator changes what it has yielded; use a list")

    def counted(member: Any) -> None:
        def at(count: int) -> None:
            refuse_changes()
            if count:
                watch.add([member])
                remade.update(new_in(member))
                assign(m, left, count - 1)
            elif remade and not remade.isdisjoint(new_in(member)):
                raise CannotFollow("an iterator yields one object twice; use a list")
            else:
                body(member)

        concretely(m, left.cell_contents, at)

    _run(m, lazy, counted)
    refuse_changes()


def _run(m: Machine, lazy: Lazy, body: Body) -> None:
    if lazy.unstarted and lazy.unstarted.changed:
        raise CannotFollow("a container is changed after an iterator over it was made; use a list")
    outside = partial(m.setting, "outside_generator", m.outside_generator, body)
    m.setting("outside_generator", len(m.handlers), lazy.start, outside)


def pull(m: Machine, lazy: Any, exhausted: Callable[[], Any]) -> Any:
    """`next(lazy)`."""
    if type(lazy) is Choice:
        return m.split(lazy, lambda one: pull(m, one, exhausted))
    if type(lazy) is not Lazy:
        raise CannotFollow("`next` needs an iterator that was made inside the claim")

    def at(taken: Any) -> Any:
        if isinstance(taken, str):
            _resume(m, lazy, taken, lambda member: None)
            return exhausted()
        if lazy.watch is None:
            lazy.watch = Watch(m, lazy.sources)
        members, found = lazy.sequence, Junction()

        def first(member: Any) -> None:
            assert lazy.watch is not None
            lazy.watch.add([member])  # If it starts again, it makes this member anew.
            assign(m, lazy.taken, taken + 1)
            m.park(found, member)

        def search() -> Any:
            if members is None or lazy.watch is None or not lazy.watch.is_plain(members):
                assign(m, lazy.taken, _LEFT)  # So it stays if it raises an error.
                _skipping(m, lazy, taken, first)
            elif taken < len(members):
                first(members[taken])
            assign(m, lazy.taken, _FINISHED)
            return exhausted()

        return m.until(found, search)

    return concretely(m, lazy.taken.cell_contents, at)


def assign(m: Machine, cell: CellType, value: Any) -> None:
    m.touch(cell)
    cell.cell_contents = value


def listed(m: Machine, iterable: Any) -> list[Any]:
    """`list(iterable)`. Members that are there on some paths only are a `Maybe`."""
    if type(iterable) in (list, tuple):
        return m.born(list(iterable))  # type: ignore[no-any-return]
    if type(iterable) is Spanned and iterable.kind is not range:
        return m.born(iterable.slots)  # type: ignore[no-any-return]
    members: list[Any] = m.born([])

    def append(member: Any) -> None:
        m.touch(members)
        members.append(member)

    each(m, iterable, append)
    return members


def compacted(m: Machine, slots: Sequence[Any], then: Callable[[list[Any]], Any]) -> Any:
    """`then` of the members that are present: one case for each number of them."""
    if not any(type(slot) is Maybe for slot in slots):
        return then(list(slots))
    shapes: dict[int, tuple[Expr, list[Any]]] = {0: (TRUE, [])}
    for guard, value in map(guarded, slots):
        m.effects += 1
        known = True if guard is TRUE else m.decides(guard)
        longer = {n + 1: (test, [*members, value]) for n, (test, members) in shapes.items()}
        if known is not None:
            shapes = longer if known else shapes
            continue
        merger, missing = Merger(guard), (FALSE, list[Any]())
        for length in sorted(longer | shapes):
            m.step()
            (yes, a), (no, b) = longer.get(length, missing), shapes.get(length, missing)
            members = merger.sequences(a, b) if len(a) == len(b) else a or b
            shapes[length] = either(guard, yes, no), members
    return m.cases([shapes[length] for length in sorted(shapes)], lambda some: then(list(some)))


def as_tuple(m: Machine, slots: list[Any]) -> Any:
    if has_span(slots):
        return spans.sequence(m, tuple, spans.joined(slots))
    return compacted(m, slots, tuple)


def members_of(m: Machine, iterable: Any, then: Callable[[list[Any]], Any]) -> Any:
    return compacted(m, listed(m, iterable), then)


def _discard(value: object) -> None:
    """A loop's body has no value to merge."""
