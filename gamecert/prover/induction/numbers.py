"""Rough values of expressions. They only choose what to try."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gamecert.kernel.deduction import is_unknown
from gamecert.kernel.syntax import Expr

FAILURES = (ArithmeticError, ValueError, LookupError, TypeError)

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *operands: sum(operands),
    "*": lambda *operands: math.prod(operands),
    "-": operator.sub,
    "/": operator.truediv,
    "^": operator.pow,
    "pow": math.pow,
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
    "floor": lambda operand: Fraction(math.floor(operand)),
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}


def estimate(expr: Expr, lookup: Callable[[Expr], Any], exactly: bool = False) -> Any:
    """`lookup` gives the unknowns. Raises one of `FAILURES` where there is no value.

    With `exactly`, a root or a logarithm is rounded to a fraction, and the rest is exact.
    """
    if is_unknown(expr):
        return lookup(expr)
    if isinstance(expr, str):
        return Fraction(expr)
    if expr[0] == "if":
        return estimate(expr[2] if estimate(expr[1], lookup, exactly) else expr[3], lookup, exactly)
    operands = (estimate(operand, lookup, exactly) for operand in expr[1:])
    if expr[0] in ("and", "or"):
        return all(operands) if expr[0] == "and" else any(operands)
    value = _OPERATIONS[expr[0]](*operands)
    return Fraction(value) if exactly and isinstance(value, float) else value
