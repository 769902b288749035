"""Compiles the plain functions of this package with Numba, which is imported on first use."""

import hashlib
import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import CodeType
from typing import Any, TypeVar, cast

from gamecert.core.formula import JITABLE

F = TypeVar("F", bound=Callable[..., Any])

_PLAIN_STEPS = 50_000
"""Plain Python takes about this many steps, of some microseconds each, while Numba loads."""

_steps_taken: Counter[str] = Counter()
_compiling = Lock()


def sized(function: F, steps: int, *arrays: Any, **options: bool) -> F:
    """`function` as it is, or compiled. Both give the same result.

    It runs as it is on arrays of fractions, and until its module has taken as long as Numba takes
    to load.
    """
    if any(array.dtype.hasobject for array in arrays):
        return function
    _steps_taken[function.__module__] += steps
    worthwhile = _steps_taken[function.__module__] >= _PLAIN_STEPS
    return compiled(function, **options) if worthwhile else function


def compiled(function: F, *, bare: bool = False, uniform: bool = False) -> F:
    """The machine-code form of `function`, which may call any `jitable` function.

    Its integers are 64 bits wide and wrap silently: the caller bounds the magnitudes first.

    `bare` suits a loop that allocates nothing and never divides by zero. Its callees are inlined
    and references to arrays are not counted, which can otherwise take most of the time.
    `uniform` suits a quick function whose arguments always have the same types.
    """
    return cast(F, _dispatcher(function, bare, uniform))


@cache
def _dispatcher(function: Callable[..., Any], bare: bool, uniform: bool) -> Callable[..., Any]:
    import numba

    if numba.config.DISABLE_JIT:
        return function
    versions: dict[object, Callable[..., Any]] = {}

    def call(*arguments: Any) -> Any:
        version = versions.get(kinds := () if uniform else _kinds(arguments))
        if version is None:
            with _compiling:
                version = versions[kinds] = _compile(inspect.unwrap(function), bare, arguments)
        return version(*arguments)

    return call


def _kinds(values: tuple[Any, ...]) -> tuple[object, ...]:
    """A quick stand-in for their Numba types. Where it is too coarse, Numba compiles more."""
    return tuple(
        [
            getattr(value, "dtype", None)
            or (
                _kinds(value)
                if isinstance(value, tuple)
                else getattr(value, "typecode", type(value))
            )
            for value in values
        ]
    )


def _compile(function: Callable[..., Any], bare: bool, arguments: tuple[Any, ...]) -> Any:
    """Numba's cache misses an edit to a callee, trusts damaged files, and can mix up signatures
    that two processes save at once. So each version has a folder of its own, with a checksum.
    """
    import numba

    from gamecert.core.cache import cache_folder

    for callee in JITABLE:
        _register(callee)
    options = {"_nrt": False, "forceinline": True, "error_model": "numpy"} if bare else {}
    dispatcher = numba.njit(function, nogil=True, **options)
    signature = tuple(map(numba.typeof, arguments))
    version = hashlib.sha256(repr([signature, options, *_ingredients(function)]).encode())
    folder = cache_folder(f"numba-{version.hexdigest()[:20]}", [])
    if folder is None:
        return dispatcher
    checksum = folder / "checksum"
    try:
        if not checksum.exists() or checksum.read_bytes() != _checksum(folder):
            for file in folder.glob("*/*.nb[ic]"):
                file.unlink(missing_ok=True)
    except OSError:
        return dispatcher
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = shared
    with suppress(OSError):  # A full disk loses only the cache.
        dispatcher.compile(signature)
        if dispatcher.stats.cache_misses:
            checksum.write_bytes(_checksum(folder))
    return dispatcher


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.glob("*/*.nb[ic]"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest().encode()


@cache
def _register(callee: Callable[..., Any]) -> None:
    from numba.extending import overload

    overload(callee, strict=False)(lambda *args, **kwargs: inspect.unwrap(callee))


def _ingredients(function: Callable[..., Any]) -> Iterator[object]:
    """What Numba builds into machine code: the code of the function and of all that it can call,
    and the value of each global that they name, directly or through a module.
    """
    functions = [function]
    for caller in functions:
        codes, scopes = [caller.__code__], [caller.__globals__]
        for code in codes:
            codes += [part for part in code.co_consts if isinstance(part, CodeType)]
            constants = [part for part in code.co_consts if not isinstance(part, CodeType)]
            yield code.co_code, code.co_names, constants, caller.__defaults__
        names = [name for code in codes for name in code.co_names]
        for scope in scopes:
            for value in (scope[name] for name in names if name in scope):
                if inspect.ismodule(value):
                    if not any(vars(value) is seen for seen in scopes):
                        scopes.append(vars(value))
                elif inspect.isfunction(value) and value in JITABLE:
                    if inspect.unwrap(value) not in functions:
                        functions.append(inspect.unwrap(value))
                    yield functions.index(inspect.unwrap(value))
                elif callable(value):
                    yield getattr(value, "__name__", None), getattr(value, "_fields", None)
                else:  # NumPy would print a long array only in part.
                    yield (value.dtype, value.tolist()) if hasattr(value, "dtype") else value
