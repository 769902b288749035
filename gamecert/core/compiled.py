"""Compiles the plain functions of this package with Numba, which is imported on first use."""

import inspect
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from gamecert.core.cache import cache_folder
from gamecert.core.formula import JITABLE

F = TypeVar("F", bound=Callable[..., Any])

_PLAIN_STEPS = 50_000
"""Plain Python takes about this many steps while Numba loads."""

_steps_taken: Counter[object] = Counter()


def compiled(function: F, *, bare: bool = False) -> F:
    """The machine-code form of `function`, which may call any `jitable` or `formula` function.

    Its integers are 64 bits wide and wrap silently: the caller bounds the magnitudes first.

    `bare` suits a loop that allocates nothing and never divides by zero. Its callees are inlined
    and references to arrays are not counted, which can otherwise take most of the time.
    """
    return cast(F, _compile(function, bare))


def sized(function: F, steps: int, *arrays: Any, bare: bool = False) -> F:
    """`function` as it is, or compiled. Both give the same result.

    It runs as it is on arrays of fractions, and until it has taken as long as Numba takes to load.
    """
    if any(array.dtype == object for array in arrays):
        return function
    _steps_taken[function] += steps
    return function if _steps_taken[function] < _PLAIN_STEPS else compiled(function, bare=bare)


@cache
def _compile(function: Callable[..., Any], bare: bool) -> Any:
    import numba

    for callee in JITABLE:
        _register(callee)
    plain = inspect.unwrap(function)
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy"} if bare else {}
    dispatcher = numba.njit(plain, nogil=True, **options)
    # Numba's own cache key misses an edit to a callee in another file.
    folder = _folder(frozenset(Path(inspect.getfile(f)) for f in _reachable(plain)))
    if folder is not None:
        shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = shared
    return dispatcher


@cache
def _register(callee: Callable[..., Any]) -> None:
    from numba.extending import overload

    overload(callee, strict=False)(lambda *args, **kwargs: inspect.unwrap(callee))


@cache
def _folder(files: frozenset[Path]) -> Path | None:
    """Whole folders count, since a function may read a constant from the file beside it."""
    folders = {file.parent for file in files}
    return cache_folder("numba", [file for folder in folders for file in folder.glob("*.py")])


def _reachable(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The function, and the jitable functions that its module or theirs can name."""
    found = [function]
    for caller in found:
        named = (v for v in caller.__globals__.values() if inspect.isfunction(v) and v in JITABLE)
        found += [f for f in dict.fromkeys(map(inspect.unwrap, named)) if f not in found]
    return found
