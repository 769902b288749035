"""Marks that let one plain function run on fractions, under Numba and on symbolic terms."""

from collections.abc import Callable
from functools import wraps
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


def formula(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a pure function of scalars. It is jitable, and symbolic terms may be passed to it.

    A symbolic argument takes over the call, as an array does under NumPy's dispatch protocol.
    It follows each branch of the function and returns them as one piecewise term, so that a sum
    of n calls has n pieces and not 2^n paths.
    """

    @wraps(function)
    def dispatch(*args: P.args, **kwargs: P.kwargs) -> R:
        for argument in args:
            if hasattr(argument, "follow_branches"):
                result: R = argument.follow_branches(lambda: function(*args, **kwargs))
                return result
        return function(*args, **kwargs)

    return jitable(dispatch)
