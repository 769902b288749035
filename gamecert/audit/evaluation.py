"""The value of expressions at a point. It serves the second guard, and proves nothing."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from gamecert.follow.expression import Node, free_in
from gamecert.kernel.syntax import Expr

_LONGEST_BITS = 20_000
_LONGEST_RANGE = 50
_MARGIN = 1e-6
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": operator.sub,
    "/": operator.truediv,
    "^": lambda base, exponent: base ** int(exponent),
    "power": lambda base, exponent: base ** int(exponent),
    "pow": math.pow,
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
    "floor": lambda x: type(x)(math.floor(x)),
    "max": lambda *terms: max(terms),
    "min": lambda *terms: min(terms),
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}
_FOLDS = {"sum": "+", "product": "*", "max": "max", "min": "min", "all": "and", "any": "or"}


class Values:
    """None stands for undefined, for not worked out, and for what rounding could change.

    `nodes` are in the order of their serials. The point maps a sequence's name to a function.
    """

    def __init__(self, nodes: Sequence[Node], point: Mapping[str, Any], number: type) -> None:
        self._leaves, self._number = dict(point), number
        self._closed: dict[int, Any] = {}
        self._recursive = cache(self._recur)
        for expr in nodes:  # in this order, so that a long chain needs no deep recursion
            if not expr.free:
                self[expr]

    def __getitem__(self, expr: Expr) -> Any:
        return self._value(expr, {}, {})

    def _value(self, expr: Expr, bound: dict[str, Any], done: dict[int, Any]) -> Any:
        if isinstance(expr, str):
            if expr not in self._leaves and not expr.isidentifier():
                self._leaves[expr] = self._number(Fraction(expr))
            return bound.get(expr, self._leaves.get(expr))
        known = done if free_in(expr) else self._closed
        if expr.serial not in known:
            try:
                value = self._compute(expr, bound, done)
            except (ArithmeticError, ValueError):
                value = None
            long = (
                type(value) is Fraction and max(value.as_integer_ratio(), key=abs) >> _LONGEST_BITS
            )
            known[expr.serial] = None if long not in (False, 0, -1) else value
        return known[expr.serial]

    def _compute(self, expr: Node, bound: dict[str, Any], done: dict[int, Any]) -> Any:
        name, *operands = expr
        if name in _FOLDS:
            low, high = (self._value(end, bound, done) for end in operands[1:3])
            if low is None or high is None or high - low > _LONGEST_RANGE:
                return None
            indices = map(self._number, range(math.ceil(low), math.ceil(high)))
            values = [self._value(operands[3], bound | {operands[0]: i}, {}) for i in indices]
            return _apply(_FOLDS[name], values)
        if name in ("forall", "exists", "integral"):
            return None
        values = [self._value(operand, bound, done) for operand in operands]
        if name != "apply":
            return _apply(name, values)
        function, *arguments = values
        if None in arguments:
            return None
        if operands[0].recursion:
            return self._recursive(operands[0], *arguments)
        return self._number(function(*arguments))

    def _recur(self, function: Any, turns: Any, *arguments: Any) -> Any:
        counter, equations = function.recursion
        [(parameters, initial, step)] = (rest for name, *rest in equations if name is function)
        bound = dict(zip(parameters, arguments, strict=True))
        if not 0 < turns <= _LONGEST_RANGE:
            return None if turns else self._value(initial, bound, {})
        return self._value(step, bound | {counter: turns - 1}, {})


def _apply(name: str, operands: list[Any]) -> Any:
    if name == "if":
        return None if operands[0] is None else operands[1 if operands[0] else 2]
    if name in ("and", "or"):
        goes_on = name == "and"
        return next((truth for truth in operands if truth is not goes_on), goes_on)
    if any(operand is None for operand in operands):
        return None
    if name in ("<", "<=", "=", "floor"):
        a, b = operands if len(operands) == 2 else (operands[0], round(operands[0]))
        if abs(a - b) <= _MARGIN * (1 + abs(a) + abs(b)):
            return None
    return _OPERATORS[name](*operands)
