"""A key of a dictionary, or a member of a set, is a known value or one of a few."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gamecert.follow import native, objects
from gamecert.follow.equal_keys import interchangeable
from gamecert.follow.exactness import is_faithful
from gamecert.follow.library.unbounded import Function, Seq
from gamecert.follow.machine import Machine
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely
from gamecert.follow.term import Formula, Symbolic, is_number, rational
from gamecert.follow.values import ABSENT, Choice, Maybe, Unknown, types_of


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


def presence(slot: Any) -> Any:
    return Formula(slot.guard) if type(slot) is Maybe else slot is not ABSENT


def before_adding(m: Machine, keys: Any, slot: Any, key: Any, known: Any) -> None:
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
