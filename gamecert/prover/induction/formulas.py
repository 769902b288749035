"""The outward form of formulas."""

from collections.abc import Iterator

from gamecert.follow.expression import negate
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.normal import is_bound
from gamecert.prover.problem import free_variables


def subterms(expr: Expr) -> Iterator[Expr]:
    if not isinstance(expr, str):
        yield expr
        for operand in expr[1:]:
            yield from subterms(operand)


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr == old:
        return new
    return expr if isinstance(expr, str) else tuple(replaced(part, old, new) for part in expr)


def exceptions(expr: Expr, index: str) -> Iterator[tuple[Expr, Expr]]:
    """Each test of whether the index is some one term, and that term."""
    for test in subterms(expr):
        if test[0] == "=" and index in test[1:]:
            m = test[1] if test[2] == index else test[2]
            if not any(map(is_bound, free_variables(m))):
                yield test, m


def pushed(formula: Expr) -> Expr:
    """The formula with an outer negation moved inwards."""
    match formula:
        case ("not", ("not", inner)):
            return pushed(inner)
        case ("not", ("and" | "or" as connective, *members)):
            return ("or" if connective == "and" else "and", *(("not", m) for m in members))
        case ("not", inner):
            return negate(inner)
    return formula


def conjuncts(formula: Expr) -> list[Expr]:
    form = pushed(formula)
    return (
        [part for member in form[1:] for part in conjuncts(member)] if form[0] == "and" else [form]
    )


def is_universal(form: Expr) -> bool:
    return form[0] in ("all", "forall") or (form[0] == "not" and form[1][0] in ("any", "exists"))
