"""Errors in users' code as one line, and clashes between their modules' names and ours."""

import sys
from pathlib import Path

from gamecert.core.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
"""The folder that holds gamecert and the packages that were installed with it."""

_MACHINERY = [ROOT / "gamecert" / name for name in ("audit", "follow", "prover")]


def describe(error: BaseException) -> str:
    """An error on one line, with the innermost place that is not in this package's machinery."""
    import traceback

    if isinstance(error, ImportError) and (hidden := clash(error)):
        return hidden
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).parent not in _MACHINERY
        and not frame.filename.startswith("<")
        and frame.name != "import_module"
    ]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return place + " ".join(cause.split())


def clash(error: ImportError) -> str:
    """If the import failed because a user's module hides one of our packages: a line to say so."""
    name, *inner = (error.name or "").split(".")
    found = getattr(sys.modules.get(name), "__file__", None)
    ours = ROOT.joinpath(name, *inner)
    if not found or Path(found).resolve().is_relative_to(ROOT / name):
        return ""
    if not inner or not (ours.is_dir() or ours.with_suffix(".py").is_file()):
        return ""
    return f"{found} hides the package `{name}` that this needs; rename it"
