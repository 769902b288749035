"""One paper's part of a report: its main results, and its errata grouped by root cause."""

import re
from dataclasses import dataclass

from gamecert.audit.macros import expand
from gamecert.audit.paper import SEVERITIES, Paper, Severity
from gamecert.report.entry import Entry, Status

THEOREM_ID = re.compile(r"[\w-]+\.thm(\d+)")
_UNTITLED = {Status.REFUTED: "False", Status.GAP: "Not shown", Status.MISPRINT: "Should read"}


@dataclass(frozen=True, eq=False)
class Fault:
    """One root cause, with the errata that show it: a finding, or else a remark."""

    id: str
    severity: Severity
    title: str
    entries: tuple[Entry, ...]

    @property
    def place(self) -> str:
        return self.entries[0].name

    @property
    def unexpected(self) -> bool:
        return any(entry.surprise for entry in self.entries)


@dataclass(frozen=True)
class Theorem:
    """A main result. `standing` is it, or the repair that replaces it, if either holds."""

    entry: Entry
    standing: Entry | None
    proof: tuple[Entry, ...]  # its steps, short of those of another main result
    repaired: tuple[Entry, ...]  # the false steps and gaps whose repairs are among them

    @property
    def name(self) -> str:
        """Such as "Theorem 4"."""
        numbered = THEOREM_ID.fullmatch(self.entry.id)
        return self.entry.heading.source or (
            f"Theorem {numbered[1]}" if numbered else self.entry.id
        )

    @property
    def top(self) -> Entry:
        """The claim whose steps are its proof."""
        return self.standing or self.entry

    @property
    def survives(self) -> bool | None:
        """None if that rests on an argument that no machine has checked."""
        if self.standing is not self.entry:
            return False
        return True if self.entry.proved else None

    @property
    def status(self) -> Status:
        if self.standing is self.entry or self.entry.standing is Status.REFUTED:
            return self.entry.standing
        return Status.OPEN

    @property
    def label(self) -> str:
        """Its fate, for where its evidence is not shown beside that."""
        in_coq = self.survives and self.entry.evidence == "proved"
        return "proved in Coq" if in_coq else self.fate

    @property
    def fate(self) -> str:
        if self.standing is self.entry:
            return self.status.word
        fate = "false as stated" if self.status is Status.REFUTED else "not established"
        if self.standing is None:
            return fate
        return fate + (
            ", but true as amended" if self.standing.proved else ", and amended in prose"
        )


@dataclass(frozen=True)
class PaperReport:
    """The results of one paper. Claims that belong to none are together, with no key."""

    declared: Paper | None
    cited: bool  # It is not under audit: these are the steps that another paper takes from it.
    entries: tuple[Entry, ...]
    theorems: tuple[Theorem, ...]
    faults: tuple[Fault, ...]  # the gravest first

    @property
    def key(self) -> str:
        return self.declared.key if self.declared else ""

    @property
    def citation(self) -> str:
        return self.declared.citation if self.declared else ""

    @property
    def version(self) -> str:
        return self.declared.version if self.declared else ""

    @property
    def findings(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity != "remark"]

    def of_severity(self, *severities: Severity) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity in severities]

    @property
    def unsettled(self) -> list[Entry]:
        return [e for e in self.entries if e.result.verdict == "open" and e.result.as_expected]

    def short(self, id: str) -> str:
        return id.removeprefix(f"{self.key}.") if self.key else id


def faults_of(paper: Paper | None, entries: list[Entry]) -> tuple[Fault, ...]:
    """A declared cause counts only as far as this run bears it out."""
    shown = {e.id: e for e in entries if e.is_erratum or e.status is Status.REMARK}
    faults = []
    for cause in paper.findings if paper else ():
        ids = [id for id in cause.claims if id in shown and shown[id].result.as_expected]
        if paper and ids:
            title = expand(cause.title, paper.macros)
            faults.append(Fault(cause.claims[0], cause.severity, title, tuple(map(shown.pop, ids))))
    for id, entry in shown.items():
        severity: Severity = "slip" if entry.status is Status.MISPRINT else "proof"
        title = f"{_UNTITLED[entry.status]}: {entry.heading.title.removesuffix('.')}"
        faults.append(Fault(id, severity, title, (entry,)))
    return tuple(sorted(faults, key=lambda fault: SEVERITIES.index(fault.severity)))
