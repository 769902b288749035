"""`while t < n: ...; t += 1` with a symbolic n is a loop over a range.

The syntax only suggests that. Each turn checks that the bound stays, and that t takes its step.
"""

import ast
from dataclasses import dataclass
from typing import Any

from gamecert.follow.binding import difference, total
from gamecert.follow.evaluator import Evaluator
from gamecert.follow.finite_values import possible
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import INT, Real, term_expr
from gamecert.follow.values import has_span, types_of
from gamecert.kernel.syntax import Expr

# For each comparison: the step, and how far past the bound the range stops.
_STEPS = {ast.Lt: (1, "0"), ast.LtE: (1, "1"), ast.Gt: (-1, "0"), ast.GtE: (-1, "-1")}


@dataclass
class Counter:
    frame: Evaluator
    name: ast.Name
    limit: ast.expr
    bound: Expr
    step: int
    values: Any
    other_tests: list[ast.expr]

    def enter(self, value: Any) -> None:
        self._expect(self.limit, self.bound)
        self.frame.store(self.name.id, value)

    def leave(self, value: Any) -> None:
        self._expect(self.limit, self.bound)
        self._expect(self.name, total(term_expr(value), str(self.step)))

    def _expect(self, expr: ast.expr, wanted: Expr) -> None:
        found = self.frame.value(expr)
        if types_of(found) != INT or difference(term_expr(found), wanted) != "0":
            raise CannotFollow(
                "a `while` of symbolic length must count by 1 to a bound that stays fixed"
            )


def counter_of(frame: Evaluator, loop: ast.While) -> Counter | None:
    joined = isinstance(loop.test, ast.BoolOp) and isinstance(loop.test.op, ast.And)
    first, *others = loop.test.values if joined else [loop.test]  # type: ignore[attr-defined]
    match first:
        case ast.Compare(ast.Name() as name, [op], [limit]) if type(op) in _STEPS:
            if not any(_counts(one, name.id) for one in loop.body) or not _only_reads(frame, limit):
                return None
        case _:
            return None
    start, bound = frame.value(name), frame.value(limit)
    if any(types_of(end) != INT for end in (start, bound)):
        return None
    if all(possible(term_expr(end)) for end in (start, bound)):
        return None
    step, past = _STEPS[type(op)]
    values = frame.m.call(range, start, Real(total(term_expr(bound), past), INT), step)
    return Counter(frame, name, limit, term_expr(bound), step, values, others)


def _counts(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.AugAssign(ast.Name(target), ast.Add() | ast.Sub(), ast.Constant(1)):
            return target == name
        case ast.Assign([ast.Name(target)], ast.BinOp(ast.Name(source), _, ast.Constant(1))):
            return target == source == name
    return False


def _only_reads(frame: Evaluator, expr: ast.expr) -> bool:
    match expr:
        case ast.BinOp(left, _, right):
            return _only_reads(frame, left) and _only_reads(frame, right)
        case ast.Call(ast.Name("len") as function, [ast.Name() as members], []):
            return frame.value(function) is len and has_span(frame.value(members))
    return isinstance(expr, ast.Name | ast.Constant)
