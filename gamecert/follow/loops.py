"""A loop over a range with symbolic ends.

One turn is followed at a bound index, with a placeholder for all that a turn changes. That gives
each changed number's step, and `Recurrences` its value after the loop.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CellType
from typing import Any, NoReturn

from gamecert.follow import spans, state
from gamecert.follow.binding import difference, less, total
from gamecert.follow.expression import (
    FALSE,
    UNDEFINED,
    Bound,
    associate,
    defined,
    free_in,
    is_total,
    needed,
    negate,
    node,
)
from gamecert.follow.machine import Machine
from gamecert.follow.merging import (
    ABSENT,
    UNREADABLE,
    Choice,
    Maybe,
    Span,
    Unreadable,
    is_finite,
    is_span,
    replaced,
    spanning,
    types_of,
)
from gamecert.follow.objects import coalesced
from gamecert.follow.paths import Path
from gamecert.follow.recurrences import Carried, Recurrences
from gamecert.follow.refusal import Inexact
from gamecert.follow.scalars import kinds
from gamecert.follow.term import FLOAT, Formula, Real, Types, is_truth, term_expr
from gamecert.kernel.syntax import Expr

_MOST_PROBES = 12


@dataclass
class _Shape:
    """What is common to all the values that one place holds during the loop."""

    kind: str  # number, truth, tuple, list, array, table (a list of symbolic length) or other
    types: Types = FLOAT
    parts: list["_Shape"] = field(default_factory=list)
    count: Expr = None  # a table's length, if that stays as it is
    like: Any = field(default=None, compare=False)
    carried: list[Carried] = field(default_factory=list, compare=False)


@dataclass
class _Variable:
    """A cell, a key of a dictionary or a member of an array; or else a whole list, in place."""

    place: Any
    key: Any
    values: list[Any]  # before the loop, and after each probe
    shape: _Shape | None = None
    start: Any = None  # what the last probe began with

    def get(self, content: Any) -> Any:
        if self.key is ABSENT:
            return content
        return content.get(self.key, ABSENT) if isinstance(content, dict) else content[self.key]

    def set(self, m: Machine, value: Any) -> None:
        m.touch(self.place)
        content = state.read(self.place)
        if self.key is not ABSENT:
            content[self.key] = value
        state.write(self.place, value if self.key is ABSENT else content)

    def held(self, values: list[Any]) -> Iterator[Any]:
        """The lists and arrays in these values of it, all of which a turn makes anew."""
        for value in values:
            yield from _containers(tuple(value) if isinstance(self.place, list) else value)


def loop(m: Machine, low: Expr, high: Expr, body: Callable[[Expr], object]) -> None:
    def peeled() -> None:
        body(low)
        _Loop(m, Bound(total(low, "1"), high, after_first=True), body).run()

    try:
        _Loop(m, Bound(low, high), body).run()
    except Unreadable:  # A variable starts as None or infinity, and is a number after one turn.
        m.branch(less(low, high), peeled, lambda: None)


class _Loop:
    def __init__(self, m: Machine, index: Bound, body: Callable[[Expr], object]) -> None:
        self.m, self.index, self.body = m, index, body
        self.variables: dict[object, _Variable] = {}

    def run(self) -> None:
        m, index = self.m, self.index
        for _ in range(_MOST_PROBES):
            turn, _ = m.apart(self._probe)
            if self._is_stable():
                break
        else:
            raise Inexact("this loop's variables keep changing their shape")
        grown = self._grown(turn)
        carried = []
        for variable in self.variables.values():
            if id(variable) not in grown:
                carried += _steps(variable.shape, variable.values[0], variable.values[-1])
        solved = Recurrences(index, carried, m.recursions)
        leaves = associate("or", turn.exits)

        def settle(at: Expr) -> None:
            for variable in self.variables.values():
                if id(variable) in grown:
                    count = difference(at, index.low)
                    own = Bound("0", count)
                    shifted = total(index.low, own)
                    slots = [_each(x, lambda e: solved.at(e, shifted)) for x in grown[id(variable)]]  # noqa: B023
                    variable.set(m, [*variable.values[0], spanning(Span(own, count, tuple(slots)))])
                else:
                    value = _build(m, variable.shape, lambda one: solved.at(one.now, at))
                    self._freeze(variable, [value, *variable.values])
                    variable.set(m, value)

        def over(operator: str, body: Expr) -> Any:
            own = Bound(index.low, index.high)
            return node(operator, own, index.low, index.high, solved.at(body, own))

        def leave() -> NoReturn:
            first = over("min", node("if", leaves, index, index.high))
            first.low, first.high = index.low, index.high
            settle(first)
            m.excused += 1  # What this turn must not do is asked of every turn already.
            try:
                self.body(first)
            finally:
                m.excused -= 1
            m.discard()

        test = over("any", leaves) if turn.exits else FALSE
        solved.folds += [(test, leaves), (negate(test), leaves)]
        for one in solved.recursive:
            m.require(one.initial if one.position is None else _everywhere(one, one.initial, 0))
            if not is_total(one.step):  # Inside a recursion, nothing is undefined.
                turn.obligations.add(
                    one.step if one.position is None else _everywhere(one, one.step, 1)
                )
        owed = m.path.obligations
        made = len(owed)
        self._require(turn, over)
        m.branch(test, leave, lambda: settle(index.high))
        for obligation, inner in zip(owed[made:], turn.obligations, strict=False):
            folds = (f for f, body in solved.folds if inner.is_among(needed([body])))
            obligation.carriers += folds if obligation.term is getattr(inner, "outer", None) else ()

    def _require(self, turn: Path, over: Callable[[str, Expr], Any]) -> None:
        for inner in turn.obligations:
            inner.outer = over("all", defined(inner.term))
            self.m.require(inner.outer)
        for failure in turn.failures or ():
            safe = associate("or", [negate(failure.guard), node("=", UNDEFINED, "0")])
            self.m.require(over("all", safe))

    def _probe(self) -> Path:
        """Follow one turn from any state of the shapes found so far, and note what it leaves."""
        m, births = self.m, self.m.births
        for variable in self.variables.values():
            variable.shape = _shape(variable.values, self.index)
            variable.start = _build(m, variable.shape, lambda one: one.now, fresh=True)
            m.remade.update((id(one), one) for one in variable.held([variable.start]))
            variable.set(m, variable.start)
        value, turn = m.apart(lambda: self.body(self.index), exits=True)
        left = {} if value is ABSENT else {key: e[2] for key, e in turn.journal.items()}
        for key, (place, before, after) in turn.journal.items() if left else ():
            if m.birth(place) >= births:
                raise Inexact("this loop both replaces a list or an array and changes it in place")
            for part in _changed(place, before, after):
                variable = _Variable(place, part, [])
                variable.values.append(variable.get(before))
                self.variables.setdefault((key, part), variable)
        for (key, _), variable in self.variables.items():  # type: ignore[misc]
            value = variable.get(left[key]) if key in left else variable.start
            if any(id(one) in turn.journal for one in variable.held([variable.values[0], value])):
                raise Inexact("this loop changes a list that has a second name; copy it first")
            variable.values.append(coalesced(m, value))
        return turn

    def _is_stable(self) -> bool:
        return all(v.shape == _shape(v.values, self.index) for v in self.variables.values())

    def _grown(self, turn: Path) -> dict[int, list[Any]]:
        """What a turn appends to each list that it does not otherwise look at."""
        guards = [*turn.exits, *(f.guard for f in turn.failures or ())]
        exprs = [*guards, *(o.term for o in turn.obligations)]
        added = {}
        for variable in self.variables.values():
            new, start = variable.values[-1], variable.start
            table = isinstance(variable.place, list) and variable.shape.kind == "table"  # type: ignore[union-attr]
            if table and len(new) > 1 and new[0] is start[0]:
                added[id(variable)] = new = new[1:]
            _each(new, lambda expr: exprs.append(expr) or expr, strict=False)  # type: ignore[func-returns-value]
        read = frozenset().union(*map(free_in, exprs))
        return {
            id(variable): added[id(variable)]
            for variable in self.variables.values()
            if id(variable) in added and read.isdisjoint(c.name for c in variable.shape.carried)  # type: ignore[union-attr]
        }

    def _freeze(self, variable: _Variable, values: list[Any]) -> None:
        """After no turn the new list would be the old one, so neither may change."""
        cause = "a list that a loop of symbolic length replaced is changed; copy it first"
        self.m.freeze(variable.held(values), cause)
        self.m.remade.update((id(one), one) for one in variable.held(values[:1]))


def _everywhere(one: Carried, member: Expr, which: int) -> Expr:
    assert one.position is not None
    return node("all", one.position, "0", one.lengths[which], defined(member))


def _changed(place: Any, before: Any, after: Any) -> Iterator[Any]:
    if type(place) in (CellType, state.Slot):
        yield from [ABSENT] * (before is not after)
    elif isinstance(place, list):
        yield from [ABSENT] * (list(map(id, before)) != list(map(id, after)))
    elif isinstance(place, dict):
        if before.keys() - after.keys() or any(
            type(key) is not str for key in after.keys() - before
        ):
            raise Inexact("a dictionary changes its keys in a loop of symbolic length")
        yield from (key for key in after if before.get(key, ABSENT) is not after[key])
    elif hasattr(place, "flat"):
        yield from (k for k, old in enumerate(before) if old is not after[k])
    else:
        raise Inexact(f"a {type(place).__name__} is changed in a loop of symbolic length")


def _containers(value: Any) -> Iterator[Any]:
    if type(value) is Choice:
        value = tuple(option for _, option in value.options)
    if hasattr(value, "stands_for"):
        while value.base is not None:
            value = value.base
        yield value
    elif isinstance(value, list | tuple):
        yield from [value] * isinstance(value, list)
        yield from (one for member in value for one in _containers(member))


def _each(value: Any, change: Callable[[Expr], Expr], *, strict: bool = True) -> Any:
    """A value with each expression in it changed. Unless `strict`, it is only looked through."""
    if not strict and (isinstance(value, list) or hasattr(value, "stands_for")):
        value = tuple(getattr(value, "flat", value))
    if not strict and isinstance(value, tuple):
        return [_each(member, change, strict=False) for member in value]
    if not strict and not (is_finite(value) or (type(value) is Maybe and value is not UNREADABLE)):
        return value
    return replaced(value, change)


def _shape(values: Sequence[Any], index: Bound) -> _Shape:
    first = values[0]

    def parts(rows: Sequence[Sequence[Any]]) -> list[_Shape]:
        return [_shape(column, index) for column in zip(*rows, strict=True)]

    if all(map(is_finite, values)):
        types = frozenset[type]().union(*map(types_of, values))
        return _Shape("truth" if all(map(is_truth, values)) else "number", types)
    if any(type(value) is not type(first) for value in values):
        return _Shape("other")
    if isinstance(first, tuple) and len(set(map(len, values))) == 1:
        return _Shape("tuple", parts=parts(values), like=first)
    if hasattr(first, "stands_for") and len({(v.shape, v.types is None) for v in values}) == 1:
        return _Shape("array", parts=parts([list(value.flat) for value in values]), like=first)
    if type(first) is not list:
        return _Shape("other")
    if len(set(map(len, values))) == 1 and not any(Maybe in map(type, v) for v in values):
        return _Shape("list", parts=parts(values))
    types = frozenset[type]().union(*(types_of(one) for v in values for one in _numbers(v)))
    counts = [v[0].span.count if len(v) == 1 and is_span(v[0]) else None for v in values]
    steady = all(
        count is not None and difference(count, counts[0] or "0") == "0" for count in counts
    )
    return _Shape("table", types or FLOAT, count=counts[0] if steady else None)


def _numbers(slots: Sequence[Any]) -> Iterator[Any]:
    for slot in slots:
        if type(slot) is Maybe:
            yield from _numbers(slot.span.slots if is_span(slot) else [slot.value])
        elif is_finite(slot):
            yield slot


def _build(m: Machine, shape: Any, term: Callable[[Carried], Expr], *, fresh: bool = False) -> Any:
    """A value of this shape. If `fresh`, its numbers get new placeholders first."""
    if fresh and shape.kind in ("number", "truth"):
        shape.carried = [Carried(Bound())]
    elif fresh and shape.kind == "table":
        shape.carried = [] if shape.count else [Carried(Bound("0"))]
        position = Bound("0", shape.count)
        shape.carried.append(Carried(Bound(takes_index=True), position))
    parts = [_build(m, part, term, fresh=fresh) for part in shape.parts]
    match shape.kind:
        case "number":
            return Real(term(shape.carried[0]), shape.types)
        case "truth":
            return Formula(node("=", term(shape.carried[0]), "1"), shape.types)
        case "table":
            members = shape.carried[-1]
            count = shape.count or term(shape.carried[0])
            index = Bound("0", count)
            member = Real(term(Carried(members.name, index)), shape.types)
            return m.born([spanning(Span(index, count, (member,)))])
        case _ if any(part is UNREADABLE for part in parts) and shape.kind == "list":
            raise Inexact("in a loop of symbolic length, a list that changes must hold numbers")
        case _ if shape.kind == "other" or any(part is UNREADABLE for part in parts):
            return UNREADABLE
        case "tuple":
            return tuple.__new__(type(shape.like), parts)
        case "array":
            return shape.like.refilled(m, parts)
    return m.born(parts)


def _steps(shape: Any, old: Any, new: Any) -> list[Carried]:
    """The shape's placeholders, each with its first value and its next."""
    if new is UNREADABLE or shape.kind == "other":
        return []
    if shape.kind in ("number", "truth"):
        shape.carried[0].initial, shape.carried[0].step = term_expr(old), term_expr(new)
    elif shape.kind == "table":
        *counted, members = shape.carried
        for one in counted:
            one.initial, one.step = spans.length(old), spans.length(new)
        ends = [spans.member(value, members.position) for value in (old, new)]
        if not all(is_finite(end) and "b" not in kinds(types_of(end)) for end in ends):
            raise Inexact("in a loop of symbolic length, a list that is read must hold numbers")
        members.lengths = spans.length(old), spans.length(new)
        members.initial, members.step = map(term_expr, ends)
    else:
        rows = (list(getattr(value, "flat", value)) for value in (old, new))
        return [one for row in zip(shape.parts, *rows, strict=True) for one in _steps(*row)]
    return list(shape.carried)
