"""The variables of modules that some code may read or set."""

import sys
from collections.abc import Iterator
from dis import EXTENDED_ARG, get_instructions, opmap
from functools import cache
from itertools import accumulate, pairwise
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from gamecert.follow.packages import is_library

_GLOBAL_SHIFTS = {opmap[name]: 0 for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME")}
_GLOBAL_SHIFTS[opmap["LOAD_GLOBAL"]] = 1


class Scope(NamedTuple):
    """The names of a module that some code uses."""

    variables: dict[str, Any]
    names: frozenset[str]


def scopes(namespace: dict[str, Any], code: CodeType) -> list[Scope]:
    """The globals that the code uses, and what it may name in the modules among them."""
    if is_library(namespace):
        return []
    own = _globals_in(code)
    modules = [(name, namespace.get(name)) for name in sorted(own)]
    modules += (("", module) for module in _imported(namespace, code))
    return [Scope(namespace, own), *named_in(modules, code)]


def named_in(modules: list[tuple[str, Any]], code: CodeType) -> list[Scope]:
    """The attributes that the code may read of these modules, and of the modules among those."""
    found, pending = dict[int, Scope](), list(modules)
    for name, module in pending:
        if type(module) is ModuleType and id(module) not in found and not is_library(vars(module)):
            names = public(module) if name in _passed_on(code) else names_in(code)
            found[id(module)] = Scope(vars(module), names)
            pending += ((one, vars(module).get(one)) for one in sorted(names_in(code)))
    return list(found.values())


def public(module: ModuleType) -> frozenset[str]:
    return frozenset(name for name in vars(module) if not name.startswith("__"))


@cache
def _passed_on(code: CodeType) -> frozenset[str]:
    """The names whose values it uses whole. Other code may then read any of their attributes."""
    pairs = pairwise(one for one in get_instructions(code) if one.opcode != EXTENDED_ARG)
    reading = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_ATTR")
    owning = ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")
    own = (one.argval for one, then in pairs if one.opname in reading and then.opname not in owning)
    inner = (_passed_on(c) for c in code.co_consts if isinstance(c, CodeType))
    return frozenset(own).union(*inner)


@cache
def _globals_in(code: CodeType) -> frozenset[str]:
    """`dis.get_instructions` would double the time that a paper takes to load."""
    names, high = set[str](), 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in _GLOBAL_SHIFTS:
            names.add(code.co_names[(high | low) >> _GLOBAL_SHIFTS[operation]])
        high = (high | low) << 8 if operation == EXTENDED_ARG else 0
    inner = (_globals_in(c) for c in code.co_consts if isinstance(c, CodeType))
    return frozenset(filter(str.isidentifier, names)).union(*inner)  # pytest adds others.


def _imported(namespace: dict[str, Any], code: CodeType) -> list[Any]:
    """The modules that its own `import`s may name, with the packages that hold them."""
    if not (names := _imports_in(code)):
        return []
    homes = ["", *_packages(str(namespace.get("__package__") or ""))]
    paths = (path for home in homes for name in names for path in _packages(f"{home}.{name}"))
    return [sys.modules.get(path) for path in sorted(set(paths))]


def _packages(path: str) -> Iterator[str]:
    return accumulate(path.strip(".").split("."), "{}.{}".format)


@cache
def _imports_in(code: CodeType) -> frozenset[str]:
    """All the names of any code in it that imports."""
    own = code.co_names if opmap["IMPORT_NAME"] in code.co_code[::2] else ()
    inner = (_imports_in(c) for c in code.co_consts if isinstance(c, CodeType))
    return frozenset(own).union(*inner)


@cache
def names_in(code: CodeType) -> frozenset[str]:
    inner = (names_in(c) for c in code.co_consts if isinstance(c, CodeType))
    return frozenset(code.co_names).union(*inner)
