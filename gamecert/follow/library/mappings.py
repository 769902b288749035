"""Dictionaries and sets. A key is a known value, or one of a few."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from gamecert.follow import native, objects, state
from gamecert.follow.equal_keys import interchangeable
from gamecert.follow.exactness import is_faithful
from gamecert.follow.expression import TRUE
from gamecert.follow.finite_values import possible
from gamecert.follow.iteration import Lazy, each, in_any_order, members_of, over
from gamecert.follow.library.builtin import has, is_equal
from gamecert.follow.library.sequences import count
from gamecert.follow.library.unbounded import Function, Seq
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely
from gamecert.follow.set_order import Table, note, note_addition, note_new, table_of
from gamecert.follow.state import DICT_VIEWS, mapping_of
from gamecert.follow.term import Formula, Real, Symbolic, is_number, rational
from gamecert.follow.values import ABSENT, Choice, Maybe, Unknown, guarded, types_of


def keyed(m: Machine, key: Any, then: Callable[[Any], Any]) -> Any:
    """`then` of each value that a key can take."""

    def one(value: Any) -> Any:
        if isinstance(value, tuple):
            return members(value, [])
        if type(value) in (Seq, Function):  # Two of them may be one key.
            raise CannotFollow("a key depends on the variables")
        if isinstance(value, set):  # As the member to look for in a set, Python freezes it.
            raise CannotFollow("a set is no key; use a frozenset")
        if isinstance(value, float) and value == value and abs(value) != float("inf"):
            if rational(float(value)) != rational(value):  # Two keys could round to one float.
                raise CannotFollow("a key is a float that has been rounded; use a Fraction")
            if Fraction in types_of(value) and Fraction(value) != rational(value):
                raise CannotFollow(f"the key {value} may be a float or a Fraction; use one type")
        elif objects.lookup(type(value), "__hash__") is not _BY_IDENTITY or isinstance(
            value, Unknown
        ):
            if not is_number(value) and not native.is_known([value]):
                raise CannotFollow("a key depends on the variables")
            if not is_faithful([value]):
                raise CannotFollow("a key holds a float that has been rounded; use a Fraction")
            m.hashes.note(value, m.natively(hash, value))
        return then(value)

    def members(whole: Any, done: list[Any]) -> Any:
        if len(done) == len(whole):
            return then(tuple.__new__(type(whole), done))
        return keyed(m, whole[len(done)], lambda member: members(whole, [*done, member]))

    m.hashes.check()
    plain = all(type(part) in (int, str) for part in (key if type(key) is tuple else (key,)))
    return then(key) if plain else concretely(m, key, one)


_BY_IDENTITY = vars(object)["__hash__"]
_NONE = object()


def _presence(slot: Any) -> Any:
    return Formula(slot.guard) if type(slot) is Maybe else slot is not ABSENT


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
    return keyed(m, key, lambda known: _presence(dict.get(mapping, known, ABSENT)))


@primitive(dict.__setitem__)
def _set(m: Machine, mapping: Any, key: Any, value: Any) -> None:
    def store(known: Any) -> None:
        m.touch(mapping)
        # Where the key was missing it now comes last, and elsewhere it keeps its place.
        slot = dict.get(mapping, known, ABSENT)
        if type(slot) is Maybe and next(dict.__reversed__(mapping)) != known:
            m.unordered.add(id(mapping))
        _before_adding(m, dict.keys(mapping), slot, key, known)
        dict.__setitem__(mapping, known, value)

    keyed(m, key, store)


def _before_adding(m: Machine, keys: Any, slot: Any, key: Any, known: Any) -> None:
    """Where it is new, the key is kept as `known`, which must then stand for it in full."""
    if type(slot) is Maybe:
        m.twins |= interchangeable(keys, [known])
    if (slot is ABSENT or type(slot) is Maybe) and _loses_type(key, known):
        raise CannotFollow(f"the new key {known} may be of several types; use one")


def _loses_type(key: Any, known: Any) -> bool:
    if type(key) is Choice:
        return any(_loses_type(option, known) for _, option in key.options)
    if isinstance(key, tuple) and isinstance(known, tuple):
        return any(map(_loses_type, key, known))
    if not isinstance(key, Symbolic) or not is_number(known) or isinstance(known, float):
        return False
    others = key.types - {type(known)}
    return any(one(known) == known for one in others)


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


def _slot(members: set[Any], known: Any) -> Any:
    if set.__contains__(members, known):
        return known
    unsure = (one for one in set.__iter__(members) if type(one) is Maybe)
    return next((one for one in unsure if one.value in {known}), ABSENT)


@primitive(set.__contains__)
def _is_member(m: Machine, members: set[Any], member: Any) -> Any:
    if isinstance(member, Real) and not possible(member.expr):
        return m.call(has, list(members), member)
    return keyed(m, member, lambda known: _presence(_slot(members, known)))


primitive(frozenset.__contains__)(lambda m, members, x: _is_member(m, set(members), x))
primitive(set.__len__)(lambda m, members: count(set.__iter__(members)))


def _membership(method: Any) -> None:
    @primitive(method)
    def model(m: Machine, members: set[Any], member: Any) -> None:
        def change(known: Any) -> None:
            m.touch(members)
            if method is set.discard:
                note(m, members, Table.THINNED)
            elif not set.__contains__(members, known):
                note_addition(m, members, known)
            slot = _slot(members, known)
            if method is set.add:
                _before_adding(m, set.__iter__(members), slot, member, known)
            if guarded(slot)[0] is not TRUE:
                set.discard(members, slot)
            method(members, known)

        keyed(m, member, change)


_membership(set.add)
_membership(set.discard)


@equivalent(set.remove)
def _remove(members: set[Any], member: Any) -> None:
    if member not in members:
        raise KeyError(member)
    members.discard(member)


@primitive(set.update)
def _add_all(m: Machine, members: set[Any], iterable: Any) -> None:
    def add(one: Any) -> None:
        is_set = isinstance(one, set | frozenset)
        table = table_of(m, one) if is_set else Table.FILLED
        note(m, members, table if table is Table.SHUFFLED else Table.FILLED)
        if is_set or isinstance(one, (dict, *DICT_VIEWS)) or (type(one) is Lazy and one.at_once):
            m.unordered.add(id(members))  # Python sizes the table ahead, or has another order.
        each(m, in_any_order(one), lambda member: m.call(set.add, members, member))

    m.split(iterable, add)


@primitive(set)
def _set_of(m: Machine, iterable: Any = ()) -> Any:
    made = note_new(m, m.born(set()))
    _add_all(m, made, iterable)
    return made


primitive(set.copy)(lambda m, members: _set_of(m, members))


@primitive(frozenset)
def _frozen(m: Machine, iterable: Any = ()) -> Any:
    source = _set_of(m, iterable)

    def frozen(members: tuple[Any, ...]) -> Any:
        made = note_new(m, frozenset(members), table_of(m, source))
        if id(source) in m.unordered or list(made) != list(source):
            m.unordered.add(id(made))
        return made

    return members_of(m, list(source), lambda members: keyed(m, tuple(members), frozen))


def _algebra(
    name: str, members: Callable[[Any, Any], Any], after: Callable[[Table, Table], Table]
) -> None:
    """An operator on sets, and its form in place. Known sets keep Python's own order."""
    method = vars(set)[f"__{name}__"]

    @primitive(method)
    def model(m: Machine, left: Any, right: Any) -> Any:
        if not isinstance(right, set | frozenset):
            return NotImplemented
        table = after(table_of(m, left), table_of(m, right))
        unsure = Maybe in map(type, (*left, *right))
        if name != "sub" and (unsure or m.unordered & {id(left), id(right)}):
            m.twins |= interchangeable(left, right)
        if unsure:
            note(m, made := m.call(set, m.call(members, left, right)), table)
        else:
            made = note_new(m, m.born(method(left, right)), table)
        if unsure or m.unordered & {id(left), id(right)}:
            m.unordered.add(id(made))
        return made

    @primitive(vars(set)[f"__i{name}__"])
    def in_place(m: Machine, left: Any, right: Any) -> Any:
        if (made := model(m, left, right)) is NotImplemented:
            return made
        m.touch(left)
        note(m, left, Table.SHUFFLED if name == "or" and table_of(m, left) else table_of(m, made))
        state.write(left, list(made))
        m.unordered.add(id(left))
        return left


_algebra(
    "sub",
    lambda a, b: [x for x in in_any_order(a) if x not in b],
    lambda a, b: max(a, Table.THINNED),
)
_algebra("and", lambda a, b: [x for x in in_any_order(a) if x in b], max)
_algebra("or", lambda a, b: [*in_any_order(a), *in_any_order(b)], max)


def _of_keys(name: str) -> None:
    """A dictionary's keys are a set to these operators."""
    op, own = getattr(operator, f"__{name}__"), vars(DICT_VIEWS[0])

    def model(m: Machine, left: Any, right: Any) -> Any:
        if not all(isinstance(one, (set, frozenset, list, DICT_VIEWS[0])) for one in (left, right)):
            raise CannotFollow("a dictionary's keys can be combined with keys, a set or a list")
        return objects.binary(m, op, _set_of(m, left), _set_of(m, right))

    primitive(own[f"__{name}__"])(model)
    primitive(own[f"__r{name}__"])(lambda m, keys, other: model(m, other, keys))


for _name in ("sub", "and", "or"):
    _of_keys(_name)
