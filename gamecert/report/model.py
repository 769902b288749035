"""A report's content: the results by paper, the errata, and what becomes of each theorem."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from gamecert.audit.assumptions import Textbook, in_order
from gamecert.audit.catalogue import Catalogue
from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.audit.paper import Paper
from gamecert.audit.result import Result
from gamecert.coq.stated import stated_by
from gamecert.report.destination import subject
from gamecert.report.entry import Entry, Status
from gamecert.report.paper_report import THEOREM_ID, Fault, PaperReport, Theorem, faults_of

if TYPE_CHECKING:
    from gamecert.coq.run import Outcome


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
        self.source = catalogue.source
        self.only, self.seed, self.with_coq = only, seed, coq is not None
        self.subject = subject(catalogue)
        self.own = not catalogue.papers
        self.entries = _entries(results, catalogue, coq or {})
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
            numbers = {e: int(m[1]) for e in entries if (m := THEOREM_ID.fullmatch(e.id))}
            main = sorted(numbers, key=numbers.__getitem__)
        if cited:
            return PaperReport(paper, cited, tuple(entries), (), ())
        theorems = tuple(self._theorem(entry, main) for entry in main)
        return PaperReport(paper, cited, tuple(entries), theorems, faults_of(paper, entries))

    def _theorem(self, entry: Entry, main: list[Entry]) -> Theorem:
        candidates = (e for e in (entry, self.repair(entry)) if e)
        standing = next(
            (e for e in candidates if e.standing in (Status.HOLDS, Status.ARGUED)), None
        )
        proof = self.steps_under(standing or entry, stop=main)
        replaced = (e for step in proof if step not in main for e in self.replaced_by(step))
        repaired = dict.fromkeys(e for e in replaced if e.is_erratum)
        return Theorem(entry, standing, tuple(proof), tuple(repaired))

    def repair(self, entry: Entry) -> Entry | None:
        return self.entries.get(entry.heading.repair or "")

    def replaced_by(self, entry: Entry) -> list[Entry]:
        """The claims that this one repairs."""
        return self._replaced.get(entry.id, [])

    def steps(self, entry: Entry) -> list[Entry]:
        return [self.entries[id] for id in entry.heading.depends_on if id in self.entries]

    def users(self, entry: Entry) -> list[Entry]:
        return self._users.get(entry.id, [])

    def steps_under(self, entry: Entry, stop: Container[Entry] = ()) -> list[Entry]:
        """Its steps, their steps, and so on, but not the steps of those in `stop`."""
        found = self.steps(entry)
        for step in found:
            found += (e for e in self.steps(step) if step not in stop and e not in found)
        return found

    def repairs(self, theorem: Theorem) -> list[Fault]:
        """The findings in its own proof, the misprints included."""
        own = {theorem.entry, *theorem.repaired, *theorem.proof}
        own -= {other.entry for other in self.theorems if other is not theorem}
        return [fault for fault in self.findings if own & {*fault.entries}]

    def inherits(self, theorem: Theorem) -> list[Theorem]:
        """The other main results that it uses, and whose proofs need more than a passing mend."""
        used = self.steps_under(theorem.top)
        return [other for other in self.theorems if other.entry in used and self.mended(other)]

    def mended(self, theorem: Theorem) -> list[Fault]:
        return [fault for fault in self.repairs(theorem) if fault.severity != "slip"]

    def affected(self, fault: Fault) -> list[Theorem]:
        return [theorem for theorem in self.theorems if fault in self.repairs(theorem)]

    @property
    def findings(self) -> list[Fault]:
        return [fault for paper in self.papers for fault in paper.findings]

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
        resting = (entry for entry in self.entries.values() if entry.evidence != "proved")
        uses = Counter(a for entry in resting for a in entry.result.assumes)
        return {assumption: uses[assumption] for assumption in in_order(uses)}


def _entries(
    results: Sequence[Result], catalogue: Catalogue, coq: "Mapping[str, Outcome]"
) -> dict[str, Entry]:
    papers = catalogue.papers
    stated = {key: stated_by(paper) for key, paper in papers.items()}
    causes = {id: cause for p in papers.values() for cause in p.findings for id in cause.claims}
    spellings: Counter[str] = Counter()
    entries = {}
    for result in results:
        id, key = result.id, result.heading.paper
        spellings[id.lower()] += 1  # Some disks ignore case. No id has a `~`.
        file_name = id if spellings[id.lower()] == 1 else f"{id}~{spellings[id.lower()]}"
        reviewed = key in papers and papers[key].reviewed
        details = coq.get(id), stated.get(key, {}).get(id), causes.get(id), reviewed
        entries[id] = Entry(result, file_name, catalogue.source, *details)
    return entries
