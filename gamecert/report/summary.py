"""The sentences that open a report. Each is computed from the results."""

import shlex
from collections import Counter
from collections.abc import Iterable

from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.report.entry import EVIDENCE, UNCHECKED, Entry, Status
from gamecert.report.model import Report
from gamecert.report.paper_report import PaperReport, Theorem
from gamecert.report.wording import counted

SEVERITY = {
    "proof": "argument fails",
    "constant": "constant changes",
    "slip": "slip",
    "remark": "remark",
}
GROUNDS = {
    "proved": "proved in Coq",
    "certificate": "by certificate",
    "conditional": UNCHECKED,
    "sampled": "on samples only",
}
_HOLDING = {
    "proved": ("is proved in Coq", "are proved in Coq"),
    "certificate": ("holds by certificate", "hold by certificate"),
    "conditional": (f"has its {UNCHECKED}", f"have their {UNCHECKED}"),
    "sampled": ("holds on samples only", "hold on samples only"),
}


def listed(items: Iterable[str]) -> str:
    *first, last = [*items] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def headline(report: Report) -> list[str]:
    """The fate of the theorems, and the findings."""
    return [sentence for sentence in (_theorems(report), _findings(report)) if sentence]


def _theorems(report: Report) -> str:
    theorems = report.theorems
    fates = Counter(theorem.fate for theorem in theorems)
    surviving = [theorem for theorem in theorems if theorem.survives]
    gravest = Counter(str(faults[0].severity) for t in surviving if (faults := report.mended(t)))
    mends = (("proof", "with a repaired proof"), ("constant", "with other constants in the proof"))
    several = len(theorems) > 1
    mended = listed(f"{gravest[k]} " * several + words for k, words in mends if gravest[k])
    if not theorems:
        return ""
    if len(fates) == 1 and (surviving or UNCHECKED in fates):
        whole = "The theorem" if len(theorems) == 1 else f"All {len(theorems)} theorems"
        if not surviving:
            return f"{whole}: {UNCHECKED}."
        return f"{whole} survive{'' if several else 's'}" + f", {mended}" * bool(mended) + "."
    words = {
        Status.HOLDS.word: ("survives", "survive"),
        UNCHECKED: _HOLDING["conditional"],
    }
    parts = [
        counted(number, *words.get(fate, (f"is {fate}", f"are {fate}")))
        + f" ({mended})" * (fate == Status.HOLDS.word and bool(mended))
        for fate, number in fates.items()
    ]
    return f"Of {counted(len(theorems), 'theorem')}, {'; '.join(parts)}."


def _findings(report: Report) -> str:
    if report.own:  # There is no printed text to charge.
        tally = Counter(e.status.word for fault in report.findings for e in fault.entries)
        words = {
            "refuted": ("statement is refuted", "statements are refuted"),
            "gap": ("step has a gap", "steps have a gap"),
            "misprint": ("statement is misprinted", "statements are misprinted"),
        }
    else:
        tally = Counter(fault.severity for fault in report.findings)
        words = {
            "proof": ("printed argument fails", "printed arguments fail"),
            "constant": ("step needs another constant", "steps need other constants"),
            "slip": ("slip is easily mended", "slips are easily mended"),
        }
    text = listed(counted(tally[kind], *words[kind]) for kind in words if tally[kind])
    return text and text + "."


def evidence(entries: Iterable[Entry]) -> str:
    """How many claims hold, and on what."""
    entries = list(entries)
    levels = Counter(entry.evidence for entry in entries if entry.holds)
    kinds = "; ".join(counted(levels[k], *_HOLDING[k]) for k in EVIDENCE if levels[k])
    return f"Of {counted(len(entries), 'claim')}, {kinds or 'none holds'}."


def printed_proof(report: Report, theorem: Theorem) -> str:
    """What a main result's own proof needs, in a few words."""
    severities = {fault.severity for fault in report.repairs(theorem)}
    own = "repaired" if "proof" in severities else "other constants" * ("constant" in severities)
    inherited = listed(other.name for other in report.inherits(theorem))
    notes = own or "slips only" * bool(severities), inherited and f"uses {inherited} as repaired"
    return "; ".join(filter(None, notes)) or "no fault found" * bool(theorem.standing)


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
        shipped = sum(entry.stated is not None for entry in report.entries.values())
        source = ["--claims", report.source] if report.source else []
        return (
            f"Coq proofs of {counted(shipped, 'claim')} ship with the audit, but were not checked "
            f"in this run. To check them, install Coq and run "
            f"`{shlex.join(['gamecert', 'all', *source, '--coq'])}`."
        ) * bool(shipped)
    accepted = sum(entry.coq_accepted for entry in report.entries.values())
    refused = len(report.coq_failures)
    return f"Coq accepted {counted(accepted, 'statement')}" + (
        f", and did not accept {refused}." if refused else "."
    )
