"""A statement with sums, functions and recursions at its witness. It serves display alone."""

from contextlib import suppress
from copy import copy
from fractions import Fraction
from math import ceil
from typing import Any

from gamecert.kernel.binders import BINDERS, FOLDS, QUANTIFIERS, body_at
from gamecert.kernel.real import definitions
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.prover.counterexample.balls import (
    Ball,
    Undefined,
    Unknown,
    Values,
    as_fraction,
    ball,
    fraction,
)
from gamecert.prover.problem import free_variables

_LONGEST, _ANY = 200, "_any"
_JOINED = {"sum": "+", "product": "*", "all": "and", "any": "or"}


class Unrolled(Values):
    """Use it under `precision`."""

    def __init__(self, certificate: dict[str, Any]) -> None:
        self._statement, self._witness = certificate["statement"], certificate["proof"]["witness"]
        self._recursions = {
            name: (counter, *equations)
            for counter, group in self._statement.get("recursions", [])
            for name, *equations in group
        }
        self._applied: dict[tuple[str, tuple[Fraction, ...]], Ball] = {}
        self._inexact: set[str] = set()
        variables = self._statement["variables"]
        point = {name: Values({}).term(expression(self._witness[name])) for name in variables}
        super().__init__(point, definitions(self._statement))

    def places(self) -> dict[str, list[tuple[Fraction, ...]]]:
        """Where the statement applies each function. One whose places have no end is left out."""
        statement = self._statement
        for formula in (*expressions(statement["hypotheses"]), expression(statement["goal"])):
            self._visit(formula)
        return {
            name: sorted(place for f, place in self._applied if f == name)
            for name, _ in statement.get("functions", [])
            if name not in self._inexact
        }

    def members(self, binder: Expr) -> list[Expr]:
        """The body at each index of the range."""
        if len(binder) != 5:
            raise Unknown
        low, high = (ceil(_number(self.term(end))) for end in binder[2:4])
        if high - low > _LONGEST:
            raise Unknown
        return [body_at(binder, str(index)) for index in range(low, high)]

    def holds(self, formula: Expr) -> bool:
        if formula[0] in QUANTIFIERS:
            return (all if formula[0] == "all" else any)(map(self.holds, self.members(formula)))
        return super().holds(formula)

    def term(self, expr: Expr) -> Ball:
        if isinstance(expr, str) or expr[0] not in ("apply", *FOLDS):
            return super().term(expr)
        if expr[0] == "apply":
            return self._application(expr[1], [*map(self.term, expr[2:])])
        if expr[0] in _JOINED:
            return super().term((_JOINED[expr[0]], *self.members(expr)))
        if not (values := [*map(self.term, self.members(expr))]):
            raise Undefined(expr)
        return (max if expr[0] == "max" else min)(values, key=fraction)

    def _application(self, name: str, arguments: list[Ball]) -> Ball:
        if any(as_fraction(argument) is None for argument in arguments):
            self._inexact.add(name)
        key = name, tuple(map(_number, arguments))
        if key not in self._applied:
            if name in self._recursions:
                counter, parameters, initial, step = self._recursions[name]
                if not 0 <= (turns := key[1][0]) <= _LONGEST or turns.denominator != 1:
                    raise Unknown
                names, body = [counter, *parameters], step if turns else initial
                arguments = [ball(turns - 1), *arguments[1:]]
            else:
                names, body = self._witness[name]["parameters"], self._witness[name]["body"]
            inner = copy(self)
            inner.point = self.point | dict(zip(names, arguments, strict=True))
            self._applied[key] = inner.term(expression(body))
        return self._applied[key]

    def _visit(self, formula: Expr) -> None:
        """Work out every comparison, even once the truth is known."""
        try:
            with suppress(Undefined):
                if formula[0] in QUANTIFIERS and len(formula) == 3:
                    self._visit_everywhere(formula)
                    return
                if formula[0] in QUANTIFIERS:
                    formula = ("and", *self.members(formula))
                if formula[0] not in ("and", "or", "not"):
                    self.holds(formula)
                    return
                for member in formula[1:]:
                    self._visit(member)
        except (Unknown, RecursionError):
            self._inexact |= self._functions(formula)

    def _visit_everywhere(self, expr: Expr) -> None:
        """Under a quantifier over the reals, every branch may be taken."""
        if isinstance(expr, str):
            self._inexact |= self._functions(expr)
        elif expr[0] == "apply":
            if _ANY in free_variables(expr):
                raise Unknown
            with suppress(Undefined):
                self.term(expr)
        else:
            if expr[0] not in BINDERS:
                parts = expr[1:]
            elif len(expr) == 3:
                parts = [body_at(expr, _ANY)]
            elif _ANY in free_variables(("+", *expr[2:4])):
                raise Unknown
            else:
                parts = self.members(expr)
            for part in parts:
                self._visit_everywhere(part)

    def _functions(self, expr: Expr) -> set[str]:
        if isinstance(expr, str):
            return set(self._witness) if expr in self._definitions else set()
        if expr[0] == "apply" and expr[1] in self._recursions:
            return set(self._witness)
        return set(expr[1:2] if expr[0] == "apply" else ()).union(*map(self._functions, expr[1:]))


def _number(value: Ball) -> Fraction:
    exact = as_fraction(value)
    return fraction(value) if exact is None else exact
