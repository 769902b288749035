"""The interpreter's stand-ins for values, and for members, that depend on the variables."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from gamecert.follow.binding import Substitution, substitute
from gamecert.follow.expression import (
    FALSE,
    TRUE,
    Bound,
)
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import (
    Float,
    Symbolic,
    Types,
    is_number,
)
from gamecert.kernel.syntax import Expr

ABSENT: Any = object()
"""The content of a variable, an attribute or a key that is not set."""


class Unknown:
    """A stand-in that only the interpreter may look at."""

    __slots__ = ()

    def _refuse(self, *_: object) -> NoReturn:
        raise CannotFollow("a value that depends on the variables cannot be used like this")

    __bool__ = __eq__ = _refuse
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "(a value that depends on the variables)"


class Choice(Unknown):
    """One of several values. The guards exclude one another, and one of them holds."""

    __slots__ = ("options",)

    def __init__(self, options: Sequence[tuple[Expr, Any]]) -> None:
        self.options = options


class Maybe(Unknown):
    """A member of a list or set, or a key's or variable's value, present where a guard holds."""

    __slots__ = ("guard", "origin", "span", "value")
    span: "Span"
    origin: tuple[Bound, tuple[Any, ...]]  # a span's slots at the index of the loop that made it

    def __init__(self, guard: Expr, value: Any) -> None:
        self.guard, self.value = guard, value

    def __getattr__(self, name: str) -> NoReturn:
        """A span and `UNREADABLE` have no guard, so whatever does not know them refuses them."""
        if name not in ("guard", "value"):
            raise AttributeError(name)
        if is_span(self):
            raise CannotFollow(
                "this cannot be done to a list or a range of symbolic length; "
                "sum, max, min, all and any take one"
            )
        raise Unreadable(
            "a loop of symbolic length sets this variable; to be read in a later turn or after "
            "the loop, it must hold numbers in one shape from the start"
        )


class Unreadable(CannotFollow):
    """A variable was read whose value a loop of symbolic length has lost."""


class Span(NamedTuple):
    """A run of a list's members: these, for each index from 0 up to the count."""

    index: Bound  # type: ignore[assignment]
    count: Expr
    slots: tuple[Any, ...]


UNREADABLE = object.__new__(Maybe)


class Spanned(Unknown):
    """A tuple, a range or a NumPy vector of symbolic length. `kind` is the type that it stands for.

    A view has the `store` of its base, and a `window` that picks its own slots from there.
    """

    __slots__ = ("fields", "kind", "store", "types", "window")

    def __init__(self, kind: type, store: list[Any], types: Any = None, window: Any = list) -> None:
        self.kind, self.store, self.types, self.window = kind, store, types, window
        self.fields: dict[str, Any] = {}

    @property
    def slots(self) -> list[Any]:
        return self.window(self.store)  # type: ignore[no-any-return]


class Row(Unknown):
    """A list or an array inside a span. Each reading of it makes a copy that may not change."""

    __slots__ = ("rebuild", "slots")

    def __init__(self, slots: tuple[Any, ...], rebuild: Callable[..., Any]) -> None:
        self.slots, self.rebuild = slots, rebuild


def has_span(value: Any) -> bool:
    """Whether it is a sequence of symbolic length."""
    return type(value) is Spanned or (
        isinstance(value, list)
        and Maybe in map(type, list.__iter__(value))
        and any(map(is_span, list.__iter__(value)))
    )


def spanning(span: Span) -> Maybe:
    slot = object.__new__(Maybe)
    slot.span = span
    return slot


def is_span(slot: Any) -> bool:
    return type(slot) is Maybe and hasattr(slot, "span")


def replaced(value: Any, change: Substitution | Callable[[Expr], Expr]) -> Any:
    """A member of a span, with each expression in it changed."""
    of = change if callable(change) else lambda expr: substitute(expr, change)
    if isinstance(value, Symbolic):
        return type(value)(of(value.expr), value.types)
    if is_span(value):
        index, count, slots = value.span
        own = Bound("0", count := of(count))
        inner = (replaced(replaced(slot, {index: own}), of) for slot in slots)
        return spanning(Span(own, count, tuple(inner)))
    if type(value) is Maybe:
        return Maybe(of(value.guard), replaced(value.value, of))
    if isinstance(value, tuple):
        return tuple.__new__(type(value), (replaced(member, of) for member in value))
    if type(value) is Row:
        return Row(replaced(value.slots, of), value.rebuild)
    if type(value) is Choice:
        return Choice([(of(guard), replaced(one, of)) for guard, one in value.options])
    if is_number(value) or isinstance(value, str | None):
        return value
    raise CannotFollow(
        "a list of symbolic length may hold numbers, and tuples, lists and arrays of them; "
        "one that a loop both changes and reads may hold numbers alone"
    )


class Text(Unknown):
    """A string with a symbolic value in it. It may be printed, or be an error's message."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "(a message that depends on the variables)"


def types_of(value: object) -> Types:
    return value.types if isinstance(value, Symbolic | Float) else frozenset({type(value)})


def is_finite(value: object) -> bool:
    """Whether it is a real number, known or not."""
    return is_number(value) and (not isinstance(value, float) or math.isfinite(value))


def guarded(slot: Any) -> tuple[Expr, Any]:
    if type(slot) is Maybe:
        return slot.guard, slot.value
    return (FALSE if slot is ABSENT else TRUE), slot


def maybe(guard: Expr, value: Any) -> Any:
    return value if guard is TRUE else ABSENT if guard is FALSE else Maybe(guard, value)
