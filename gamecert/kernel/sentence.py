"""A statement with functions, quantifiers or recursion, read into formulas of total operations."""

from typing import Any, NamedTuple

from gamecert.kernel.binders import Lambda, Scope, defined, implies, substitute, whole
from gamecert.kernel.reading import fields, index, items, require
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.kernel.work import spend

_OPTIONAL = {"definitions", "functions", "recursions"}
_MAX_ARITY = 64


class Sentence(NamedTuple):
    """Named terms are written out. A recursion is a function of which its `equations` hold."""

    variables: list[str]
    functions: dict[str, int]
    recursive: dict[str, int]
    equations: list[Expr]  # for each recursive function, that for 0 and that for a step
    hypotheses: list[Expr]
    goal: Expr

    def scope(self) -> Scope:
        return Scope(frozenset(self.variables), self.functions | self.recursive)

    def obligation(self, kind: str) -> Expr:
        formula = ("and", *self.hypotheses, self.goal)
        if kind == "forall":
            formula = ("or", ("not", ("and", *self.hypotheses)), self.goal)
        return "and", defined(formula), formula


def read_sentence(statement: Any) -> Sentence:
    keys = ["kind", "variables", "hypotheses", "goal", *statement.keys() & _OPTIONAL]
    _, variables, hypotheses, goal, *_ = fields(statement, *keys)
    arities: dict[str, int] = {}
    scope = Scope(frozenset(), arities).declaring(*items(variables))
    for name, arity in _rows(statement.get("functions", []), 2):
        arities[scope.new(name)] = index(arity, _MAX_ARITY)
    functions = dict(arities)
    groups = [(t, _rows(group, 4)) for t, group in _rows(statement.get("recursions", []), 2)]
    for _, group in groups:
        for name, parameters, _, _ in group:
            arities[scope.new(name)] = 1 + len(items(parameters))
    named: dict[str, Expr] = {}
    for name, term in _rows(statement.get("definitions", []), 2):
        named[scope.new(name)] = substitute(scope.term(expression(term)), named)
        scope = scope.declaring(name)

    equations, earlier = [], set(functions)
    for counter, group in groups:
        own = {name for name, *_ in group}
        for name, parameters, initial, step in group:
            inside = scope.declaring(*parameters)
            initial = substitute(inside.term(expression(initial)), named)
            step = substitute(inside.declaring(counter).term(expression(step)), named)
            _require_earlier(initial, earlier, set(), counter)
            _require_earlier(step, earlier, own, counter)
            first = ("=", ("apply", name, "0", *parameters), initial)
            later = ("=", ("apply", name, ("+", counter, "1"), *parameters), step)
            later = implies([whole(counter), ("<=", "0", counter)], later)
            equations += [_closed(parameters, first), _closed([counter, *parameters], later)]
        earlier |= own
    formulas = [*expressions(hypotheses), expression(goal)]
    *hypotheses, goal = (substitute(scope.formula(formula), named) for formula in formulas)
    recursive = {name: arity for name, arity in arities.items() if name not in functions}
    return Sentence(variables, functions, recursive, equations, hypotheses, goal)


def read_instance(
    written: Any, variables: list[str], functions: dict[str, int], scope: Scope
) -> tuple[dict[str, Expr], dict[str, Lambda]]:
    """A term for each variable, and parameters with a body for each function, read in `scope`."""
    fields(written, *variables, *functions)
    values = {name: scope.term(expression(written[name])) for name in variables}
    bodies = {}
    for name, arity in functions.items():
        parameters, body = fields(written[name], "parameters", "body")
        inside = scope.declaring(*items(parameters, arity))
        bodies[name] = tuple(parameters), inside.term(expression(body))
    return values, bodies


def _rows(value: Any, length: int) -> list[list[Any]]:
    return [items(row, length) for row in items(value)]


def _closed(names: list[str], formula: Expr) -> Expr:
    for name in reversed(names):
        formula = ("forall", name, formula)
    return formula


def _require_earlier(expr: Expr, earlier: set[str], own: set[str], counter: str) -> None:
    """So the equations have a solution. `substitute` has renamed any binder of the counter."""
    spend(1)
    if isinstance(expr, str):
        return
    if expr[0] == "apply" and expr[1] not in earlier:
        founded = expr[1] in own and expr[2] == counter
        require(founded, f"a recursion uses {expr[1]:.40} before it has a value")
    for operand in expr[1:]:
        _require_earlier(operand, earlier, own, counter)
