"""A report's content: the results by paper, the errata, and what becomes of each theorem."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from gamecert.audit.assumptions import Textbook, in_order
from gamecert.audit.catalogue import Catalogue
from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.audit.paper import Paper
from gamecert.audit.result import Result
from gamecert.report.destination import subject
from gamecert.report.entry import Entry, Status
from gamecert.report.wording import counted

if TYPE_CHECKING:
    from gamecert.coq.run import Outcome

_THEOREM = re.compile(r"[\w-]+\.thm(\d+)")


@dataclass(frozen=True)
class Theorem:
    """`standing` is the theorem, or the repair that replaces it; None if neither is proved."""

    entry: Entry
    standing: Entry | None
    repaired: tuple[Entry, ...]  # the false steps and gaps whose repairs its proof uses

    @property
    def name(self) -> str:
        """Such as "Theorem 4"."""
        numbered = _THEOREM.fullmatch(self.entry.id)
        return f"Theorem {numbered[1]}" if numbered else self.entry.heading.source or self.entry.id

    @property
    def top(self) -> Entry:
        """The claim whose steps are its proof."""
        return self.standing or self.entry

    @property
    def survives(self) -> bool:
        return self.standing is self.entry

    @property
    def status(self) -> Status:
        if self.survives:
            return Status.HOLDS
        return Status.REFUTED if self.entry.status is Status.REFUTED else Status.OPEN

    @property
    def fate(self) -> str:
        if self.survives and self.repaired:
            return f"holds, with {counted(len(self.repaired), 'repair')}"
        if self.survives:
            return "holds"
        fate = "false as stated" if self.status is Status.REFUTED else "not established"
        return f"{fate}, but true as amended" if self.standing else fate


@dataclass(frozen=True)
class PaperReport:
    """The results of one paper. Claims that belong to none are together, with no key."""

    declared: Paper | None
    cited: bool  # It is not under audit: these are the steps that another paper takes from it.
    entries: tuple[Entry, ...]
    theorems: tuple[Theorem, ...]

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
    def errata(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_erratum]

    @property
    def tally(self) -> Counter[Status]:
        return Counter(entry.status for entry in self.entries)

    def short(self, id: str) -> str:
        return id.removeprefix(f"{self.key}.") if self.key else id


class Report:
    def __init__(
        self,
        results: Sequence[Result],
        catalogue: Catalogue | None = None,
        *,
        only: Sequence[str] = (),
        seed: int = 0,
        coq: "Mapping[str, Outcome] | None" = None,
    ) -> None:
        catalogue = catalogue or Catalogue(None)
        self.source = source = catalogue.source
        self.only, self.seed, self.with_coq = only, seed, coq is not None
        self.subject = subject(catalogue)
        self.own = not catalogue.papers
        files = _file_names(result.id for result in results)
        self.entries = {r.id: Entry(r, files[r.id], source, (coq or {}).get(r.id)) for r in results}
        self._replaced: dict[str, list[Entry]] = {}
        self._users: dict[str, list[Entry]] = {}
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries.values():
            if entry.heading.repair:
                self._replaced.setdefault(entry.heading.repair, []).append(entry)
            for step in entry.heading.depends_on:
                self._users.setdefault(step, []).append(entry)
            groups.setdefault(entry.heading.paper, []).append(entry)
        self.papers = [
            self._paper(catalogue.papers.get(key), key in catalogue.cited, entries)
            for key, entries in groups.items()
        ]

    def _paper(self, paper: Paper | None, cited: bool, entries: list[Entry]) -> PaperReport:
        if paper and paper.main_results:
            main = [self.entries[id] for id in paper.main_results if id in self.entries]
        else:
            numbers = {e: int(m[1]) for e in entries if (m := _THEOREM.fullmatch(e.id))}
            main = sorted(numbers, key=numbers.__getitem__)
        theorems = () if cited else tuple(map(self._theorem, main))
        return PaperReport(paper, cited, tuple(entries), theorems)

    def _theorem(self, entry: Entry) -> Theorem:
        standing = next((e for e in (entry, self.repair(entry)) if e and e.proved), None)
        steps = self.steps_under(standing or entry)
        repaired = (slip for step in steps for slip in self.replaced_by(step) if not slip.holds)
        return Theorem(entry, standing, tuple(dict.fromkeys(repaired)))

    def repair(self, entry: Entry) -> Entry | None:
        return self.entries.get(entry.heading.repair or "")

    def replaced_by(self, entry: Entry) -> list[Entry]:
        """The claims that this one repairs."""
        return self._replaced.get(entry.id, [])

    def steps(self, entry: Entry) -> list[Entry]:
        return [self.entries[id] for id in entry.heading.depends_on if id in self.entries]

    def users(self, entry: Entry) -> list[Entry]:
        return self._users.get(entry.id, [])

    def steps_under(self, entry: Entry) -> list[Entry]:
        """Its steps, their steps, and so on."""
        found = self.steps(entry)
        for step in found:
            found += (below for below in self.steps(step) if below not in found)
        return found

    def affected(self, slip: Entry) -> list[Theorem]:
        """The theorems whose proofs use this erratum as corrected."""
        corrected = {slip, self.repair(slip)}
        return [
            theorem
            for theorem in self.theorems
            if corrected & {theorem.entry, *self.steps_under(theorem.top)}
        ]

    @property
    def title(self) -> str:
        audited = [paper for paper in self.papers if not paper.cited]
        if len(audited) > 1:
            return f"Audit of {len(audited)} papers".replace(" 2 ", " two ")
        return f"Audit of {audited[0].citation or Path(self.source or 'claims').name}"

    @property
    def theorems(self) -> list[Theorem]:
        return [theorem for paper in self.papers for theorem in paper.theorems]

    @property
    def unexpected(self) -> list[Entry]:
        """Those that failed by themselves come before those that a failed step took with it."""
        entries = [entry for entry in self.entries.values() if not entry.result.as_expected]
        return sorted(entries, key=lambda e: e.result.verdict != e.result.finding.verdict)

    @property
    def coq_failures(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.coq and not entry.coq.accepted]

    @property
    def passed(self) -> bool:
        return not self.unexpected and not self.coq_failures

    @property
    def comparisons(self) -> int:
        return sum(len(entry.result.finding.comparisons) for entry in self.entries.values())

    @property
    def false_alarm_rate(self) -> float:
        """A bound on the chance that the run's simulations call correct code refuted."""
        return float(self.comparisons * Fraction(str(FALSE_ALARM)))

    @property
    def assumptions(self) -> dict[Textbook, int]:
        """Each that is in use, and how many results rest on it."""
        uses = Counter(a for entry in self.entries.values() for a in entry.result.assumes)
        return {assumption: uses[assumption] for assumption in in_order(uses)}


def _file_names(ids: Iterable[str]) -> dict[str, str]:
    """Each id, made distinct on a disk that ignores case. No id has a `~`."""
    seen: Counter[str] = Counter()
    names = {}
    for id in ids:
        seen[id.lower()] += 1
        names[id] = id if seen[id.lower()] == 1 else f"{id}~{seen[id.lower()]}"
    return names
