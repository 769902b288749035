"""Lists of symbolic length. Such a list holds a `Maybe` with a span: its members for each index."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gamecert.follow import state
from gamecert.follow.binding import (
    at_most,
    atoms,
    both,
    choose,
    clamped,
    difference,
    least,
    less,
    substitute,
    total,
    unclamped,
)
from gamecert.follow.expression import (
    FALSE,
    TRUE,
    Bound,
    associate,
    constant,
    free_in,
    has_binder,
    is_total,
    node,
    same,
)
from gamecert.follow.machine import Machine
from gamecert.follow.merging import Merger
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import is_integer, is_numpy, kinds
from gamecert.follow.term import REAL, Real, is_number, is_truth, term_expr
from gamecert.follow.values import (
    Maybe,
    Span,
    Spanned,
    is_finite,
    is_span,
    replaced,
    spanning,
    types_of,
)
from gamecert.kernel.syntax import Expr

_LONGEST_WRITTEN_OUT = 32


def length(slots: Sequence[Any]) -> Expr:
    parts = []
    for slot in slots:
        if not is_span(slot):
            parts.append(node("if", slot.guard, "1", "0") if type(slot) is Maybe else "1")
        elif is_indexed(slot):
            parts.append(clamped(slot.span.count))
        else:
            index, count, inner = slot.span
            parts.append(node("sum", index, "0", count, length(inner)))
    return total(*parts)


def extent(slots: Sequence[Any]) -> Expr:
    """The length, or perhaps a negative number in place of 0."""
    return slots[0].span.count if len(slots) == 1 and is_indexed(slots[0]) else length(slots)


def is_indexed(slot: Any) -> bool:
    """Whether it is a span with just one member for each index."""
    return is_span(slot) and len(slot.span.slots) == 1 and type(slot.span.slots[0]) is not Maybe


def leaves(slots: Sequence[Any]) -> Iterator[Any]:
    """One value for each slot, and for each slot of a span."""
    for slot in slots:
        if type(slot) is Maybe:
            yield from leaves(slot.span.slots if is_span(slot) else [slot.value])
        else:
            yield slot


def tabulated(count: Expr, at: Callable[[Expr], Any]) -> list[Any]:
    """The slots of `[at(k) for k in range(count)]`."""
    if (known := constant(count)) is not None and known <= _LONGEST_WRITTEN_OUT:
        return [at(str(k)) for k in range(int(known))]
    index = Bound("0", count)
    return [spanning(Span(index, count, (at(index),)))]


def member(slots: Sequence[Any], position: Expr) -> Any:
    """The member at a position that is in range."""
    if not all(map(is_indexed, filter(is_span, slots))):
        raise CannotFollow("a list of symbolic length that has been filtered cannot be indexed")
    if not slots:
        return 0
    first, *others = slots
    size = length([first])
    inside = less(position, size) if others else TRUE
    if inside is FALSE:
        return member(others, difference(position, size))
    if is_span(first):
        first = replaced(first.span.slots[0], {first.span.index: position})
    elif type(first) is Maybe:
        first = first.value
    if inside is TRUE:
        return first
    if _is_interrupted(slots):
        return Merger(node("=", position, size)).values(slots[1], first)
    return Merger(inside).values(first, member(others, difference(position, size)))


def _is_interrupted(slots: Sequence[Any]) -> bool:
    """Whether it is one span but for one member, as `x[:i] + [a] + x[i + 1:]` is."""
    if len(slots) != 3 or not (is_indexed(slots[0]) and is_indexed(slots[2])):
        return False
    index = Bound()
    a, b = member(slots[:1], index), member(slots[2:], difference(index, length(slots[:2])))
    numbers = type(a) is type(b) is Real and is_finite(slots[1])
    return numbers and a.types == b.types and same(a.expr, b.expr)


def joined(slots: list[Any]) -> list[Any]:
    """The same members, as one span if that is plainer."""
    return tabulated(length(slots), lambda k: member(slots, k)) if _is_interrupted(slots) else slots


def filled(slot: Any) -> tuple[Expr, list[Any]]:
    """Whether a filtered span has a member, and the span with its first in place of each gap."""
    index, count, (maybe,) = slot.span
    passes: Expr = maybe.guard
    first: Expr = node("min", index, "0", count, node("if", passes, index, count))
    some: Expr = node("any", index, "0", count, passes)
    match passes:
        case ("not", ("=", a, b)) if is_total(passes) and _has_one_root(difference(a, b), index):
            first = node("if", substitute(passes, {index: "0"}), "0", "1")
            some = node("<", first, count)
    value = Merger(passes).values(maybe.value, replaced(maybe.value, {index: first}))
    return some, [spanning(Span(index, count, (value,)))]


def _has_one_root(term: Expr, index: Bound) -> bool:
    return [x is index for x, _ in atoms(term) if index in free_in(x)] == [True]


def is_filtered(slots: Any) -> bool:
    """Whether it is one span, with at most one member for each index."""
    inner: Any = slots[0].span.slots if len(slots) == 1 and is_span(slots[0]) else ()
    return len(inner) == 1 and type(inner[0]) is Maybe and not is_span(inner[0])


def located(m: Machine, slots: Sequence[Any], key: Any, then: Any) -> Any:
    """`then` of the position that an index means. As in Python, a negative one counts back."""
    index, size = whole(m, key), extent(slots)
    back = total(index, size)

    def missing() -> Any:
        return m.throw(IndexError("list index out of range"))

    return m.branch(
        both(at_most("0", index), less(index, size)),
        lambda: then(index),
        lambda: m.branch(both(at_most("0", back), less(index, "0")), lambda: then(back), missing),
    )


def with_member(slots: Sequence[Any], position: Expr, value: Any) -> list[Any]:
    count = extent(slots)
    index = Bound("0", count)
    new = Merger(node("=", index, position)).values(value, member(slots, index))
    return [spanning(Span(index, count, (new,)))]


def window(m: Machine, slots: Sequence[Any], key: slice) -> Callable[[Any], list[Any]]:
    """What a slice picks from any list of this length."""
    size, step = extent(slots), 1 if key.step is None else key.step
    if key.start is None and key.stop is None and type(step) is int and abs(step) == 1:
        last = difference(size, "1")
        return (
            list
            if step > 0
            else lambda of: tabulated(size, lambda k: member(of, difference(last, k)))
        )
    if type(step) is not int or step < 1:
        raise CannotFollow(
            "a slice of a list of symbolic length needs a known step above 0, or [::-1]"
        )

    def end(value: Any, forward: Callable[[Expr], Expr], back: Callable[[Expr], Expr]) -> Expr:
        given = whole(m, value)
        made = choose(at_most("0", given), forward(given), back(total(given, size)))
        m.clamps |= made is not given and made[0] == "if"
        return made

    def capped(stop: Expr) -> Expr:
        return stop if m.decides(less(difference(stop, "1"), size)) else least(stop, size)

    # A start past the end and a stop before 0 need no clamp: the count is then negative.
    start = "0" if key.start is None else end(key.start, lambda e: e, clamped)
    stop = size if key.stop is None else end(key.stop, capped, lambda e: e)
    count = steps(difference(stop, start), step)
    return lambda of: tabulated(
        count, lambda k: member(of, total(start, associate("*", [str(step), k])))
    )


def steps(distance: Expr, step: int) -> Expr:
    """How many members `range(0, distance, step)` has, or a negative number in place of 0."""
    if step == 1:
        return distance
    if (known := constant(distance)) is not None:
        return str(-(-known // step))
    return node("floor", node("/", total(unclamped(distance), str(step - 1)), str(step)))


def whole(m: Machine, value: Any) -> Expr:
    """An index or an end of a range. Python raises an error unless it is an integer."""
    if not is_number(value):
        raise CannotFollow("an index into a list of symbolic length must be one number")
    if is_truth(value) and is_numpy(types_of(value)):
        raise CannotFollow("NumPy's truth values are no indices; use int()")
    term = term_expr(value)
    if not is_integer(value):
        if kinds(types_of(value)).isdisjoint("bi") and types_of(value) != REAL:
            m.throw(TypeError("an index or the end of a range is not an int"))
        if types_of(value) != REAL or not _keeps_ints(term):  # A real variable may be given an int.
            raise CannotFollow(
                "this index or end of a range is an int on some paths only; use int()"
            )
        test = node("=", node("floor", term), term)
        m.branch(test, lambda: None, lambda: m.throw(TypeError("this is not an integer")))
    return term


def _keeps_ints(term: Expr) -> bool:
    """Whether Python gives it as an int where the variables are ints."""
    if isinstance(term, str):
        return "/" not in term
    if term[0] in ("apply", "floor"):
        return True
    operands = term[2:] if term[0] == "if" else term[-1:] if has_binder(term) else term[1:]
    return term[0] not in ("/", "sqrt", "ln", "exp", "pow") and all(map(_keeps_ints, operands))


def slots_of(sequence: Any) -> list[Any]:
    if isinstance(sequence, tuple):
        return list(sequence)
    return sequence.slots if type(sequence) is Spanned else state.read(sequence)


def opened(value: Any) -> tuple[type, list[Any]] | None:
    """The type and the slots of a list, a tuple, a range or a vector."""
    if type(value) is Spanned:
        return value.kind, value.slots
    if type(value) in (list, tuple):
        return type(value), list(value)
    if hasattr(type(value), "stands_for") and value.ndim == 1 and value.types:
        return value.stands_for, list(value.flat)
    return None


def sequence(m: Machine, kind: type, slots: list[Any], types: Any = None) -> Any:
    """A new one of this type. Only a list may have both a known length and a missing member."""
    if kind is list:
        return m.born(slots)
    if kind is tuple and Maybe not in map(type, slots):
        return tuple(slots)
    return Spanned(kind, m.born(slots), types)


def refuse(what: str = "this") -> Any:
    raise CannotFollow(f"{what} cannot be followed on a sequence of symbolic length")
