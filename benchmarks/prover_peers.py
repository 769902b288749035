"""The prover's peers, each given a row in its own terms.

z3 gives no certificate. triples is under the GPL, and no dependency: `pip install triples`.
"""

import operator
from functools import reduce
from typing import Any

from gamecert.kernel.syntax import Expr
from gamecert.parse.text import problem

_OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
}  # fmt: skip


def by_z3(row: dict[str, Any]) -> tuple[str, str]:
    """A root gets its definition. z3 knows nothing of exp and ln, so it can only prove those."""
    import z3

    asked, solver, unknown = problem(row["then"], row["given"]), z3.Solver(), set()

    def written(expr: Expr) -> Any:
        if isinstance(expr, str):
            return z3.Real(expr) if expr.isidentifier() else z3.RealVal(expr)
        head, parts = expr[0], [written(operand) for operand in expr[1:]]
        if head in _OPERATORS:
            return reduce(_OPERATORS[head], parts)
        if head in ("and", "or", "not", "if"):
            return getattr(z3, head.title())(*parts)
        if head == "^":
            return reduce(operator.mul, parts[:1] * int(expr[2]), z3.RealVal(1))
        if head == "floor":
            return z3.ToReal(z3.ToInt(*parts))
        value = z3.Real(repr(expr))
        if head == "sqrt":
            solver.add(z3.Implies(parts[0] >= 0, z3.And(value >= 0, value * value == parts[0])))
        else:
            unknown.add(head)
        return value

    solver.add(*(z3.Real(name) == written(term) for name, term in asked.definitions))
    solver.add(written(asked.failure()))
    answer = solver.check()
    return {"unsat": "proved", "sat": "open" if unknown else "refuted"}.get(str(answer), "open"), ""


def by_triples(row: dict[str, Any]) -> tuple[str, str]:
    import sympy
    from triples import sum_of_squares

    asked = problem(row["then"], row["given"])

    def written(expr: Expr) -> Any:
        if isinstance(expr, str):
            return sympy.Symbol(expr) if expr.isidentifier() else sympy.Rational(expr)
        parts = [written(operand) for operand in expr[1:]]
        if expr[0] == "sqrt":
            return sympy.sqrt(*parts)
        if expr[0] == "if":  # The rows have abs, min and max, and no other branch.
            gap = abs(parts[1] - parts[2]) / 2
            least = expr[1][1:] == expr[2:]
            return (parts[1] + parts[2]) / 2 + (-gap if least else gap)
        if expr[0] in ("<", "<=", "="):
            return parts[1] - parts[0]
        return reduce((_OPERATORS | {"^": operator.pow, "pow": operator.pow})[expr[0]], parts)

    if asked.goal[0] != "<=":
        return "open", "it proves weak inequalities only"
    given = [
        [written(one) for one in asked.hypotheses if one[0] in kinds]
        for kinds in (("<", "<="), "=")
    ]
    return "open" if sum_of_squares(written(asked.goal), *given) is None else "proved", ""
