"""Statements about real numbers. The obligation comes from the statement, never from the proof."""

from typing import Any

from verify.kernel.language import Language
from verify.kernel.reading import fields, items, rational, require
from verify.kernel.rules import refute
from verify.kernel.syntax import Expr, expression, expressions, show


def check_forall(statement: Any, proof: Any) -> str:
    """For all reals: the hypotheses are defined, and if they hold the goal is defined and true."""
    variables, hypotheses, goal = _read(statement)
    _establish(Language(variables), ("or", ("not", ("and", *hypotheses)), goal), proof)
    return _describe(f"for all real {', '.join(variables)}" if variables else "", hypotheses, goal)


def check_exists(statement: Any, proof: Any) -> str:
    """At some point, the hypotheses and the goal are all defined and true."""
    variables, hypotheses, goal = _read(statement)
    witness, steps = fields(proof, "witness", "steps")
    values = dict(zip(variables, map(rational, fields(witness, *variables)), strict=True))
    _establish(Language(variables, values), ("and", *hypotheses, goal), steps)
    point = ", ".join(f"{name} = {value}" for name, value in values.items())
    return _describe(f"at {point}" if point else "", [], ("and", *hypotheses, goal))


def _read(statement: Any) -> tuple[list[str], list[Expr], Expr]:
    _, variables, hypotheses, goal = fields(statement, "kind", "variables", "hypotheses", "goal")
    named = all(isinstance(name, str) and name.isidentifier() for name in items(variables))
    require(named and len(set(variables)) == len(variables), "variables must be distinct names")
    return variables, expressions(hypotheses), expression(goal)


def _establish(language: Language, formula: Expr, steps: object) -> None:
    refute(language, [-language.logic.all_of(language.formula(formula))], steps)


def _describe(quantifier: str, hypotheses: list[Expr], goal: Expr) -> str:
    parts = [quantifier, f"if {show(('and', *hypotheses))}" if hypotheses else ""]
    lead = ", ".join(part for part in parts if part)
    return f"{lead}: {show(goal)}" if lead else show(goal)
