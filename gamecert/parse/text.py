"""A statement typed in Python's syntax. The text is parsed and never executed."""

import ast
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.follow import functions
from gamecert.follow.functions import all_of, any_of, exact, exp, if_else, ln
from gamecert.follow.term import Formula, Real, negate
from gamecert.kernel.syntax import Expr
from gamecert.prover.decide import Problem

_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _known(term: Real) -> Fraction | None:
    expr = term.expr
    return Fraction(expr) if isinstance(expr, str) and not expr.isidentifier() else None


def _power(base: Real, exponent: Real) -> Real:
    if base.expr == ("exp", "1"):
        return exp(exponent)
    number = _known(exponent)
    if number is not None and number.denominator == 1:
        return base**number.numerator
    return functions.sqrt(base) if number == 0.5 else Real(("pow", base.expr, exponent.expr))


_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda x: abs(x),
    "min": lambda x, *others: reduce(lambda a, b: if_else(b < a, b, a), others, x),
    "max": lambda x, *others: reduce(lambda a, b: if_else(a < b, b, a), others, x),
    "sqrt": functions.sqrt,
    "exp": exp,
    "ln": ln,
    "log": lambda x, base=None: ln(x) if base is None else ln(x) / ln(base),
    "floor": functions.floor,
    "ceil": lambda x: -functions.floor(-x),
}


def problem(goal: str, given: Sequence[str] = ()) -> Problem:
    """For all real values of the names in them, the hypotheses imply the goal."""
    return Problem(tuple(map(formula, given)), formula(goal))


def formula(text: str) -> Expr:
    return _Reader(text).formula(ast.parse(text, mode="eval").body).expr


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text

    def formula(self, node: ast.expr) -> Formula:
        match node:
            case ast.BoolOp(connective, operands):
                join = all_of if isinstance(connective, ast.And) else any_of
                return join([self.formula(operand) for operand in operands])
            case ast.UnaryOp(ast.Not(), operand):
                return Formula(negate(self.formula(operand).expr))
            case ast.Compare(first, relations, others):
                sides = pairwise([self.term(side) for side in (first, *others)])
                return all_of(
                    _COMPARISONS[type(r)](*pair) for r, pair in zip(relations, sides, strict=True)
                )
        raise InputError(f"{excerpt(ast.unparse(node))} is not a comparison")

    def term(self, node: ast.expr) -> Real:
        match node:
            case ast.Constant(int() | float()):
                return exact(rational(ast.get_source_segment(self._text, node)))
            case ast.Name(name):
                return functions.real(name)
            case ast.UnaryOp(ast.USub(), operand):
                value = self.term(operand)
                return -value if (number := _known(value)) is None else exact(-number)
            case ast.BinOp(left, ast.Pow(), right):
                return _power(self.term(left), self.term(right))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                a, b, apply = self.term(left), self.term(right), _ARITHMETIC[type(sign)]
                if (x := _known(a)) is not None and (y := _known(b)):
                    return exact(apply(x, y))
                return Real(apply(a, b).expr)
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                return Real(_FUNCTIONS[name](*map(self.term, arguments)).expr)
        raise InputError(f"{excerpt(ast.unparse(node))} is not a term that can be read")
