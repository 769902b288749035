"""Makes a true inequality slightly false, so that a prover which proves it is caught."""

import ast
from bisect import bisect_left
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from gamecert.parse.text import problem
from gamecert.prover.budget import Budget
from gamecert.prover.counterexample.balls import Undefined, Values, ball, precision
from gamecert.prover.counterexample.sampling import Sampler
from gamecert.prover.decide import Problem, decide

_MARGINS = [Decimal(digits).scaleb(power) for power in range(-7, 12) for digits in range(10, 100)]


def falsified(row: dict[str, Any]) -> dict[str, Any] | None:
    """The goal, made stronger by about the least margin (from 10⁻⁶) that is seen to be too much.

    None if no point is found to meet the hypotheses, or no margin makes the goal fail there.
    """
    asked = problem(row["then"], row["given"])
    points = _close_calls(asked)

    def fails(margin: Decimal) -> bool:
        goal = problem(_stronger(row["then"], margin)).goal
        return any(_is_false(goal, point) for point in points)

    if not fails(_MARGINS[-1]):
        return None
    # A little more leaves room for the rounding of the point.
    margin = _MARGINS[bisect_left(_MARGINS, True, key=fails)] * Decimal("1.01")
    return row | {"then": _stronger(row["then"], margin)}


def _close_calls(asked: Problem) -> list[dict[str, Fraction]]:
    """Points that meet the hypotheses, and where the goal has little to spare if any are found."""
    if not asked.variables():
        return [{}]
    with np.errstate(all="ignore"):  # The seed is none that the prover uses.
        samples = [s.point for s in Sampler(asked, seed=1).samples(300, Budget(10**6))]
    if samples:
        return samples
    example = decide(replace(asked, goal=("or",))).witness
    return [{n: x if isinstance(x, Fraction) else x.low for n, x in example.items()}] * bool(
        example
    )


def _is_false(goal: Any, point: dict[str, Any]) -> bool:
    with precision():
        try:
            return not Values({name: ball(x) for name, x in point.items()}).holds(goal)
        except Undefined:
            return False


def _stronger(goal: str, margin: Decimal) -> str:
    def text(node: ast.expr, truth: bool) -> str:
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return f"not ({text(operand, not truth)})"
            case ast.BoolOp(connective, operands):
                joint = " and " if isinstance(connective, ast.And) else " or "
                return joint.join(f"({text(operand, truth)})" for operand in operands)
            case ast.Compare(_, [*_, last]):
                harder = isinstance(last, ast.Gt | ast.GtE) == truth
                return f"{ast.get_source_segment(goal, node)} {'+' if harder else '-'} {margin:f}"
        return str(ast.get_source_segment(goal, node))

    return text(ast.parse(goal, mode="eval").body, True)
