"""The content of each kind of mutable object: reading it, putting it back, and merging two.

The interpreter works on Python's own lists, dictionaries and cells, so aliasing needs no model.
"""

import gc
from collections import deque
from types import CellType, MemberDescriptorType
from typing import Any, NamedTuple

from gamecert.follow.expression import FALSE, TRUE, either
from gamecert.follow.merging import Merger
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.values import ABSENT, guarded, maybe

DICT_VIEWS: tuple[Any, ...] = (type({}.keys()), type({}.values()), type({}.items()))


class Slot(NamedTuple):
    """An attribute that is in no dictionary that may be written: a class's, or in `__slots__`."""

    owner: Any
    name: str


def slot_names(kind: type) -> list[str]:
    bases = (vars(base) for base in kind.__mro__ if "__slots__" in vars(base))
    return [name for own in bases for name, one in own.items() if type(one) is MemberDescriptorType]


def identity(place: Any) -> object:
    return (id(place.owner), place.name) if type(place) is Slot else id(place)


def read(place: Any) -> Any:
    if type(place) is CellType:
        try:
            return place.cell_contents
        except ValueError:
            return ABSENT
    if type(place) is Slot:
        if isinstance(place.owner, type):
            return vars(place.owner).get(place.name, ABSENT)
        try:
            return object.__getattribute__(place.owner, place.name)
        except AttributeError:
            return ABSENT
    if isinstance(place, dict):
        return dict(dict.items(place))
    if isinstance(place, list | set | deque):
        return list(_base(place).__iter__(place))
    return list(place.flat)  # an array of objects


def write(place: Any, content: Any) -> None:
    if type(place) is CellType:
        if content is ABSENT:
            del place.cell_contents
        else:
            place.cell_contents = content
    elif type(place) is Slot:
        kind: Any = type if isinstance(place.owner, type) else object
        if content is not ABSENT:
            kind.__setattr__(*place, content)
        elif read(place) is not ABSENT:
            kind.__delattr__(*place)
    elif isinstance(place, dict):
        if list(map(id, dict.keys(place))) != list(map(id, content)):  # Equal keys can differ.
            dict.clear(place)
        dict.update(place, content)
    elif isinstance(place, list | set | deque):
        base = _base(place)
        base.clear(place)
        getattr(base, "update" if base is set else "extend")(place, content)
    else:
        for position, value in enumerate(content):
            place.flat[position] = value


def mapping_of(view: Any) -> Any:
    """The dictionary behind its keys, values or items; `view.mapping` is only a proxy of it.

    Any other container stands for itself.
    """
    if not isinstance(view, DICT_VIEWS):
        return view
    [mapping] = gc.get_referents(view)
    return mapping


def _base(container: object) -> Any:
    return next(base for base in (list, set, deque) if isinstance(container, base))


def merge(place: Any, a: Any, b: Any, merger: Merger) -> tuple[Any, bool]:
    """One content for two, and whether its order is still Python's on both sides."""
    if type(place) in (CellType, Slot):
        return merger.slots(a, b), True
    if isinstance(place, dict):
        both = {key: merger.slots(a.get(key, ABSENT), b.get(key, ABSENT)) for key in a | b}
        return both, [key for key in both if key in b] == list(b)
    if isinstance(place, set):
        left, right = ({m: guard for guard, m in map(guarded, side)} for side in (a, b))
        guards = ((left.get(m, FALSE), right.get(m, FALSE), m) for m in left | right)
        members = (maybe(g if g is h else either(merger.test, g, h), m) for g, h, m in guards)
        return [member for member in members if member is not ABSENT], False
    merged = merger.sequences(a, b)
    if isinstance(place, deque) and any(guarded(slot)[0] is not TRUE for slot in merged):
        raise CannotFollow("a deque's length depends on the variables; use a list")
    return merged, True
