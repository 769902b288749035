"""SymPy's relations. A symbol's assumptions become hypotheses, since SymPy has relied on them."""

import math
import operator
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanAtom

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.follow.functions import all_of, any_of, exact, exp, if_else, implies, integer
from gamecert.follow.term import Formula, Real
from gamecert.parse import terms

_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_FUNCTIONS = {
    sympy.exp: "exp", sympy.log: "log", sympy.Abs: "abs", sympy.Min: "min", sympy.Max: "max",
    sympy.floor: "floor", sympy.ceiling: "ceil",
    sympy.cosh: "cosh", sympy.sinh: "sinh", sympy.tanh: "tanh",
}  # fmt: skip
_ASSUMPTIONS: dict[str, Callable[[Real], Formula]] = {
    "zero": lambda x: x == 0,
    "positive": lambda x: x > 0,
    "negative": lambda x: x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: x != 0,
    "integer": integer,
    "noninteger": lambda x: terms.negation(integer(x)),
    "even": lambda x: integer(x / 2),
    "odd": lambda x: integer((x - 1) / 2),
}
_DIGITS = 12
"""One rounded float in twenty, such as 1/51, has a decimal of 15 digits."""


class Relations:
    def __init__(self, variables: terms.Variables, beside_text: bool) -> None:
        self._variables, self._symbols = variables, dict[str, Any]()
        self._beside_text = beside_text
        self._bound: list[Any] = []
        self.assumed: list[Formula] = []

    def read(self, place: str, relation: object) -> Formula:
        try:
            if isinstance(relation, bool):
                raise InputError("Python has decided it already; for == write Eq(a, b), or text")
            if not isinstance(relation, sympy.Basic):
                raise InputError("it is neither text nor a SymPy relation")
            # What made a hypothesis true is lost with it, and text may speak of the same symbol.
            matters = place == "the goal" or self._beside_text
            if isinstance(relation, BooleanAtom) and (matters or not relation):
                raise InputError("SymPy has decided it already; pass evaluate=False, or write text")
            return self._formula(relation)
        except RecursionError:
            raise InputError(f"{place}: it is nested too deeply") from None
        except InputError as error:
            raise InputError(f"{place}, {excerpt(relation)}: {error}") from None

    def _formula(self, node: Any) -> Formula:
        if isinstance(node, BooleanAtom):
            return all_of([]) if node else any_of([])
        if node.is_Relational:
            return all_of([_RELATIONS[node.rel_op](*map(self._term, node.args))])
        if node.func not in (sympy.And, sympy.Or, sympy.Not, sympy.Implies, sympy.Equivalent):
            raise InputError(f"{excerpt(node)} is not a relation")
        parts = [self._formula(operand) for operand in node.args]
        if node.func is sympy.Equivalent:
            return any_of([all_of(parts), all_of(map(terms.negation, parts))])
        if node.func in (sympy.And, sympy.Or):
            return (all_of if node.func is sympy.And else any_of)(parts)
        return terms.negation(*parts) if node.func is sympy.Not else implies(*parts)

    def _term(self, node: Any) -> Real:
        if node.is_Rational:
            return exact(Fraction(int(node.p), int(node.q)))
        if node.is_Float:
            return exact(_decimal(node))
        if node is sympy.E:
            return exp(1)
        if node.func in (sympy.Symbol, sympy.Dummy):
            return self._variable(node)
        if node.func is sympy.Piecewise and node.args[-1][1] is sympy.true:
            *cases, (otherwise, _) = node.args
            value = self._term(otherwise)
            for term, test in reversed(cases):
                value = if_else(self._formula(test), self._term(term), value)
            return value
        if node.func is sympy.Integral and [len(limit) for limit in node.limits] == [3]:
            return self._integral(node.function, *node.limits[0])
        if not (node.is_Add or node.is_Mul or node.is_Pow or node.func in _FUNCTIONS):
            raise InputError(f"{excerpt(node)} is not a real term that can be read")
        parts = [self._term(operand) for operand in node.args]
        if node.is_Add or node.is_Mul:
            return reduce(operator.add if node.is_Add else _times, parts)
        return (terms.power if node.is_Pow else terms.FUNCTIONS[_FUNCTIONS[node.func]])(*parts)

    def _integral(self, integrand: Any, symbol: Any, *ends: Any) -> Real:
        def read() -> Real:
            self._bound.append(symbol)
            body = self._term(integrand)
            self._bound.pop()
            return body

        if any(other.name == symbol.name for other in integrand.free_symbols - {symbol}):
            raise InputError(f"two different symbols are named {excerpt(symbol.name)}")
        low, high = ends
        sign = "positive" if low.is_nonnegative else "negative" if high.is_nonpositive else "real"
        _require_stated(symbol, {sign: True}, "may fail between the ends of the integral")
        name = self._variables.named(symbol.name)
        return terms.integral(name, read, self._variables, *map(self._term, ends))

    def _variable(self, symbol: Any) -> Real:
        variable = self._variables[self._variables.named(symbol.name)]
        if symbol in self._bound or self._symbols.get(symbol.name) == symbol:
            return variable
        if self._symbols.setdefault(symbol.name, symbol) != symbol:
            raise InputError(f"two different symbols are named {excerpt(symbol.name)}")
        # Take only assumptions that add something, until they account for all that SymPy knows.
        taken = {"real": True}
        for name, condition in _ASSUMPTIONS.items():
            if symbol.assumptions0.get(name) and not sympy.Dummy(**taken).assumptions0.get(name):
                taken[name] = True
                self.assumed.append(condition(variable))
        _require_stated(symbol, taken, "cannot be stated")
        return variable


def _require_stated(symbol: Any, taken: dict[str, bool], otherwise: str) -> None:
    """All that the symbol assumes follows from `taken`, and it is not declared wider than real."""
    assumed = symbol.assumptions0
    lost = dict(assumed.items() - sympy.Dummy(**taken).assumptions0.items())
    if not lost and not symbol.is_real:
        lost = {name: True for name in ("complex", "extended_real") if assumed.get(name)}
    if lost:
        name = min(lost, key=lambda name: (not lost[name], len(name), name))
        raise InputError(f"the assumption {name}={lost[name]} on {symbol} {otherwise}")


def _times(a: Real, b: Real) -> Real:
    """SymPy writes a/b as a·b⁻¹."""
    return a / Real(b.expr[2]) if b.expr[:2] == ("/", "1") else a * b


def _decimal(number: Any) -> Fraction:
    """A float means the short decimal that spells it."""
    text = repr(float(number))
    if not math.isfinite(float(number)):
        raise InputError("a float is too large; write an Integer")
    short = len(Decimal(text).normalize().as_tuple().digits) <= _DIGITS
    # It is that decimal as a 64-bit float, or else in all the digits that it has.
    is_double = sympy.Rational(number) == sympy.Rational(float(number))
    is_longer = len((shown := Decimal(str(number))).as_tuple().digits) > sys.float_info.dig
    if not short or not (is_double or (is_longer and shown == Decimal(text))):
        raise InputError(f"the float {number} has been rounded; write Rational(1, 3) or the like")
    return rational(text)
