"""What a claim's certificate says, which is the claim as the kernel saw it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gamecert.audit.result import Finding
from gamecert.follow.expression import negate
from gamecert.kernel.certificate import check
from gamecert.kernel.real import definitions
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.report.notation import Notation

Certificate = dict[str, Any]

REAL_KINDS = ("forall", "exists")


@dataclass(frozen=True)
class Line:
    """Such as ("given", "0 ≤ p ≤ 1")."""

    label: str
    text: str


def parts(certificate: Certificate) -> Iterator[Certificate]:
    """The certificates of single statements that this one is made of."""
    statement = certificate["statement"]
    if statement["kind"] != "all":
        yield certificate
        return
    for part, proof in zip(statement["parts"], certificate["proof"], strict=True):
        yield from parts(certificate | {"statement": part, "proof": proof})


def formal(finding: Finding) -> list[list[Line]]:
    """The lines of each part. With a counterexample, they are the statement that it refutes."""
    if finding.certificate is None:
        return []
    refuted = finding.counterexample is not None
    return [_lines(part, refuted) for part in parts(finding.certificate)]


def _lines(certificate: Certificate, refuted: bool) -> list[Line]:
    statement = certificate["statement"]
    if statement["kind"] not in REAL_KINDS:
        return _labelled("proved", str(check(certificate)).split("\n"))
    hypotheses, goal = expressions(statement["hypotheses"]), expression(statement["goal"])
    if refuted:
        statement, goal = statement | {"kind": "forall"}, negate(goal)
    notation = Notation([*hypotheses, goal])
    lines = statement_lines(statement | {"hypotheses": hypotheses, "goal": goal}, notation)
    return lines + _labelled("where", notation.definitions)


def statement_lines(statement: dict[str, Any], notation: Notation) -> list[Line]:
    names = [*statement["variables"], *(f"{name}[…]" for name, _ in statement.get("functions", []))]
    variables = [", ".join(names)] if names else []
    given = [notation(hypothesis) for hypothesis in expressions(statement["hypotheses"])]
    goal = expression(statement["goal"])
    goals = [notation(goal)]
    if len(goals[0]) > 100 and goal[0] == "and":
        goals = [notation(member) for member in goal[1:]]
    named = _labelled("let", [notation(equation) for equation in equations(statement)])
    if statement["kind"] == "exists":
        label = "such that" if variables else "goal"
        return _labelled("for some", variables) + named + _labelled(label, given + goals, "and")
    conditions = _labelled("given", given, "and") + _labelled("goal", goals, "and")
    return _labelled("for all", variables) + named + conditions


def equations(statement: dict[str, Any]) -> list[Expr]:
    """Those of the statement's named terms and recursions."""
    found: list[Expr] = [("=", name, term) for name, term in definitions(statement)]
    for counter, group in statement.get("recursions", []):
        for name, parameters, initial, step in group:
            for count, term in ("0", initial), (("+", counter, "1"), step):
                found.append(("=", ("apply", name, count, *parameters), expression(term)))
    return found


def _labelled(label: str, texts: list[str], joint: str = "") -> list[Line]:
    return [Line(joint if position else label, text) for position, text in enumerate(texts)]


def as_text(lines: list[Line], limit: int | None = None) -> str:
    """Aligned, and cut after about `limit` characters."""
    width = max((len(line.label) for line in lines), default=0)
    text = "\n".join(f"{line.label:>{width}}  {line.text}" for line in lines)
    if limit is None or len(text) <= limit:
        return text
    return f"{text[:limit]} …\n(cut here; the certificate has all of it)"
