"""Sums, products, extremes and quantifiers over `range`, in typed text."""

import ast
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NamedTuple

from gamecert.core.errors import InputError
from gamecert.follow.expression import Bound, Name, node
from gamecert.follow.functions import all_of, any_of, exact, if_else, implies
from gamecert.follow.term import INT, Formula, Real
from gamecert.parse import terms

_MAX_WRITTEN_OUT = 20_000


class Fold(NamedTuple):
    operator: str  # the kernel's, for a range with a variable end
    over: Callable[[list[Any]], Any]  # a known number of members
    filtered: Callable[[Formula, Any], Any] | None  # a member that counts only if a test holds


def _extreme(name: str) -> Callable[[list[Real]], Real]:
    def over(members: list[Real]) -> Real:
        if not members:
            raise InputError(f"{name} is taken over an empty range")
        return terms.FUNCTIONS[name](*members)

    return over


TERMS = {
    "sum": Fold("sum", lambda xs: sum(xs, exact(0)), lambda test, x: if_else(test, x, 0)),
    "prod": Fold(
        "product",
        lambda xs: reduce(operator.mul, xs, exact(1)),
        lambda test, x: if_else(test, x, 1),
    ),
    "max": Fold("max", _extreme("max"), None),
    "min": Fold("min", _extreme("min"), None),
}
FORMULAS = {
    "all": Fold("all", all_of, implies),
    "any": Fold("any", any_of, lambda test, formula: all_of([test, formula])),
}


class Ranges:
    """Reads generators, with a reader's own `term` and `formula`."""

    def __init__(
        self,
        variables: terms.Variables,
        term: Callable[[ast.expr], Real],
        formula: Callable[[ast.expr], Formula],
    ) -> None:
        self._variables, self._term, self._formula = variables, term, formula
        self._written = 0

    def folded(self, fold: Fold, member: Callable[[], Any], loops: list[ast.comprehension]) -> Any:
        match loops[0]:
            case ast.comprehension(
                ast.Name(name), ast.Call(ast.Name("range"), [_] | [_, _] as ends, []), tests, 0
            ) if fold.filtered or not tests:
                low, high = [exact(0), *map(self._whole, ends)][-2:]
            case _:
                raise InputError("write `for i in range(a, b)`, and no `if` in a max or a min")

        def at(index: Real) -> Any:
            with self._variables.binding(name, index):
                value = self.folded(fold, member, loops[1:]) if loops[1:] else member()
                test = all_of([self._formula(test) for test in tests])
            return fold.filtered(test, value) if fold.filtered and tests else value

        first, last = terms.known(low), terms.known(high)
        if first is None or last is None:
            index = Bound(low.expr, high.expr)
            body = at(Real(index, INT))
            return type(body)(node(fold.operator, index, low.expr, high.expr, body.expr))
        self._written += max(int(last - first), 1)
        if self._written > _MAX_WRITTEN_OUT:
            raise InputError(f"its ranges have over {_MAX_WRITTEN_OUT:,} members")
        return fold.over([at(exact(k)) for k in range(int(first), int(last))])

    def quantified(self, operator: str, names: Iterable[str], body: ast.expr) -> Formula:
        for name in (rest := iter(names)):
            with self._variables.binding(name, Real(bound := Bound())):
                return Formula(node(operator, bound, self.quantified(operator, rest, body).expr))
        return self._formula(body)

    def _whole(self, end: ast.expr) -> Real:
        """Python takes only integers here, so each variable in it is one."""
        value = self._term(end)
        parts = [value.expr]
        for part in parts:
            if isinstance(part, Bound):
                whole = part.low is not None
            elif isinstance(part, str):
                whole = isinstance(part, Name) or part.lstrip("-").isdigit()
                if isinstance(part, Name):
                    self._variables.whole.setdefault(part)
            else:
                whole = part[0] in ("+", "-", "*", "^", "floor")
                parts += part[1:] if part[0] != "floor" else ()
            if not whole:
                raise InputError("the ends of a range must be whole numbers")
        return value
