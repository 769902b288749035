"""Runs a claim's function on plain fractions, as a guard on its symbolic form.

Code that asks what a value *is* can take one branch on terms and another on numbers.
"""

import inspect
import warnings
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from gamecert.audit.result import Finding
from gamecert.audit.statements import ForAll


def disagreement(build: Callable[..., Any], finding: Finding) -> str:
    """Where plain Python contradicts a certified verdict, or nothing."""
    names, holds = list(inspect.signature(build).parameters), finding.verdict == "holds"
    found = finding.example if holds else finding.counterexample
    if found is None or not found.keys() <= set(names):
        return ""
    others = [dict.fromkeys(names, Fraction(value)) for value in (-1, 1)] if holds else []
    rational = {name: x for name, x in found.items() if isinstance(x, Fraction)}
    for point in [rational] * (rational == found) + others:
        if _goal(build, names, point) is (not holds):
            place = ", ".join(f"{name} = {value}" for name, value in point.items())
            return f"on plain fractions the code behaves otherwise than on variables, at {place}"
    return ""


def _goal(build: Callable[..., Any], names: list[str], point: Mapping[str, Fraction]) -> object:
    """The goal at a point that meets the hypotheses, and None at any other."""
    try:
        with warnings.catch_warnings(action="ignore"):  # `~` on a plain bool is deprecated.
            statement = build(*(point.get(name, Fraction(0)) for name in names))
    except Exception:  # The point need not meet the hypotheses, and some claims need terms.
        return None
    met = isinstance(statement, ForAll) and all(given is True for given in statement.given)
    return statement.then if met else None
