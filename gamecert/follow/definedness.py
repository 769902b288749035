"""Finds what a path computed and then dropped. Python would have raised on it all the same."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any

from gamecert.follow.term import Formula, Real
from gamecert.kernel.syntax import Expr


def total(expr: Expr) -> bool:
    """Whether an expression is defined everywhere, so that dropping it drops no obligation."""
    if isinstance(expr, str):
        return True
    return not _partial(expr) and all(map(total, expr[1:]))


def _partial(expr: Expr) -> bool:
    if expr[0] == "/":
        return not isinstance(expr[2], str) or expr[2] == "0" or expr[2].isidentifier()
    return expr[0] in ("sqrt", "ln", "integral")


def leaves(value: Any) -> list[Expr]:
    """The expressions in a number or a formula, or in sequences of them."""
    if isinstance(value, tuple | list):
        return [expr for member in value for expr in leaves(member)]
    return [value.expr] if isinstance(value, Real | Formula) else []


def dropped(computed: list[Expr], kept: list[Any]) -> list[Expr]:
    """Those of `computed` that may be undefined even where all of `kept` is defined."""
    doubtful = [expr for expr in computed if not total(expr)]
    if not doubtful:
        return []
    # Code evaluates both sides of `&`, so in a value only what is outside every guard counts.
    # The connectives of a statement are meant to guard, so there any mention counts.
    present = {*_unguarded(leaves(kept)), *_mentioned(kept, in_statement=False)}

    def covered(expr: Expr) -> bool:
        if isinstance(expr, str) or expr in present:
            return True
        return not _partial(expr) and all(map(covered, expr[1:]))

    return [expr for expr in dict.fromkeys(doubtful) if not covered(expr)]


def _unguarded(exprs: Iterable[Expr]) -> Iterator[Expr]:
    for expr in exprs:
        if not isinstance(expr, str):
            yield expr
            yield from _unguarded(expr[1:2] if expr[0] in ("if", "and", "or") else expr[1:])


def _mentioned(value: Any, in_statement: bool) -> Iterator[Expr]:
    """The partial operations in statements, and in their hints, which hold bare expressions."""
    if isinstance(value, Real | Formula) and in_statement:
        value = value.expr
    elif hasattr(value, "join_paths") or (in_statement and dataclasses.is_dataclass(value)):
        value, in_statement = list(vars(value).values()), True
    if isinstance(value, tuple | list):
        if in_statement and isinstance(value, tuple) and value and _partial(value):
            yield value
        for member in value:
            yield from _mentioned(member, in_statement)
