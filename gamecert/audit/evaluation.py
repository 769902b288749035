"""The value of expressions at a point. It serves the second guard, and proves nothing."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import repeat
from types import NoneType
from typing import Any

from gamecert.follow.expression import Node, constant
from gamecert.kernel.syntax import Expr

_LONGEST_BITS = 20_000
_LONGEST_RANGE = 50
_MOST_WORK = 200_000
_MARGIN = 1e-6
_SHORT = 2**20
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": operator.sub,
    "/": lambda a, b: (Fraction(a) if type(a) is int else a) / b,
    "^": lambda base, exponent: base ** int(exponent),
    "power": lambda base, exponent: base ** int(exponent),
    "pow": math.pow,
    "sqrt": math.sqrt,
    "ln": math.log,
    "exp": math.exp,
    "floor": math.floor,
    "max": lambda *terms: max(terms),
    "min": lambda *terms: min(terms),
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}
_FOLDS = {"sum": "+", "product": "*", "max": "max", "min": "min", "all": "and", "any": "or"}


def rounding(value: Any) -> Any:
    """A short binary fraction stays exact, as it does in floats. All else becomes a float."""
    if isinstance(value, float):
        return value
    exact = _SHORT % value.denominator == 0 and abs(value) < _SHORT
    return exactly(value) if exact else float(value)


def exactly(value: Any) -> Any:
    return value.numerator if type(value) is Fraction and value.denominator == 1 else value


class Values:
    """None stands for undefined, for not worked out, and for what rounding could change.

    `nodes` are in the order of their serials. The point maps a sequence's name to a function.
    Each number is passed through `number`, and a tie is decided unless that gave a float.
    """

    def __init__(
        self, nodes: Sequence[Node], point: Mapping[str, Any], number: Callable[[Any], Any]
    ) -> None:
        self._point, self._leaves = point, dict[str, Any]()
        self._number, self._known = number, dict[Any, Any]()
        self._recursive = cache(self._recur)
        for expr in nodes:  # in this order, so that a long chain needs no deep recursion
            if not expr.free:
                self[expr]

    @property
    def work(self) -> int:
        return len(self._known)

    def __getitem__(self, expr: Expr) -> Any:
        return self._value(expr, {})

    def is_tie(self, comparison: Node) -> bool:
        return self[comparison] is not None and self[comparison[1]] == self[comparison[2]]

    def _value(self, expr: Expr, bound: dict[str, Any]) -> Any:
        if type(expr) is not Node:
            if expr in bound:
                return bound[expr]
            if expr not in self._leaves:
                given = self._point.get(expr) if expr.isidentifier() else constant(expr)
                self._leaves[expr] = self._number(given) if type(given) is Fraction else given
            return self._leaves[expr]
        key = (expr.serial, *map(bound.get, expr.free)) if expr.free else expr.serial
        if key in self._known:
            return self._known[key]
        try:
            value = self._compute(expr, bound) if len(self._known) < _MOST_WORK else None
            if value is not None and type(value) not in (bool, float):
                value = self._number(value)
                top, bottom = value.as_integer_ratio()
                long = type(value) is not float and (abs(top) | bottom) >> _LONGEST_BITS
                value = None if long else value
        except (ArithmeticError, ValueError):
            value = None
        self._known[key] = value
        return value

    def _compute(self, expr: Node, bound: dict[str, Any]) -> Any:
        name, *operands = expr
        if name in _FOLDS:
            low, high = (self._value(end, bound) for end in operands[1:3])
            if low is None or high is None or high - low > _LONGEST_RANGE:
                return None
            indices = range(math.ceil(low), math.ceil(high))
            terms = (self._value(operands[3], bound | {operands[0]: i}) for i in indices)
            return _apply(_FOLDS[name], terms)
        if name in ("forall", "exists", "integral"):
            return None
        if name == "if":
            test = self._value(operands[0], bound)
            return None if test is None else self._value(operands[1 if test else 2], bound)
        values = map(self._value, operands, repeat(bound))
        if name != "apply":
            return _apply(name, values)
        function, *arguments = values
        if None in arguments:
            return None
        return (
            self._recursive(operands[0], *arguments)
            if operands[0].recursion
            else function(*arguments)
        )

    def _recur(self, function: Any, turns: Any, *arguments: Any) -> Any:
        counter, equations = function.recursion
        [(parameters, initial, step)] = (rest for name, *rest in equations if name is function)
        bound = dict(zip(parameters, arguments, strict=True))
        if not 0 < turns <= _LONGEST_RANGE:
            return None if turns else self._value(initial, bound)
        return self._value(step, bound | {counter: turns - 1})


def _apply(name: str, values: Iterable[Any]) -> Any:
    if name in ("and", "or"):
        goes_on = name == "and"
        return next((truth for truth in values if truth is not goes_on), goes_on)
    operands = list(values)
    kinds = set(map(type, operands))
    if NoneType in kinds:
        return None
    if float in kinds and name in ("+", "-", "*"):  # as Fraction would, but far sooner
        return _OPERATORS[name](*map(float, operands))
    if float in kinds and name in ("<", "<=", "=", "floor"):
        a, b = operands if len(operands) == 2 else (operands[0], round(operands[0]))
        if abs(a - b) <= _MARGIN * (1 + abs(a) + abs(b)):
            return None
    return _OPERATORS[name](*operands)
