"""Finds the claims of a package, a module or a Python file."""

import pkgutil
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import Any

from gamecert.audit.claim import DECLARED, Claim, claim
from gamecert.core.errors import InputError
from gamecert.core.files import read_bytes

PAPERS = "verify"

_MAX_BYTES = 16 * 2**20


def load(source: str = PAPERS) -> dict[str, Claim]:
    """The claims by id, in the order of their files' names and then of their lines."""
    is_file = source.endswith(".py") and Path(source).is_file()
    return _load(source, read_bytes(Path(source), _MAX_BYTES) if is_file else b"")


@cache
def _load(source: str, content: bytes) -> dict[str, Claim]:
    """A file is run once for each `content`, so an edit never meets the old claims."""
    claims: dict[str, Claim] = {}
    for namespace in _namespaces(source):
        for found in (*namespace.get(DECLARED, ()), *namespace.values()):
            if isinstance(found, Claim) and claims.setdefault(found.heading.id, found) is not found:
                raise InputError(f"{source}: two claims have the id {found.heading.id}")
    if not claims:
        raise InputError(f"{source}: there is no claim in it")
    try:
        TopologicalSorter({id: c.heading.depends_on for id, c in claims.items()}).prepare()
    except CycleError as error:
        raise InputError(
            f"{source}: the argument is circular: {' ← '.join(error.args[1])}"
        ) from None
    return claims


def with_steps(claims: Mapping[str, Claim], ids: list[str]) -> list[str]:
    """These ids and all that they rest on, in the catalogue's order."""
    needed = list(ids)
    for id in needed:
        needed += (s for s in claims[id].heading.depends_on if s in claims and s not in needed)
    return [id for id in claims if id in needed]


def describe(error: BaseException) -> str:
    """An error on one line, with the innermost place that is not in this package's machinery."""
    package = Path(__file__).parents[1]
    machinery = [package / name for name in ("audit", "follow", "prover")]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).parent not in machinery and not frame.filename.startswith("<")
    ]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return place + " ".join(cause.split())


def _namespaces(source: str) -> Iterator[Mapping[str, Any]]:
    try:
        if source.endswith(".py"):
            if not Path(source).is_file():
                raise InputError("no such file")
            sys.path.append(str(Path(source).resolve().parent))  # for the modules beside it
            yield runpy.run_path(source)
            return
        sys.path.append(str(Path.cwd()))
        module = import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"{source}: {describe(error)}") from None
    yield vars(module)
    if source == PAPERS:
        papers = (f"{PAPERS}.{key}" for key in ("market", "trade"))
        names = [f"{p}.{name}" for p in papers for name in import_module(f"{p}.paper").PAPER.claims]
    else:
        names = [
            m.name for m in pkgutil.walk_packages(getattr(module, "__path__", []), f"{source}.")
        ]
    for name in names:
        try:
            yield vars(import_module(name))
        except Exception as error:
            yield {name: claim(name)(_raising(error))}


def _raising(error: Exception) -> Callable[[], None]:
    def broken() -> None:
        """This file of claims could not be loaded."""
        raise error

    return broken
