"""A question for the prover, and the certificate that answers it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from gamecert.follow.expression import negate
from gamecert.kernel.binders import BINDERS, Lambda
from gamecert.kernel.certificate import FORMAT, LATEST_FORMAT
from gamecert.kernel.syntax import Expr
from gamecert.prover.hints import Hint, Invariant, Lemma, Use

EFFORT = 20_000
"""The default limit on one search, in the units of `Budget`."""

Certificate = dict[str, Any]

Recursion = tuple[str, tuple[tuple[str, tuple[str, ...], Expr, Expr], ...]]
"""A counter, and the name, parameters, initial value and step of each function that it defines."""

# All that format 1 has: its operators, its facts, and the keys of each of its rules.
_OPERATORS = {"and", "or", "not", "<", "<=", "=", "+", "-", "*", "/", "^", "if", "integral"}
_OPERATORS |= {"sqrt", "ln", "exp", "floor"}
_FACTS = {"ln_tangent", "ln_product", "ln_upper", "ln_lower", "ln_series", "floor_gap"}
_FACTS |= {"exp_inverse", "exp_tangent", "exp_sum"}
_BINDING = {"integral", *BINDERS}
_RULES = {"have", "cases", "fact", "combine", "integrate"}
_SINGLE = {"goal", "formula", "multiplier", "equation", "integral"}
_LISTS = {"hypotheses", "arguments", "factors", "squares", "cuts", "antiderivative"}
_NESTED = {"proof", "steps", "true", "false", "products", "equations", "order", "pieces"}


@dataclass(frozen=True)
class Problem:
    hypotheses: tuple[Expr, ...]
    goal: Expr
    hints: tuple[Hint, ...] = ()
    guess: Mapping[str, Fraction] | None = None  # a counterexample to try first
    effort: int = EFFORT
    definitions: tuple[tuple[str, Expr], ...] = ()  # names for large terms that recur
    functions: tuple[tuple[str, int], ...] = ()  # with their arities
    recursions: tuple[Recursion, ...] = ()
    guessed_functions: tuple[tuple[str, Lambda], ...] = ()  # the rest of `guess`
    doubted: bool = False  # whether a counterexample is expected
    as_lemma: bool = False  # whether its proof must be a deduction, so that another can hold it

    def variables(self) -> list[str]:
        named = dict(self.definitions)
        mentioned = free_variables(("and", *self.hypotheses, *named.values(), self.goal))
        for counter, group in self.recursions:
            for _, parameters, *terms in group:
                mentioned += (
                    x for x in free_variables(("+", *terms)) if x not in (counter, *parameters)
                )
        return [name for name in dict.fromkeys(mentioned) if name not in named]

    def needs_deduction(self) -> bool:
        """Whether it has functions, binders or hints that the rules for real numbers lack."""
        exprs = [*self.hypotheses, self.goal, *dict(self.definitions).values()]
        hints, seen = list(self.hints), set()
        for hint in hints:  # Both lists grow as they are read.
            if isinstance(hint, Invariant | Use):
                return True
            if isinstance(hint, Lemma):
                exprs.append(hint.formula)
                hints += hint.hints
        for expr in exprs:
            if not isinstance(expr, str) and id(expr) not in seen:
                if expr[0] in BINDERS:
                    return True
                seen.add(id(expr))
                exprs += expr[1:]
        return bool(self.functions or self.recursions)

    def failure(self) -> Expr:
        """What is true of a counterexample."""
        return "and", *self.hypotheses, negate(self.goal)

    def statement(self, kind: str) -> dict[str, Any]:
        """The problem itself (`forall`), or the statement that it has a counterexample."""
        goal = self.goal if kind == "forall" else negate(self.goal)
        names = self.variables()
        statement = {"kind": kind, "variables": names, "hypotheses": self.hypotheses, "goal": goal}
        for key in ("functions", "recursions", "definitions"):
            if getattr(self, key):
                statement[key] = getattr(self, key)
        return dict(json.loads(json.dumps(statement)))

    def certificate(self, kind: str, proof: Any) -> Certificate:
        """In the oldest format that has all that it uses."""
        statement = self.statement(kind)
        version = FORMAT if _in_format_1([statement, proof]) else LATEST_FORMAT
        return {"format": version, "statement": statement, "proof": proof}


def free_variables(expr: Expr) -> list[str]:
    """In order, and as often as each occurs."""
    found: list[str] = []
    _collect(expr, (), found)
    return found


def _collect(expr: Expr, bound: tuple[str, ...], found: list[str]) -> None:
    if isinstance(expr, str):
        expr = "+", expr
    binds = expr[0] in _BINDING
    for part in expr[2:-1] if binds else expr[2:] if expr[0] == "apply" else expr[1:]:
        if not isinstance(part, str):
            _collect(part, bound, found)
        elif part.isidentifier() and part not in bound:
            found.append(part)
    if binds:
        _collect(expr[-1], (*bound, expr[1]), found)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    if isinstance(expr, str):
        return values.get(expr, expr)
    return (expr[0], *(substitute(operand, values) for operand in expr[1:]))


def _in_format_1(objects: list[Any]) -> bool:
    exprs: list[Expr] = []
    for entry in objects:  # Both lists grow as they are read.
        if not isinstance(entry, dict):
            objects += entry
            continue
        for key, value in entry.items():
            if key in _SINGLE | _LISTS:
                exprs += [value] if key in _SINGLE else value
            elif key in _NESTED:
                objects.append(value)
            elif not (
                key in ("kind", "variables", "weight")
                or (key == "rule" and value in _RULES)
                or (key == "name" and value in _FACTS)
                or (key == "witness" and isinstance(value, dict))
            ):
                return False
    for expr in exprs:
        if not isinstance(expr, str):
            if expr[0] not in _OPERATORS:
                return False
            exprs += expr[1:]
    return True
