"""The mark that lets one plain function run on fractions, under Numba and on symbolic terms."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeAlias, TypeVar

Scalar: TypeAlias = Any
"""An int, a Fraction, a float or a symbolic term. They share operators but no static type."""

P = ParamSpec("P")
R = TypeVar("R")

JITABLE: list[Callable[..., Any]] = []
"""The functions that compiled code may call; `gamecert.core.compiled` hands them to Numba."""


def jitable(function: Callable[P, R]) -> Callable[P, R]:
    """Let compiled code call this function. It stays plain Python, and Numba is not imported."""
    JITABLE.append(function)
    return function
