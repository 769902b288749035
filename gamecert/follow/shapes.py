"""What is common to all the values that one place holds during a loop of symbolic length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from gamecert.follow import spans
from gamecert.follow.binding import difference, total
from gamecert.follow.expression import Bound, node
from gamecert.follow.finite_values import by_cases
from gamecert.follow.machine import Machine
from gamecert.follow.recurrences import Carried
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import kinds
from gamecert.follow.term import FLOAT, Formula, Real, Types, is_truth, term_expr
from gamecert.follow.values import UNREADABLE, Maybe, Span, is_finite, spanning, types_of
from gamecert.kernel.syntax import Expr


@dataclass
class Shape:
    kind: str  # number, truth, tuple, list, array, table (of symbolic length) or other
    types: Types | None = FLOAT  # None for a table that holds more than numbers
    parts: list["Shape"] = field(default_factory=list)
    count: Expr = None  # a table's first length, if that stays as it is, or else
    grows: bool = False  # rises by one in each turn
    container: tuple[Any, ...] = ()  # a table's type, and a vector's dtype
    like: Any = field(default=None, compare=False)
    carried: list[Carried] = field(default_factory=list, compare=False)


def shape_of(values: Sequence[Any]) -> Shape:
    first = values[0]

    def parts(rows: Sequence[Sequence[Any]]) -> list[Shape]:
        return [shape_of(column) for column in zip(*rows, strict=True)]

    if all(map(is_finite, values)):
        types = frozenset[type]().union(*map(types_of, values))
        kinds(types)  # It refuses an IntEnum, whose members are more than their values.
        return Shape("truth" if all(map(is_truth, values)) else "number", types)
    alike = all(type(value) is type(first) for value in values)
    if alike and hasattr(first, "stands_for"):
        if len({(v.shape, v.types is None) for v in values}) == 1:
            return Shape("array", parts=parts([list(value.flat) for value in values]), like=first)
    elif alike and (isinstance(first, tuple) or type(first) is list):
        known = len(set(map(len, values))) == 1 and not any(Maybe in map(type, v) for v in values)
        kind = "list" if type(first) is list else "tuple"
        return Shape(kind, parts=parts(values), like=first) if known else _table(values)
    return _table(values)


def _table(values: Sequence[Any]) -> Shape:
    lists = [found for found in map(spans.opened, values) if found]
    if len(lists) < len(values) or len({kind for kind, _ in lists}) > 1 or lists[0][0] is range:
        return Shape("other")
    members = [one for _, slots in lists for one in spans.leaves(slots)]
    types: Types | None = None
    if all(is_finite(one) and "b" not in kinds(types_of(one)) for one in members):
        types = frozenset[type]().union(*map(types_of, members)) or FLOAT
    counts = [spans.extent(slots) for _, slots in lists]
    steady = all(len(slots) == 1 and spans.is_indexed(slots[0]) for _, slots in lists)
    steady = steady and all(difference(count, counts[0]) == "0" for count in counts)
    dtype = frozenset[type]().union(*(getattr(v, "types", None) or () for v in values))
    container = lists[0][0], dtype or None
    return Shape("table", types, count=counts[0] if steady else None, container=container)


def build(
    m: Machine, shape: Shape, term: Callable[[Carried], Expr], turns: Expr, *, fresh: bool = False
) -> Any:
    """A value of this shape, after so many turns. If `fresh`, it gets new placeholders first."""
    if fresh and shape.kind in ("number", "truth"):
        shape.carried = [Carried(Bound())]
    elif fresh and shape.kind == "table":
        shape.carried = [] if shape.count else [Carried(Bound("0"))]
        position = Bound("0", None if shape.grows else shape.count)
        shape.carried.append(Carried(Bound(takes_index=True), position))
    parts = [build(m, part, term, turns, fresh=fresh) for part in shape.parts]
    match shape.kind:
        case "number":
            return Real(term(shape.carried[0]), shape.types)
        case "truth":
            return Formula(by_cases(node("=", term(shape.carried[0]), "1")), shape.types)
        case "table":
            members = shape.carried[-1]
            count = shape.count or term(shape.carried[0])
            count = total(count, turns) if shape.grows else count
            index = Bound("0", count)
            member = Real(term(Carried(members.name, index)), shape.types)
            slot = spanning(Span(index, count, (member if shape.types else object(),)))
            return spans.sequence(m, shape.container[0], [slot], shape.container[1])
        case _ if any(part is UNREADABLE for part in parts) and shape.kind == "list":
            raise CannotFollow(
                "in a loop of symbolic length, a list that changes must hold numbers"
            )
        case _ if shape.kind == "other" or any(part is UNREADABLE for part in parts):
            return UNREADABLE
        case "tuple":
            return tuple.__new__(type(shape.like), parts)
        case "array":
            return shape.like.refilled(m, parts)
    return m.born(parts)


def steps(shape: Shape, old: Any, new: Any) -> list[Carried]:
    """The shape's placeholders, each with its first value and its next."""
    if new is UNREADABLE or shape.kind == "other":
        return []
    if shape.kind in ("number", "truth"):
        shape.carried[0].initial, shape.carried[0].step = term_expr(old), term_expr(new)
    elif shape.kind == "table":
        if not shape.types:
            raise CannotFollow(
                "in a loop of symbolic length, a list that is read must hold numbers"
            )
        old, new = (spans.opened(value)[1] for value in (old, new))  # type: ignore[index]
        *counted, members = shape.carried
        members.lengths = spans.length(old), spans.length(new)
        for one in counted:
            one.initial, one.step = members.lengths
        ends = (spans.member(value, members.position) for value in (old, new))
        members.initial, members.step = map(term_expr, ends)
    else:
        rows = (list(getattr(value, "flat", value)) for value in (old, new))
        return [one for row in zip(shape.parts, *rows, strict=True) for one in steps(*row)]
    return list(shape.carried)
