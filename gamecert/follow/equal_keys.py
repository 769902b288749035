"""Equal keys can differ, as 1 and True do. A merged set or dictionary keeps only one of them."""

from collections.abc import Iterable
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
        frozen = getattr(getattr(a, "__dataclass_params__", None), "frozen", False)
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


def _key(slot: Any) -> Any:
    return slot.value if type(slot) is Maybe else slot
