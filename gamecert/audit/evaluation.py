"""The value of expressions at a point. It serves the second guard, and proves nothing."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from gamecert.follow.expression import Node
from gamecert.kernel.syntax import Expr

_LONGEST_BITS = 20_000
_MARGIN = 1e-6
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": operator.sub,
    "/": operator.truediv,
    "^": lambda base, exponent: base ** int(exponent),
    "pow": math.pow,
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
    "floor": lambda x: type(x)(math.floor(x)),
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}


class Values:
    """Of `nodes`, each after its operands. None stands for undefined, or not worked out."""

    def __init__(
        self,
        nodes: Sequence[Node],
        point: Mapping[str, Any],
        number: type = Fraction,
        *,
        wary: bool = False,
    ) -> None:
        """If `wary`, a comparison or a floor that rounding could change has no value."""
        self._leaves, self._number = dict(point), number
        self._values: dict[int, Any] = {}
        for expr in nodes:
            try:
                operands = [self[operand] for operand in expr[1:]]
                value = _apply(expr[0], operands)
                if wary and value is not None and expr[0] in ("<", "<=", "=", "floor"):
                    a, b = operands if len(operands) == 2 else (operands[0], round(operands[0]))
                    value = value if abs(a - b) > _MARGIN * (1 + abs(a) + abs(b)) else None
            except (ArithmeticError, ValueError):
                value = None
            long = type(value) is Fraction and value.denominator.bit_length() > _LONGEST_BITS
            long |= type(value) is Fraction and value.numerator.bit_length() > _LONGEST_BITS
            self._values[expr.serial] = None if long else value

    def __getitem__(self, expr: Expr) -> Any:
        if not isinstance(expr, str):
            return self._values[expr.serial]
        if expr not in self._leaves and not expr.isidentifier():
            self._leaves[expr] = self._number(Fraction(expr))
        return self._leaves.get(expr)


def _apply(name: str, operands: list[Any]) -> Any:
    if name == "if":
        return None if operands[0] is None else operands[1 if operands[0] else 2]
    if name in ("and", "or"):
        goes_on = name == "and"
        return next((truth for truth in operands if truth is not goes_on), goes_on)
    if name not in _OPERATORS or any(operand is None for operand in operands):
        return None
    return _OPERATORS[name](*operands)
