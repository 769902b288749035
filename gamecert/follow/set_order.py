"""When the order of a set's members is known. It rests on their hashes and on the set's history."""

from enum import IntEnum
from typing import Any

from gamecert.follow.machine import Machine
from gamecert.follow.term import is_number
from gamecert.follow.values import guarded


class Table(IntEnum):
    """What may have happened to the hash table of a set of the integers from 0 to 7."""

    FILLED = 0  # Each member is in the slot of its own number.
    THINNED = 1  # So it is, but a new member may take a removed one's slot.
    SHUFFLED = 2


def _is_small(slot: Any) -> bool:
    return type(member := guarded(slot)[1]) is int and 0 <= member < 8


def table_of(m: Machine, members: Any) -> Table:
    """A set from outside has a history that only its order shows."""
    if id(members) not in m.tables:
        plain = all(type(one) is int and _is_small(one) for one in members)
        plain = plain and id(members) not in m.unordered and list(members) == sorted(members)
        m.tables[id(members)] = (Table.THINNED if plain else Table.SHUFFLED), members
    return Table(m.tables[id(members)][0])


def note(m: Machine, members: Any, table: Table) -> None:
    """It counts on all paths."""
    m.tables[id(members)] = max(table, table_of(m, members)), members


def note_new(m: Machine, made: Any, table: Table = Table.FILLED) -> Any:
    m.tables[id(made)] = table, made
    return made


def note_addition(m: Machine, members: set[Any], member: Any) -> None:
    if not _is_small(member) or table_of(m, members) is not Table.FILLED:
        note(m, members, Table.SHUFFLED)


def _has_fixed_hash(member: Any) -> bool:
    """That of a string or an object differs from one run of Python to the next."""
    if isinstance(member, tuple | frozenset):
        return all(map(_has_fixed_hash, member))
    return is_number(member) and not hasattr(type(member), "__members__")


def in_order(m: Machine, members: set[Any] | frozenset[Any]) -> list[Any] | None:
    """Its slots as a loop meets them, if that is known."""
    slots = list(members)
    if len(slots) < 2 or (id(members) not in m.unordered and all(map(_has_fixed_hash, slots))):
        return slots
    if all(map(_is_small, slots)) and table_of(m, members) is not Table.SHUFFLED:
        return sorted(slots, key=lambda slot: guarded(slot)[1])
    return None
