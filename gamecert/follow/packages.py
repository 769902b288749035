"""Whose code something is: a library's, another installed package's, or the user's."""

import site
import sys
import sysconfig
from types import FunctionType, ModuleType
from typing import Any

_STANDARD = sysconfig.get_path("stdlib"), "<frozen"
_INSTALLED = (*site.getsitepackages(), site.getusersitepackages())

LIBRARIES = frozenset({"flint", "gamecert", "mpmath", "numpy", "pandas", "scipy", "sympy"})
"""Packages that hold no state of a user's, and that are never interpreted."""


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
        standard and str(module.get("__file__") or "<frozen").startswith(_STANDARD)
    )


def is_installed(module: dict[str, Any]) -> bool:
    """Whether it is a library, or another package that lies among them."""
    return is_library(module) or str(module.get("__file__") or "").startswith(_INSTALLED)


def is_own_class(kind: type) -> bool:
    """Whether the user wrote it."""
    module = sys.modules.get(kind.__module__)
    return module is None or not is_library(vars(module))


def is_own_function(method: Any) -> bool:
    return type(method) is FunctionType and not is_library(method.__globals__)
