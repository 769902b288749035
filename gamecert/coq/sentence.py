"""Prints a statement with functions and recursions in Coq's notation. Trusted, so it is kept tiny.

It reads the statement as it is written, and uses none of the kernel's logic.
"""

from typing import Any

from gamecert.coq.statement import halves, name, names, text
from gamecert.kernel.real import definitions
from gamecert.kernel.syntax import Expr, expression, expressions


def proposition(statement: Any) -> str:
    """What the statement says of every solution of its recursions."""
    supposed = "".join(f"{text(equation, 99)} ->\n" for equation in _equations(statement))
    said = "\n/\\ (* It is defined: *)\n".join(text(half, 80) for half in its_halves(statement))
    return _preamble(statement, statement["kind"], "forall") + supposed + said


def solvability(statement: Any) -> str:
    """That the recursions have a solution. Otherwise the proposition would say nothing."""
    equations = "\n/\\ ".join(text(equation, 80) for equation in _equations(statement))
    return _preamble(statement, "forall", "exists") + equations


def its_halves(statement: Any) -> list[Expr]:
    hypotheses, goal = expressions(statement["hypotheses"]), expression(statement["goal"])
    return halves(statement["kind"], hypotheses, goal, dict(names(definitions(statement))))


def quantifier(word: str, variables: list[str], functions: list[tuple[str, int]]) -> str:
    typed = [f"({' '.join(map(name, variables))} : R)"] if variables else []
    typed += [f"({text(('apply', f))} : {'R -> ' * arity}R)" for f, arity in functions]
    return f"{word} {' '.join(typed)},\n" if typed else ""


def _preamble(statement: Any, of_given: str, of_recursive: str) -> str:
    groups = statement.get("recursions", [])
    recursive = [(f, 1 + len(parameters)) for _, group in groups for f, parameters, _, _ in group]
    named = names(definitions(statement))
    return (
        quantifier(of_given, statement["variables"], statement.get("functions", []))
        + quantifier(of_recursive, [], recursive)
        + "".join(f"let {text(head)} := {text(body)} in\n" for head, body in named)
    )


def _equations(statement: Any) -> list[Expr]:
    found = []
    for t, group in statement.get("recursions", []):
        for f, parameters, initial, step in group:
            first: Expr = ("=", ("apply", f, "0", *parameters), expression(initial))
            later: Expr = ("=", ("apply", f, ("+", t, "1"), *parameters), expression(step))
            for condition in ("<=", "0", t), ("=", ("floor", t), t):
                later = ("or", ("not", condition), later)
            for parameter in reversed(parameters):
                first, later = ("forall", parameter, first), ("forall", parameter, later)
            found += [first, ("forall", t, later)]
    return found
