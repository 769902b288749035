"""What `gamecert all` prints: one screen, and then whatever went wrong."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from gamecert.cli.common import console
from gamecert.report import summary
from gamecert.report.entry import Entry, Status
from gamecert.report.exhibit import Gallery
from gamecert.report.model import Report
from gamecert.report.paper_report import PaperReport
from gamecert.report.typeset import plain
from gamecert.report.wording import counted, printable

_COLOURS = {"good": "green", "bad": "red", "warn": "yellow", "plain": "none"}
_MAX_LISTED = 16
_MAX_WIDTH = 100


def print_summary(report: Report, out: Path) -> None:
    terminal = console()
    terminal.width = min(terminal.width, _MAX_WIDTH)
    for paper in report.papers:
        terminal.print(printable(paper.citation or report.title), style="bold")
        if len(report.entries) <= _MAX_LISTED:
            for entry in paper.entries:
                _print_claim(terminal, entry, max(len(id) for id in report.entries))
        else:
            _print_paper(terminal, paper)
        terminal.print()
    sentences = (
        summary.scope(report),
        " ".join(summary.headline(report)),
        summary.evidence(report.entries.values()),
        summary.false_alarms(report),
        summary.coq(report),
    )
    for sentence in filter(None, sentences):
        terminal.print(plain(sentence))
    verdict = f"{summary.surprises(report)} " * report.passed
    place = printable(f"Report: {out / 'index.html'}")
    terminal.print(Text.assemble((verdict, "bold green"), place), soft_wrap=True)


def _print_claim(terminal: Console, entry: Entry, width: int) -> None:
    title = "" if entry.heading.title == entry.id else plain(entry.heading.title)
    if quantifiers := printable(entry.result.finding.quantifiers):
        title = f"({quantifiers}) {title}"
    evidence = "" if entry.status is Status.ARGUED else entry.evidence or ""
    verdict = f"  {entry.status!s:<11}"
    line = Text.assemble(
        (verdict, _COLOURS[entry.status.tone]),
        f"{evidence:<{max(25 - len(verdict), 0)}} {entry.id:<{width}}  {title}".rstrip(),
    )
    terminal.print(line, soft_wrap=True)


def _print_paper(terminal: Console, paper: PaperReport) -> None:
    def row(status: Status, label: str, text: str) -> None:
        lead = (f"  {status.sign} {label}: ", _COLOURS[status.tone])
        terminal.print(Text.assemble(lead, plain(text)), soft_wrap=True)

    fates: dict[tuple[Status, str], list[str]] = {}
    for theorem in paper.theorems:
        fates.setdefault((theorem.status, theorem.label), []).append(theorem.name)
    for (status, fate), names in fates.items():
        row(status, fate, ", ".join(names).replace(", Theorem ", ", "))
    grave = paper.of_severity("proof", "constant")
    for fault in grave[:_MAX_LISTED]:
        status = Status.REFUTED if fault.severity == "proof" else Status.GAP
        label = summary.SEVERITY[fault.severity] if paper.key else fault.entries[0].status.word
        row(status, label, f"{fault.place}. {fault.title}")
    rest = (
        (len(grave[_MAX_LISTED:]), "more finding"),
        (len(paper.of_severity("slip")), "slip"),
        (len(paper.of_severity("remark")), "remark"),
        (len(paper.unsettled), "open statement"),
    )
    if words := summary.listed(counted(*one) for one in rest if one[0]):
        terminal.print(f"  Also {words}.")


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
