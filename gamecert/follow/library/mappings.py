"""Dictionaries, and their subclasses in `collections`."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from gamecert.follow import objects
from gamecert.follow.iteration import each, members_of, over
from gamecert.follow.library.builtin import is_equal
from gamecert.follow.library.keys import before_adding, keyed, presence
from gamecert.follow.library.sequences import count
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.set_order import table_of
from gamecert.follow.state import DICT_VIEWS, mapping_of
from gamecert.follow.values import ABSENT, Choice, Maybe

_NONE = object()


@primitive(dict.__getitem__)
def _value(m: Machine, mapping: Any, key: Any) -> Any:
    def missing(known: Any) -> Any:
        answer = objects.special(m, mapping, "__missing__", known)
        return m.throw(KeyError(known)) if answer is NotImplemented else answer

    return keyed(m, key, lambda k: m.present(dict.get(mapping, k, ABSENT), lambda: missing(k)))


@primitive(dict.get)
def _get(m: Machine, mapping: Any, key: Any, default: Any = None, /) -> Any:
    return keyed(m, key, lambda k: m.present(dict.get(mapping, k, ABSENT), lambda: default))


@primitive(dict.__contains__)
def _has_key(m: Machine, mapping: Any, key: Any) -> Any:
    return keyed(m, key, lambda known: presence(dict.get(mapping, known, ABSENT)))


@primitive(dict.__setitem__)
def _set(m: Machine, mapping: Any, key: Any, value: Any) -> None:
    def store(known: Any) -> None:
        m.touch(mapping)
        # Where the key was missing it now comes last, and elsewhere it keeps its place.
        slot = dict.get(mapping, known, ABSENT)
        if type(slot) is Maybe and next(dict.__reversed__(mapping)) != known:
            m.unordered.add(id(mapping))
        before_adding(m, dict.keys(mapping), slot, key, known)
        dict.__setitem__(mapping, known, value)

    keyed(m, key, store)


@primitive(dict.__delitem__)
def _delete(m: Machine, mapping: Any, key: Any) -> None:
    def delete(known: Any) -> None:
        m.present(dict.get(mapping, known, ABSENT), lambda: m.throw(KeyError(known)))
        m.touch(mapping)
        dict.__delitem__(mapping, known)

    keyed(m, key, delete)


@primitive(dict.clear, set.clear)
def _clear(m: Machine, container: Any) -> None:
    m.touch(container)
    if isinstance(container, set):
        table_of(m, container)  # It is read from the order, which is about to be lost.
    (set if isinstance(container, set) else dict).clear(container)


primitive(dict.__len__)(lambda m, mapping: count(dict.values(mapping)))
primitive(dict.__iter__, set.__iter__)(over)
for _method in (dict.keys, dict.values, dict.items):
    primitive(_method)(lambda m, mapping, *, method=_method: method(mapping))
for _view in DICT_VIEWS:
    primitive(vars(_view)["__len__"])(lambda m, view: count(dict.values(mapping_of(view))))
primitive(vars(DICT_VIEWS[0])["__contains__"])(lambda m, keys, k: _has_key(m, mapping_of(keys), k))


@primitive(dict.update, dict.__init__)
def _update(m: Machine, mapping: Any, other: Any = (), /, **named: Any) -> None:
    def pair(members: list[Any]) -> None:
        if len(members) != 2:
            m.throw(ValueError("a dictionary is updated from pairs"))
        _set(m, mapping, *members)

    def add(one: Any) -> None:
        if objects.lookup(type(one), "__iter__") is dict.__iter__:  # An OrderedDict has its own.
            if id(one) in m.unordered:
                m.unordered.add(id(mapping))
            pairs = (
                Maybe(v.guard, (k, v.value)) if type(v) is Maybe else (k, v)
                for k, v in dict.items(one)
            )
            one = list(pairs)
        elif hasattr(type(one), "keys"):
            one = m.call(_items, one)
        each(m, one, lambda entry: members_of(m, entry, pair))

    m.split(other, add)
    for name, value in named.items():
        _set(m, mapping, name, value)


def _items(mapping: Any) -> Any:
    return [(key, mapping[key]) for key in mapping.keys()]  # noqa: SIM118


@primitive(dict)
def _dictionary(m: Machine, /, *other: Any, **named: Any) -> Any:
    made = m.born({})
    _update(m, made, *other, **named)
    return made


primitive(dict.copy)(lambda m, mapping: _dictionary(m, mapping))


@primitive(defaultdict)
def _defaultdict(m: Machine, factory: Any = None, *other: Any) -> Any:
    made = m.born(m.natively(defaultdict, factory))
    _update(m, made, *other)
    return made


@equivalent(defaultdict.__missing__)
def _default(mapping: Any, key: Any) -> Any:
    if mapping.default_factory is None:
        raise KeyError(key)
    mapping[key] = value = mapping.default_factory()
    return value


@primitive(Counter)
def _counter(m: Machine, iterable: Any = (), /) -> Any:
    _count(m, made := m.born(Counter()), iterable)
    return made


@primitive(Counter.update)
def _count(m: Machine, counts: Any, iterable: Any = None, /) -> None:
    if type(iterable) is Choice:
        m.split(iterable, lambda one: _count(m, counts, one))
    elif iterable is not None:
        m.call(_add_counts if isinstance(iterable, Mapping) else _tally, counts, iterable)


def _add_counts(counts: Any, others: Any) -> None:
    if not counts:  # Python then copies the values, whatever they are.
        dict.update(counts, others)
    else:
        for key, number in others.items():
            counts[key] = number + counts.get(key, 0)


def _tally(counts: Any, iterable: Any) -> None:
    for member in iterable:
        counts[member] = counts.get(member, 0) + 1


@equivalent(dict.fromkeys)
def _from_keys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}  # noqa: C420


@equivalent(dict.setdefault)
def _set_default(mapping: Any, key: Any, default: Any = None, /) -> Any:
    if key not in mapping:
        mapping[key] = default
    return mapping[key]


@equivalent(dict.pop)
def _pop(mapping: Any, key: Any, default: Any = _NONE, /) -> Any:
    if key not in mapping:
        if default is not _NONE:
            return default
        raise KeyError(key)
    value = mapping[key]
    del mapping[key]
    return value


@equivalent(dict.__or__)
def _union_of_dictionaries(left: Any, right: Any) -> Any:
    return {**left, **right} if isinstance(right, dict) else NotImplemented


@equivalent(dict.__ior__)
def _updated(left: Any, right: Any) -> Any:
    dict.update(left, right)
    return left


@equivalent(dict.__eq__)
def _equal(left: Any, right: Any) -> Any:
    if not isinstance(right, dict):
        return NotImplemented
    return len(left) == len(right) and all(
        k in right and is_equal(v, right[k]) for k, v in left.items()
    )


@equivalent(dict.__ne__)
def _unequal(left: Any, right: Any) -> Any:
    return not _equal(left, right) if isinstance(right, dict) else NotImplemented
