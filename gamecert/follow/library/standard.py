"""What is followed of `functools`, `operator`, `dataclasses`, `copy`, `logging` and `warnings`."""

import copy
import dataclasses
import functools
import logging
import operator
import warnings
from types import FunctionType, SimpleNamespace
from typing import Any

from gamecert.follow import objects, spans, state
from gamecert.follow.attributes import attribute
from gamecert.follow.expression import FALSE
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.set_order import Table, note_new, table_of
from gamecert.follow.term import is_number
from gamecert.follow.values import ABSENT, Choice, Maybe, Unknown

for _level in ("debug", "info", "warning", "error"):
    primitive(getattr(logging, _level), getattr(logging.Logger, _level))(lambda m, *_, **__: None)
primitive(functools.cache)(lambda m, function: m.split(function, functools.cache))
equivalent(functools.wraps)(lambda inner: lambda outer: functools.update_wrapper(outer, inner))


@primitive(warnings.warn)
def _warn(m: Machine, message: Any, category: Any = None, *_: Any, **__: Any) -> None:
    if category is not None and not (isinstance(category, type) and issubclass(category, Warning)):
        raise CannotFollow("a warning's category must be a known subclass of Warning")
    kind = type(message) if isinstance(message, Warning) else category or UserWarning
    if any(issubclass(kind, one) for one in m.alarms):
        m.insist(FALSE)  # A filter may make it an error, so the hypotheses must rule it out.


@primitive(functools.update_wrapper)
def _update_wrapper(m: Machine, wrapper: Any, wrapped: Any) -> Any:
    if type(wrapper) is not FunctionType or m.birth(vars(wrapper)) < 0 or type(wrapped) is Choice:
        raise CannotFollow("only a function that was made inside the claim can be made a wrapper")
    return functools.update_wrapper(wrapper, wrapped)


@equivalent(functools.lru_cache)
def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return _cached(maxsize, 128) if callable(maxsize) else lambda f: _cached(f, maxsize)


def _cached(function: Any, maxsize: int | None) -> Any:
    return functools.lru_cache(maxsize)(function)


@primitive(_cached)
def _cache_of(m: Machine, function: Any, maxsize: Any) -> Any:
    return m.split(function, lambda one: m.natively(_cached, one, maxsize))


@primitive(functools.partial)
def _partial(m: Machine, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return m.split(function, lambda one: m.natively(functools.partial, one, *arguments, **keywords))


@primitive(operator.itemgetter)
def _itemgetter(m: Machine, *keys: Any) -> Any:
    return m.natively(operator.itemgetter, *keys)


@primitive(operator.attrgetter)
def _attrgetter(m: Machine, *names: Any) -> Any:
    return m.natively(operator.attrgetter, *names)


@primitive(operator.itemgetter.__call__, operator.attrgetter.__call__)
def _get(m: Machine, getter: Any, value: Any, /) -> Any:
    def one(key: Any) -> Any:
        if isinstance(getter, operator.itemgetter):
            return objects.item(m, value, key)
        return functools.reduce(lambda x, name: attribute(m, x, name), key.split("."), value)

    parts = tuple(map(one, getter.__reduce__()[1]))
    return parts[0] if len(parts) == 1 else parts


@primitive(SimpleNamespace)
def _namespace(m: Machine, /, **members: Any) -> Any:
    made = m.born(SimpleNamespace(**members))
    m.born(vars(made))
    return made


@primitive(dataclasses.replace)
def _replace(m: Machine, old: Any, /, **changes: Any) -> Any:
    def made(kind: Any) -> Any:
        kept = (f.name for f in m.natively(dataclasses.fields, kind) if f.init)
        fields = {name: attribute(m, old, name) for name in kept if name not in changes}
        return m.call(kind, **fields, **changes)

    return m.split(m.call(type, old), made)


@primitive(copy.copy)
def _copy(m: Machine, value: Any) -> Any:
    return m.split(objects.coalesced(m, value), lambda one: _copied(m, one, None))


@primitive(copy.deepcopy)
def _deep_copy(m: Machine, value: Any) -> Any:
    return _copied(m, value, {})


@primitive(copy.copy, copy.deepcopy, spans=True)
def _copy_of_numbers(m: Machine, value: Any) -> Any:
    found = spans.opened(value)
    if found is None or found[0] is range or not all(map(is_number, spans.leaves(found[1]))):
        return spans.refuse("a copy of more than numbers")
    return spans.sequence(m, *found, getattr(value, "types", None))


def _copied(m: Machine, value: Any, copies: dict[int, Any] | None) -> Any:
    """A deep copy, if there is a table of the copies so far."""

    def member(one: Any) -> Any:
        return one if copies is None else _copied(m, one, copies)

    if copies is not None and id(value) in copies:
        return copies[id(value)]
    if type(value) is Maybe:
        return Maybe(value.guard, member(value.value))
    if type(value) is Choice:
        return Choice([(guard, member(one)) for guard, one in value.options])
    if value is None or value is ABSENT or is_number(value) or hasattr(type(value), "__members__"):
        return value
    if isinstance(value, str | tuple | frozenset) and getattr(value, "__dict__", None):
        raise CannotFollow(f"a copy of a {type(value).__name__} with attributes cannot be followed")
    if isinstance(value, str | range | type | FunctionType):
        return value
    if isinstance(value, frozenset):
        members = [member(one) for one in value]
        if all(map(operator.is_, members, value)):
            return value
        m.unordered.add(id(made := frozenset.__new__(type(value), members)))
        return note_new(m, made, Table.SHUFFLED)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(member, value))
    made = _empty_like(m, value)
    if copies is not None:
        copies[id(value)] = made
    if isinstance(value, set):
        note_new(m, made, table_of(m, value))
    if id(value) in m.unordered or isinstance(value, set):
        m.unordered.add(id(made))
    if isinstance(value, dict):
        state.write(made, {member(key): member(one) for key, one in dict.items(value)})
    elif isinstance(value, list | set):
        state.write(made, [member(one) for one in state.read(value)])
    elif not hasattr(made, "stands_for"):
        vars(made).update({name: member(one) for name, one in vars(value).items()})
        if id(vars(value)) in m.unordered:
            m.unordered.add(id(vars(made)))
    return made


def _empty_like(m: Machine, value: Any) -> Any:
    kind = type(value)
    if kind in (list, dict, set):
        return m.born(kind())
    if kind.__name__ in ("Array", "ndarray") and getattr(value, "types", value.dtype != object):
        return m.call(attribute(m, value, "copy"))
    hooks = (
        f"__{name}__" for name in "copy deepcopy reduce reduce_ex getstate setstate new".split()
    )
    plain = all(objects.lookup(kind, hook) is vars(object).get(hook, ABSENT) for hook in hooks)
    if isinstance(value, Unknown) or not plain or hasattr(kind, "__slots__"):
        raise CannotFollow(f"a copy of {kind.__name__} cannot be followed")
    return m.call(object.__new__, kind)
