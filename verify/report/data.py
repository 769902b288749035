"""report.json, and the certificates that it points to."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from verify.audit.crosscheck import FALSE_ALARM
from verify.audit.result import Result


def certificate_path(result: Result) -> str | None:
    return f"certificates/{result.id}.json" if result.finding.certificate else None


def entry(result: Result) -> dict[str, Any]:
    heading, finding = result.heading, result.finding
    return {
        "id": result.id,
        "verdict": result.verdict,
        "evidence": result.evidence,
        "kind": heading.kind,
        "depends_on": list(heading.depends_on),
        "assumes": [assumption.label for assumption in result.assumes],
        "repair": heading.repair,
        "certificate": certificate_path(result),
        "expected": heading.expected,
        "as_expected": result.as_expected,
        "reason": result.reason,
        "counterexample": _point(finding.counterexample),
    }


def _point(point: Mapping[str, Fraction] | None) -> dict[str, str] | None:
    return None if point is None else {name: str(value) for name, value in point.items()}


def document(results: list[Result]) -> dict[str, Any]:
    return {
        "format": 1,
        "generator": "gamecert",
        "as_expected": all(r.as_expected for r in results),
        "false_alarm_rate": FALSE_ALARM * sum(len(r.finding.comparisons) for r in results),
        "claims": [entry(result) for result in results],
    }


def files(results: list[Result]) -> dict[str, str]:
    return {
        path: json.dumps(result.finding.certificate, separators=(",", ":")) + "\n"
        for result in results
        if (path := certificate_path(result))
    } | {"report.json": json.dumps(document(results), indent=1) + "\n"}
