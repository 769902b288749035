"""The check on output files that a command makes before any long work."""

import os
from pathlib import Path

from algorithms.errors import InputError


def check_outputs(source: Path | None, *outputs: Path | None) -> None:
    """Refuse an output that has no folder, or that would replace the input or another output."""
    names = {os.path.realpath(source)} if source else set()
    for path in filter(None, outputs):
        name = os.path.realpath(path)
        if name in names:
            raise InputError(f"{path}: already used by this command; choose another name")
        if not os.access(path.parent, os.F_OK):
            raise InputError(f"{path}: cannot write: there is no such folder")
        names.add(name)
