"""The outward form of formulas."""

from collections.abc import Iterator

from gamecert.follow.expression import negate
from gamecert.kernel.binders import substitute
from gamecert.kernel.syntax import Expr, show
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


def exceptions(expr: Expr, index: str, outer: str = "") -> Iterator[tuple[Expr, Expr]]:
    """Each test of whether the index is one term, and that term, in which `outer` may be free."""
    for test in subterms(expr):
        if test[0] == "=" and index in test[1:]:
            m = test[1] if test[2] == index else test[2]
            if not any(map(is_bound, set(free_variables(m)) - {outer})):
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


def in_words(formula: Expr) -> str:
    """For a message: cut short, and with letters for the bound variables."""
    canonical, taken = substitute(formula, {}), set(free_variables(formula))
    letters = [letter for letter in "ijklmrsuvw" if letter not in taken]

    def lettered(expr: Expr) -> Expr:
        if not isinstance(expr, str):
            return tuple(map(lettered, expr))
        bound = expr[0] == "_" and expr[1:].isdigit() and int(expr[1:]) < len(letters)
        return letters[int(expr[1:])] if bound else expr

    return f"{show(lettered(canonical)):.200}"
