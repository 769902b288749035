"""Replays a file or a folder of certificates, and says what each proves."""

import errno
import sys
from pathlib import Path
from typing import TypeAlias

from gamecert.kernel.certificate import Theorem, check_file
from gamecert.kernel.reading import Rejected

Outcome: TypeAlias = tuple[Path, Theorem | Rejected]

_SHOWN = 600


def replay(path: Path) -> list[Outcome]:
    """Raises OSError if there is nothing to read: an empty folder must not count as accepted."""
    found = sorted(path.rglob("*.json")) if path.is_dir() else [path]
    files = [file for file in found if not file.is_dir()]
    if not files:
        raise OSError(errno.ENOENT, "no certificates (*.json) in this folder", str(path))
    return [(file, _outcome(file)) for file in files]


def _outcome(file: Path) -> Theorem | Rejected:
    try:
        return check_file(file)
    except Rejected as rejection:
        return rejection


def report(outcomes: list[Outcome]) -> int:
    """Print the outcomes and return the exit status. Among several, long statements are cut."""
    rejected = sum(isinstance(outcome, Rejected) for _, outcome in outcomes)
    for file, outcome in outcomes:
        text = str(outcome)
        if len(outcomes) > 1 and len(text) > _SHOWN:
            text = f"{text[:_SHOWN]} ... (cut; check this file alone to see all of it)"
        print("REJECTED" if isinstance(outcome, Rejected) else "accepted", _inert(str(file)))
        for line in text.split("\n"):
            print("   ", _inert(line))
    print(f"{len(outcomes) - rejected} accepted, {rejected} rejected")
    return 1 if rejected else 0


def _inert(text: str) -> str:
    """Text that cannot steer the terminal or forge a line, and that the output can encode."""
    encoding = sys.stdout.encoding or "utf-8"
    printable = "".join(c if c.isprintable() else "?" for c in text)
    return printable.encode(encoding, "backslashreplace").decode(encoding)
