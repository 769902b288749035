"""The sentences that open a report. Each is computed from the results."""

from collections import Counter
from collections.abc import Iterable

from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.audit.result import STRONGEST_FIRST
from gamecert.report.entry import Entry, Status
from gamecert.report.model import PaperReport, Report
from gamecert.report.wording import counted

_EVIDENCE = {
    "certificate": "by certificate",
    "conditional": "conditional on a written argument",
    "sampled": "on samples only",
}


def listed(items: Iterable[str]) -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def headline(report: Report) -> list[str]:
    """The fate of the theorems, and the errata."""
    return [sentence for sentence in (_theorems(report), _errata(report)) if sentence]


def _theorems(report: Report) -> str:
    theorems = report.theorems
    if not theorems:
        return ""
    surviving = [theorem for theorem in theorems if theorem.survives]
    if len(surviving) == len(theorems):
        text = (
            "The theorem survives"
            if len(theorems) == 1
            else f"All {len(theorems)} theorems survive"
        )
    else:
        verb = "survives" if len(surviving) == 1 else "survive"
        text = f"{len(surviving)} of {counted(len(theorems), 'theorem')} {verb}"
    if repaired := sum(bool(theorem.repaired) for theorem in surviving):
        text += f", {repaired} of them" * (len(theorems) > 1) + " with a repaired proof"
    fates = Counter(theorem.fate for theorem in theorems if not theorem.survives)
    others = (f"{counted(number, 'is', 'are')} {fate}" for fate, number in fates.items())
    return "; ".join([text, *others]) + "."


def _errata(report: Report) -> str:
    tally = Counter(entry.status for paper in report.papers for entry in paper.errata)
    false = "refuted, as expected" if report.own else "false as printed"
    parts = (
        (Status.REFUTED, f"statement is {false}", f"statements are {false}"),
        (Status.GAP, "step has a gap", "steps have a gap"),
        (Status.MISPRINT, "statement is misprinted", "statements are misprinted"),
    )
    text = listed(counted(tally[status], *words) for status, *words in parts if tally[status])
    return text and text + "."


def evidence(entries: Iterable[Entry]) -> str:
    """How many claims hold, and on what."""
    entries = list(entries)
    levels = Counter(entry.result.evidence for entry in entries if entry.holds)
    kinds = listed(f"{levels[k]} {_EVIDENCE[k]}" for k in STRONGEST_FIRST if levels[k])
    holding = counted(levels.total(), "holds", "hold")
    if len(levels) > 1:
        holding += f": {kinds}"
    elif levels:
        holding += f", {kinds.partition(' ')[2]}"
    return f"Of {counted(len(entries), 'claim')}, {holding}."


def surprises(report: Report) -> str:
    if not report.unexpected:
        return "Every result is as expected."
    return f"{counted(len(report.unexpected), 'result is', 'results are')} not as expected."


def scope(report: Report) -> str:
    if not report.only:
        return ""
    return (
        f"This is a partial run: the ids that start with {' or '.join(report.only)}, "
        "with their steps and repairs."
    )


def edition(paper: PaperReport) -> str:
    version = f"Version read: {paper.version}." if paper.version else ""
    return f"{version} Cited, and not audited here.".strip() if paper.cited else version


def provenance(report: Report) -> str:
    """Said once if it is the same for every paper."""
    notes = {p.key: p.declared.provenance for p in report.papers if p.declared}
    if len(set(notes.values())) == 1:
        return next(iter(notes.values()))
    return " ".join(f"For {key}: {note}" for key, note in notes.items() if note)


def false_alarms(report: Report) -> str:
    if not report.comparisons:
        return ""
    return (
        "The simulations' false-alarm rate is at most "
        f"{report.false_alarm_rate:g} ({counted(report.comparisons, 'comparison')} × "
        f"{FALSE_ALARM:g})."
    )


def coq(report: Report) -> str:
    if not report.with_coq:
        return ""
    accepted = sum(entry.coq_accepted for entry in report.entries.values())
    refused = len(report.coq_failures)
    return f"Coq accepted {counted(accepted, 'statement')}" + (
        f", and did not accept {refused}." if refused else "."
    )
