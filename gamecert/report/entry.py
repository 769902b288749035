"""One claim's result in words. The page, the Markdown and the terminal all say these."""

import shlex
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING

from gamecert.audit.claim import Heading
from gamecert.audit.paper import RootCause
from gamecert.audit.result import Result
from gamecert.coq.stated import Stated
from gamecert.report.formal import Line, formal
from gamecert.report.proof_text import proof_text
from gamecert.report.witness import counterexample_text

if TYPE_CHECKING:
    from gamecert.coq.run import Outcome

UNCHECKED = "steps checked, argument not checked"
EVIDENCE = {
    "proved": "Coq proved the whole statement in this run, from its standard axioms alone",
    "certificate": "the kernel replayed the whole statement in exact arithmetic",
    "conditional": f"{UNCHECKED}; you judge the prose that joins them, and what it assumes",
    "sampled": "checked on instances or by simulation only, which proves nothing",
}
_TOO_DEEP = "(nested too deeply to write out; see the certificate)"
_REFUTATIONS = {
    "proved": "Coq proved the whole refutation in this run, from its standard axioms alone",
    "certificate": "the kernel replayed the refutation in exact arithmetic",
    "sampled": "it failed on an instance or in a simulation, with no certificate",
}


class Status(Enum):
    """A verdict with its kind. The sign is for where colour cannot be seen."""

    HOLDS = "holds", "✓", "good"
    ARGUED = UNCHECKED, "◐", "plain"
    SAMPLED = "holds on samples", "≈", "plain"
    REMARK = "remark", "※", "plain"
    MISPRINT = "misprint", "✎", "warn"
    REFUTED = "refuted", "✗", "bad"
    GAP = "gap", "△", "warn"
    OPEN = "open", "?", "warn"
    ERROR = "error", "!", "bad"

    def __init__(self, word: str, sign: str, tone: str) -> None:
        self.word, self.sign, self.tone = word, sign, tone

    def __str__(self) -> str:
        return f"{self.sign} {self.word}"


@dataclass(frozen=True, eq=False)
class Entry:
    result: Result
    file_name: str
    source: str | None = None
    coq: "Outcome | None" = None
    stated: Stated | None = None  # its paper's Coq statement, whether or not that was checked
    cause: RootCause | None = None
    reviewed: bool = False

    @property
    def id(self) -> str:
        return self.result.id

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def holds(self) -> bool:
        return self.result.verdict == "holds"

    @property
    def evidence(self) -> str | None:
        """The result's own, unless Coq has made up for what that lacks."""
        lacking = self.result.evidence in ("conditional", "sampled")
        general = self.coq is not None and self.coq.accepted and self.coq.stated is not None
        return "proved" if lacking and general and self.result.as_expected else self.result.evidence

    @property
    def proved(self) -> bool:
        """Neither samples nor prose prove anything."""
        return self.holds and self.evidence in ("certificate", "proved")

    @property
    def standing(self) -> Status:
        """Its verdict and evidence alone."""
        if self.result.finding.crashed:
            return Status.ERROR
        if self.holds:
            weaker = {"conditional": Status.ARGUED, "sampled": Status.SAMPLED}
            return weaker.get(self.evidence or "", Status.HOLDS)
        return Status.REFUTED if self.result.verdict == "refuted" else Status.OPEN

    @property
    def status(self) -> Status:
        """The same, or what kind of erratum it is."""
        if not self.result.as_expected:
            return self.standing
        if self.cause and self.cause.severity == "remark":
            return Status.REMARK
        kinds = {"gap": Status.GAP, "misprint": Status.MISPRINT}
        return kinds.get(self.heading.kind or "", self.standing)

    @property
    def is_erratum(self) -> bool:
        """In a reviewed paper a surprise is none: the fault is in the code."""
        if self.result.as_expected:
            return self.status in (Status.REFUTED, Status.GAP, Status.MISPRINT)
        certified = self.result.verdict == "refuted" and self.evidence == "certificate"
        return certified and not self.reviewed

    @property
    def name(self) -> str:
        """For a reader who has the paper, and not our files."""
        return self.heading.source or self.id

    @property
    def grounds(self) -> str:
        """What its evidence means."""
        if self.evidence is None:
            return ""
        meanings = _REFUTATIONS if self.result.verdict == "refuted" else {}
        return (EVIDENCE | meanings)[self.evidence]

    @property
    def coq_accepted(self) -> bool:
        return self.coq is not None and self.coq.accepted

    @property
    def certificate(self) -> str | None:
        """Its path in the report. A claim that a failed step has left open has none."""
        settled = self.result.finding.certificate and self.result.verdict != "open"
        return f"certificates/{self.file_name}.json" if settled else None

    @property
    def command(self) -> str:
        own = ["--claims", self.source] if self.source else []
        verb = ["all", "--coq", "--only"] if self.evidence == "proved" else ["claim"]
        return shlex.join(["gamecert", *verb, self.id, *own])

    @cached_property
    def formal(self) -> list[list[Line]]:
        try:
            return formal(self.result.finding)
        except RecursionError:
            return [[Line("goal", _TOO_DEEP)]]

    @cached_property
    def counterexample(self) -> str:
        return counterexample_text(self.result.finding)

    @property
    def proof(self) -> str:
        """Of the statement or, if it is refuted, of that. Empty without a certificate."""
        certificate = self.result.finding.certificate
        try:
            return proof_text(certificate) if certificate and self.certificate else ""
        except RecursionError:
            return _TOO_DEEP

    @property
    def surprise(self) -> str:
        """Such as "refuted, expected to hold". Empty if the result is as expected."""
        if self.result.as_expected:
            return ""
        if self.result.finding.crashed:
            return "could not be checked"
        expected = "hold" if self.heading.expected == "holds" else f"be {self.heading.expected}"
        return f"{self.result.verdict}, expected to {expected}"

    @property
    def why(self) -> str:
        """What stands behind a result other than a proof of the claim."""
        if self.counterexample:
            return f"counterexample: {self.counterexample}"
        if self.result.verdict == "refuted" and self.result.finding.certificate:
            return "it is proved that no such point exists"
        return self.result.reason
