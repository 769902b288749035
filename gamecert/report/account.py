"""An erratum told in the order in which its author will want it. Every output says these words."""

from collections.abc import Iterator

from gamecert.report.entry import Entry, Status
from gamecert.report.model import Report
from gamecert.report.summary import GROUNDS
from gamecert.report.witness import counterexample_prose

_UNEXPECTED = (
    "This was expected to hold. Check that the statement and the code say what the paper does."
)


def account(report: Report, entry: Entry) -> list[tuple[str, list[str]]]:
    """Each label with its paragraphs, which may have `$LaTeX$`."""
    rows = ((label, [text for text in texts if text]) for label, texts in _rows(report, entry))
    return [(label, texts) for label, texts in rows if texts]


def _rows(report: Report, entry: Entry) -> Iterator[tuple[str, list[str]]]:
    heading = entry.heading
    yield "Printed", [heading.printed]
    if entry.status is Status.MISPRINT:
        yield "Corrected", [heading.statement or heading.title]
    else:
        ours = "What holds" if entry.holds else "Our reading"
        yield (ours if heading.printed or heading.paper else "Statement"), [heading.statement]
        point = counterexample_prose(entry.result.finding, heading.sides)
        if entry.result.verdict == "refuted":  # Without a point, the remarks have the example.
            yield (
                "Counterexample",
                [point, *heading.remarks] if point or heading.remarks else [entry.why],
            )
        else:
            yield "The gap", list(heading.remarks[:1])
    if repair := report.repair(entry):
        yield "Repair", [f"{repair.heading.title} {repair.heading.statement}"]
    elif heading.repair:
        yield "Repair", [f"{heading.repair} is named, but there is no such claim."]
    yield "Effect", [heading.effect]
    yield "Evidence", [_evidence(entry, repair)]
    yield "Unexpected", [_UNEXPECTED * bool(entry.surprise)]


def _evidence(entry: Entry, repair: Entry | None) -> str:
    what = {Status.MISPRINT: "The correction", Status.GAP: "The statement"}
    parts = [(what.get(entry.status, "The refutation"), entry), ("The repair", repair)]
    return " ".join(
        f"{name}: {_grounds(one, refutation=one is entry)}." for name, one in parts if one
    )


def _grounds(entry: Entry, *, refutation: bool) -> str:
    if entry.evidence is None:
        return "neither proved nor refuted"
    return GROUNDS[entry.evidence] if entry.holds or refutation else "refuted too"
