"""Errors in users' code as one line, and clashes between their modules' names and ours."""

import sys
from pathlib import Path

from gamecert.core.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
"""The folder that holds gamecert and the packages that were installed with it."""


class Clash(ImportError):
    """A user's module has the name of a package that is needed."""


def describe(error: BaseException) -> str:
    """An error on one line, with the innermost place that is not in this package."""
    import traceback

    if isinstance(error, ImportError) and (hidden := clash(error)):
        return hidden
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not Path(frame.filename).is_relative_to(ROOT / "gamecert")
        and not frame.filename.startswith("<")
        and frame.name != "import_module"
    ]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return place + " ".join(cause.split())


def clash(error: ImportError) -> str:
    """If the import failed because a user's module hides one of our packages: a line to say so."""
    if isinstance(error, Clash):
        return str(error)
    name, *inner = (error.name or "").split(".")
    ours = ROOT.joinpath(name, *inner)
    return _hidden(name) if inner and (ours.is_dir() or ours.with_suffix(".py").is_file()) else ""


def require_unhidden(*packages: str) -> None:
    """Raises `ImportError`, in one line, if a user's module has the name of one of these."""
    for line in filter(None, map(_hidden, packages)):
        raise Clash(line)


def _hidden(name: str) -> str:
    from importlib.util import find_spec

    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    if not found or Path(found).resolve().is_relative_to(ROOT / name):
        return ""
    return f"{found} hides gamecert's package `{name}`, which this needs; rename it"
