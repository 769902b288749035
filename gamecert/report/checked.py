"""Checks one claim from Python or from a test."""

from collections.abc import Callable
from typing import Any

from gamecert.audit.assumptions import Textbook
from gamecert.audit.catalogue import with_steps
from gamecert.audit.claim import Claim, Verdict, as_claim
from gamecert.audit.examine import examine
from gamecert.audit.result import STRONGEST_FIRST, Evidence
from gamecert.audit.run import conclude
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.prover.coordinates import Point
from gamecert.prover.decide import time_limit
from gamecert.report.explanation import explanation
from gamecert.report.model import Report

Statement = Claim | Callable[..., Any]


class Checked:
    """What checking a claim found. It is true only if the claim holds on enough evidence."""

    def __init__(self, report: Report, id: str, least: Evidence = "certificate") -> None:
        self._enough = STRONGEST_FIRST[: STRONGEST_FIRST.index(least) + 1]
        self._report, self._entry = report, report.entries[id]
        result = self._entry.result
        self.id = id
        self.verdict: Verdict = result.verdict
        self.evidence: Evidence | None = result.evidence
        self.assumes: tuple[Textbook, ...] = result.assumes
        self.quantifiers = result.finding.quantifiers
        self.reason = self._entry.why
        self.counterexample: Point | None = result.finding.counterexample
        self.certificate = result.finding.certificate if self._entry.certificate else None

    @property
    def proof(self) -> str:
        """The certificate as steps to read; empty if there is none."""
        return self._entry.proof

    def __bool__(self) -> bool:
        return self.verdict == "holds" and self.evidence in self._enough

    def __str__(self) -> str:
        return explanation(self._report, self._entry)

    def __repr__(self) -> str:
        claimed = f"{self.id}, {self.quantifiers}" if self.quantifiers else self.id
        grounds = (self.evidence, self.reason) if self.verdict == "holds" else (self.reason,)
        return f"<{claimed}: {', '.join(filter(None, (self.verdict, *grounds)))}>"

    def _repr_html_(self) -> str:
        from gamecert.report.notebook import result_html

        return result_html(self._entry)


def check(
    statement: Statement,
    *steps: Statement,
    seed: int = 0,
    timeout: float | None = None,
    evidence: Evidence = "certificate",
) -> Checked:
    """Decide a claim, or a function that could be one. `steps` are the claims that it rests on.

    `timeout` is the seconds that each of them may search for. `evidence` is the weakest on which
    the result counts as true.
    Raises `CannotFollow` if the code has no exact meaning, and lets the code's own errors through.
    """
    if evidence not in STRONGEST_FIRST:
        raise InputError(
            f"evidence is one of {', '.join(STRONGEST_FIRST)}, not {excerpt(evidence)}"
        )
    main = _as_claim(statement)
    claims: dict[str, Claim] = {}
    for one in (main, *map(_as_claim, steps)):
        if claims.setdefault(one.heading.id, one) is not one:
            raise InputError(f"two claims have the id {one.heading.id}")
    findings = {}
    for id, one in claims.items():
        with time_limit(timeout):
            findings[id] = examine(one, seed, claims)
    results = conclude(claims, findings)
    for id in claims.keys() - with_steps(claims, [main.heading.id]):
        if findings[id].verdict != "holds":
            raise InputError(
                f"{id} is {findings[id].verdict}, and is no step of {main.heading.id}; "
                "check each claim in a call of its own"
            )
    return Checked(Report(results, seed=seed), main.heading.id, evidence)


def assert_holds(
    statement: Statement,
    *steps: Statement,
    seed: int = 0,
    timeout: float | None = None,
    evidence: Evidence = "certificate",
) -> Checked:
    """Fail, with the counterexample or the reason, unless the claim holds on this evidence."""
    __tracebackhide__ = True  # pytest then points at the caller.
    checked = check(statement, *steps, seed=seed, timeout=timeout, evidence=evidence)
    if checked.verdict == "holds" and not checked:
        raise AssertionError(
            f"{checked.id} has no certificate; to accept its evidence, "
            f'pass evidence="{checked.evidence}"\n\n{checked}'
        )
    if not checked:
        reason = f"; {checked.reason}" if checked.reason else ""
        raise AssertionError(f"{checked.id} is {checked.verdict}{reason}\n\n{checked}")
    return checked


def _as_claim(statement: Statement) -> Claim:
    if isinstance(statement, Claim):
        return statement
    if not callable(statement):
        raise InputError(f"expected a claim or a function, found {excerpt(statement)}")
    name = getattr(statement, "__name__", "")
    return as_claim(statement, name if name.isascii() and name.isidentifier() else "claim")
