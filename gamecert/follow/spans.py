"""Lists of symbolic length. Such a list holds a `Maybe` with a span: its members for each index."""

from collections.abc import Sequence
from typing import Any

from gamecert.follow.binding import at_most, both, clamped, difference, less, total
from gamecert.follow.expression import TRUE, Bound, node
from gamecert.follow.machine import Machine
from gamecert.follow.merging import Maybe, Merger, Span, is_span, replaced, spanning, types_of
from gamecert.follow.refusal import Inexact
from gamecert.follow.scalars import is_integer, kinds
from gamecert.follow.term import REAL, is_number, term_expr
from gamecert.kernel.syntax import Expr


def length(slots: Sequence[Any]) -> Expr:
    parts = []
    for slot in slots:
        if not is_span(slot):
            parts.append(node("if", slot.guard, "1", "0") if type(slot) is Maybe else "1")
        elif _is_indexed(slot):
            parts.append(clamped(slot.span.count))
        else:
            index, count, inner = slot.span
            parts.append(node("sum", index, "0", count, length(inner)))
    return total(*parts)


def _is_indexed(slot: Any) -> bool:
    """Whether it is a span with just one member for each index."""
    return is_span(slot) and len(slot.span.slots) == 1 and type(slot.span.slots[0]) is not Maybe


def member(slots: Sequence[Any], position: Expr) -> Any:
    """The member at a position that is in range."""
    if not all(map(_is_indexed, filter(is_span, slots))):
        raise Inexact("a list of symbolic length that has been filtered cannot be indexed")
    if not slots:
        return 0
    first, *others = slots
    size = length([first])
    inside = less(position, size) if others else TRUE
    if len(inside) == 1 and inside is not TRUE:
        return member(others, difference(position, size))
    if is_span(first):
        first = replaced(first.span.slots[0], {first.span.index: position})
    elif type(first) is Maybe:
        first = first.value
    if inside is TRUE:
        return first
    return Merger(inside).values(first, member(others, difference(position, size)))


def located(m: Machine, slots: Sequence[Any], key: Any, then: Any) -> Any:
    """`then` of the position that an index means. As in Python, a negative one counts back."""
    index = whole(m, key)
    # A lone span's count may be negative, but then no index is in range either way.
    size = slots[0].span.count if len(slots) == 1 and _is_indexed(slots[0]) else length(slots)
    back = total(index, size)

    def missing() -> Any:
        return m.throw(IndexError("list index out of range"))

    return m.branch(
        both(at_most("0", index), less(index, size)),
        lambda: then(index),
        lambda: m.branch(both(at_most("0", back), less(index, "0")), lambda: then(back), missing),
    )


def with_member(slots: Sequence[Any], position: Expr, value: Any) -> list[Any]:
    count = slots[0].span.count if len(slots) == 1 and _is_indexed(slots[0]) else length(slots)
    index = Bound("0", count)
    new = Merger(node("=", index, position)).values(value, member(slots, index))
    return [spanning(Span(index, count, (new,)))]


def whole(m: Machine, value: Any) -> Expr:
    """An index or an end of a range. Python raises an error unless it is an integer."""
    if not is_number(value):
        raise Inexact("an index into a list of symbolic length must be one number")
    term = term_expr(value)
    if not is_integer(value):
        if kinds(types_of(value)).isdisjoint("bi") and types_of(value) != REAL:
            m.throw(TypeError("an index or the end of a range is not an int"))
        if types_of(value) != REAL:  # A real variable may be given an int.
            raise Inexact("this index or end of a range is an int on some paths only; use int()")
        test = node("=", node("floor", term), term)
        m.branch(test, lambda: None, lambda: m.throw(TypeError("this is not an integer")))
    return term
