"""`gamecert check`: replay certificates."""

from pathlib import Path
from typing import Annotated

import typer

from algorithms.errors import InputError
from verify.cli.common import JsonFlag, print_json


def command(
    path: Annotated[Path, typer.Argument(help="A certificate, or a folder of them.")],
    as_json: JsonFlag = False,
) -> int:
    """Replay certificates in the kernel, and print what each proves."""
    from verify.kernel.certificate import Theorem
    from verify.kernel.replay import replay, report

    try:
        outcomes = replay(path)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    if not as_json:
        return report(outcomes)
    entries = [
        {"file": str(file), "accepted": True, "proves": str(outcome)}
        if isinstance(outcome, Theorem)
        else {"file": str(file), "accepted": False, "reason": str(outcome)}
        for file, outcome in outcomes
    ]
    accepted = all(entry["accepted"] for entry in entries)
    print_json({"accepted": accepted, "certificates": entries})
    return 0 if accepted else 1
