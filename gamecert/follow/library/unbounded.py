"""The sequences and functions that are variables."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias, overload

from gamecert.follow import spans
from gamecert.follow.binding import at_most, atoms, difference, is_plainly_at_most, less, total
from gamecert.follow.expression import (
    TRUE,
    Bound,
    FunctionName,
    Node,
    associate,
    is_recursive,
    node,
)
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rows import sealed, thawed
from gamecert.follow.term import INT, REAL, Number, Real, is_number, term_expr
from gamecert.follow.values import Span, Unknown, is_span, spanning
from gamecert.kernel.syntax import Expr

Nat: TypeAlias = Annotated[int, "at least 0"]


class Function:
    """As a parameter's annotation: any real function, `f(x)` or `f(x, y)`."""

    def __init__(self, name: str) -> None:
        self._name = FunctionName(name)

    def __call__(self, *arguments: Any) -> Real:
        return applied(self._name, arguments)

    def __repr__(self) -> str:
        return str(self._name)


class Seq:
    """As a parameter's annotation: a real number `g[t]`, or `g[t, k]`, for all integer indices."""

    __iter__ = None  # It has no end.

    def __init__(self, name: str) -> None:
        self._name = FunctionName(name)

    def __eq__(self, other: object) -> bool:
        raise CannotFollow("a Seq has no end, so it cannot be compared; compare x[:n]")

    __hash__ = object.__hash__

    @overload
    def __getitem__(self, index: slice | tuple[Any, slice]) -> list[Real]: ...
    @overload
    def __getitem__(self, index: "Number | tuple[Number, ...]") -> Real: ...
    def __getitem__(self, index: Any) -> Any:
        return applied(self._name, index if isinstance(index, tuple) else (index,))

    def __repr__(self) -> str:
        return str(self._name)


def name_of(variable: Function | Seq) -> FunctionName:
    return variable._name


def applied(name: FunctionName, arguments: Any) -> Real:
    if not arguments or not all(map(is_number, arguments)):
        raise CannotFollow(f"{name} takes numbers")
    if name.arity not in (None, len(arguments)):
        raise CannotFollow(f"{name} is given {name.arity} numbers, and then {len(arguments)}")
    name.arity = len(arguments)
    return Real(node("apply", name, *map(term_expr, arguments)))


@primitive(Function.__call__)
def _call(m: Machine, function: Function, *arguments: Any) -> Any:
    return m.split(arguments[0] if arguments else None, lambda _: function(*arguments))


primitive(Seq.__eq__)(lambda m, sequence, other: sequence == other)


@primitive(Seq.__getitem__)
def _item(m: Machine, sequence: Seq, index: Any) -> Any:
    def one(key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        for part in filter(is_number, parts):
            spans.whole(m, _less_members(part))
        sliced = [k for k, part in enumerate(parts) if type(part) is slice]
        if len(sliced) != 1:
            return sequence[key]
        [k] = sliced
        return _slice(m, parts[k], lambda i: sequence[(*parts[:k], Real(i, INT), *parts[k + 1 :])])

    return m.split(index, one)


def _less_members(index: Any) -> Any:
    """Of an index such as `order[t] + k`, the `k`. That makes `order` a sequence of integers."""
    if type(index) is not Real or index.types != REAL:
        return index
    rest = index.expr
    for atom, weight in atoms(index.expr):
        name = atom[1] if type(atom) is Node and atom[0] == "apply" else None
        if type(name) is FunctionName and not is_recursive(name) and weight.denominator == 1:
            name.indexes = True
            rest = difference(rest, associate("*", [str(weight), atom]))
    return 0 if rest == "0" else Real(rest)


def _slice(m: Machine, key: slice, at: Callable[[Expr], Any]) -> Any:
    step = 1 if key.step is None else key.step
    if type(step) is not int or step < 1:
        raise CannotFollow("a slice of a Seq needs a known step above 0")
    start = "0" if key.start is None else spans.whole(m, key.start)
    stop = None if key.stop is None else spans.whole(m, key.stop)
    if (stop not in (None, "0") and is_plainly_at_most(stop, "0")) or less(start, "0") is TRUE:
        raise CannotFollow("a Seq has no end to count back from; take x[:n] first")
    for end in filter(None, (start, stop)):  # In a list, a negative one would count from the end.
        m.insist(at_most("0", end))

    def member(k: Expr) -> Any:
        return at(total(start, associate("*", [str(step), k])))

    if stop is None:
        return Tail([spanning(Span(index := Bound("0"), "0", (member(index),)))])
    return m.born(spans.tabulated(spans.steps(difference(stop, start), step), member))


class Tail(Unknown):
    """`x[i:]` of a `Seq`, and what has been put before it. Its last span never ends."""

    __slots__ = ("slots",)

    def __init__(self, slots: list[Any]) -> None:
        self.slots = slots

    def after(self, m: Machine, slots: Sequence[Any]) -> "Tail":
        m.clamps |= any(is_span(s) and at_most("0", s.span.count) is not TRUE for s in slots)
        return Tail([*(sealed(m, slot) for slot in slots), *self.slots])

    def item(self, m: Machine, key: Any) -> Any:
        def at(position: Expr) -> Any:
            return spans.member(self.slots, position)

        if type(key) is not slice:
            m.insist(at_most("0", position := spans.whole(m, key)))
            return thawed(m, at(position))
        made = _slice(m, key, at)
        return made if type(made) is Tail else m.born([thawed(m, slot) for slot in made])


def as_function(value: Any) -> tuple[tuple[Bound], Expr] | None:
    """A sequence's member at any index in its range; None if it is no sequence."""
    slots = value.slots if type(value) is Tail else (spans.opened(value) or (None, None))[1]
    return None if slots is None else ((index := Bound(),), term_expr(spans.member(slots, index)))
