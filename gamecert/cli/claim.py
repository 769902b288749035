"""`gamecert claim`: list the claims, or check and explain one."""

import shutil
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from gamecert.cli.all import Source
from gamecert.cli.common import JsonFlag, SearchTimeout, Seed, print_json, progress
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt

if TYPE_CHECKING:
    from gamecert.audit.claim import Claim


def command(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A claim's id. Without it, list them all.")
    ] = None,
    source: Source = None,
    proof: Annotated[bool, typer.Option("--proof", help="Print the proof, step by step.")] = False,
    seed: Seed = 0,
    timeout: SearchTimeout = None,
    as_json: JsonFlag = False,
) -> int:
    """List the claims, or check and explain one."""
    from gamecert.audit.catalogue import catalogue, with_repairs
    from gamecert.audit.run import audit, exit_status
    from gamecert.report.data import entry_json
    from gamecert.report.explanation import explanation
    from gamecert.report.model import Report

    with redirect_stdout(sys.stderr):  # A claim may print.
        loaded = catalogue(source)
    claims = loaded.claims
    if id is None:
        if proof:
            raise InputError("--proof needs a claim's id")
        _list(claims, as_json)
        return 0
    if id not in claims:
        raise InputError(f"there is no claim {excerpt(id)}; {_suggestion(id, list(claims))}")
    with redirect_stdout(sys.stderr), progress("Checking claims") as advance:
        ids = with_repairs(claims, [id])
        results = audit(loaded, ids, seed=seed, jobs=1, timeout=timeout, progress=advance)
    report = Report(results, loaded, seed=seed)
    entry = report.entries[id]
    if as_json:
        # No file is written, so there is no path to give.
        answer = entry_json(entry) | {"certificate": None}
        print_json(answer | {"proof": entry.proof or None} if proof else answer)
    else:
        width = min(max(shutil.get_terminal_size().columns, 40), 100)
        print(explanation(report, entry, width, proof=proof))
    return 0 if entry.result.as_expected else exit_status(results)


def _list(claims: Mapping[str, "Claim"], as_json: bool) -> None:
    from gamecert.report.data import heading_json
    from gamecert.report.typeset import plain

    headings = [claim.heading for claim in claims.values()]
    if as_json:
        print_json({"claims": [heading_json(heading) for heading in headings]})
        return
    width = max(map(len, claims))
    for heading in headings:
        print(f"{heading.id:<{width}}  {plain(heading.title)}")


def _suggestion(id: str, ids: list[str]) -> str:
    from difflib import get_close_matches

    near = [known for known in ids if known.partition(".")[2] == id.lower()]
    near = near or get_close_matches(id[:120].lower(), ids)
    return f"did you mean {' or '.join(near)}?" if near else "`gamecert claim` lists them"
