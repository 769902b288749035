"""All that a call can reach: its arguments, and what its code names."""

import gc
import site
import sys
import sysconfig
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dis import EXTENDED_ARG, get_instructions, opmap
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import accumulate, pairwise
from operator import itemgetter
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

from gamecert.follow import state
from gamecert.follow.paths import Paths
from gamecert.follow.term import Float, Symbolic
from gamecert.follow.values import UNREADABLE, Choice, Maybe, Spanned, Unknown, is_span

_ATOMS = frozenset({int, bool, float, Float, Fraction, str, bytes, range, type(None)})
_GLOBAL_SHIFTS = {opmap[name]: 0 for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "LOAD_NAME")}
_GLOBAL_SHIFTS[opmap["LOAD_GLOBAL"]] = 1
_STANDARD = sysconfig.get_path("stdlib"), "<frozen"
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())

LIBRARIES = frozenset({"flint", "gamecert", "mpmath", "numpy", "pandas", "scipy", "sympy"})
"""Packages that hold no state of a user's, and that are never interpreted."""


class Scope(NamedTuple):
    """The names of a module that some code uses."""

    variables: dict[str, Any]
    names: frozenset[str]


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
            return [] if is_library(vars(value)) else [Scope(vars(value), _public(value))]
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
            names = _public(module) if name in _passed_on(code) else names_in(code)
            found[id(module)] = Scope(vars(module), names)
            pending += ((one, vars(module).get(one)) for one in sorted(names_in(code)))
    return list(found.values())


def _public(module: ModuleType) -> frozenset[str]:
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


def module_of(function: Any) -> str:
    owner = getattr(function, "__objclass__", None) or getattr(function, "__self__", None)
    if owner is not None and not isinstance(owner, ModuleType):
        function = owner if isinstance(owner, type) else type(owner)
    module = getattr(function, "__module__", None) or type(function).__module__
    return str(module).lstrip("_")


def name_of(function: Any) -> str:
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
    module = module_of(function)
    return f"{module}.{name or type(function).__name__}".removeprefix("builtins.")


def is_library(module: dict[str, Any]) -> bool:
    package = str(module.get("__name__")).partition(".")[0]
    standard = package in sys.stdlib_module_names and package != "__main__"
    return package in LIBRARIES or (
        standard and (module.get("__file__") or "<frozen").startswith(_STANDARD)
    )


def is_installed(module: dict[str, Any]) -> bool:
    """Whether it is a library, or another package that lies among them."""
    return is_library(module) or (module.get("__file__") or "").startswith(_INSTALLED)


def is_own_class(kind: type) -> bool:
    """Whether the user wrote it."""
    module = sys.modules.get(kind.__module__)
    return module is None or not is_library(vars(module))


def is_own_function(method: Any) -> bool:
    return type(method) is FunctionType and not is_library(method.__globals__)


@cache
def names_in(code: CodeType) -> frozenset[str]:
    inner = (names_in(c) for c in code.co_consts if isinstance(c, CodeType))
    return frozenset(code.co_names).union(*inner)
