"""Compiles the plain functions of this package with Numba, which is imported on first use."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from algorithms.cache import cache_folder
from algorithms.formula import JITABLE

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """The machine-code form of `function`, which may call any `jitable` or `formula` function.

    Its integers are 64 bits wide and wrap silently: the caller bounds the magnitudes first.
    """
    return cast(F, _compile(function))


@cache
def _compile(function: Callable[..., Any]) -> Any:
    import numba

    for callee in JITABLE:
        _register(callee)
    plain = inspect.unwrap(function)
    dispatcher = numba.njit(plain, nogil=True)
    # Numba's own cache key misses an edit to a callee in another file.
    folder = _folder(Path(inspect.getfile(plain)).parent)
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
def _folder(package: Path) -> Path | None:
    """Compiled code may call into its own package, its namesake here and this package's top."""
    top = Path(__file__).parent
    folders = {package, top / package.name, top}
    return cache_folder("numba", [file for folder in folders for file in folder.glob("*.py")])
