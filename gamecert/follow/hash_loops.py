"""Loops over sets and dictionaries. Their order must be known, and their keys must stay."""

from collections.abc import Callable
from typing import Any, NoReturn

from gamecert.follow.expression import TRUE
from gamecert.follow.machine import Machine
from gamecert.follow.reachable import Watch
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.set_order import Table, in_order, table_of
from gamecert.follow.state import DICT_VIEWS, mapping_of
from gamecert.follow.values import ABSENT, Maybe, guarded


def has_order(m: Machine, container: Any) -> bool:
    """Whether it is known in which order a loop meets its members."""
    if isinstance(container, set | frozenset):
        return in_order(m, container) is not None
    container = mapping_of(container)
    return id(container) not in m.unordered or len(container) < 2


def _refuse_order(container: Any) -> NoReturn:
    raise CannotFollow(f"the order of this {type(container).__name__} is not known; sort it")


def each_in_set(m: Machine, members: Any, visit: Callable[[Any], object]) -> None:
    """A turn that leaves the loop may change the set."""
    if (slots := in_order(m, members)) is None:
        _refuse_order(members)
    watch, before = Watch(m, []), set(members)
    watch.add_alone(members)
    for slot in slots:
        visit(slot)
        if watch.changed and (set(members) != before or table_of(m, members) is Table.SHUFFLED):
            raise CannotFollow("a set is changed in a loop over it; loop over a copy")


def each_in_dictionary(m: Machine, iterable: Any, visit: Callable[[Any], object]) -> None:
    view = DICT_VIEWS.index(type(iterable)) if isinstance(iterable, DICT_VIEWS) else 0
    mapping = mapping_of(iterable)
    if not has_order(m, mapping):
        _refuse_order(mapping)
    keys, guards = list(mapping), [guarded(v)[0] for v in dict.values(mapping)]
    for key, before in zip(keys, guards, strict=True):
        guard, value = guarded(dict.get(mapping, key, ABSENT))
        if guard is not before:
            break
        member = (key, value, (key, value))[view]
        visit(member if guard is TRUE else Maybe(guard, member))
        if len(mapping) != len(keys):
            break
    else:
        if guards == [guarded(v)[0] for v in dict.values(mapping)] and keys == list(mapping):
            return
    raise CannotFollow(f"a {type(mapping).__name__} changes its keys during a loop over it")
