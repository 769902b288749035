"""Carries out one claim's own calculation."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from gamecert.audit.bindings import Bindings
from gamecert.audit.claim import Claim
from gamecert.audit.crosscheck import simulate, try_instances
from gamecert.audit.problems import Citing, attempts
from gamecert.audit.rerun import disagreement
from gamecert.audit.result import Finding, weakest
from gamecert.audit.statements import Certified, Exists, ForAll, Instances, Part, Simulation, answer
from gamecert.audit.stating import Stated, quantifiers, state
from gamecert.core.memory import with_stack
from gamecert.follow.snapshot import undone
from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from gamecert.prover.coordinates import Point, Rule
from gamecert.prover.decide import Decision, Problem, decide


def examine(
    claim: Claim,
    seed: int = 0,
    claims: Mapping[str, Claim] | None = None,
    followed: dict[object, Stated] | None = None,
) -> Finding:
    """The first part that does not hold decides; otherwise the parts hold together.

    A theorem's steps are looked up in `claims`. Those in `followed` are not followed again.
    """
    if claim.build is None:
        return Finding(claim.argued, None if claim.argued == "open" else "conditional")
    claim.bindings.require()
    citing = Citing(claims or {}, (claim,), {} if followed is None else followed)
    with undone(claim.build):  # Else its samples could change what a later claim states.
        return with_stack(partial(_examine, claim.build, claim.bindings, seed, citing))


def _examine(build: Callable[..., Any], bindings: Bindings, seed: int, citing: Citing) -> Finding:
    stated = state(build)
    if stated.followed:
        bindings.require(is_followed=True)
    citing.keep(build, stated)
    finding = _examine_parts(stated, seed, citing)
    if finding.verdict != "open" and (reason := disagreement(build, stated, finding)):
        finding = Finding("open", reason=reason)
    points: dict[str, Any] = {
        kind: _as_declared(point, stated.ranges)
        for kind in ("counterexample", "example", "false_variant")
        if (point := getattr(finding, kind))
    }
    return replace(finding, quantifiers=quantifiers(stated), **points)


def _as_declared(point: Point, ranges: dict[str, str]) -> Point:
    """A certificate does not tell a sequence from a function."""
    return {
        name: value.listed() if isinstance(value, Rule) and ranges[name] == "sequence" else value
        for name, value in point.items()
    }


def _examine_parts(stated: Stated, seed: int, citing: Citing) -> Finding:
    findings = []
    for part in stated.parts:
        findings.append(_in_range(_examine_part(part, seed, citing), stated))
        if findings[-1].verdict == "refuted" or len(stated.parts) == 1:
            return findings[-1]
    return next((f for f in findings if f.verdict == "open"), None) or _together(findings)


def _in_range(finding: Finding, stated: Stated) -> Finding:
    """The prover takes a Fraction, and a member that is used as an index, for any real."""
    for point in filter(None, (finding.counterexample, finding.example, finding.false_variant)):
        for name, value in point.items():
            if stated.ranges.get(name) == "rational" and type(value) is not Fraction:
                reason = f"{name} is a Fraction, and only an irrational value was found for it"
                return Finding("open", reason=reason)
            if name in stated.indices and isinstance(value, Rule) and not value.is_integral():
                reason = f"{name} gives indices, and only {value} was found for it; add integer()"
                return Finding("open", reason=reason)
    return finding


def _together(findings: list[Finding]) -> Finding:
    certificates = [finding.certificate for finding in findings if finding.certificate]
    whole = {
        "format": max((c["format"] for c in certificates), default=1),
        "statement": {"kind": "all", "parts": [c["statement"] for c in certificates]},
        "proof": [c["proof"] for c in certificates],
    }
    return replace(
        findings[0],
        evidence=weakest([finding.evidence for finding in findings]),
        reason="; ".join(finding.reason for finding in findings if finding.reason),
        certificate=whole if len(certificates) == len(findings) else None,
        comparisons=tuple(c for finding in findings for c in finding.comparisons),
    )


def _examine_part(part: Part, seed: int, citing: Citing) -> Finding:
    match part:
        case ForAll():
            return _universal(part, citing)
        case Exists():
            found, problem = _decide(part.negation(), citing)
            if found.holds is None:
                return Finding("open", reason=found.reason, undecided=problem.statement("exists"))
            if found.holds:
                return Finding("refuted", "certificate", certificate=found.certificate)
            return Finding("holds", "certificate", "", found.certificate, example=found.witness)
        case Certified():
            try:
                if answer(part.says(check(part.certificate).statement)):
                    return Finding("holds", "certificate", certificate=part.certificate)
            except Rejected as rejection:
                return Finding("open", reason=f"the kernel rejected the certificate: {rejection}")
            return Finding("open", reason="the certificate proves something else")
        case Simulation():
            return simulate(part, seed)
        case Instances():
            return try_instances(part)


def _universal(statement: ForAll, citing: Citing) -> Finding:
    """A proof counts only if the hypotheses can be met and the false variant is refuted."""
    found, problem = _decide(statement, citing)
    if found.holds is None:
        return Finding("open", reason=found.reason, undecided=problem.statement("forall"))
    if not found.holds:
        return Finding("refuted", "certificate", "", found.certificate, found.witness)
    variant: Decision | None = None
    if isinstance(statement.but_not, ForAll):
        variant = _decide(statement.but_not)[0]
    elif statement.but_not is not None:
        variant = _decide(replace(statement, then=statement.but_not, using=()))[0]
    example = variant
    if example is None or example.holds is not False or isinstance(statement.but_not, ForAll):
        example = _decide(replace(statement, then=False, using=()))[0]
    if example.holds:
        return Finding("open", reason="the hypotheses contradict each other, so it says nothing")
    if example.holds is None:
        return Finding(
            "open", reason=f"no point was found to meet the hypotheses: {example.reason}"
        )
    if variant is not None and variant.holds is not False:
        why = "is true" if variant.holds else f"was not refuted: {variant.reason}"
        return Finding("open", reason=f"it is proved, but its false variant {why}")
    return Finding(
        "holds",
        "certificate",
        certificate=found.certificate,
        example=example.witness,
        false_variant=variant.witness if variant else None,
    )


def _decide(statement: ForAll, citing: Citing | None = None) -> tuple[Decision, Problem]:
    """With no `citing` it is a false variant, or asks for a point that meets the hypotheses."""
    for problem in attempts(statement, citing or Citing()):
        if (found := decide(replace(problem, doubted=citing is None))).holds is not None:
            break
    return found, problem
