"""The words in which claims are written, beyond Python's own operators."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar

from gamecert.follow.runner import piecewise
from gamecert.follow.term import (
    CannotFollow,
    Formula,
    Number,
    Real,
    Truth,
    connect,
    formula_expr,
    negate,
    term_expr,
)
from gamecert.kernel.syntax import Expr

BOUND_PREFIX = "_u"
_depth: ContextVar[int] = ContextVar("depth", default=0)


def real(name: str) -> Real:
    """A variable. Two variables with one name are the same variable."""
    if not name.isidentifier() or name.startswith(BOUND_PREFIX):
        raise CannotFollow(f"{name!r} cannot be the name of a variable")
    return Real(name)


def exact(value: Number) -> Real:
    """A known number as a term, so that the kernel redoes the arithmetic that is done on it."""
    return Real(term_expr(value))


def sqrt(x: Number) -> Real:
    return Real(("sqrt", term_expr(x)))


def ln(x: Number) -> Real:
    return Real(("ln", term_expr(x)))


def exp(x: Number) -> Real:
    return Real(("exp", term_expr(x)))


def floor(x: Number) -> Real:
    return Real(("floor", term_expr(x)))


def if_else(condition: Truth, a: Number, b: Number) -> Real:
    return Real(("if", formula_expr(condition), term_expr(a), term_expr(b)))


def integral(integrand: Callable[[Real], Number], lower: Number = 0, upper: Number = 1) -> Real:
    """The integral of a Python function; by default, its mean over one uniform draw."""
    token = _depth.set(_depth.get() + 1)
    name = f"{BOUND_PREFIX}{_depth.get()}"
    try:
        body = term_expr(piecewise(integrand, Real(name)))
        if _binds(body, name):  # An integral that was built earlier has taken this name.
            return integral(integrand, lower, upper)
    finally:
        _depth.reset(token)
    return Real(("integral", name, term_expr(lower), term_expr(upper), body))


def _binds(expr: Expr, name: str) -> bool:
    if isinstance(expr, str):
        return False
    return expr[:2] == ("integral", name) or any(_binds(operand, name) for operand in expr[1:])


def all_of(formulas: Iterable[Truth]) -> Formula:
    """Like `all`, but without forking the path."""
    return Formula(connect("and", [formula_expr(formula) for formula in formulas]))


def any_of(formulas: Iterable[Truth]) -> Formula:
    """Like `any`, but without forking the path."""
    return Formula(connect("or", [formula_expr(formula) for formula in formulas]))


def implies(condition: Truth, consequence: Truth) -> Formula:
    return Formula(connect("or", [negate(formula_expr(condition)), formula_expr(consequence)]))


def between(lower: Number, x: Number, upper: Number) -> Formula:
    """lower ≤ x ≤ upper."""
    return (exact(lower) <= x) & (exact(x) <= upper)


def unit(*values: Number) -> Formula:
    """Each value is in [0, 1]."""
    return all_of(between(0, value, 1) for value in values)


def integer(*values: Number) -> Formula:
    """Each value is an integer."""
    return all_of(floor(value) == value for value in values)
