"""Facts with their derivations. Only those that the final contradiction needs are written out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from gamecert.kernel.binders import Lambda, implies, substitute
from gamecert.kernel.deduction import Abstraction
from gamecert.kernel.schemas import congruence, induction, instance, integer, unfold, witness
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget
from gamecert.prover.problem import Problem, free_variables
from gamecert.prover.rows import Step
from gamecert.prover.tableau import Branch, Tableau

Leaf: TypeAlias = Callable[[Abstraction, Budget], list[Step]]
"""Finds the steps that refute some premises."""


@dataclass(eq=False)
class Fact:
    """A formula that is true wherever the `supposed` ones are."""

    formula: Expr
    step: Step = field(default_factory=dict)  # empty for a supposition, or one of the first facts
    supposed: tuple[Expr, ...] = ()
    sources: Sequence["Fact"] = ()
    leaf: Leaf | None = None

    def is_supposition(self) -> bool:
        return bool(self.supposed) and not self.step

    def stated(self) -> Expr:
        """As the kernel has it."""
        conditional = self.supposed and self.step
        return implies(list(self.supposed), self.formula) if conditional else self.formula

    def find_steps(self, budget: Budget) -> None:
        """Raises `GaveUp` if there are none."""
        if self.leaf is not None:
            premises = [*(source.stated() for source in self.sources), ("not", self.formula)]
            self.step["proof"], self.leaf = self.leaf(Abstraction(premises), budget), None


def suppose(formula: Expr) -> Fact:
    return Fact(formula, supposed=(formula,))


def by_tableau(abstraction: Abstraction, budget: Budget, hints: Sequence[Any] = ()) -> list[Step]:
    return refutation(abstraction, budget, hints)[0]


def refutation(
    abstraction: Abstraction, budget: Budget, hints: Sequence[Any] = ()
) -> tuple[list[Step], list[Expr]]:
    """The steps, and the premises that they do not need."""
    language = abstraction.language()
    literals = [language.formula(formula)[0] for formula in abstraction.formulas]
    with language.logic.supposing(*literals):
        if language.logic.conflict is not None:
            return [], []
    branch = Branch(background=tuple(literals[:-1]), hinted=bool(hints))
    tableau = Tableau(language, budget, {})
    with language.logic.supposing(*literals[:-1]), closing(tableau.smt):
        steps, needs = tableau.refute(literals[-1:], hints, branch)
    return steps, [f for f, k in zip(abstraction.formulas, literals, strict=True) if k not in needs]


def have(
    formula: Expr, facts: Iterable[Fact], dropping: Iterable[Fact] = (), leaf: Leaf = by_tableau
) -> Fact:
    """A consequence of the facts, which no longer rests on the suppositions in `dropping`."""
    dropped, facts = {fact.formula for fact in dropping}, list(facts)
    for fact in () if dropped else facts:
        if fact.step and _differ_in_names(fact.formula, formula):
            return fact
    sources: dict[object, Fact] = {}
    for fact in facts:
        if not fact.is_supposition():
            sources[fact] = fact
        for supposed in fact.supposed:
            if supposed not in dropped:
                sources.setdefault(supposed, suppose(supposed))
    kept = tuple(fact.formula for fact in sources.values() if fact.is_supposition())
    return Fact(formula, {"rule": "have", "formula": formula}, kept, list(sources.values()), leaf)


def _differ_in_names(a: Expr, b: Expr) -> bool:
    """Whether they are equal but for the names of bound variables."""
    return a[0] == b[0] and len(a) == len(b) and (a == b or substitute(a, {}) == substitute(b, {}))


@dataclass(eq=False)
class Theorem:
    """A problem that is used as a lemma. It is proved apart, if a certificate needs it."""

    problem: Problem

    @cached_property
    def sentence(self) -> Sentence:
        return read_sentence(self.problem.statement("forall"))

    def use(self, values: Mapping[str, Expr], functions: Mapping[str, Lambda]) -> Fact:
        formula = implies(self.sentence.equations, self.sentence.obligation("forall"))
        at: dict[str, Any] = {name: values[name] for name in self.sentence.variables}
        for name in self.sentence.functions | self.sentence.recursive:
            parameters, body = functions[name]
            fresh = {x: f"_x{k}" for k, x in enumerate(parameters)}
            at[name] = {"parameters": list(fresh.values()), "body": substitute(body, fresh)}
        step = {"rule": "use", "lemma": self, "at": at}
        return Fact(substitute(formula, values, functions), step)


class Axioms:
    """Instances of the kernel's axioms. Each is made once, so a formula has one witness."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._made: dict[Expr, Fact] = {}
        self.witnesses: dict[str, Fact] = {}

    def instance(self, formula: Expr, term: Expr) -> Fact:
        return self._once("instance", instance, formula=formula, at=term)

    def unfold(self, expr: Expr, last: Expr) -> Fact:
        return self._once("unfold", unfold, expression=expr, last=last)

    def congruence(self, left: Expr, right: Expr) -> Fact:
        return self._once("congruence", congruence, left=left, right=right)

    def integer(self, term: Expr) -> Fact:
        return self._once("integer", integer, term=term)

    def witness(self, formula: Expr, rule: str = "witness") -> tuple[str, Fact]:
        key = rule, substitute(formula, {})
        if key not in self._made:
            name = f"{'k' if len(formula) == 5 else 'y'}{len(self.witnesses) + 1}"
            while name in self._taken:
                name += "_"
            axiom = (witness if rule == "witness" else induction)(formula, name)
            step = {"rule": rule, "formula": formula, "name": name}
            self._made[key] = self.witnesses[name] = Fact(axiom, step)
        return self._made[key].step["name"], self._made[key]

    def _once(self, rule: str, schema: Callable[..., Expr], **operands: Expr) -> Fact:
        key = (rule, *operands.values())
        if key not in self._made:
            self._made[key] = Fact(schema(*operands.values()), {"rule": rule} | operands)
        return self._made[key]


@dataclass
class Derivation:
    """A contradiction from the kernel's first facts."""

    first: list[Fact]
    witnesses: Mapping[str, Fact]
    contradiction: Fact

    def proof(self, budget: Budget) -> dict[str, Any]:
        """The steps of its lemmas are left out."""
        lemmas: dict[Theorem, int] = {}
        numbers = {fact: number for number, fact in enumerate(self.first)}
        steps: list[Step] = []

        def write(fact: Fact) -> None:
            if fact in numbers:
                return
            step = fact.step
            for name in free_variables(("and", fact.stated(), *_terms(step))):
                if self.witnesses.get(name, fact) is not fact:
                    write(self.witnesses[name])
            if step["rule"] == "have":
                for source in fact.sources:
                    if not source.is_supposition():
                        write(source)
                fact.find_steps(budget)
                step = step | {"from": [numbers.get(s, s.formula) for s in fact.sources]}
            elif step["rule"] == "use":
                step = step | {"lemma": lemmas.setdefault(step["lemma"], len(lemmas))}
            numbers[fact] = len(numbers)
            steps.append(step)

        write(self.contradiction)
        cited = [{"statement": lemma.problem.statement("forall")} for lemma in lemmas]
        return {"lemmas": cited, "steps": steps}


def _terms(step: Step) -> list[Expr]:
    """Those that a step is given, which its formula need not mention."""
    if step["rule"] == "use":
        return [term["body"] if isinstance(term, dict) else term for term in step["at"].values()]
    return [step["at"]] if step["rule"] == "instance" else []
