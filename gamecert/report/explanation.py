"""One claim's result as plain text, for `gamecert claim` and for a failing test."""

import textwrap
from collections.abc import Iterator

from gamecert.report.entry import Entry, Status
from gamecert.report.formal import as_text
from gamecert.report.model import Report
from gamecert.report.typeset import plain
from gamecert.report.witness import point_text
from gamecert.report.wording import number_text, printable

_LABEL = 16
_FORMAL_LIMIT = 2000


def explanation(report: Report, entry: Entry, width: int = 100, *, proof: bool = False) -> str:
    """A proof comes last, and starts with the formal statement."""

    def wrapped(text: str, first: str = "", rest: str = "") -> str:
        return textwrap.fill(
            text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        )

    heading = entry.heading
    title = "" if heading.title == entry.id else f": {heading.title}"
    place = f" ({heading.source})" if heading.source else ""
    paragraphs = [entry.id + place + title, heading.statement, *heading.remarks]
    blocks = [wrapped(plain(paragraph)) for paragraph in paragraphs if paragraph]
    ending = [entry.proof or "It has no certificate of its own to print."] if proof else []
    if not (proof and entry.certificate):
        blocks += (textwrap.indent(as_text(lines, _FORMAL_LIMIT), "  ") for lines in entry.formal)
    rows = (
        wrapped(printable(text), f"{'' if position else label:<{_LABEL}}", " " * _LABEL)
        for label, texts in _facts(report, entry)
        for position, text in enumerate(filter(None, texts))
    )
    return "\n\n".join([*blocks, "\n".join(rows), *ending])


def _facts(report: Report, entry: Entry) -> Iterator[tuple[str, list[str]]]:
    result, heading, finding = entry.result, entry.heading, entry.result.finding
    kinds = {
        Status.MISPRINT: " as corrected",
        Status.GAP: ": a gap in the printed argument",
        Status.REMARK: ": a remark on our own reading, and no fault of the paper",
    }
    verdict = entry.standing.word if entry.standing is Status.ARGUED else result.verdict
    yield "Claimed", [finding.quantifiers]
    yield "Verdict", [entry.surprise or verdict + kinds.get(entry.status, "")]
    if result.evidence:
        yield "Evidence", [f"{result.evidence}: {entry.grounds}"]
    yield "Counterexample", [entry.counterexample]
    if not entry.counterexample:
        yield "Error" if finding.crashed else "Checked" if entry.holds else "Reason", [entry.why]
    yield "Printed", [plain(heading.printed)]
    if repair := report.repair(entry):
        yield "Repair", [_brief(repair), plain(repair.heading.statement)]
    elif heading.repair:
        yield "Repair", [f"{heading.repair} (not checked)"]
    yield "Effect", [plain(heading.effect)]
    yield "Steps", [_brief(step) for step in report.steps(entry)]
    yield "Assumes", [f"{assumption.label}: {assumption.value}" for assumption in result.assumes]
    if entry.holds:
        yield "Example", [point_text(finding.example or {})]
    if entry.holds and finding.false_variant:
        yield "False variant", [f"refuted at {point_text(finding.false_variant)}"]
    yield (
        "Simulated",
        [
            f"{c.label}: {c.simulated:.5g} ± {c.radius:.2g}, against {number_text(c.exact)}"
            for c in finding.comparisons
        ],
    )


def _brief(entry: Entry) -> str:
    evidence = f", {entry.result.evidence}" if entry.result.evidence else ""
    return f"{entry.id} ({entry.result.verdict}{evidence})"
