"""Sets. A member may be there on some paths only."""

import operator
from collections.abc import Callable
from typing import Any

from gamecert.follow import objects, state
from gamecert.follow.equal_keys import interchangeable
from gamecert.follow.expression import TRUE
from gamecert.follow.finite_values import possible
from gamecert.follow.iteration import Lazy, each, in_any_order, members_of
from gamecert.follow.library.builtin import has
from gamecert.follow.library.keys import before_adding, keyed, presence
from gamecert.follow.library.sequences import count
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.set_order import Table, note, note_addition, note_new, table_of
from gamecert.follow.state import DICT_VIEWS
from gamecert.follow.term import Real
from gamecert.follow.values import ABSENT, Maybe, guarded


def _slot(members: set[Any], known: Any) -> Any:
    if set.__contains__(members, known):
        return known
    unsure = (one for one in set.__iter__(members) if type(one) is Maybe)
    return next((one for one in unsure if one.value in {known}), ABSENT)


@primitive(set.__contains__)
def _is_member(m: Machine, members: set[Any], member: Any) -> Any:
    if isinstance(member, Real) and not possible(member.expr):
        return m.call(has, list(members), member)
    return keyed(m, member, lambda known: presence(_slot(members, known)))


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
                before_adding(m, set.__iter__(members), slot, member, known)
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


def _comparison(name: str, test: Callable[[Any, Any], Any]) -> None:
    @equivalent(vars(set)[f"__{name}__"], vars(frozenset)[f"__{name}__"])
    def model(left: Any, right: Any) -> Any:
        return test(left, right) if isinstance(right, (set, frozenset)) else NotImplemented


def _within(left: Any, right: Any) -> bool:
    return all(member in right for member in in_any_order(left))


_comparison("le", _within)
_comparison("ge", lambda a, b: _within(b, a))
_comparison("lt", lambda a, b: len(a) < len(b) and _within(a, b))
_comparison("gt", lambda a, b: len(b) < len(a) and _within(b, a))
_comparison("eq", lambda a, b: len(a) == len(b) and _within(a, b))
_comparison("ne", lambda a, b: len(a) != len(b) or not _within(a, b))
equivalent(set.issubset, frozenset.issubset)(lambda a, b, /: _within(a, set(b)))
equivalent(set.issuperset, frozenset.issuperset)(lambda a, b, /: _within(b, a))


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
