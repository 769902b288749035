"""A report's content: the results by paper, the errata, and what becomes of each theorem."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gamecert.audit.assumptions import Assumption
from gamecert.audit.catalogue import PAPERS, with_steps
from gamecert.audit.claim import Claim
from gamecert.audit.crosscheck import FALSE_ALARM
from gamecert.audit.result import Result
from gamecert.report.entry import Entry, Status
from gamecert.report.wording import counted

if TYPE_CHECKING:
    from gamecert.coq.run import Outcome

_THEOREM = re.compile(r"[\w-]+\.thm(\d+)")


def with_repairs(claims: Mapping[str, Claim], ids: Iterable[str]) -> list[str]:
    """These ids, their steps and their repairs, and so on."""
    chosen = with_steps(claims, list(ids))
    repairs = {claims[id].heading.repair or id for id in chosen} & (claims.keys() - set(chosen))
    return with_repairs(claims, [*chosen, *repairs]) if repairs else chosen


@dataclass(frozen=True)
class Theorem:
    """`standing` is the theorem, or the repair that replaces it; None if neither is proved."""

    number: int
    entry: Entry
    standing: Entry | None
    repaired: tuple[Entry, ...]  # the false steps and gaps whose repairs its proof uses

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
class Paper:
    """The claims whose ids start with `key`. A user's own claims are all in one, with no key."""

    key: str
    citation: str
    entries: tuple[Entry, ...]
    theorems: tuple[Theorem, ...]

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
        source: str = PAPERS,
        *,
        only: Sequence[str] = (),
        seed: int = 0,
        coq: "Mapping[str, Outcome] | None" = None,
    ) -> None:
        self.source, self.only, self.seed, self.with_coq = source, only, seed, coq is not None
        self.own = source != PAPERS
        self.entries = {r.id: Entry(r, source, (coq or {}).get(r.id)) for r in results}
        self._replaced: dict[str, list[Entry]] = {}
        self._users: dict[str, list[Entry]] = {}
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries.values():
            if entry.heading.repair:
                self._replaced.setdefault(entry.heading.repair, []).append(entry)
            for step in entry.heading.depends_on:
                self._users.setdefault(step, []).append(entry)
            # A file that could not be loaded is a claim with its module's name.
            key = "" if self.own else entry.id.removeprefix(f"{PAPERS}.").partition(".")[0]
            groups.setdefault(key, []).append(entry)
        self.papers = [self._paper(key, entries) for key, entries in groups.items()]

    def _paper(self, key: str, entries: list[Entry]) -> Paper:
        numbered = [(int(m[1]), e) for e in entries if (m := _THEOREM.fullmatch(e.id))]
        theorems = (self._theorem(*pair) for pair in sorted(numbered, key=lambda pair: pair[0]))
        return Paper(key, citation(key) if key else "", tuple(entries), tuple(theorems))

    def _theorem(self, number: int, entry: Entry) -> Theorem:
        standing = next((e for e in (entry, self.repair(entry)) if e and e.proved), None)
        steps = self.steps_under(standing or entry)
        repaired = (slip for step in steps for slip in self.replaced_by(step) if not slip.holds)
        return Theorem(number, entry, standing, tuple(dict.fromkeys(repaired)))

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
        if self.own:
            return f"Audit of {Path(self.source).name}"
        return f"Audit of {counted(len(self.papers), 'paper')}".replace(" 2 ", " two ")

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
    def assumptions(self) -> dict[Assumption, int]:
        """Each that is in use, and how many results rest on it."""
        uses = Counter(a for entry in self.entries.values() for a in entry.result.assumes)
        return {assumption: uses[assumption] for assumption in Assumption if uses[assumption]}


def citation(key: str) -> str:
    """The docstring of the paper's package of claims."""
    try:
        return (import_module(f"{PAPERS}.{key}").__doc__ or key).strip().removesuffix(".")
    except ImportError:
        return key
