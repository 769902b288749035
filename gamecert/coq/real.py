"""Exports a `forall` or an `exists`: the statement, and the certificate as data for the checker."""

from typing import Any

from gamecert.coq import statement as printer
from gamecert.coq.encoding import Recording, Table, Writer
from gamecert.coq.part import BY_COMPUTING, NotExported, Part
from gamecert.coq.refutation import Translator
from gamecert.kernel.polynomial import constant
from gamecert.kernel.reading import rational
from gamecert.kernel.real import Obligation, definitions, task
from gamecert.kernel.rules import refute
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.kernel.witness import Root
from gamecert.prover.problem import free_variables

_MODEL = "(model (table_of table))"
_COMPUTED = f"ltac:({BY_COMPUTING.removesuffix('.')})"


def export_real(statement: Any, proof: Any) -> list[Part]:
    kind, variables, named = statement["kind"], statement["variables"], definitions(statement)
    hypotheses, goal = expressions(statement["hypotheses"]), expression(statement["goal"])
    if _under_integral(("and", *hypotheses, goal, *dict(named).values())) & dict(named).keys():
        raise NotExported("the statement names a subterm of an integrand")
    names = printer.names(named)
    halves = printer.halves(kind, hypotheses, goal, dict(names))

    free, _, owed, witness = whole = task(statement, proof)
    language = Recording(whole)
    for obligation in owed:
        refute(language, obligation.failure(language), obligation.steps)
    writer = Writer(free)
    table = Table(language, writer)
    translator = Translator(table)
    given: dict[Expr, str] = {}
    for name, term in witness.terms if witness else ():
        given[name] = writer.syntax(term, given)
    forms = _normal_forms(names, table, given)
    data = {
        "claimed": writer.syntax(("and", *halves), given),
        "refutation": translator.translate(owed[-1]),
    }
    if witness is None:
        point = [f"x{k}'" for k in range(len(variables))]
        test, listed = "check table claimed refutation", f"({' :: '.join([*point, 'nil'])})%list"
        main = f"(check_sound table claimed refutation {listed} checked)"
        place, script = f"(coordinates {listed})", [f"intro {x}." for x in point]
    else:
        roots = (_root(translator, *pair) for pair in zip(witness.roots, owed, strict=False))
        data["roots"] = writer.chain("cons", roots, "(@nil root)")
        test, main, place = "check_point table roots claimed refutation", "main'", "e'"
        script = [f"destruct (check_point_sound {test.partition(' ')[2]} checked) as [e' main']."]
        script += [f"exists (eval {_MODEL} e' {writer.syntax(name, given)})." for name in variables]
    if names:
        data["forms"] = forms
        script += [f"assert (names' := check_names_sound table {place} forms {_COMPUTED})."]
        script += ["hnf."] * (not variables)  # Else introducing them has unfolded the statement.
        by_term, by_condition = f"name_term table {place} names'.", "name_condition names'."
        script += [by_term if isinstance(name, str) else by_condition for name, _ in names]
    if names and len(halves) > 1:
        script += [f"split; [exact (proj1 {main}) | weaken constr:(proj2 {main})]."]
    else:
        script += [f"exact_no_check {main}."]
    data["table"] = table.whole()
    hints = "".join(f"Definition {name} := {value}.\n" for name, value in data.items())
    checked = f"Lemma checked : {test} = true.\nProof. {BY_COMPUTING} Qed.\n"
    proposition = printer.proposition(kind, variables, halves, names)
    return [Part(proposition, writer.definitions() + hints + checked, "\n".join(script))]


def _normal_forms(names: list[tuple[Expr, Expr]], table: Table, given: dict[Expr, str]) -> str:
    """What Coq is to confirm of each name. In `given`, each comes to stand for its normal form."""
    writer, pairs = table.writer, []
    for name, body in names:
        written = writer.syntax(body, given)
        if isinstance(name, str):
            given[name] = writer.node("Poly", table.polynomial(table.language.term(name)[0]))
            pairs.append(writer.node("pair (Yes 1)", writer.node("Equal", given[name], written)))
        else:
            literal = table.literal(table.language.term(name[1])[1])
            given[name] = writer.node("Lit", literal)
            pairs.append(writer.node("pair", literal, written))
    return writer.chain("cons", pairs, "nil")


def _root(translator: Translator, root: Root, obligation: Obligation) -> str:
    table = translator.table
    return table.writer.node(
        "Root",
        table.writer.variable(root.name),
        translator.curve(root.function, root.name, ()),
        *(table.polynomial(constant(rational(end))) for end in (root.low, root.high)),
        table.literal(table.language.formula(obligation.formula)[1]),
        translator.translate(obligation),
    )


def _under_integral(expr: Expr) -> set[str]:
    if isinstance(expr, str):
        return set()
    inside = free_variables(expr[4]) if expr[0] == "integral" else ()
    return set(inside).union(*map(_under_integral, expr[1:]))
