"""Undoes what code that runs natively changes among the user's own objects."""

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from operator import is_
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from gamecert.follow import state
from gamecert.follow.reachable import Scope, is_own_class, reachable
from gamecert.follow.values import ABSENT

CACHED = type(cache(len))
_HOLDERS = (type, FunctionType, SimpleNamespace, CACHED, partial, cached_property, staticmethod)


@contextmanager
def undone(values: Iterable[Any]) -> Iterator[None]:
    """On leaving, all that these values reach is as it was. A library's objects are left alone."""
    steps = [step for value, _ in reachable(values, stop=_is_foreign) for step in _undoing(value)]
    try:
        yield
    finally:
        for step in steps:
            step()


def _is_foreign(value: Any) -> bool:
    holds = isinstance(value, (*_HOLDERS, classmethod, dict))
    return hasattr(value, "__dict__") and not holds and not is_own_class(type(value))


def _undoing(value: Any) -> Iterator[Callable[[], None]]:
    if type(value) is Scope:
        yield partial(
            _bind, value.variables, {n: value.variables.get(n, ABSENT) for n in value.names}
        )
    elif type(value) is CACHED:
        if not value.cache_info().currsize:
            yield value.cache_clear
    elif isinstance(value, type):
        if is_own_class(value):
            yield partial(_put_attributes, value, dict(vars(value)))
    elif isinstance(value, OrderedDict):  # It keeps its order apart from the dictionary's.
        yield partial(_put_in_order, value, list(OrderedDict.items(value)))
    elif isinstance(value, CellType | dict | list | set | deque):
        yield partial(_put, value, state.read(value))
    elif type(value).__name__ == "ndarray":
        if value.flags.writeable:
            yield partial(value.__setitem__, ..., value.copy())
    elif is_own_class(type(value)):
        for name in state.slot_names(type(value)):
            yield partial(_put, slot := state.Slot(value, name), state.read(slot))


def _put(place: Any, content: Any) -> None:
    def flat(one: Any) -> list[Any]:
        if type(place) in (CellType, state.Slot):
            return [one]
        return [*one, *one.values()] if isinstance(place, dict) else one

    now, before = flat(state.read(place)), flat(content)
    if len(now) != len(before) or not all(map(is_, now, before)):
        state.write(place, content)


def _put_attributes(kind: type, attributes: dict[str, Any]) -> None:
    for name in vars(kind).keys() | attributes.keys():
        if not name.startswith("__"):  # Python adds some of these when they are first read.
            _put(state.Slot(kind, name), attributes.get(name, ABSENT))


def _put_in_order(mapping: OrderedDict[Any, Any], items: list[Any]) -> None:
    OrderedDict.clear(mapping)
    for key, value in items:
        OrderedDict.__setitem__(mapping, key, value)


def _bind(variables: dict[str, Any], values: dict[str, Any]) -> None:
    for name, value in values.items():
        if value is not ABSENT:
            variables[name] = value
        elif not isinstance(variables.get(name), ModuleType):  # An import cannot be undone.
            variables.pop(name, None)
