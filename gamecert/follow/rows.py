"""Lists and arrays inside a list of symbolic length. They keep no identity, so they are frozen."""

from collections.abc import Callable, Iterator
from typing import Any

from gamecert.follow.machine import Machine
from gamecert.follow.spans import opened, sequence
from gamecert.follow.values import UNREADABLE, Choice, Maybe, Row, Spanned, is_span


def containers(value: Any) -> Iterator[Any]:
    """The lists and the arrays' memories that a value is, or holds."""
    if type(value) is Choice:
        value = tuple(option for _, option in value.options)
    if type(value) is Maybe and value is not UNREADABLE and not is_span(value):
        yield from containers(value.value)
    elif type(value) is Spanned:
        yield from containers(value.store)
    elif hasattr(value, "stands_for"):
        while value.base is not None:
            value = value.base
        yield value
    elif isinstance(value, list | tuple):
        yield from [value] * isinstance(value, list)
        yield from (one for member in value for one in containers(member))


def sealed(m: Machine, value: Any) -> Any:
    """A value as a span holds it. A span keeps no identity, so nothing in it may change now."""
    m.freeze(containers(value), "a list or an array inside a list of symbolic length is changed")
    return as_rows(value)


def as_rows(value: Any) -> Any:
    if type(value) is list or type(value) is Spanned:
        kind, members = opened(value) or (list, [])
        slots, types = tuple(map(as_rows, members)), getattr(value, "types", None)
        return Row(slots, lambda m, members: sequence(m, kind, members, types))
    if hasattr(value, "stands_for"):
        return Row(tuple(value.flat), value.refilled)
    return _within(value, as_rows)


def thawed(m: Machine, value: Any) -> Any:
    """A member that has been read from a span, as the code sees it."""
    if type(value) is not Row:
        return _within(value, lambda one: thawed(m, one))
    made = value.rebuild(m, [thawed(m, slot) for slot in value.slots])
    sealed(m, made)
    m.remade.update((id(one), one) for one in containers(made))
    return made


def _within(value: Any, change: Callable[[Any], Any]) -> Any:
    """With each direct part changed. What a span holds is left as it is."""
    if type(value) is Choice:
        return Choice([(guard, change(one)) for guard, one in value.options])
    if type(value) is Maybe and value is not UNREADABLE and not is_span(value):
        return Maybe(value.guard, change(value.value))
    if isinstance(value, tuple) and not hasattr(value, "__dict__"):
        return tuple.__new__(type(value), map(change, value))
    return value
