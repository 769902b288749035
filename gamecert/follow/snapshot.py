"""The user's own objects as they are now, to notice or to undo what native code changes."""

import re
import sys
from argparse import Namespace
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from inspect import unwrap
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from gamecert.follow import state
from gamecert.follow.packages import is_installed, is_library, is_own_class
from gamecert.follow.reachable import reachable
from gamecert.follow.scopes import Scope, scopes
from gamecert.follow.values import ABSENT

CACHED = type(cache(len))
_HOLDERS = (
    *(dict, list, set, OrderedDict, Counter, ChainMap, UserDict, UserList),
    *(ModuleType, SimpleNamespace, Namespace),
    *(CACHED, partial, cached_property, staticmethod, classmethod),
)
_VARIABLES = Scope, CellType


class Snapshot:
    """All that a function reaches, and that its annotations name."""

    def __init__(self, function: Any, *, restores: bool = False, enters: bool = False) -> None:
        """It looks inside a library's objects only if it `enters` them."""
        inner = unwrap(getattr(function, "func", function))
        home = _package(_module(inner))
        closed: dict[int, Any] = {}

        def members(value: Any) -> list[Any] | None:
            if (found := _narrowed(home, restores, enters, value)) is not None:
                closed[id(value)] = value
            return found

        everything = [one for one, _ in reachable([function, *_annotated(inner)], narrow=members)]
        reached = [one for one in everything if id(one) not in closed or _is_table(one)]
        self.closed = [one for one in closed.values() if _may_be_entered(one)]
        classes = (vars(one).items() for one in everything if isinstance(one, type))
        self._lazy = {name for own in classes for name, v in own if type(v) is cached_property}
        self._read = partial(_read, digest=bytes if restores else hash)  # An array may be large.
        self._functions = [one for one in everything if type(one) is FunctionType]
        self._contents = [(one, now) for one in reached if (now := self._read(one)) is not None]
        self._misses = [(one, one.cache_info().misses) for one in reached if type(one) is CACHED]

    def changed(self, *, may_grow: bool) -> str:
        """What is different now, if anything. A variable that was not set does not count."""
        for holder, key, before in self._changes():
            added = _added(holder, key, before)
            if added and (may_grow or (type(holder) is dict and self._is_lazy(added[::2]))):
                continue
            if type(holder) not in _VARIABLES:
                return key or ("an entry or attribute" if type(holder) is dict else "a container")
            if before is not ABSENT:
                return key or self._name(holder)
        return ""

    def restore(self) -> None:
        for holder, key, before in list(self._changes()):
            if not _is_table(holder):
                _write(holder, key, before)
        for function, misses in self._misses:
            forget_since(function, misses)

    def _changes(self) -> Iterator[tuple[Any, Any, Any]]:
        """Each with its name or key, if that can be written alone, and its earlier content."""
        for holder, before in self._contents:
            now = self._read(holder)
            if type(before) is dict:
                for key in before | now:
                    if not _is_same(old := before.get(key, ABSENT), now.get(key, ABSENT)):
                        yield holder, key, old
            elif len(now) != len(before) or not all(map(_is_same, now, before)):
                yield holder, None, before

    def _is_lazy(self, keys: list[Any]) -> bool:
        return all(type(key) is str and key in self._lazy for key in keys)

    def _name(self, cell: CellType) -> str:
        closures = ((f.__code__.co_freevars, f.__closure__ or ()) for f in self._functions)
        pairs = (pair for closure in closures for pair in zip(*closure, strict=True))
        return next(name for name, one in pairs if one is cell)


@contextmanager
def undone(function: Any) -> Iterator[None]:
    """On leaving, all that the function reaches is as it was."""
    snapshot = Snapshot(function, restores=True)
    try:
        yield
    finally:
        snapshot.restore()


def forget_since(function: Any, misses: int) -> None:
    """A new result may rest on a change that is undone, and a cache drops all or nothing."""
    if function.cache_info().misses != misses:
        function.cache_clear()


def _annotated(function: Any) -> list[Scope]:
    """`from __future__ import annotations` leaves them as text, to be read later."""
    texts = (one for one in getattr(function, "__annotations__", {}).values() if type(one) is str)
    names = frozenset(re.findall(r"\w+", " ".join(texts)))
    return [Scope(function.__globals__, names)] if names and type(function) is FunctionType else []


