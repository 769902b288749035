"""Output files: their options, the checks made before any long work, and certificates."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from gamecert.core.errors import InputError, LimitReached

CurvePlot = Annotated[Path | None, Option(help="Draw the curves to a .png, .svg or .pdf.")]
CurveCsv = Annotated[Path | None, Option(help="Write the curves to a CSV file.")]


def check_outputs(source: Path | None, *outputs: Path | None) -> None:
    """Refuse an output that cannot be written, or would replace the input or another output."""
    names = {os.path.realpath(source)} if source else set()
    for path in filter(None, outputs):
        name = os.path.realpath(path)
        if name in names:
            raise InputError(f"{path}: already used by this command; choose another name")
        if obstacle := _obstacle(path):
            raise InputError(f"{path}: cannot write: {obstacle}")
        names.add(name)


def _obstacle(path: Path) -> str | None:
    try:
        if path.is_dir():
            return "it is a folder"
        if path.exists() and not path.is_file():
            return None  # a device or a pipe is written in place
        if not (folder := Path(os.path.realpath(path)).parent).is_dir():
            return "there is no such folder"
    except OSError as error:
        return error.strerror
    return None if os.access(folder, os.W_OK) else "its folder is read-only"


def is_nfg(path: Path) -> bool:
    return path.suffix.lower() == ".nfg"


def check_market_name(path: Path | None) -> None:
    """`game` would not read a market back from a file that is named like a Gambit game."""
    if path and is_nfg(path):
        raise InputError(f"{path}: name a .toml or .json file; `game --export` makes .nfg from it")


def write_certificate(certificate: dict[str, Any], path: Path) -> None:
    from gamecert.core.files import write_file
    from gamecert.kernel.certificate import MAX_BYTES

    text = json.dumps(certificate, separators=(",", ":")) + "\n"
    if len(text) > MAX_BYTES:
        raise LimitReached(f"the certificate would pass the limit of {MAX_BYTES >> 20} MiB")
    write_file(path, text)
