"""Decides "for all reals, the hypotheses imply the goal", and has the kernel confirm the answer."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from gamecert.core.cache import cache_folder
from gamecert.core.errors import InputError
from gamecert.core.files import write_file
from gamecert.follow.term import negate
from gamecert.kernel.certificate import FORMAT, check, load
from gamecert.kernel.language import Language
from gamecert.kernel.reading import Rejected
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.hints import Hint

EFFORT = 20_000
"""The default limit on one search, in the units of `Budget`."""

Certificate = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    hypotheses: tuple[Expr, ...]
    goal: Expr
    hints: tuple[Hint, ...] = ()
    guess: Mapping[str, Fraction] | None = None  # a counterexample to try first
    effort: int = EFFORT
    definitions: tuple[tuple[str, Expr], ...] = ()  # names for large terms that recur

    def statement(self, kind: str) -> dict[str, Any]:
        """The problem itself (`forall`), or the statement that it has a counterexample."""
        goal = self.goal if kind == "forall" else negate(self.goal)
        named = dict(self.definitions)
        mentioned = free_variables(("and", *self.hypotheses, *named.values(), goal))
        names = [name for name in dict.fromkeys(mentioned) if name not in named]
        statement = {"kind": kind, "variables": names, "hypotheses": self.hypotheses, "goal": goal}
        if named:
            statement["definitions"] = self.definitions
        return dict(json.loads(json.dumps(statement)))


@dataclass(frozen=True)
class Decision:
    """`certificate` has been replayed, and its statement is that of the problem or its negation."""

    holds: bool | None
    certificate: Certificate | None = None
    reason: str = ""

    @property
    def witness(self) -> dict[str, Fraction]:
        if self.holds is not False or self.certificate is None:
            return {}
        return {name: Fraction(v) for name, v in self.certificate["proof"]["witness"].items()}


class _Found(Exception):
    """Ends the search with a counterexample."""

    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate


def free_variables(expr: Expr) -> list[str]:
    if isinstance(expr, str):
        return [expr] if expr.isidentifier() else []
    if expr[0] == "integral":
        return [name for name in free_variables(("+", *expr[2:])) if name != expr[1]]
    return [name for operand in expr[1:] for name in free_variables(operand)]


def decide(problem: Problem) -> Decision:
    """A proof, a counterexample or neither. A stored answer is replayed like a new one."""
    folder = _store()
    entry = folder and folder / f"{hashlib.sha256(repr(problem).encode()).hexdigest()}.json"
    with suppress(OSError, Rejected):
        if entry:
            return _confirmed(problem, load(entry))
    try:
        text = json.dumps(_search(problem))
        decision = _confirmed(problem, json.loads(text))
    except GaveUp as failure:
        return Decision(None, reason=str(failure))
    except RecursionError:
        return Decision(None, reason="the cases nest too deeply")
    except Rejected as rejection:
        return Decision(None, reason=f"the kernel rejected what the search found: {rejection}")
    with suppress(InputError):
        if entry:
            write_file(entry, text)
    return decision


def _confirmed(problem: Problem, certificate: Certificate) -> Decision:
    proved = check(certificate).statement
    for kind in ("forall", "exists"):
        if proved == problem.statement(kind):
            return Decision(kind == "forall", certificate)
    raise Rejected("it proves another statement")


@cache
def _store() -> Path | None:
    package = Path(__file__).parents[1]
    folders = (package / name for name in ("kernel", "prover", "follow"))
    return cache_folder("proofs", [file for folder in folders for file in folder.glob("*.py")])


def _search(problem: Problem) -> Certificate:
    from gamecert.prover.tableau import Branch, Stuck, Tableau

    budget = Budget(problem.effort)
    statement = problem.statement("forall")
    variables = statement["variables"]
    tried: list[dict[str, Fraction]] = []

    def visit(point: Mapping[str, Fraction]) -> None:
        values = {name: point.get(name, Fraction(0)) for name in variables}
        if values not in tried:
            tried.append(values)
            if certificate := _counterexample(problem, values, budget):
                raise _Found(certificate)

    language = Language(variables, None, problem.definitions)
    given = ("and", *problem.hypotheses)
    tableau = Tableau(language, budget, {})
    try:
        if problem.guess is not None:
            visit(problem.guess)
        whole = language.logic.all_of(language.formula(("or", ("not", given), problem.goal)))
        steps = tableau.prove(whole, given, problem.hints, Branch(visit=visit))
    except _Found as found:
        return found.certificate
    except GaveUp as failure:
        reason = str(failure)
        if isinstance(failure, Stuck):
            reason = _why_stuck(problem, {name: failure.point[name] for name in variables})
        hints = "".join(f"; the hint {hint:.80} was not proved" for hint in tableau.unproved_hints)
        raise GaveUp(reason + hints) from None
    return {"format": FORMAT, "statement": statement, "proof": steps}


def _counterexample(
    problem: Problem, values: dict[str, Fraction], budget: Budget
) -> Certificate | None:
    statement = problem.statement("exists")
    language = Language(statement["variables"], values, problem.definitions)
    formula = ("and", *problem.hypotheses, negate(problem.goal))
    steps = _closed_proof(
        language, language.logic.all_of(language.formula(formula)), values, budget
    )
    witness = {name: str(value) for name, value in values.items()}
    proof = {"witness": witness, "steps": steps}
    return None if steps is None else {"format": FORMAT, "statement": statement, "proof": proof}


def _closed_proof(
    language: Language, truth: int, values: Mapping[str, Fraction], budget: Budget
) -> Sequence[Any] | None:
    """A proof of a formula without variables. Only roots, logarithms and integrals need steps."""
    from gamecert.prover.tableau import Branch, Tableau

    if abs(truth) == 1:
        return [] if truth > 0 else None
    try:
        return Tableau(language, budget, values).refute([-truth], (), Branch()).steps
    except GaveUp:
        budget.spend(0)
        return None


def _coordinate(entry: tuple[str, Fraction]) -> str:
    """A long fraction stands for an irrational value, and reads better as a decimal."""
    name, value = entry
    if value.denominator < 10**15:
        return f"{name} = {value}"
    return f"{name} ≈ {Decimal(value.numerator) / value.denominator:.8g}"


def _why_stuck(problem: Problem, values: dict[str, Fraction]) -> str:
    language = Language(list(values), values, problem.definitions)
    defined = language.formula(("and", *problem.hypotheses, problem.goal))[1]
    point = ", ".join(map(_coordinate, values.items())) or "its only point"
    if language.logic.knows(-defined):
        return f"it is not defined at {point:.300}: a division by zero, or an error in the code"
    return f"it could not be decided near {point:.300}"
