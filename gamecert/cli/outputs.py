"""Output files: their options, the checks made before any long work, and certificates."""

import json
import os
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.files import stream_of, write_file

CurvePlot = Annotated[Path | None, Option(help="Draw the curves to a .png, .svg or .pdf.")]
CurveCsv = Annotated[Path | None, Option(help="Write the curves to a CSV file.")]


def check_outputs(source: Path | None, *outputs: Path | None, picture: Path | None = None) -> None:
    """Refuse an output that cannot be written, or would replace the input or another output."""
    if picture:
        from gamecert.report.plotting import picture_format

        picture_format(picture)
    read, written = source and _identity(source), set()
    for path in filter(None, (*outputs, picture)):
        if obstacle := _obstacle(path):
            raise InputError(f"{path}: cannot write: {obstacle}")
        if (identity := _identity(path)) and (identity == read or identity in written):
            raise _in_use(path)
        if stream_of(path) is None:  # A stream takes one output after another.
            written.add(identity)


class _Opened(BaseException):
    """Not an `Exception`, which the code that opened the file might catch."""


@contextmanager
def not_read(*outputs: Path | None) -> Iterator[None]:
    """Refuse an output that the block opens or imports. Users' code can read any file."""
    guarded = {_identity(path): path for path in outputs if path and path.is_file()}

    def refuse(name: object) -> None:
        if isinstance(name, str | bytes | os.PathLike) and _identity(name) in guarded:
            raise _Opened(guarded[_identity(name)])

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if guarded and event == "open":
            refuse(arguments[0])
        elif guarded and event == "exec":  # An import may find its code cached.
            refuse(getattr(arguments[0], "co_filename", None))

    try:
        if guarded:
            for module in list(sys.modules.values()):
                refuse(getattr(module, "__dict__", {}).get("__file__"))
            sys.addaudithook(watch)
        yield
    except _Opened as opened:
        raise _in_use(opened.args[0]) from None
    finally:
        guarded.clear()  # A hook cannot be removed.


def _in_use(path: Path) -> InputError:
    return InputError(f"{path}: already used by this command; choose another name")


def _identity(name: Any) -> object:
    """What all names of one file share, through links too. None for a device or a pipe."""
    try:
        status = os.stat(name)  # noqa: PTH116
    except (OSError, ValueError):
        # There is no such file yet, and its file system may ignore case and the form of accents.
        return unicodedata.normalize("NFC", os.path.realpath(os.fsdecode(name))).casefold()
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _obstacle(path: Path) -> str | None:
    try:
        if path.is_dir():
            return "it is a folder"
        if stream_of(path) is not None or (path.exists() and not path.is_file()):
            return None  # A stream, a device or a pipe is written in place.
        if path.exists() and not os.access(path, os.W_OK):
            return "it is read-only"
        if not (folder := Path(os.path.realpath(path)).parent).is_dir():
            return "there is no such folder"
    except OSError as error:
        return error.strerror
    return None if os.access(folder, os.W_OK) else "its folder is read-only"


def check_market_name(path: Path | None) -> None:
    """`game` would not read a market back from a file that is named like a Gambit game."""
    if path and path.suffix.lower() == ".nfg":
        raise InputError(f"{path}: name a .toml or .json file; `game --export` makes .nfg from it")


def write_certificate(certificate: dict[str, Any], path: Path) -> None:
    from gamecert.kernel.certificate import MAX_BYTES

    text = json.dumps(certificate, separators=(",", ":")) + "\n"
    if len(text) > MAX_BYTES:
        raise LimitReached(f"the certificate would pass the limit of {MAX_BYTES >> 20} MiB")
    write_file(path, text)
