"""A subclass of a built-in container or number may add methods, but replace only a few.

CPython's own methods call a replaced one in some places and pass over it in others.
"""

import numbers
from collections import deque
from enum import Flag
from functools import cache

from gamecert.follow.refusal import CannotFollow

_CONTAINERS = list, tuple, dict, set, frozenset, deque, str
_PLUMBING = frozenset(
    f"__{name}__" for name in "new init repr str format hash getnewargs reduce_ex".split()
)
# No method of a container calls these. A list's `*=` would call its `__mul__`.
_OF_CONTAINERS = frozenset(f"__{name}__" for name in "eq ne lt le gt ge missing".split())
_OF_TUPLES = _OF_CONTAINERS | {"__add__", "__mul__", "__rmul__"}
_PACKAGES = frozenset(
    "builtins collections enum fractions numbers flint gamecert gmpy2 mpmath numpy sympy".split()
)


@cache
def refuse_overrides(kind: type) -> None:
    is_real = issubclass(kind, numbers.Real)
    if not is_real and not issubclass(kind, _CONTAINERS):
        return
    given = [base for base in kind.__mro__ if base.__module__.partition(".")[0] in _PACKAGES]
    inherited = {"__bool__"}.union(*(vars(base) for base in given if base.__module__ != "enum"))
    free = () if is_real else _OF_TUPLES if issubclass(kind, tuple) else _OF_CONTAINERS
    fixed = inherited.difference(_PLUMBING, free)
    for base in (base for base in kind.__mro__ if base is Flag or base not in given):
        for name, member in vars(base).items():
            in_place = is_real and name.startswith("__i") and f"__{name[3:]}" in fixed
            if callable(member) and (name in fixed or in_place):
                raise CannotFollow(
                    f"{base.__name__} replaces {name} of a built-in type; keep that in a field"
                )
