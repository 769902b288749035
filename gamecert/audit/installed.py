"""The installed papers. Each is an entry point in the group `gamecert.papers`."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError
from gamecert.core.imports import ROOT, describe, require_unhidden

GROUP = "gamecert.papers"


def declared_by(project: Path) -> dict[str, str]:
    """The papers in a project's pyproject.toml, each as "module:name", by key."""
    file = project / "pyproject.toml"
    if not file.is_file():
        return {}
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
    return dict(settings.get("project", {}).get("entry-points", {}).get(GROUP, {}))


def _entry_points() -> Iterator[tuple[str, str]]:
    """A clone's own papers need no installing. They come first: the metadata is slow to search."""
    own = declared_by(ROOT)
    yield from own.items()
    from importlib.metadata import entry_points

    yield from ((p.name, p.value) for p in entry_points(group=GROUP) if own.get(p.name) != p.value)


def installed() -> dict[str, str]:
    """Each as "module:name", in the order of their keys."""
    found: dict[str, str] = {}
    for key, target in sorted(_entry_points()):
        if found.setdefault(key, target) != target:
            raise InputError(f"two installed papers have the key {key}: {found[key]} and {target}")
    return found


def read_paper(key: str, target: str, *, own: bool = False) -> Paper:
    """`own` is for a project that the user named, which may be a copy of an installed one."""
    name, _, attribute = target.partition(":")
    try:
        if (ROOT / name.partition(".")[0] / "__init__.py").is_file() and not own:
            require_unhidden(name.partition(".")[0])  # Importing would run the user's file.
        module = import_module(name)
        paper = getattr(module, attribute or "PAPER")
    except Exception as error:
        raise InputError(f"the paper {key} cannot be loaded: {describe(error)}") from None
    if not isinstance(paper, Paper) or paper.key != key:
        raise InputError(f"{target} is not a Paper with the key {key}")
    return replace(paper, namespace=vars(module))


def working_papers() -> Iterator[Paper]:
    """One that is broken must not take the others' commands with it. `all` reports it."""
    for key, target in _entry_points():
        with suppress(InputError):
            yield read_paper(key, target)


def require_working() -> None:
    """Raises the error of a paper that cannot be loaded, which may be why something is missing."""
    for key, target in _entry_points():
        read_paper(key, target)


def game_formats() -> Iterator[tuple[str, str]]:
    """Each suffix that a paper reads as a game, with the full name of its module for that."""
    for paper in working_papers():
        yield from ((suffix, paper.module(name)) for suffix, name in paper.game_formats.items())
