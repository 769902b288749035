"""report.json. It has no times and no paths of the machine, so two runs give the same bytes."""

from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

from gamecert.audit.claim import Heading
from gamecert.audit.result import Comparison
from gamecert.prover.coordinates import Coordinate, Listed, Point, Rule
from gamecert.report.entry import Entry
from gamecert.report.model import Report
from gamecert.report.paper_report import Fault


def report_json(report: Report) -> dict[str, Any]:
    return {
        "format": 1,
        "generator": "gamecert",
        "passed": report.passed,
        "seed": report.seed,
        "subject": report.subject,
        "only": list(report.only),
        "comparisons": report.comparisons,
        "false_alarm_rate": report.false_alarm_rate,
        "theorems": [
            {
                "id": theorem.entry.id,
                "survives": theorem.survives,
                "fate": theorem.fate,
                "repaired_steps": [slip.id for slip in theorem.repaired],
                "inherits": [other.entry.id for other in report.inherits(theorem)],
            }
            for theorem in report.theorems
        ],
        "papers": [
            {"key": paper.key, "citation": paper.citation, "version": paper.version}
            for paper in report.papers
            if paper.key
        ],
        "findings": [_fault(report, fault) for fault in report.findings],
        "remarks": [
            {"id": fault.id, "title": fault.title, "claims": [e.id for e in fault.entries]}
            for paper in report.papers
            for fault in paper.of_severity("remark")
        ],
        "assumptions": {assumption.label: assumption.value for assumption in report.assumptions},
        "claims": [entry_json(entry) for entry in report.entries.values()],
    }


def _fault(report: Report, fault: Fault) -> dict[str, Any]:
    return {
        "id": fault.id,
        "severity": fault.severity,
        "title": fault.title,
        "claims": [entry.id for entry in fault.entries],
        "theorems": [theorem.entry.id for theorem in report.affected(fault)],
        "as_expected": not fault.unexpected,
    }


def heading_json(heading: Heading) -> dict[str, Any]:
    """What is declared, and needs no checking."""
    return {
        "id": heading.id,
        "title": heading.title,
        "source": heading.source,
        "statement": heading.statement,
        "expected": heading.expected,
        "kind": heading.kind,
        "depends_on": list(heading.depends_on),
        "repair": heading.repair,
        "printed": heading.printed,
        "effect": heading.effect,
    }


def entry_json(entry: Entry) -> dict[str, Any]:
    result, finding, coq = entry.result, entry.result.finding, entry.coq
    return {
        "id": entry.id,
        "verdict": result.verdict,
        "evidence": entry.evidence,
        **heading_json(entry.heading),
        "assumes": [one.label for one in result.assumes if entry.evidence != "proved"],
        "certificate": entry.certificate,
        "as_expected": result.as_expected,
        "crashed": finding.crashed,
        "reason": result.reason,
        "quantifiers": finding.quantifiers,
        "counterexample": _point(finding.counterexample),
        "example": _point(finding.example),
        "false_variant": _point(finding.false_variant),
        "comparisons": [_comparison(comparison) for comparison in finding.comparisons],
        "coq": entry.coq_accepted,
        "coq_check": coq
        and {
            "file": f"coq/{coq.file}" if coq.file else None,
            "theorem": coq.theorem,
            "statement": coq.stated and coq.stated.text,
            "discharged": [assumption.label for assumption in coq.discharged],
            "reason": coq.reason,
        },
    }


def _point(point: Point | None) -> dict[str, Any] | None:
    return None if point is None else {name: _coordinate(value) for name, value in point.items()}


def _coordinate(value: Coordinate) -> Any:
    if isinstance(value, Listed):
        return [*map(_coordinate, value)]
    if isinstance(value, Rule):
        return {"function": str(value)}
    if isinstance(value, Fraction):
        return _exact(value)
    return {"between": [_exact(value.low), _exact(value.high)], "exact": value.exact}


def _comparison(comparison: Comparison) -> dict[str, Any]:
    missing = {k: None for k, v in vars(comparison).items() if type(v) is float and not isfinite(v)}
    return vars(comparison) | missing | {"exact": _exact(comparison.exact)}


def _exact(value: Fraction) -> str:
    """Through Decimal, which prints an integer of any length."""
    numerator, denominator = map(Decimal, value.as_integer_ratio())
    return f"{numerator}" if denominator == 1 else f"{numerator}/{denominator}"
