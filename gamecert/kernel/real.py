"""Statements about real numbers. The obligation comes from the statement, never from the proof."""

import json
import re
from fractions import Fraction
from typing import Any

from gamecert.kernel.language import Language
from gamecert.kernel.reading import fields, items, rational, require
from gamecert.kernel.rules import refute
from gamecert.kernel.syntax import Expr, expression, expressions, show
from gamecert.kernel.work import earn

# ASCII, and the Greek letters that look like no Latin one, but no word of the printed language.
_PLAIN_NAME = re.compile(
    r"(?!(true|false|and|or|not|if|then|else|from|to)$)[A-Za-z0-9_α-θλμξπρστφ-ωΓΔΘΛΞΠΣΦΨΩ]+"
)


def check_forall(statement: Any, proof: Any) -> str:
    """For all reals: the hypotheses are defined, and if they hold the goal is defined and true."""
    variables, hypotheses, goal = _read(statement)
    formula = ("or", ("not", ("and", *hypotheses)), goal)
    _establish(statement, None, formula, proof)
    names = ", ".join(map(_legible, variables))
    return _describe(f"for all real {names}" if names else "", hypotheses, goal) + _where(statement)


def check_exists(statement: Any, proof: Any) -> str:
    """At some point, the hypotheses and the goal are all defined and true."""
    variables, hypotheses, goal = _read(statement)
    witness, steps = fields(proof, "witness", "steps")
    values = dict(zip(variables, map(rational, fields(witness, *variables)), strict=True))
    _establish(statement, values, ("and", *hypotheses, goal), steps)
    point = ", ".join(f"{_legible(name)} = {value}" for name, value in values.items())
    return _describe(f"at {point}" if point else "", [], ("and", *hypotheses, goal)) + _where(
        statement
    )


def definitions(statement: Any) -> list[tuple[str, Expr]]:
    """The terms that a statement names, so that one that recurs is written once."""
    pairs = [items(pair, 2) for pair in items(statement.get("definitions", []))]
    require(all(isinstance(name, str) for name, _ in pairs), "a definition starts with its name")
    return [(name, expression(term)) for name, term in pairs]


def _read(statement: Any) -> tuple[list[str], list[Expr], Expr]:
    keys = ["kind", "variables", "hypotheses", "goal", *statement.keys() & {"definitions"}]
    _, variables, hypotheses, goal, *_ = fields(statement, *keys)
    named = all(isinstance(name, str) and name.isidentifier() for name in items(variables))
    require(named and len(set(variables)) == len(variables), "variables must be distinct names")
    return variables, expressions(hypotheses), expression(goal)


def _establish(
    statement: Any, values: dict[str, Fraction] | None, formula: Expr, steps: object
) -> None:
    named = definitions(statement)
    earn(len(json.dumps([formula, steps, *named], separators=(",", ":"))))
    language = Language(statement["variables"], values, named)
    refute(language, [-language.logic.all_of(language.formula(formula))], steps)


def _describe(quantifier: str, hypotheses: list[Expr], goal: Expr) -> str:
    given, then = (show(_legible(formula)) for formula in (("and", *hypotheses), goal))
    lead = ", ".join(part for part in (quantifier, f"if {given}" if hypotheses else "") if part)
    return f"{lead}: {then}" if lead else then


def _where(statement: Any) -> str:
    named = [show(_legible(("=", name, term))) for name, term in definitions(statement)]
    return f", where {', '.join(named)}" if named else ""


def _legible(expr: Expr) -> Expr:
    """Quotes and escapes each name that could pass for something else, such as `x·y`."""
    if not isinstance(expr, str):
        return (expr[0], *map(_legible, expr[1:]))
    return ascii(expr) if expr.isidentifier() and not _PLAIN_NAME.fullmatch(expr) else expr
