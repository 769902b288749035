"""Options for output files, and the check that a command makes on them before any long work."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from algorithms.errors import InputError

CurvePlot = Annotated[Path | None, Option(help="Draw the curves to a .png, .svg or .pdf.")]
CurveCsv = Annotated[Path | None, Option(help="Write the curves to a CSV file.")]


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
