"""Ranges with symbolic ends, and the sequences and functions that are variables."""

from typing import Any

from gamecert.follow import spans
from gamecert.follow.binding import difference, total
from gamecert.follow.expression import Bound, FunctionName, node
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.merging import Span, spanning
from gamecert.follow.refusal import CannotFollow, Inexact
from gamecert.follow.term import INT, Real, is_number, term_expr


class Unbounded(list[Any]):
    """`range(start, stop)` with a symbolic end, as a list that nothing may change."""

    def __eq__(self, other: object) -> bool:
        raise CannotFollow("a range with a symbolic end cannot be compared")

    __ne__ = __eq__


def make_range(m: Machine, *ends: Any) -> Unbounded:
    start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
    if type(step) is not int or abs(step) != 1:
        raise Inexact("a range with a symbolic end must have the step 1 or -1")
    first, last = spans.whole(m, start), spans.whole(m, stop)
    count = difference(*(last, first)[::step])
    index = Bound("0", count)
    member = Real((total if step > 0 else difference)(first, index), INT)
    made = Unbounded([spanning(Span(index, count, (member,)))])

    m.freeze([m.born(made)], "a range cannot be changed")
    return made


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

    def __getitem__(self, index: Any) -> Real:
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


@primitive(Seq.__getitem__)
def _item(m: Machine, sequence: Seq, index: Any) -> Any:
    if type(index) is not slice:
        return m.split(index, sequence.__getitem__)
    if index.stop is None or index.step is not None:
        raise CannotFollow("a slice of a Seq needs an end, and takes no step")
    [slot] = make_range(m, 0 if index.start is None else index.start, index.stop)
    position, count, (member,) = slot.span
    return m.born([spanning(Span(position, count, (sequence[member],)))])