def _narrowed(home: str, restores: bool, enters: bool, value: Any) -> list[Any] | None:
    """Other packages fill their own state as they go. So none of it is put back, and of their
    variables only the public ones are compared."""
    if type(value) in _HOLDERS or not is_installed(module := _module(value)):
        return None
    is_code = isinstance(value, Scope | FunctionType | type)
    if is_library(module):
        is_open = is_code or (enters and _may_be_entered(value))
        return [] if type(value).__dictoffset__ and not is_open else None
    if _package(module) == home:
        return None
    if restores:
        return []
    if type(value) is FunctionType:
        return [*scopes(value.__globals__, value.__code__), unwrap(value)]
    if type(value) is Scope and (private := {n for n in value.names if n.startswith("_")}):
        helpers = (one for one in map(value.variables.get, private) if type(one) is FunctionType)
        return [Scope(value.variables, value.names - private), *helpers]
    return None


def _may_be_entered(value: Any) -> bool:
    """The objects of these packages hold no settings, or change whenever they are used."""
    never = "dataclasses functools gamecert logging pandas queue random sympy typing weakref"
    return _package(_module(value)) not in never.split()


def _module(value: Any) -> dict[str, Any]:
    """The variables of the module whose code made it."""
    if type(value) in (Scope, FunctionType):
        return value.variables if type(value) is Scope else value.__globals__
    kind = value if isinstance(value, type) else type(value)
    return getattr(sys.modules.get(kind.__module__), "__dict__", {})


def _package(module: dict[str, Any]) -> str:
    return str(module.get("__name__")).partition(".")[0]


def _added(holder: Any, key: Any, before: Any) -> list[Any]:
    """What is new in it, if all else is as it was."""
    if key is not None:
        return [key] if before is ABSENT else []
    now: list[Any] = _read(holder)
    return now[len(before) :] if all(map(_is_same, now, before)) else []


def _is_table(value: Any) -> bool:
    """A library's matrix or table. A change to it is noticed, but cannot be undone."""
    kind = type(value)
    is_array = kind.__name__ == "ndarray" or hasattr(kind, "stands_for")
    is_table = hasattr(kind, "__array__") and hasattr(kind, "__setitem__")
    return is_table and not is_array and not is_own_class(kind)


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) and type(a) in (bytes, int, float, str) and a == b)


def _read(holder: Any, digest: Callable[[bytes], object] = hash) -> Any:
    """Variables and attributes by name, or a container's members. None if it cannot change."""
    match holder:
        case dict():
            return [one for pair in _base(holder).items(holder) for one in pair]
        case Scope(variables, names):
            return {name: variables[name] for name in names if name in variables}
        case CellType():
            return {"": state.read(holder)}
        case list() | set() | deque():
            return state.read(holder)
        case type():  # Python adds some special names when they are first read.
            attributes = vars(holder).items() if is_own_class(holder) else ()
            return {name: one for name, one in attributes if not name.startswith("__")}
    if type(holder).__name__ == "ndarray":
        is_objects = holder.dtype == object
        return list(holder.flat) if is_objects else [digest(holder.tobytes())]
    if _is_table(holder):
        labels = [list(axis) for axis in getattr(holder, "axes", ())]
        return [hash(repr((labels, holder.__array__().tolist())))]
    slots = state.slot_names(type(holder)) if is_own_class(type(holder)) else ()
    return {name: state.read(state.Slot(holder, name)) for name in slots} or None


def _write(holder: Any, key: Any, content: Any) -> None:
    if type(holder) is Scope:
        if content is not ABSENT:
            holder.variables[key] = content
        elif not isinstance(holder.variables.get(key), ModuleType):  # An import cannot be undone.
            holder.variables.pop(key, None)
    elif key:
        state.write(state.Slot(holder, key), content)
    elif isinstance(holder, dict):
        _base(holder).clear(holder)
        for pair in zip(content[::2], content[1::2], strict=True):
            _base(holder).__setitem__(holder, *pair)
    elif type(holder).__name__ != "ndarray":
        state.write(holder, content)
    elif holder.flags.writeable:  # Else the array that it views is put back.
        if holder.dtype == object:
            state.write(holder, content)
        else:
            holder[...] = type(holder)(holder.shape, holder.dtype, *content)


def _base(mapping: Any) -> Any:
    """An `OrderedDict` keeps its order apart."""
    return OrderedDict if isinstance(mapping, OrderedDict) else dict
