"""Statements about real numbers. The obligation comes from the statement, never from the proof."""

import re
from typing import Any, NamedTuple

from gamecert.kernel.language import Language
from gamecert.kernel.reading import compact, fields, items, require
from gamecert.kernel.rules import refute
from gamecert.kernel.syntax import Expr, expression, expressions, show
from gamecert.kernel.witness import Witness, read_witness
from gamecert.kernel.work import earn, spend

# ASCII, and the Greek letters that look like no Latin one, but no word of the printed language.
_PLAIN_NAME = re.compile(
    r"(?!(true|false|and|or|not|if|then|else|from|to|for)$)[A-Za-z0-9_α-θλμξπρστφ-ωΓΔΘΛΞΠΣΦΨΩ]+"
)


class Obligation(NamedTuple):
    """The steps must show that the formula is defined and true wherever all of `given` is true."""

    given: list[Expr]
    formula: Expr
    steps: Any

    def failure(self, language: Language) -> list[int]:
        """The literals that the steps refute."""
        spend(len(self.given))
        known = [language.formula(condition)[0] for condition in self.given]
        return [*known, -language.logic.all_of(language.formula(self.formula))]


class Task(NamedTuple):
    """What a certificate has to show, in a language with these variables and named terms."""

    variables: list[str]
    named: list[tuple[str, Expr]]
    obligations: list[Obligation]
    witness: Witness | None = None


def check_real(statement: Any, proof: Any) -> str:
    """A `forall` or an `exists`."""
    earn(len(compact([statement, proof])))
    variables, named, owed, witness = task(statement, proof)
    language = Language(variables, None, named)
    for obligation in owed:
        refute(language, obligation.failure(language), obligation.steps)
    return _summary(statement, witness)


def task(statement: Any, proof: Any) -> Task:
    variables, hypotheses, goal = _read(statement)
    if statement["kind"] == "forall":
        # For all reals: the hypotheses are defined, and if they hold the goal is defined and true.
        formula = ("or", ("not", ("and", *hypotheses)), goal)
        return Task(variables, definitions(statement), [Obligation([], formula, proof)])
    # At some point, the hypotheses and the goal are all defined and true.
    point, steps = fields(proof, "witness", "steps")
    witness = read_witness(point, variables)
    owed = obligations(witness, ("and", *hypotheses, goal), steps)
    roots = [root.name for root in witness.roots]
    return Task(roots, [*witness.terms, *definitions(statement)], owed, witness)


def obligations(witness: Witness, formula: Expr, steps: Any) -> list[Obligation]:
    """Each root exists, given those before it; and given them all, the formula holds."""
    known: list[Expr] = []
    found = []
    for root in witness.roots:
        spend(len(known))
        found.append(Obligation([*known, *root.within()], root.exists(), root.proof))
        known += root.conditions()
    return [*found, Obligation(known, formula, steps)]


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


def _summary(statement: Any, witness: Witness | None) -> str:
    variables, hypotheses, goal = _read(statement)
    if witness is None:
        lead = ["for all real " + ", ".join(map(legible, variables))] if variables else []
        lead += [f"if {show(legible(('and', *hypotheses)))}"] if hypotheses else []
    else:
        place = ", ".join(map(_coordinates(witness).__getitem__, variables))
        lead, goal = [f"at {place}"] if place else [], ("and", *hypotheses, goal)
    named = [show(legible(("=", name, term))) for name, term in definitions(statement)]
    where = f", where {', '.join(named)}" if named else ""
    return (f"{', '.join(lead)}: " if lead else "") + show(legible(goal)) + where


def _coordinates(witness: Witness) -> dict[str, str]:
    texts = {name: show(legible(("=", name, term))) for name, term in witness.terms}
    for name, function, low, high, _ in witness.roots:
        equation = show(legible(("=", function, "0")))
        texts[name] = f"{legible(name)} from {low} to {high} with {equation}"
    return texts


def legible(expr: Expr) -> Expr:
    """Quotes and escapes each name that could pass for something else, such as `x·y`."""
    if not isinstance(expr, str):
        return (expr[0], *map(legible, expr[1:]))
    return ascii(expr) if expr.isidentifier() and not _PLAIN_NAME.fullmatch(expr) else expr
