"""Exports a `forall` or an `exists`: the statement, and the certificate as data for the checker."""

from fractions import Fraction
from typing import Any

from gamecert.coq import statement as printer
from gamecert.coq.encoding import Recording, Table, Writer
from gamecert.coq.part import BY_COMPUTING, NotExported, Part
from gamecert.coq.refutation import Translator
from gamecert.kernel.rules import refute
from gamecert.kernel.syntax import Expr, expression, expressions


def export_real(statement: Any, proof: Any) -> list[Part]:
    if "definitions" in statement:
        raise NotExported("the statement names its subterms")
    if statement["kind"] == "exists" and not isinstance(proof["witness"], dict):
        raise NotExported("its point is irrational")
    kind, variables = statement["kind"], statement["variables"]
    hypotheses, goal = expressions(statement["hypotheses"]), expression(statement["goal"])
    halves = printer.halves(kind, hypotheses, goal)
    if kind == "forall":
        formula: Expr = ("or", ("not", ("and", *hypotheses)), goal)
        language, steps = Recording(variables), proof
        point = [f"x{k}'" for k in range(len(variables))]
        opening = f"intros {' '.join(point)}." if variables else ""
    else:
        formula = ("and", *hypotheses, goal)
        values = {name: Fraction(proof["witness"][name]) for name in variables}
        language, steps = Recording(variables, values), proof["steps"]
        point = [printer.text(str(value), 1) for value in values.values()]
        opening = f"exists {', '.join(point)}." if variables else ""
    writer = Writer(variables)
    fixed = {} if kind == "forall" else {n: writer.syntax(str(v), {}) for n, v in values.items()}
    claimed = writer.syntax(("and", *halves), fixed)

    whole = language.logic.all_of(language.formula(formula))
    refute(language, [-whole], steps)
    table = Table(language, writer)
    refutation = Translator(table).translate(whole, steps)
    hints = {"table": table.whole(), "claimed": claimed, "refutation": refutation}
    coordinates = " :: ".join([*point, "nil"])
    conclusion = f"check_sound table claimed refutation ({coordinates})%list checked"
    part = Part(
        printer.proposition(kind, variables, halves),
        writer.definitions()
        + "".join(f"Definition {name} := {data}.\n" for name, data in hints.items())
        + "Lemma checked : check table claimed refutation = true.\n"
        + f"Proof. {BY_COMPUTING} Qed.\n",
        f"{opening} exact_no_check ({conclusion}).".strip(),
    )
    return [part]
