"""report.md, which is committed, so it is the same on every machine and for every seed.

It has no simulated number, no reason (a reason may quote a solver's point) and no figure. The only
points in it are the counterexamples of refuted claims.
"""

from collections.abc import Iterable, Iterator

from gamecert.report import summary
from gamecert.report.account import account
from gamecert.report.entry import EVIDENCE, Entry
from gamecert.report.model import Report
from gamecert.report.paper_report import PaperReport
from gamecert.report.typeset import markdown as text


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
    yield text(summary.coq(report))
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
                f"{text(theorem.name)} (`{theorem.entry.id}`)",
                text(theorem.entry.heading.title),
                theorem.fate,
                theorem.entry.evidence or "",
                text(summary.printed_proof(report, theorem)),
                _ids(theorem.repaired),
            )
            for theorem in paper.theorems
        )
        yield _table(
            ("Result", "Title", "Verdict", "Evidence", "Its proof", "Repaired steps"), rows
        )
    if grave := paper.of_severity("proof", "constant"):
        yield f"{level} Errata"
    for fault in grave:
        label = "" if report.own else f" ({summary.SEVERITY[fault.severity]})"
        yield f"{level}# {text(fault.place)}: {text(fault.title)}{label}"
        for entry in fault.entries:
            yield f"**{text(entry.name)}** (`{entry.id}`)"
            yield "\n".join(f"- {row}" for row in _account(report, entry))
    for heading, faults in (
        ("Slips", paper.of_severity("slip")),
        ("Remarks", paper.of_severity("remark")),
    ):
        yield f"{level} {heading}" * bool(faults)
        yield "\n".join(
            f"- **{text(fault.place)}.** {text(fault.title)} ({_ids(fault.entries)})."
            + "".join(f"\n  - {' '.join(_account(report, entry))}" for entry in fault.entries)
            for fault in faults
        )
    yield f"{level} Claims"
    yield _table(
        ("Id", "Title", "Verdict", "Evidence", "Steps", "Assumes"), map(_row, paper.entries)
    )


def _account(report: Report, entry: Entry) -> Iterator[str]:
    return (f"**{label}.** {text(' '.join(texts))}" for label, texts in account(report, entry))


def _row(entry: Entry) -> tuple[str, ...]:
    kind = f" ({entry.status.word})" if entry.status is not entry.standing else ""
    return (
        f"`{entry.id}`",
        text(entry.heading.title),
        entry.standing.word + kind,
        entry.evidence or "",
        ", ".join(text(f"`{id}`") for id in entry.heading.depends_on),
        ", ".join(one.label for one in entry.result.assumes if entry.evidence != "proved"),
    )


def _ids(entries: Iterable[Entry]) -> str:
    return ", ".join(f"`{entry.id}`" for entry in entries)


def _table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        # A bar ends a cell even inside a formula or code.
        escaped = (cell.replace("\\|", "|").replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join(map(line, (columns, ["---"] * len(columns), *rows)))
