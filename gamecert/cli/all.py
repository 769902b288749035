"""`gamecert all`: check every claim and write the report."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from gamecert.cli.common import JsonFlag, SearchTimeout, Seed, print_json, progress
from gamecert.core.memory import collect_rarely

Source = Annotated[
    str | None,
    typer.Option(
        "--claims",
        metavar="SOURCE",
        help="A .py file, a module, or a paper's folder or key, to check alone.",
    ),
]


def command(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The report's folder; by default reports/, or one inside it."
        ),
    ] = None,
    source: Source = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID_PREFIX", help="Only these claims, with their steps and repairs. Repeatable."
        ),
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Add the long experiments.")] = False,
    experiment: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Add one long experiment. Repeatable.")
    ] = None,
    coq: Annotated[bool, typer.Option("--coq", help="Have Coq check the results too.")] = False,
    latex: Annotated[
        bool, typer.Option("--latex", help="Also write the findings as a note, findings.tex.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=64, help="Processes for the claims; by default up to 4."),
    ] = None,
    seed: Seed = 0,
    timeout: SearchTimeout = None,
    as_json: JsonFlag = False,
) -> int:
    """Check every claim, and write the report and the certificates."""
    from gamecert.audit.run import exit_status
    from gamecert.cli.all_output import print_failures, print_summary
    from gamecert.report.build import write_report

    collect_rarely()
    with redirect_stdout(sys.stderr):  # A claim may print.
        written = write_report(
            source,
            out=out,
            only=only or [],
            full=full,
            experiments=experiment or [],
            coq=coq,
            latex=latex,
            jobs=jobs,
            seed=seed,
            timeout=timeout,
            stage=progress,
        )
    if as_json:
        print_json(written.json)
    else:
        print_summary(written.report, written.folder)
    print_failures(written.report, written.gallery, stderr=as_json)
    results = (entry.result for entry in written.report.entries.values())
    return 0 if written.passed else exit_status(results) or 1
