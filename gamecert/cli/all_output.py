"""What `gamecert all` prints: one screen, and then whatever went wrong."""

from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from gamecert.cli.common import console
from gamecert.report import summary
from gamecert.report.entry import Entry, Status
from gamecert.report.exhibit import Gallery
from gamecert.report.model import PaperReport, Report
from gamecert.report.typeset import plain
from gamecert.report.wording import counted, printable

_COLOURS = {"good": "green", "bad": "red", "warn": "yellow"}
_ONE_LINE: dict[str, Any] = {"no_wrap": True, "overflow": "ellipsis"}
_MAX_LISTED = 16
_MAX_WIDTH = 100


def print_summary(report: Report, out: Path) -> None:
    terminal = console()
    terminal.width = min(terminal.width, _MAX_WIDTH)
    for paper in report.papers:
        terminal.print(printable(paper.citation or report.title), style="bold", **_ONE_LINE)
        if len(report.entries) <= _MAX_LISTED:
            for entry in paper.entries:
                _print_claim(terminal, entry, max(len(id) for id in report.entries))
        else:
            _print_paper(terminal, paper, report.own)
        terminal.print()
    sentences = (
        summary.scope(report),
        " ".join(summary.headline(report)),
        summary.evidence(report.entries.values()),
        summary.false_alarms(report),
        summary.coq(report),
    )
    for sentence in filter(None, sentences):
        terminal.print(printable(sentence))
    verdict = f"{summary.surprises(report)} " * report.passed
    place = printable(f"Report: {out / 'index.html'}")
    terminal.print(Text.assemble((verdict, "bold green"), place), soft_wrap=True)


def _print_claim(terminal: Console, entry: Entry, width: int) -> None:
    title = "" if entry.heading.title == entry.id else plain(entry.heading.title)
    line = Text.assemble(
        (f"  {entry.status!s:<11}", _COLOURS[entry.status.tone]),
        f"{entry.result.evidence or '':<12} {entry.id:<{width}}  {title}".rstrip(),
    )
    terminal.print(line, **_ONE_LINE)


def _print_paper(terminal: Console, paper: PaperReport, own: bool) -> None:
    rows: dict[tuple[str, Status], list[str]] = {}
    for theorem in paper.theorems:
        label = "holds, proof repaired" if theorem.survives and theorem.repaired else theorem.fate
        rows.setdefault((label.removesuffix(", but true as amended"), theorem.status), []).append(
            paper.short(theorem.entry.id)
        )
    labels = {
        Status.REFUTED: "refuted" if own else "false as printed",
        Status.GAP: "gap",
        Status.MISPRINT: "misprint",
        Status.OPEN: "open",
    }
    for status, label in labels.items():
        chosen = (e for e in paper.entries if e.status is status and e.result.as_expected)
        rows[label, status] = [paper.short(entry.id) for entry in chosen]
    indent = " " * 27
    for (label, status), ids in rows.items():
        for position, line in enumerate(Text(", ".join(ids)).wrap(terminal, terminal.width - 27)):
            if ids:
                lead = indent if position else f"  {status.sign} {label:<22} "
                terminal.print(Text.assemble((lead, _COLOURS[status.tone]), line.plain.rstrip()))


def print_failures(report: Report, gallery: Gallery, *, stderr: bool) -> None:
    """Unwrapped, so that a counterexample can be copied or searched for."""
    terminal = console(stderr=stderr)
    for name, reason in gallery.failed.items():
        warning = printable(f"warning: the figure {name} is missing: {reason}")
        console(stderr=True).print(warning, soft_wrap=True)
    problems = [(entry.id, entry.surprise, entry.why) for entry in report.unexpected]
    problems += [
        (entry.id, "not accepted by Coq", entry.coq.reason)
        for entry in report.coq_failures
        if entry.coq
    ]
    if problems:
        terminal.print(f"\nFAILED: {counted(len(problems), 'result')}", style="bold red")
    for id, surprise, why in problems:
        terminal.print(f"  {id}: {surprise}", soft_wrap=True)
        if why:
            terminal.print(f"      {printable(why)}", soft_wrap=True)
