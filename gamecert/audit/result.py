"""What checking a claim found."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from gamecert.audit.assumptions import Textbook
from gamecert.audit.claim import Heading, Verdict
from gamecert.prover.coordinates import Point

Evidence: TypeAlias = Literal["certificate", "conditional", "sampled"]

STRONGEST_FIRST: tuple[Evidence, ...] = ("certificate", "conditional", "sampled")


@dataclass(frozen=True)
class Comparison:
    """A simulated mean beside its exact value. The test passes within `radius` of it."""

    label: str
    exact: Fraction
    simulated: float
    radius: float
    biased: float
    runs: int


@dataclass(frozen=True)
class Finding:
    """The outcome of a claim's own calculation. An open one has no evidence."""

    verdict: Verdict
    evidence: Evidence | None = None
    reason: str = ""  # why it is open, or what a check on instances saw
    certificate: dict[str, Any] | None = None
    counterexample: Point | None = None
    example: Point | None = None  # a point that meets the hypotheses
    false_variant: Point | None = None  # the point that refutes it
    comparisons: tuple[Comparison, ...] = ()
    crashed: bool = False
    undecided: dict[str, Any] | None = None  # if it is open, the statement as in a certificate
    quantifiers: str = ""  # such as "for all real x"


@dataclass(frozen=True)
class Result:
    """A claim with its verdict, after its steps have been taken into account."""

    heading: Heading
    verdict: Verdict
    evidence: Evidence | None
    assumes: tuple[Textbook, ...]  # its own and those of every step below it
    reason: str
    finding: Finding = field(repr=False)

    @property
    def id(self) -> str:
        return self.heading.id

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.heading.expected and not self.finding.crashed


def weakest(evidence: list[Evidence | None]) -> Evidence:
    return max((level for level in evidence if level), key=STRONGEST_FIRST.index)
