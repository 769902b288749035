"""`gamecert all`: check every claim and write the report."""

from pathlib import Path
from typing import Annotated

import typer

from algorithms.errors import InputError
from verify.cli.common import JsonFlag, Seed, print_json, progress

Source = Annotated[
    str | None,
    typer.Option("--claims", metavar="MODULE_OR_FILE.py", help="Check your own claims."),
]


def command(
    out: Annotated[Path, typer.Option(help="The folder of the report.")] = Path("reports"),
    source: Source = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ID_PREFIX", help="Only these claims and their steps. Repeatable."),
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=64, help="Processes to use.")] = None,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> int:
    """Check every claim, and write the report and the certificates."""
    from verify.audit.catalogue import PAPERS, load
    from verify.audit.run import audit
    from verify.report import data, folder

    source = source or PAPERS
    folder.prepare(out)
    ids = None
    if only:
        for prefix in only:
            if not any(id.startswith(prefix) for id in load(source)):
                raise InputError(f"--only: no claim's id starts with {prefix!r}")
        ids = [id for id in load(source) if id.startswith(tuple(only))]
    with progress("Checking claims") as advance:
        results = audit(source, ids, seed=seed, jobs=jobs, progress=advance)
    folder.publish(out, data.files(results))
    unexpected = [result for result in results if not result.as_expected]
    if as_json:
        print_json(data.document(results))
    else:
        for r in unexpected:
            point = ", ".join(f"{k} = {v}" for k, v in (r.finding.counterexample or {}).items())
            why = f"counterexample: {point}" if point else r.reason
            print(f"UNEXPECTED {r.id}: {r.verdict}, expected {r.heading.expected}; {why}")
        print(f"{len(results)} claims, {len(unexpected)} unexpected; report in {out}")
    return 1 if unexpected else 0
