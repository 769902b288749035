"""All that a call can reach: its arguments, and what its code names."""

import gc
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from operator import itemgetter
from types import CellType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any
from weakref import ProxyTypes

from gamecert.follow import state
from gamecert.follow.packages import is_own_class
from gamecert.follow.paths import Paths
from gamecert.follow.scopes import Scope, scopes, whole
from gamecert.follow.term import Float, Symbolic
from gamecert.follow.values import UNREADABLE, Choice, Maybe, Spanned, Unknown, is_span

_ATOMS = frozenset({int, bool, float, Float, Fraction, str, bytes, range, type(None)})
_ATOMS |= frozenset(ProxyTypes)  # Even `isinstance` fails on one whose object is gone.


class Watch:
    """Notices when the interpreter changes anything that these values reach."""

    def __init__(self, m: Paths, values: Iterable[Any]) -> None:
        self.changed = False
        self._m, self._seen = m, dict[int, Any]()
        self._plain: bool | None = None
        self.add(values)

    def add(self, values: Iterable[Any]) -> None:
        for value, _ in reachable(values, self._seen):
            self.add_alone(value.variables if type(value) is Scope else value)

    def add_alone(self, place: Any) -> None:
        self._m.watchers.setdefault(id(place), []).append(self._notice)

    def reaches(self, value: Any) -> bool:
        return id(value) in self._seen

    def is_plain(self, sequence: Any) -> bool:
        """Whether each member of a watched sequence is present on every path."""
        if self._plain is None or self.changed:
            self._plain = type(sequence) is not list or Maybe not in map(type, sequence)
        return self._plain

    def _notice(self) -> None:
        self.changed = True


def reachable(
    values: Iterable[Any],
    seen: dict[int, Any] | None = None,
    *,
    code: bool = True,
    narrow: Callable[[Any], list[Any] | None] | None = None,
) -> Iterator[tuple[Any, list[Any]]]:
    """Each object once, with its members. A library's code is never looked into.

    `narrow` may give other members for an object.
    """
    seen = {} if seen is None else seen
    pending = list(values)
    for value in pending:
        if type(value) not in _ATOMS and id(value) not in seen:
            seen[id(value)] = value
            is_code = not code and isinstance(value, type | FunctionType)
            members = [] if is_code else narrow(value) if narrow else None
            members = _members(value) if members is None else members
            pending += members
            yield value, members


def _members(value: Any) -> list[Any]:
    attributes = [vars(value)] if type(value).__dictoffset__ and type(vars(value)) is dict else []
    match value:
        case Symbolic():
            return []
        case Choice():
            return [option for _, option in value.options]
        case Scope(variables, names):
            named = (variables[name] for name in sorted(names & variables.keys()))
            return [one for one in named if type(one) is not ModuleType]  # It has its own Scope.
        case Maybe():
            return (
                list(value.span.slots)
                if is_span(value)
                else []
                if value is UNREADABLE
                else [value.value]
            )
        case Spanned():
            return [value.store]
        case Unknown() if hasattr(value, "sources"):  # an iterator
            return [value.taken, *value.sources]  # type: ignore[attr-defined]
        case FunctionType():
            return _named(value)
        case ModuleType():
            return whole(value)
        case type():
            own = (v for name, v in vars(value).items() if not name.startswith("_abc"))
            return [*own, *value.__bases__, type(value)] if is_own_class(value) else []
        case CellType():
            return [state.read(value)]
        case dict():
            factory = [value.default_factory] if isinstance(value, defaultdict) else []
            members = [*dict.keys(value), *dict.values(value)]
            return [*members, *factory, *attributes, *_subclass(value)]
        case list() | tuple() | set() | frozenset() | deque():
            return [*value, *attributes, *_subclass(value)]
        case BaseException():
            return [type(value), value.args, *attributes]
        case MethodType():
            return [value.__self__, value.__func__]
        case partial():
            return [value.func, value.args, value.keywords]
        case property() | cached_property() | staticmethod() | classmethod():
            return [getattr(value, name, None) for name in ("fget", "fset", "func", "__func__")]
    if type(value).__module__ == "builtins" and hasattr(value, "__self__"):
        return [value.__self__]
    if isinstance(value, Iterator) and not is_own_class(type(value)):
        return []
    if type(value) in (MappingProxyType, slice, itemgetter):
        return gc.get_referents(value)
    if type(value).__name__.startswith("dict_"):
        return [state.mapping_of(value)]
    if hasattr(type(value), "__array_interface__"):
        base = [value.base] if value.base is not None else []
        return [*base, *(value.flat if value.dtype == object else [value.tobytes()])]
    slots = (state.Slot(value, name) for name in state.slot_names(type(value)))
    return [type(value), *attributes, *map(state.read, slots)]


def _subclass(container: Any) -> list[type]:
    return [] if type(container).__module__ == "builtins" else [type(container)]


def _named(function: FunctionType) -> list[Any]:
    """Its cells, its defaults, and the globals and the attributes of modules that it names."""
    members = [*(function.__closure__ or ()), function.__defaults__, function.__kwdefaults__]
    return [*members, *scopes(function.__globals__, function.__code__), vars(function)]
