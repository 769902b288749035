"""A loop over a range with symbolic ends.

One turn is followed at a bound index, with a placeholder for all that a turn changes. That gives
each changed number's step, and `Recurrences` its value after the loop.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CellType
from typing import Any, NoReturn

from gamecert.follow import spans, state
from gamecert.follow.binding import clamped, difference, less, total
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
from gamecert.follow.objects import coalesced
from gamecert.follow.paths import Exit, Path
from gamecert.follow.recurrences import Carried, Recurrences
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import as_rows, containers, sealed
from gamecert.follow.shapes import Shape, build, shape_of, steps
from gamecert.follow.term import Symbolic
from gamecert.follow.values import (
    ABSENT,
    UNREADABLE,
    Choice,
    Maybe,
    Row,
    Span,
    Unreadable,
    guarded,
    is_span,
    replaced,
    spanning,
)
from gamecert.kernel.syntax import Expr

_MOST_PROBES = 12
_MOST_PEELED = 2  # as the two highest bids need


@dataclass
class _Variable:
    """A cell, a key of a dictionary or a member of an array; or else a whole list, in place."""

    place: Any
    key: Any
    values: list[Any]  # before the loop, and after each probe
    shape: Any = None
    start: Any = None  # what the last probe began with
    grows: bool = True  # It is a list, and each turn has made it longer by one.
    met: list[Any] = field(default_factory=list)  # as the probes left them; `values` has copies

    def note(self, m: Machine, before: Any, after: Any) -> None:
        self.met.append(after)
        self.values.append(after := coalesced(m, after))
        old, new = spans.opened(before), spans.opened(after)
        self.grows &= bool(
            old and new and difference(spans.length(new[1]), spans.length(old[1])) == "1"
        )

    def fitted(self) -> Shape:
        shape = shape_of(self.values)
        if shape.kind == "table" and self.grows:
            shape.count, shape.grows = spans.length(spans.opened(self.values[0])[1]), True  # type: ignore[index]
        return shape

    def get(self, content: Any) -> Any:
        if self.key is ABSENT:
            return content
        return content.get(self.key, ABSENT) if isinstance(content, dict) else content[self.key]

    def set(self, m: Machine, value: Any) -> None:
        if value is UNREADABLE and isinstance(self.place, list):
            raise CannotFollow(
                f"a {type(self.place).__name__} is changed in a loop of symbolic length"
            )
        if value is UNREADABLE and hasattr(self.place, "flat"):  # Reading a member checks nothing.
            raise Unreadable("in a loop of symbolic length, an array must hold finite numbers")
        m.touch(self.place)
        content = state.read(self.place)
        if self.key is not ABSENT:
            content[self.key] = value
        state.write(self.place, value if self.key is ABSENT else content)

    def held(self, values: list[Any]) -> Iterator[Any]:
        """The lists and arrays in these values of it, all of which a turn makes anew."""
        for value in values:
            yield from containers(tuple(value) if isinstance(self.place, list) else value)


def loop(m: Machine, low: Expr, high: Expr, body: Callable[[Expr], object]) -> None:
    """A variable may start as None or infinity, and be a number after a turn or two."""

    def after(turns: int) -> None:
        start = total(low, str(turns)) if turns else low

        def peeled() -> None:
            body(start)
            after(turns + 1)

        try:
            _Loop(m, Bound(start, high, after_first=turns == 1), body).run()
        except Unreadable:
            if turns == _MOST_PEELED:
                raise
            m.branch(less(start, high), peeled, lambda: None)

    after(0)


class _Loop:
    def __init__(self, m: Machine, index: Bound, body: Callable[[Expr], object]) -> None:
        self.m, self.index, self.body = m, index, body
        self.variables: dict[object, _Variable] = {}

    def run(self) -> None:
        m, index, births = self.m, self.index, self.m.births
        for _ in range(_MOST_PROBES):
            reads = m.unset_reads
            turn, _ = m.apart(self._probe)
            if self._is_stable(unread=reads == m.unset_reads):
                break
        else:
            raise CannotFollow("this loop's variables keep changing their shape")
        grown = self._grown(turn)
        carried = []
        for variable in self.variables.values():
            if id(variable) not in grown:
                carried += steps(variable.shape, variable.values[0], variable.values[-1])
        solved = Recurrences(index, carried, m.recursions, m.prefix)
        leaves = associate("or", (one.guard for one in turn.exits))

        def settle(at: Expr) -> None:
            for variable in self.variables.values():
                if id(variable) in grown:
                    added = sealed(m, tuple(grown[id(variable)]))
                    variable.set(m, [*variable.values[0], _appended(solved, added, index.low, at)])
                else:
                    turns = clamped(difference(at, index.low))
                    value = build(m, variable.shape, lambda one: solved.at(one.now, at), turns)
                    self._freeze(variable, [value, variable.values[0], *variable.met])
                    variable.set(m, value)

        def over(operator: str, body: Expr) -> Any:
            own = Bound(index.low, index.high)
            return node(operator, own, index.low, index.high, solved.at(body, own))

        def leave() -> NoReturn:
            targets = {one.junction for one in turn.exits}
            if len(targets) == 1 and self._only_answers(turn.exits, births):
                settle(index.high)
                m.park(turn.exits[0].junction, turn.exits[0].value)
            first = over("min", node("if", leaves, index, index.high))
            first.low, first.high = index.low, index.high
            settle(first)
            m.excused += 1  # What this turn must not do is asked of every turn already.
            outer = m.leaving
            m.leaving = dict.fromkeys(targets if len(targets) == 1 else (), m.path)
            try:
                self.body(first)
            finally:
                m.excused, m.leaving = m.excused - 1, outer
            m.discard()

        test = over("any", leaves) if turn.exits else FALSE
        solved.folds += [(test, leaves), (negate(test), leaves)]
        for one in solved.recursive:
            m.require(one.initial if one.position is None else _everywhere(one, one.initial, 0))
            # Inside a recursion nothing is undefined, not even a closed form that it reads.
            if not is_total(solved.at(one.step, index)):
                turn.obligations.add(
                    one.step if one.position is None else _everywhere(one, one.step, 1)
                )
        owed = m.path.obligations
        made = len(owed)
        self._require(turn, over)
        m.branch(test, leave, lambda: settle(index.high))
        inners = {id(inner.outer): inner for inner in turn.obligations}
        for obligation in owed[made:]:
            if inner := inners.get(id(obligation.term)):
                folds = (f for f, body in solved.folds if inner.is_among(needed([body])))
                obligation.carriers += folds

    def _require(self, turn: Path, over: Callable[[str, Expr], Any]) -> None:
        for inner in turn.obligations:
            inner.outer = over("all", defined(inner.term))
            self.m.require(inner.outer, inner)
        for failure in turn.failures or ():
            safe = associate("or", [negate(failure.guard), node("=", UNDEFINED, "0")])
            self.m.require(over("all", safe))
        for bit, safe in turn.doubts:
            self.m.doubt(over("all", safe), bit)

    def _probe(self) -> Path:
        """Follow one turn from any state of the shapes found so far, and note what it leaves."""
        m, births = self.m, self.m.births
        for variable in self.variables.values():
            variable.shape, turns = variable.fitted(), difference(self.index, self.index.low)
            variable.start = build(m, variable.shape, lambda one: one.now, turns, fresh=True)
            m.remade.update((id(one), one) for one in variable.held([variable.start]))
            variable.set(m, variable.start)
        value, turn = m.apart(lambda: self.body(self.index), exits=True)
        left = {} if value is ABSENT else {key: e[2] for key, e in turn.journal.items()}
        for key, (place, before, after) in turn.journal.items() if left else ():
            if m.birth(place) >= births:
                raise CannotFollow(
                    "this loop both replaces a list or an array and changes it in place"
                )
            for part in _changed(place, before, after):
                variable = _Variable(place, part, [])
                variable.start = variable.get(before)
                variable.values.append(variable.start)
                self.variables.setdefault((key, part), variable)
        for (key, _), variable in self.variables.items():  # type: ignore[misc]
            value = variable.get(left[key]) if key in left else variable.start
            if any(id(one) in turn.journal for one in variable.held([variable.values[0], value])):
                raise CannotFollow("this loop changes a list that has a second name; copy it first")
            variable.note(m, variable.start, value)
        return turn

    def _is_stable(self, *, unread: bool) -> bool:
        """A variable that had no value before needs no second probe, if none such was read."""
        for one in self.variables.values():
            if unread and type(one.place) is CellType and one.values[0] is ABSENT:
                one.shape = one.fitted()
        return all(one.shape == one.fitted() for one in self.variables.values())

    def _only_answers(self, exits: list[Exit], births: int) -> bool:
        """Whether leaving only gives True, or only False, as in `all`. Then no turn is replayed."""
        variables = self.variables.values()
        if not all(type(v.place) is CellType and v.shape.kind == "other" for v in variables):
            return False
        lost, answer = {id(variable.place) for variable in variables}, exits[0].value
        return type(answer) is bool and all(
            one.value is answer
            and all(id(place) in lost or self.m.birth(place) >= births for place in one.changed)
            for one in exits
        )

    def _grown(self, turn: Path) -> dict[int, list[Any]]:
        """What a turn appends to each list that it does not otherwise look at."""
        guards = [one.guard for one in (*turn.exits, *(turn.failures or ()))]
        exprs = [*guards, *(o.term for o in turn.obligations)]
        added = {}
        for variable in self.variables.values():
            new, start = variable.values[-1], variable.start
            table = isinstance(variable.place, list) and variable.shape.kind == "table"
            if table and len(new) > 1 and new[0] is start[0]:
                added[id(variable)] = new = new[1:]
            exprs += _mentioned(as_rows(new))
        read = frozenset().union(*map(free_in, exprs))
        return {
            id(variable): added[id(variable)]
            for variable in self.variables.values()
            if id(variable) in added and read.isdisjoint(c.name for c in variable.shape.carried)
        }

    def _freeze(self, variable: _Variable, values: list[Any]) -> None:
        """After no turn the new list would be the old one, so neither may change."""
        cause = "a list that a loop of symbolic length replaced is changed; copy it first"
        self.m.freeze(variable.held(values), cause)
        self.m.remade.update((id(one), one) for one in variable.held(values[:1]))


def _appended(solved: Recurrences, added: tuple[Any, ...], low: Expr, high: Expr) -> Maybe:
    """The span of what the turns from `low` up to `high` append."""
    position, index = Bound("0", difference(high, low)), Bound(low, high)
    shifted = total(low, position)
    slot = spanning(Span(position, position.high, replaced(added, lambda e: solved.at(e, shifted))))
    if low != "0":
        slot.origin = index, replaced(added, lambda e: solved.at(e, index))
    return slot


def _everywhere(one: Carried, member: Expr, which: int) -> Expr:
    assert one.position is not None
    return node("all", one.position, "0", one.lengths[which], defined(member))


def _changed(place: Any, before: Any, after: Any) -> Iterator[Any]:
    if type(place) in (CellType, state.Slot):
        yield from [ABSENT] * (before is not after)
    elif isinstance(place, list):
        yield from [ABSENT] * (list(map(id, before)) != list(map(id, after)))
    elif isinstance(place, dict):
        old, new = list(after)[: len(before)], list(after)[len(before) :]
        if old != list(before) or any(type(key) is not str for key in new):
            raise CannotFollow("a dictionary changes its keys in a loop of symbolic length")
        yield from (key for key in after if before.get(key, ABSENT) is not after[key])
    elif hasattr(place, "flat"):
        yield from (k for k, old in enumerate(before) if old is not after[k])
    else:
        raise CannotFollow(f"a {type(place).__name__} is changed in a loop of symbolic length")


def _mentioned(value: Any) -> Iterator[Expr]:
    """The expressions in it. Other objects are passed over: no later code can read them."""
    if isinstance(value, Symbolic):
        yield value.expr
    elif is_span(value):
        yield value.span.count
        yield from _mentioned(value.span.slots)
    elif type(value) is Choice or (type(value) is Maybe and value is not UNREADABLE):
        for guard, one in getattr(value, "options", None) or [guarded(value)]:
            yield guard
            yield from _mentioned(one)
    elif isinstance(value, tuple | Row):
        yield from (
            expr
            for one in (value if isinstance(value, tuple) else value.slots)
            for expr in _mentioned(one)
        )
