"""Proofs for every n: a list of facts, each an axiom, an instance of a lemma, or a consequence.

A consequence is proved by the rules for real numbers, with every application, fold and quantified
formula taken as an unknown. All operations are total here; definedness is part of the obligation.
"""

from functools import partial
from typing import Any, NamedTuple

from gamecert.kernel.binders import FALSITY, FOLDS, QUANTIFIERS, Scope, implies, substitute
from gamecert.kernel.language import Language
from gamecert.kernel.reading import Rejected, compact, fields, index, items, require
from gamecert.kernel.real import check_real, definitions, legible
from gamecert.kernel.rules import refute
from gamecert.kernel.schemas import congruence, induction, instance, integer, unfold, witness
from gamecert.kernel.sentence import Sentence, read_instance, read_sentence
from gamecert.kernel.sharing import fingerprint, once
from gamecert.kernel.syntax import Expr, expression, expressions, show
from gamecert.kernel.work import earn, spend


class Abstraction:
    """Formulas with v1, v2, ... for their variables, applications, folds and quantified parts."""

    def __init__(self, premises: list[Expr]) -> None:
        """A premise `unknown = term` names that term, if the unknown has not been met before."""
        self.unknowns: dict[Expr, str] = {}
        self.named: list[tuple[str, Expr]] = []
        self.formulas: list[Expr] = []
        for premise in premises:
            if premise[0] == "=" and is_unknown(premise[1]):
                term, met = self.abstract(premise[2]), len(self.unknowns)
                name = self.abstract(premise[1])
                if len(self.unknowns) > met:
                    self.named.append((name, term))
                    continue
            self.formulas.append(self.abstract(premise))

    def language(self) -> Language:
        named = dict(self.named)
        return Language([v for v in self.unknowns.values() if v not in named], None, self.named)

    def abstract(self, expr: Expr) -> Expr:
        spend(1)
        if is_unknown(expr):
            name = self.unknowns.setdefault(substitute(expr, {}), f"v{len(self.unknowns) + 1}")
            return name if isinstance(expr, str) or expr[0] not in QUANTIFIERS else ("<", "0", name)
        return expr if isinstance(expr, str) else (expr[0], *map(self.abstract, expr[1:]))


def is_unknown(expr: Expr) -> bool:
    if isinstance(expr, str):
        return expr.isidentifier()
    return expr[0] == "apply" or expr[0] in FOLDS or expr[0] in QUANTIFIERS


class Start(NamedTuple):
    """The facts that a proof refutes: the recursions' equations, and that the statement fails."""

    scope: Scope
    facts: list[Expr]


def start(sentence: Sentence, point: Any = None) -> Start:
    if point is None:
        return Start(
            sentence.scope(), [*sentence.equations, ("not", sentence.obligation("forall"))]
        )
    nothing = Scope(frozenset(), {})
    values, bodies = read_instance(point, sentence.variables, sentence.functions, nothing)
    facts = [*sentence.equations, ("not", sentence.obligation("exists"))]
    scope = Scope(frozenset(), sentence.recursive)
    return Start(scope, [substitute(fact, values, bodies) for fact in facts])


