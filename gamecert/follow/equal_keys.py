"""Equal keys can differ, as 1 and True do. A merged set or dictionary keeps only one of them."""

from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from typing import Any

from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import is_number
from gamecert.follow.values import Maybe, types_of


def interchangeable(left: Iterable[Any], right: Iterable[Any]) -> dict[int, Any]:
    """Refuses equal keys that differ. Gives the objects that `is` alone could tell apart."""
    twins: dict[int, Any] = {}

    def compare(a: Any, b: Any) -> None:
        if a is b or (type(a) is type(b) and type(a) in (int, str) and a == b):
            return
        if is_number(a) and is_number(b) and types_of(a) == types_of(b) and a == b:
            return
        frozen = _is_frozen(a)
        if type(a) is not type(b) or (a != b if frozen else hasattr(a, "__dict__")):
            raise CannotFollow("a key differs between two paths, though the two are equal")
        if frozen:
            twins.update({id(a): a, id(b): b})
            for name in a.__dataclass_fields__:
                compare(getattr(a, name, None), getattr(b, name, None))
        elif isinstance(a, tuple) and len(a) == len(b):
            list(map(compare, a, b))
        elif isinstance(a, frozenset) and a == b:
            twins.update({id(a): a, id(b): b} | interchangeable(a, b))
        elif not (type(a) in (bytes, range) and repr(a) == repr(b)):
            raise CannotFollow("a key differs between two paths, though the two are equal")

    stored = {key: key for key in map(_key, left)}
    for key in map(_key, right):
        compare(stored.get(key, key), key)
    return twins


class Hashes:
    """A container that is merged hashes its keys anew, so those must keep their hashes."""

    def __init__(self) -> None:
        self._first: dict[int, tuple[Any, int]] = {}

    def note(self, key: Any, hashed: int) -> None:
        if _may_change(key):
            self._first.setdefault(id(key), (key, hashed))

    def check(self) -> None:
        for key, hashed in self._first.values():
            with suppress(Exception):  # It may have come to depend on the variables.
                if hash(key) == hashed:
                    continue
            raise CannotFollow(f"a {type(key).__name__} that has been a key changes its hash")


def _may_change(key: Any) -> bool:
    if _is_frozen(key):
        return any(_may_change(getattr(key, name, None)) for name in key.__dataclass_fields__)
    if isinstance(key, tuple | frozenset):
        return any(map(_may_change, key))
    return not (isinstance(key, str | bytes | Enum | None) or is_number(key))


def _is_frozen(key: Any) -> bool:
    return bool(getattr(getattr(type(key), "__dataclass_params__", None), "frozen", False))


def _key(slot: Any) -> Any:
    return slot.value if type(slot) is Maybe else slot
