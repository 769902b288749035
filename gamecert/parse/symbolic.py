"""SymPy's relations. A symbol's assumptions become hypotheses, since SymPy has relied on them."""

import operator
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
_DIGITS = 15


class Relations:
    def __init__(self, variables: terms.Variables) -> None:
        self._variables, self._symbols = variables, dict[str, Any]()
        self._bound: list[Any] = []
        self.assumed: list[Formula] = []

    def read(self, place: str, relation: object) -> Formula:
        try:
            if isinstance(relation, bool):
                raise InputError("Python has decided it already; for == write Eq(a, b), or text")
            if not isinstance(relation, sympy.Basic):
                raise InputError("it is neither text nor a SymPy relation")
            if isinstance(relation, BooleanAtom) and (place == "the goal" or not relation):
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
        return terms.integral(symbol.name, read, self._variables, *map(self._term, ends))

    def _variable(self, symbol: Any) -> Real:
        variable = self._variables[symbol.name]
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
        if lost := dict(symbol.assumptions0.items() - sympy.Dummy(**taken).assumptions0.items()):
            name = min(lost, key=lambda name: (not lost[name], len(name), name))
            raise InputError(f"the assumption {name}={lost[name]} on {symbol} cannot be stated")
        return variable


def _times(a: Real, b: Real) -> Real:
    """SymPy writes a/b as a·b⁻¹."""
    return a / Real(b.expr[2]) if b.expr[:2] == ("/", "1") else a * b


def _decimal(number: Any) -> Fraction:
    """A float means the short decimal that spells it."""
    text = repr(float(number))
    short = len(Decimal(text).normalize().as_tuple().digits) <= _DIGITS
    spellings = (sympy.Float(text, precision=53), sympy.Float(text, _DIGITS * 2))
    if not short or not any(abs(number - x) <= abs(x) * Fraction(1, 10**28) for x in spellings):
        raise InputError(f"the float {number} has been rounded; write Rational(1, 3) or the like")
    return rational(text)
