"""Expressions that bind a name: their scope, substitution into them, and where they are defined."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from gamecert.kernel.reading import Rejected, rational, require
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.kernel.work import spend

FOLDS = ("sum", "product", "max", "min")
QUANTIFIERS = ("all", "any", "forall", "exists")
BINDERS = FOLDS + QUANTIFIERS
"""Each is (operator, name, ends..., body), and the name is in scope in the body alone."""

TRUTH: Expr = ("and",)
FALSITY: Expr = ("or",)

Lambda: TypeAlias = tuple[tuple[str, ...], Expr]
"""A function, as its parameters and its body."""

# The sorts of the operands, as a pattern: t for a term and f for a formula.
_TERMS = {"+": "t*", "*": "t*", "-": "tt", "/": "tt", "^": "tt", "pow": "tt", "if": "ftt"}
_TERMS |= dict.fromkeys(("sqrt", "ln", "exp", "floor"), "t") | dict.fromkeys(FOLDS, "ttt")
_FORMULAS = {"not": "f", "and": "f*", "or": "f*", "all": "ttf", "any": "ttf"}
_FORMULAS |= {"forall": "f", "exists": "f"} | dict.fromkeys(COMPARISONS, "tt")
_BINDERS = frozenset(BINDERS)
_RESERVED = re.compile(r"_[0-9]+")
_matches = lru_cache(256)(re.fullmatch)


class Scope(NamedTuple):
    """The variables that may be mentioned, and the functions with their arities."""

    variables: frozenset[str]
    functions: Mapping[str, int]

    def new(self, name: object) -> str:
        """A name that is not in scope, nor one that `substitute` gives to a bound variable."""
        if not isinstance(name, str) or not name.isidentifier() or _RESERVED.fullmatch(name):
            raise Rejected(f"{name!r:.40} cannot be declared as a name")
        require(name not in self.variables and name not in self.functions, f"{name:.40} is not new")
        return name

    def declaring(self, *names: object) -> "Scope":
        for name in names:
            self = self._with(self.new(name))
        return self

    def term(self, expr: Expr) -> Expr:
        if self._sort(expr) != "t":
            raise Rejected(f"not a term: {expr!r:.60}")
        return expr

    def formula(self, expr: Expr) -> Expr:
        if self._sort(expr) != "f":
            raise Rejected(f"not a formula: {expr!r:.60}")
        return expr

    def _with(self, name: str) -> "Scope":
        spend(1 + len(self.variables) // 16)
        return Scope(self.variables | {name}, self.functions)

    def _sort(self, expr: Expr) -> str:
        if isinstance(expr, str):
            if not expr.isidentifier():
                rational(expr)
            elif expr not in self.variables:
                raise Rejected(f"the variable {expr:.40} is not declared here")
            return "t"
        operator, *operands = expr
        pattern = _TERMS.get(operator) or _FORMULAS.get(operator)
        if operator == "apply":
            name, *operands = operands
            if self.functions.get(name) != len(operands):
                raise Rejected(f"no such function: {name!r:.40}")
            pattern = "t*"
        elif operator == "^":
            power = rational(operands[-1])
            require(power >= 0 and power.denominator == 1, "an exponent must be a natural number")
        if operator in _BINDERS:
            name, *ends, body = operands
            require(isinstance(name, str) and name.isidentifier(), f"{operator} binds a name")
            sorts = [*map(self._sort, ends), self._with(name)._sort(body)]
        else:
            sorts = [*map(self._sort, operands)]
        if pattern is None or not _matches(pattern, "".join(sorts)):
            raise Rejected(f"neither a term nor a formula: {expr!r:.60}")
        return "f" if operator in _FORMULAS else "t"


def substitute(
    expr: Expr, values: Mapping[str, Expr], functions: Mapping[str, Lambda] = {}, depth: int = 0
) -> Expr:
    """Replace variables and functions, all at once.

    Bound variables become _0, _1, ... by their depth. No free variable has such a name, so none
    is captured. With nothing to replace, expressions that differ in bound names come out equal.
    """
    if isinstance(expr, str):
        return values.get(expr, expr)
    spend(len(expr) - 1)
    operator, binds = expr[0], expr[0] in _BINDERS
    parts = [*expr[:2]] if binds or operator == "apply" else [operator]
    for part in expr[len(parts) : -1 if binds else None]:
        if type(part) is str:
            parts.append(values.get(part, part))
        else:
            parts.append(substitute(part, values, functions, depth))
    if binds:
        spend(len(values) // 16)
        parts[1] = f"_{depth}"
        parts.append(substitute(expr[-1], {**values, expr[1]: parts[1]}, functions, depth + 1))
    elif operator == "apply" and expr[1] in functions:
        parameters, body = functions[expr[1]]
        return substitute(body, dict(zip(parameters, parts[2:], strict=True)), {}, depth)
    return tuple(parts)


def body_at(binder: Expr, term: Expr) -> Expr:
    return substitute(binder[-1], {binder[1]: term})


def whole(term: Expr) -> Expr:
    return "=", ("floor", term), term


def implies(conditions: list[Expr], consequence: Expr) -> Expr:
    return ("or", *(("not", condition) for condition in conditions), consequence)


def defined(expr: Expr) -> Expr:
    """The formula that says where an expression is defined. It is read with total operations."""
    spend(1)
    match expr:
        case str():
            return TRUTH
        case ("and" | "or" as connective, *operands):
            rest = TRUTH
            for operand in reversed(operands):
                reached = operand if connective == "and" else ("not", operand)
                rest = _both(defined(operand), _where(reached, rest))
            return rest
        case ("if", test, a, b):
            return _both(defined(test), _where(test, defined(a)), _where(("not", test), defined(b)))
        case (operator, name, *ends, body) if operator in BINDERS:
            inside = defined(body)
            if inside != TRUTH:
                inside = ("all" if ends else "forall", name, *ends, inside)
            inhabited = [whole(ends[0]), ("<", *ends)] if operator in ("max", "min") else []
            return _both(*map(defined, ends), *inhabited, inside)
        case ("/", _, b):
            own: Expr = ("not", ("=", b, "0"))
        case ("pow", a, b):
            own = ("or", ("<", "0", a), ("and", ("<=", "0", a), ("<=", "0", b)))
        case ("sqrt" | "ln" as function, a):
            own = ("<" if function == "ln" else "<=", "0", a)
        case _:
            own = TRUTH
    return _both(*map(defined, expr[1:]), own)


def _both(*formulas: Expr) -> Expr:
    parts = [formula for formula in formulas if formula != TRUTH]
    return parts[0] if len(parts) == 1 else ("and", *parts)


def _where(condition: Expr, formula: Expr) -> Expr:
    return TRUTH if formula == TRUTH else implies([condition], formula)
