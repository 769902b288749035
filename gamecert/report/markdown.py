"""report.md, which is committed, so it is the same on every machine and for every option.

It has no simulated number, no reason (a reason may quote a solver's point), no figure and no mark
of Coq's. The only points in it are the counterexamples of refuted claims.
"""

from collections.abc import Iterable, Iterator

from gamecert.report import summary
from gamecert.report.entry import EVIDENCE, Entry, Status
from gamecert.report.model import PaperReport, Report
from gamecert.report.typeset import markdown as text
from gamecert.report.witness import in_symbols


def report_markdown(report: Report) -> str:
    return "\n\n".join(filter(None, _paragraphs(report))) + "\n"


def _paragraphs(report: Report) -> Iterator[str]:
    yield "<!-- Written by `gamecert all`, which replaces this file. -->"
    yield f"# {text(report.title)}"
    yield text(summary.scope(report))
    if report.unexpected:
        yield f"**{summary.surprises(report)}** index.html and report.json have the reasons."
        yield "\n".join(f"- `{entry.id}`: {entry.surprise}" for entry in report.unexpected)
    yield " ".join([*summary.headline(report), summary.evidence(report.entries.values())])
    for paper in report.papers:
        yield from _paper(report, paper)
    yield "## Evidence"
    yield _table(("Evidence", "Meaning"), EVIDENCE.items())
    yield text(summary.provenance(report))
    yield summary.false_alarms(report)
    if report.assumptions:
        rows = ((a.label, text(a.value), str(uses)) for a, uses in report.assumptions.items())
        yield _table(("Assumption", "Statement", "Results"), rows)


def _paper(report: Report, paper: PaperReport) -> Iterator[str]:
    level = "###" if paper.citation else "##"
    if paper.citation:
        yield f"## {text(paper.citation)}"
        yield text(summary.edition(paper))
        yield summary.evidence(paper.entries)
    if paper.theorems:
        rows = (
            (
                f"`{theorem.entry.id}`",
                text(theorem.entry.heading.title),
                theorem.fate,
                theorem.entry.result.evidence or "",
                _ids(theorem.repaired),
            )
            for theorem in paper.theorems
        )
        yield _table(("Theorem", "Title", "Verdict", "Evidence", "Repaired steps"), rows)
    if paper.errata:
        yield f"{level} Errata"
    for entry in paper.errata:
        place = text(f"In {entry.heading.source}:") + " " if entry.heading.source else ""
        verdict = ", ".join(filter(None, (entry.status.word, entry.result.evidence)))
        yield f"{level}# {place}`{entry.id}` ({verdict})"
        yield text(entry.heading.title)
        yield "\n".join(f"- **{key}.** {value}" for key, value in _erratum(report, entry) if value)
    yield f"{level} Claims"
    yield _table(
        ("Id", "Title", "Verdict", "Evidence", "Steps", "Assumes"), map(_row, paper.entries)
    )


def _erratum(report: Report, entry: Entry) -> Iterator[tuple[str, str]]:
    heading = entry.heading
    if entry.status is Status.MISPRINT:
        yield "Printed", text(heading.printed)
        yield "Corrected", text(heading.statement)
    else:
        yield "Printed", text(heading.statement)
        yield "Counterexample", text(in_symbols(entry.counterexample))
        yield "Why", text(" ".join(heading.remarks))
    if repair := report.repair(entry):
        verdict = ", ".join(filter(None, (repair.result.verdict, repair.result.evidence)))
        statement = f"{repair.heading.title} {repair.heading.statement}"
        yield "Repair", f"{text(statement)} (`{repair.id}`: {verdict})"
    elif heading.repair:
        yield "Repair", f"{text(heading.repair)} is named, but there is no such claim."
    yield "Effect", text(heading.effect)


def _row(entry: Entry) -> tuple[str, ...]:
    result = entry.result
    kind = f" ({entry.status.word})" if entry.status.word != result.verdict else ""
    return (
        f"`{entry.id}`",
        text(entry.heading.title),
        result.verdict + kind,
        result.evidence or "",
        ", ".join(text(f"`{id}`") for id in entry.heading.depends_on),
        ", ".join(assumption.label for assumption in result.assumes),
    )


def _ids(entries: Iterable[Entry]) -> str:
    return ", ".join(f"`{entry.id}`" for entry in entries)


def _table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        # A bar ends a cell even inside a formula or code.
        escaped = (cell.replace("\\|", "|").replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join(map(line, (columns, ["---"] * len(columns), *rows)))
