"""Lists, tuples, deques, and indexing into strings and ranges."""

import operator
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from gamecert.follow import objects, spans, state
from gamecert.follow.expression import TRUE, Bound, associate, node
from gamecert.follow.finite_values import possible
from gamecert.follow.iteration import (
    as_tuple,
    compacted,
    each,
    listed,
    members_of,
    over,
)
from gamecert.follow.library import spanned
from gamecert.follow.library.builtin import has, is_equal
from gamecert.follow.machine import MODELS, Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import sealed
from gamecert.follow.scalars import concretely, is_integer
from gamecert.follow.term import INT, Real, is_number
from gamecert.follow.values import Maybe, Span, guarded, has_span, spanning

_kind: Any
_method: Any

primitive(list)(lambda m, iterable=(): listed(m, iterable))
primitive(list.copy)(lambda m, members: m.born(list.copy(members)))
primitive(tuple)(lambda m, iterable=(): as_tuple(m, listed(m, iterable)))
primitive(list.__iter__, tuple.__iter__)(over)
equivalent(tuple.__contains__, spans=True)(has)
equivalent(list.__contains__, tuple.__contains__, deque.__contains__)(has)
for _kind in (tuple, str, range, deque):
    primitive(_kind.__len__)(lambda m, members: m.natively(len, members))


def only_reads(*methods: Any) -> None:
    """Mark their models, which may then be given one copy in place of a choice of objects."""
    for method in methods:
        MODELS[method].only_reads = True  # type: ignore[attr-defined]


@primitive(tuple.__new__)
def _new_tuple(m: Machine, kind: Any, iterable: Any = ()) -> Any:
    return members_of(m, iterable, lambda members: tuple.__new__(kind, members))


def count(slots: Iterable[Any]) -> Any:
    """How many of them are present."""
    guards = [guarded(slot)[0] for slot in slots]
    unsure = [node("if", guard, "1", "0") for guard in guards if guard is not TRUE]
    sure = len(guards) - len(unsure)
    return Real(associate("+", [str(sure), *unsure]), INT) if unsure else sure


@primitive(list.__len__)
def _length(m: Machine, members: list[Any]) -> Any:
    return count(members) if Maybe in map(type, list.__iter__(members)) else list.__len__(members)


@primitive(list.append)
def _append(m: Machine, members: list[Any], member: Any) -> None:
    m.touch(members)
    list.append(members, member)


@primitive(list.extend)
def _extend(m: Machine, members: list[Any], iterable: Any) -> Any:
    def extend(one: Any) -> None:
        each(m, list(one) if one is members else one, lambda x: _append(m, members, x))

    m.split(iterable, extend)


primitive(list.__iadd__)(lambda m, members, iterable: _extend(m, members, iterable) or members)
equivalent(list.__init__)(lambda own, given=(), /: list.clear(own) or list.extend(own, given))


@primitive(list.__add__)
def _concatenate(m: Machine, left: list[Any], right: Any) -> Any:
    if not isinstance(right, list):
        return NotImplemented
    return m.born(spans.joined(list.__add__(left, right)))


@primitive(tuple.__add__)
def _concatenate_tuples(m: Machine, left: tuple[Any, ...], right: Any) -> Any:
    return tuple.__add__(left, right) if isinstance(right, tuple) else NotImplemented


def _repetition(method: Any) -> None:
    @primitive(method)
    def model(m: Machine, members: Any, times: Any) -> Any:
        if not is_number(times):
            return NotImplemented

        def repeated(known: Any) -> Any:
            made = m.natively(method, members, known)
            return m.born(made) if type(made) is list and made is not members else made

        if isinstance(times, Real) and type(members) in (list, tuple) and not possible(times.expr):
            turns = spans.whole(m, times)
            span = Span(Bound("0", turns), turns, sealed(m, tuple(members)))
            return spans.sequence(m, type(members), [spanning(span)] * bool(members))
        return concretely(m, times, repeated)


for _kind in (list, tuple, str):
    _repetition(_kind.__mul__)
    _repetition(_kind.__rmul__)


def with_index(m: Machine, key: Any, size: int, then: Callable[[Any], Any]) -> Any:
    """`then` of each value that an index or a slice can take."""
    if type(key) is not slice:
        return m.split(key, lambda one: _with_one(m, one, size, then))

    def ends(done: list[Any]) -> Any:
        if len(done) == 3:
            return then(slice(*done))
        end = (key.start, key.stop, key.step)[len(done)]
        return concretely(m, end, lambda known: ends([*done, known]))

    return ends([])


def _with_one(m: Machine, key: Any, size: int, then: Callable[[Any], Any]) -> Any:
    if type(key) is slice:
        return with_index(m, key, size, then)
    if getattr(key, "shape", None) == () and not is_number(key):
        key = objects.item(m, key, ())
    if is_number(key) and not isinstance(key, int) and not is_integer(key):
        raise CannotFollow("an index must be an integer; use int() or math.floor")
    return concretely(m, key, then, size)


def without_gaps(m: Machine, members: Any, then: Callable[[Any], Any], *, changes: bool) -> Any:
    """`then` of the sequence without a `Maybe` in it. What is to be changed stays that object."""
    if not isinstance(members, list) or Maybe not in map(type, list.__iter__(members)):
        return then(members)

    def settled(present: list[Any]) -> Any:
        if changes:
            m.touch(members)
            state.write(members, present)
        return then(members if changes else present)

    return compacted(m, list.copy(members), settled)


def _first(m: Machine, slots: list[Any]) -> Any:
    if not slots:
        m.throw(IndexError("list index out of range"))
    return m.present(slots[0], lambda: _first(m, slots[1:]))