class Deduction:
    def __init__(self, given: Start, lemmas: list[Sentence]) -> None:
        self.scope, self.facts, self._lemmas = given.scope, list(given.facts), lemmas

    def step(self, step: Any) -> None:
        """Check a step, and add the fact that it gives."""
        self.facts.append(self._fact(step))

    def _fact(self, step: Any) -> Expr:
        match step.get("rule") if isinstance(step, dict) else None:
            case "have":
                return self._have(*fields(step, "rule", "from", "formula", "proof")[1:])
            case "use":
                return self._use(*fields(step, "rule", "lemma", "at")[1:])
            case "instance":
                _, formula, term = fields(step, "rule", "formula", "at")
                return instance(self._formula(formula), self._term(term))
            case "witness" | "induction" as rule:
                _, formula, name = fields(step, "rule", "formula", "name")
                formula, self.scope = self._formula(formula), self.scope.declaring(name)
                return (witness if rule == "witness" else induction)(formula, name)
            case "unfold":
                _, expr, last = fields(step, "rule", "expression", "last")
                read = self._formula if expression(expr)[0] in QUANTIFIERS else self._term
                return unfold(read(expr), self._term(last))
            case "congruence":
                _, left, right = fields(step, "rule", "left", "right")
                return congruence(self._term(left), self._term(right))
            case "integer":
                return integer(self._term(fields(step, "rule", "term")[1]))
        rules = "have, use, instance, witness, induction, unfold, congruence, integer"
        raise Rejected(f"a step's rule must be one of: {rules}")

    def _have(self, sources: Any, written: Any, proof: Any) -> Expr:
        """Each source is an earlier fact, by its number, or a formula that is supposed."""
        premises, supposed = [], []
        for source in items(sources):
            if isinstance(source, int):
                premises.append(self.facts[index(source, len(self.facts))])
            else:
                supposed.append(self._formula(source))
                premises.append(supposed[-1])
        formula = self._formula(written)
        self.refute([*premises, ("not", formula)], proof)
        return implies(supposed, formula) if supposed else formula

    def refute(self, premises: list[Expr], proof: Any) -> None:
        abstraction = Abstraction(premises)
        language = abstraction.language()
        refute(language, [language.formula(one)[0] for one in abstraction.formulas], proof)

    def _use(self, number: Any, at: Any) -> Expr:
        """A lemma's recursions stand for any functions that satisfy their equations."""
        lemma = self._lemmas[index(number, len(self._lemmas))]
        chosen = read_instance(at, lemma.variables, lemma.functions | lemma.recursive, self.scope)
        return substitute(implies(lemma.equations, lemma.obligation("forall")), *chosen)

    def _term(self, written: Any) -> Expr:
        return self.scope.term(expression(written))

    def _formula(self, written: Any) -> Expr:
        return self.scope.formula(expression(written))


def is_deduction(proof: Any) -> bool:
    return isinstance(proof, dict) and "lemmas" in proof


def check_deduction(statement: Any, proof: Any) -> str:
    """A `forall` or an `exists`. One that is about real numbers alone needs none of this."""
    if not is_deduction(proof):
        return check_real(statement, proof)
    earn(len(compact([statement, proof])))
    exists = statement["kind"] == "exists"
    entries, steps, *point = fields(proof, "lemmas", "steps", *["witness"] * exists)
    require(all(isinstance(one, dict) for one in point), "a witness is an object")
    lemmas: list[Sentence] = []
    keys: list[str] = []
    for entry in items(entries):  # Each may use those before it, and so never itself.
        its_statement, its_steps = fields(entry, "statement", "steps")
        lemma = read_sentence(its_statement)
        require(its_statement["kind"] == "forall", "a lemma must be a forall")
        keys.append(fingerprint(its_statement, items(its_steps), keys))
        once(keys[-1], partial(_replay, start(lemma), lemmas, its_steps))
        lemmas.append(lemma)
    key = fingerprint(statement, items(steps), keys, *point)
    once(key, partial(_replay, start(read_sentence(statement), *point), lemmas, steps))
    return _summary(statement, *point)


def _replay(given: Start, lemmas: list[Sentence], steps: Any) -> None:
    deduction = Deduction(given, lemmas)
    for step in items(steps):
        deduction.step(step)
    require(deduction.facts[-1] == FALSITY, "the last step must give a contradiction")


def _summary(statement: Any, point: Any = None) -> str:
    def text(*expr: Expr) -> str:
        return show(legible(expr))

    hypotheses, goal = expressions(statement["hypotheses"]), expression(statement["goal"])
    variables, functions = statement["variables"], [f for f, _ in statement.get("functions", [])]
    if point is None:
        kinds = ("real", variables), ("functions", functions)
        lead = [
            f"for all {kind} {', '.join(map(legible, names))}" for kind, names in kinds if names
        ]
        lead += [f"if {text('and', *hypotheses)}"] if hypotheses else []
    else:
        place = [text("=", name, expression(point[name])) for name in variables]
        for f in functions:
            parameters, body = point[f]["parameters"], expression(point[f]["body"])
            place.append(text("=", ("apply", f, *parameters), body))
        lead, goal = [f"at {', '.join(place)}"] if place else [], ("and", *hypotheses, goal)
    named = [text("=", name, term) for name, term in definitions(statement)]
    for counter, group in statement.get("recursions", []):
        for f, parameters, initial, step in group:
            for count, term in ("0", initial), (("+", counter, "1"), step):
                named.append(text("=", ("apply", f, count, *parameters), expression(term)))
    where = f", where {', '.join(named)}" if named else ""
    return (f"{', '.join(lead)}: " if lead else "") + text(*goal) + where
