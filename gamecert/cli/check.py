"""`gamecert check`: replay certificates."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gamecert.cli.common import JsonFlag, print_json, progress
from gamecert.core.errors import InputError
from gamecert.report.wording import printable

if TYPE_CHECKING:
    from gamecert.coq.run import Outcome as CoqOutcome
    from gamecert.kernel.replay import Outcome


def command(
    path: Annotated[Path, typer.Argument(help="A certificate, or a folder of them.")],
    coq: Annotated[bool, typer.Option("--coq", help="Have Coq prove each statement too.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="With --coq: a new or empty folder for the Coq files.")
    ] = None,
    as_json: JsonFlag = False,
) -> int:
    """Replay certificates in the kernel, and print what each proves."""
    from gamecert.kernel.certificate import Theorem
    from gamecert.kernel.replay import replay, report

    if out and not coq:
        raise InputError("--out keeps the Coq files, so it needs --coq")
    try:
        if out and out.exists() and any(out.iterdir()):
            raise InputError(f"--out: {out} is not empty")
        outcomes = replay(path)
        by_coq = _put_to_coq(outcomes, out) if coq else {}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    accepted = all(isinstance(outcome, Theorem) for _, outcome in outcomes)
    # A statement that Coq was not given whole is not shown wrong, so it has its own status.
    failures = [outcome for outcome in by_coq.values() if not outcome.accepted]
    refused = any(f.file and not f.partly for f in failures)
    status = 1 if not accepted or refused else 3 if failures else 0
    if not as_json:
        report(outcomes)
        if coq:
            _report_coq(by_coq, out)
        return status
    entries: list[dict[str, Any]] = []
    for file, outcome in outcomes:
        valid = isinstance(outcome, Theorem)
        entry = {
            "file": str(file),
            "accepted": valid,
            "proves" if valid else "reason": str(outcome),
        }
        entries.append(entry | (_coq_keys(by_coq.get(str(file)), out) if coq else {}))
    summary = {"accepted": accepted} | ({"coq": status == 0} if coq else {})
    print_json(summary | {"certificates": entries})
    return status


def _put_to_coq(outcomes: "list[Outcome]", out: Path | None) -> "dict[str, CoqOutcome]":
    from gamecert.coq.run import check_certificates
    from gamecert.core.files import write_file
    from gamecert.kernel.certificate import Theorem, load
    from gamecert.kernel.reading import Rejected

    certificates = {}
    for file, outcome in outcomes:
        if isinstance(outcome, Theorem):
            try:
                certificates[str(file)] = load(file) | {"statement": outcome.statement}
            except Rejected:
                raise InputError(f"{file}: --coq reads it twice, so it cannot be a pipe") from None
    with progress("Checking in Coq") as advance:
        run = check_certificates(certificates, advance)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        for name, text in run.files.items():
            write_file(out / name, text)
    return run.outcomes


def _coq_keys(outcome: "CoqOutcome | None", out: Path | None) -> dict[str, Any]:
    return {
        "coq": bool(outcome and outcome.accepted),
        "coq_file": str(out / outcome.file) if out and outcome and outcome.file else None,
        "coq_reason": outcome.reason if outcome else "the kernel rejected it",
    }


def _report_coq(outcomes: "dict[str, CoqOutcome]", out: Path | None) -> None:
    for name, outcome in outcomes.items():
        word = "accepted" if outcome.accepted else "REFUSED" if outcome.file else "did not check"
        word = "checked only part of" if outcome.partly else word
        kept = f" as {out / outcome.file}" if out and outcome.file else ""
        line = f"Coq {word} {name}{kept}" + (f": {outcome.reason}" if outcome.reason else "")
        print(printable(line))
    print(f"Coq accepted {sum(o.accepted for o in outcomes.values())} of {len(outcomes)}")