def _is_unbounded(key: Any) -> bool:
    ends = (key.start, key.stop) if type(key) is slice else ()
    return any(type(end) is Real and not possible(end.expr) for end in ends)


def _by_position(method: Any, *, changes: bool = True, indexed: bool = True) -> None:
    """A method that moves members about, and never looks at one."""

    @primitive(method)
    def model(m: Machine, members: Any, *arguments: Any) -> Any:
        def apply(plain: Any, *given: Any) -> Any:
            if changes:
                m.touch(plain)
            result = m.natively(method, plain, *given)
            return m.born(result) if given and type(given[0]) is slice and not changes else result

        def locate(plain: Any) -> Any:
            if not (indexed and arguments):
                return apply(plain, *arguments)
            key, *rest = arguments
            if rest and type(key) is slice:
                return members_of(
                    m, rest[0], lambda new: with_index(m, key, 0, lambda k: apply(plain, k, new))
                )
            if method is list.insert:  # Any position will do for it.
                return concretely(m, key, lambda known: apply(plain, known, *rest))
            return with_index(m, key, len(plain), lambda known: apply(plain, known, *rest))

        if len(arguments) == 1 and type(arguments[0]) is int and type(members) is tuple:
            return m.natively(method, members, *arguments)
        if method in (list.__getitem__, tuple.__getitem__) and _is_unbounded(arguments[0]):
            return spanned.item(m, members, arguments[0])
        if has_span(members):
            return spans.refuse(f"{method.__name__}()")
        if method is list.__getitem__ and type(arguments[0]) is int and arguments in ((0,), (-1,)):
            return _first(m, list.copy(members)[:: 1 + 2 * arguments[0]])
        return without_gaps(m, members, locate, changes=changes)


for _kind in (list, tuple, str, range, deque):
    _by_position(_kind.__getitem__, changes=False)
for _method in (list.__setitem__, list.__delitem__, list.insert, list.pop, deque.__setitem__):
    _by_position(_method)
for _method in (list.reverse, list.clear, deque.append, deque.appendleft, deque.pop, deque.popleft):
    _by_position(_method, indexed=False)


@primitive(deque)
def _deque(m: Machine, iterable: Any = (), maxlen: Any = None) -> Any:
    def made(members: list[Any]) -> Any:
        return concretely(m, maxlen, lambda most: m.born(m.natively(deque, members, most)))

    return members_of(m, iterable, made)


@equivalent(deque.extend)
def _extend_deque(members: Any, iterable: Any) -> None:
    for member in list(iterable) if iterable is members else iterable:
        members.append(member)


@equivalent(list.__imul__)
def _repeat_in_place(members: list[Any], times: Any) -> Any:
    members[:] = members * times
    return members


@primitive(range.__contains__)
def _in_range(m: Machine, members: range, wanted: Any) -> Any:
    if type(wanted) is int:
        return wanted in members
    return m.split(wanted, lambda x: m.call(_is_step if is_number(x) else has, members, x))


@primitive(range.__contains__, spans=True)
def _in_symbolic_range(m: Machine, members: Any, wanted: Any) -> Any:
    plain = is_number(wanted) and (type(members) is range or members.fields)
    return m.call(_is_step if plain else has, members, wanted)


def _is_step(members: range, x: Any) -> Any:
    start, stop, step = members.start, members.stop, members.step
    inside = start <= x < stop if step > 0 else stop < x <= start
    return inside and ((abs(step) == 1 and _is_whole(x)) or (x - start) % step == 0)


def _is_whole(x: Any) -> bool:
    """Whether its type says so."""
    return is_number(x) and is_integer(x)


primitive(_is_whole)(lambda m, x: _is_whole(x))


@equivalent(tuple.index, range.index, spans=True)
@equivalent(list.index, tuple.index)
def _index(members: Any, wanted: Any) -> int:
    for position, member in enumerate(members):
        if is_equal(member, wanted):
            return position
    raise ValueError("it is not in the sequence")


@equivalent(tuple.count, range.count, spans=True)
@equivalent(list.count, tuple.count)
def _count(members: Any, wanted: Any) -> int:
    return sum(1 for member in members if is_equal(member, wanted))


@equivalent(list.remove)
def _remove(members: list[Any], wanted: Any) -> None:
    del members[members.index(wanted)]


def _lexicographic(kind: Any, op: Callable[[Any, Any], Any]) -> None:
    @primitive(vars(kind)[f"__{op.__name__}__"])
    def model(m: Machine, left: Any, right: Any) -> Any:
        if not isinstance(right, kind):
            return NotImplemented
        if all(type(member) in (int, str) for side in (left, right) for member in side):
            return m.natively(op, tuple(left), tuple(right))

        def sides(a: list[Any], b: list[Any]) -> Any:
            if op in (operator.eq, operator.ne):
                equal = len(a) == len(b) and m.call(_all_equal, tuple(zip(a, b, strict=True)))
                return equal if op is operator.eq else objects.falsehood(m, equal)
            return m.call(_first_difference, op, tuple(zip(a, b, strict=False)), op(len(a), len(b)))

        return members_of(m, left, lambda a: members_of(m, right, lambda b: sides(a, b)))


def _all_equal(pairs: Any) -> bool:
    return all(is_equal(a, b) for a, b in pairs)


def _first_difference(op: Any, pairs: Any, by_length: bool) -> Any:
    for a, b in pairs:
        if not is_equal(a, b):
            return op(a, b)
    return by_length


for _kind in (list, tuple):
    for _op in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
        _lexicographic(_kind, _op)


only_reads(list.copy, list.__len__, list.index, list.count)
