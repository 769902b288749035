"""The variables of modules that some code may read or set."""

import sys
from collections.abc import Iterator
from dis import EXTENDED_ARG, get_instructions, opmap
from functools import cache
from itertools import accumulate, pairwise
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from gamecert.follow.packages import is_installed, is_library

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
    modules += _imported(namespace, code)
    return [Scope(namespace, own), *named_in(modules, code)]


def named_in(modules: list[tuple[str, Any]], code: CodeType) -> list[Scope]:
    """The attributes that the code may read of these modules, and of the modules among those."""
    found, pending = dict[int, list[Scope]](), list(modules)
    for name, module in pending:
        if _is_users(module) and name in _passed_on(code):
            found[id(module)] = whole(module)
        elif _is_users(module) and id(module) not in found:
            found[id(module)] = [Scope(vars(module), names_in(code))]
            pending += ((one, vars(module).get(one)) for one in sorted(names_in(code)))
    return [scope for some in found.values() for scope in some]


def whole(module: ModuleType) -> list[Scope]:
    """All of a module, and of those that it holds. Other installed packages are left out."""
    found = [module] if _is_users(module) else []
    for one in found:
        held = {id(m): m for m in vars(one).values() if _is_users(m) and m not in found}.values()
        found += (
            m
            for m in held
            if m.__name__.startswith(f"{one.__name__}.") or not is_installed(vars(m))
        )
    return [Scope(vars(m), frozenset(n for n in vars(m) if not n.startswith("__"))) for m in found]


def _is_users(value: Any) -> bool:
    return type(value) is ModuleType and not is_library(vars(value))


@cache
def _passed_on(code: CodeType) -> frozenset[str]:
    """The names whose values it uses whole. Other code may then read any of their attributes."""
    pairs = list(pairwise(one for one in get_instructions(code) if one.opcode != EXTENDED_ARG))
    owning = ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")
    loads = ((a, b) for a, b in pairs if "LOAD_" in a.opname and a.opname != "LOAD_CONST")
    read = (a.argval for a, b in loads if b.opname not in owning)
    own = {name for one in read for name in (one if type(one) is tuple else [one])}
    own = own.union(*(_passed_on(c) for c in code.co_consts if isinstance(c, CodeType)))
    stores = ((a, b) for a, b in pairs if "IMPORT_" in a.opname and "STORE_" in b.opname)
    imported = (a.argval for a, b in stores if b.argval in own)
    names = (name for name in (*own, *imported) if type(name) is str)
    return frozenset(name.partition(".")[0] for name in names)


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


def _imported(namespace: dict[str, Any], code: CodeType) -> list[tuple[str, Any]]:
    """The modules that its own `import`s may name, with the packages that hold them."""
    if not (names := _imports_in(code)):
        return []
    homes = ["", *_packages(str(namespace.get("__package__") or ""))]
    paths = (path for home in homes for name in names for path in _packages(f"{home}.{name}"))
    return [(path.rpartition(".")[2], sys.modules.get(path)) for path in sorted(set(paths))]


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
