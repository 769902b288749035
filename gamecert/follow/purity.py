"""Notices a function that cannot be run once for each path, or that can tell it is being followed.

This is a guard and not a proof. It sees the arguments, and the variables and functions that the
code calls by a plain name. It does not look into libraries, classes or the attributes of modules.
"""

import dis
import sysconfig
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import chain, pairwise
from logging import Logger
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from gamecert.follow.term import CannotFollow, Formula, Real

_IMMUTABLE = frozenset({int, bool, float, Fraction, str, type(None), Real, Formula})
_LIBRARIES = (*map(sysconfig.get_path, ("stdlib", "purelib")), str(Path(__file__).parents[1]))


class Snapshot:
    """All that a call can reach, as it is before the call."""

    def __init__(self, function: object, arguments: tuple[Any, ...]) -> None:
        self._contents: dict[int, tuple[object, list[Any]]] = {}
        pending = [function, *arguments]
        for value in pending:
            if type(value) not in _IMMUTABLE and id(value) not in self._contents:
                members = _members(value)
                self._contents[id(value)] = value, members
                pending += (m for m in members if not _is_library(m, value))
        if any(type(value) in (Real, Formula) for value in pending):
            for value in pending:
                if type(value) is FunctionType and _tests_identity(value.__code__):
                    raise CannotFollow(
                        f"{value.__name__}: `is True` and `is False` cannot be followed; use =="
                    )

    def require_unchanged(self) -> None:
        for value, before in self._contents.values():
            if isinstance(value, Iterator):
                raise CannotFollow("the function branches, and an iterator lasts for one path only")
            after = _members(value)
            if len(before) != len(after) or not all(map(_same, before, after)):
                raise CannotFollow(
                    f"the function is not pure: it branches, and changes a {type(value).__name__} "
                    "that outlives it"
                )


def _same(a: object, b: object) -> bool:
    return a is b or (type(a) is type(b) is bytes and a == b)


def _is_library(member: Any, holder: Any) -> bool:
    """Whether it is a function of some other module of a library, which `holder` merely names."""
    return (
        type(member) is type(holder) is FunctionType
        and member.__globals__ is not holder.__globals__
        and member.__code__.co_filename.startswith(_LIBRARIES)
        and not any(member is value for value in _enclosed(holder))
    )


def _members(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(value)
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, FunctionType):
        named = map(value.__globals__.get, _global_names(value.__code__))
        return [*_enclosed(value), *(value.__defaults__ or ()), *named]
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, type | ModuleType | Logger):
        return []
    if hasattr(value, "tobytes"):  # an array
        return [value.tobytes()]
    slots = (name for base in type(value).__mro__ for name in getattr(base, "__slots__", ()))
    return [getattr(value, name, None) for name in (*getattr(value, "__dict__", ()), *slots)]


def _enclosed(function: Any) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # not yet assigned
            yield None


@cache
def _instructions(code: CodeType) -> list[dis.Instruction]:
    """Those of some code, and of the functions and comprehensions within it."""
    inner = (_instructions(c) for c in code.co_consts if isinstance(c, CodeType))
    return [*dis.get_instructions(code), *chain.from_iterable(inner)]


@cache
def _global_names(code: CodeType) -> set[str]:
    return {step.argval for step in _instructions(code) if step.opname.endswith("_GLOBAL")}


@cache
def _tests_identity(code: CodeType) -> bool:
    pairs = pairwise(_instructions(code))
    return any(b.opname == "IS_OP" and type(a.argval) is bool for a, b in pairs)
