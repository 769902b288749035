"""Puts a report into a folder that may hold an earlier report, and files that are not ours.

Everything is written to a draft first, so a kill or a full disk changes nothing. The files that
differ are then renamed into place. A ledger of what we wrote says what may be replaced or removed.
"""

import hashlib
import shutil
import signal
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from gamecert.core.errors import InputError
from gamecert.core.files import copy_access

LEDGER = ".gamecert-files"
KERNEL = "gamecert-kernel.py"
NOTE = "findings.tex"
"""Made to be edited, so it is ours only for as long as it is as we wrote it."""
SIGNATURES = {
    KERNEL: b"Written by `gamecert all`",
    "index.html": b'<meta name="generator" content="gamecert audit">',
    "report.md": b"<!-- Written by `gamecert all`",
    "report.json": b'"generator": "gamecert"',
}
"""These say near their start that they are ours: report.md is committed without a ledger."""

_SUBFOLDERS = ("certificates", "coq")
_DRAFT = ".gamecert-draft-"
_ABANDONED_AFTER = 300  # seconds; a younger draft may be that of another run


def prepare(folder: Path, *, note: bool = False) -> None:
    """Refuse, before any long work, a folder that cannot take the report."""
    with _writing(folder):
        for name in SIGNATURES:
            _require_ours(folder, name, set())
        if note:
            _require_unedited(folder, _read_ledger(folder))
        # The folder itself is made last, so that a run that fails leaves nothing.
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=existing).close()


def publish(folder: Path, files: Mapping[str, str]) -> None:
    """Make `files`, by relative path, the report in `folder`."""
    contents = {name: text.encode(errors="replace") for name, text in files.items()}
    with _writing(folder):
        earlier = _read_ledger(folder)
        current = {(_digest(data), name) for name, data in contents.items()}
        changed = [name for name, data in contents.items() if not _has(folder / name, data)]
        listed = {name for _, name in earlier}
        # On a disk that ignores case, a file may be ours under another spelling.
        listed |= _aliases(folder, changed, listed)
        if NOTE in changed:
            _require_unedited(folder, earlier)
        for name in changed:
            _require_ours(folder, name, listed)
        folder.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(folder)
        with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=folder) as scratch:
            # Until all is in place the ledger lists both reports, so the next run can finish.
            steps = [
                (LEDGER, _ledger(earlier | current)),
                *((name, contents[name]) for name in changed),
                (LEDGER, _ledger(current)),
            ]
            moves = [(Path(scratch, str(i)), folder / name) for i, (name, _) in enumerate(steps)]
            for (draft, target), (_, data) in zip(moves, steps, strict=True):
                draft.write_bytes(data)
                if target.is_file():
                    copy_access(target, draft)
                target.parent.mkdir(parents=True, exist_ok=True)
            (folder / "certificates").mkdir(exist_ok=True)
            stale = _stale(folder, earlier, contents)
            with _uninterrupted():
                for draft, target in moves[:-1]:
                    draft.replace(target)
                for path in stale:
                    path.unlink(missing_ok=True)
                moves[-1][0].replace(moves[-1][1])
        if any(path.parent == folder / "coq" for path in stale):
            with suppress(OSError):  # It still has files.
                (folder / "coq").rmdir()


def _require_ours(folder: Path, name: str, listed: set[str]) -> None:
    path = folder / name
    if not path.is_symlink():
        if not path.exists():
            return
        if path.is_file() and name in SIGNATURES:
            with path.open("rb") as file:
                if SIGNATURES[name] in file.read(400):
                    return
        elif path.is_file() and name in listed:
            return
    raise InputError(f"{path}: gamecert did not write this; move it, or choose another --out")


def _require_unedited(folder: Path, ledger: set[tuple[str, str]]) -> None:
    path = folder / NOTE
    if path.is_file() and (_digest(path.read_bytes()), NOTE) not in ledger:
        raise InputError(f"{path}: this has your own edits; move it, or choose another --out")


def _stale(folder: Path, ledger: set[tuple[str, str]], kept: Mapping[str, bytes]) -> list[Path]:
    """Files of an earlier report that the new one lacks, unless they were edited since."""
    unwanted = {name for _, name in ledger} - kept.keys()
    unwanted -= _aliases(folder, unwanted, kept)
    return [
        path
        for path in chain([folder / NOTE], *((folder / name).rglob("*") for name in _SUBFOLDERS))
        if (name := path.relative_to(folder).as_posix()) in unwanted
        and path.is_file()
        and (_digest(path.read_bytes()), name) in ledger
    ]


def _aliases(folder: Path, names: Iterable[str], others: Iterable[str]) -> set[str]:
    """Those of `names` that are the same file as one of `others`."""
    spelt = {other.lower(): folder / other for other in others}
    pairs = ((name, folder / name, spelt.get(name.lower())) for name in names)
    return {name for name, a, b in pairs if b and a.exists() and b.exists() and a.samefile(b)}


def _has(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _ledger(entries: set[tuple[str, str]]) -> bytes:
    """In the format of `sha256sum`."""
    return "".join(f"{digest}  {name}\n" for digest, name in sorted(entries)).encode()


def _read_ledger(folder: Path) -> set[tuple[str, str]]:
    path = folder / LEDGER
    lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    return {(line[:64], line[66:]) for line in lines}


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                shutil.rmtree(draft)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{folder}: cannot write the report: {error.strerror}") from None


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and a plain `kill` until the block ends."""
    caught: list[int] = []
    handlers = {}
    with suppress(ValueError):  # Only the main thread has signals.
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers[number] = signal.signal(number, lambda received, _: caught.append(received))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
