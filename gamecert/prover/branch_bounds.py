"""Bounds on each branch of a statement with many independent tests.

Sixty tests have 2^60 cases. But a sum of sixty branches is usually bounded term by term, and a
bound on one branch has two cases.
"""

from fractions import Fraction
from random import Random

from gamecert.kernel.language import Language
from gamecert.kernel.logic import TRUE
from gamecert.kernel.syntax import Expr
from gamecert.prover.hints import Lemma
from gamecert.prover.problem import Problem

_MANY = 12
_POINTS = 30
_RANGES = (0, 1), (-2, 2), (0, 4), (-100, 100), (0, 1), (-3, -1)


def branch_bounds(problem: Problem) -> list[Lemma]:
    """Comparisons of a branch with its arms, 0 and 1, that hold at some random points."""
    names, branches = problem.variables(), dict[Expr, None]()
    for expr in (*(term for _, term in problem.definitions), problem.goal):
        _collect(expr, branches)
    if len(branches) < _MANY or len(names) < _MANY:
        return []
    random, points = Random(0), []
    for attempt in range(_POINTS):
        low, high = _RANGES[attempt % len(_RANGES)]
        point = {name: Fraction(random.randint(64 * low, 64 * high), 64) for name in names}
        points.append(Language(names, point, problem.definitions))
    inside = [at for at in points if at.formula(("and", *problem.hypotheses))[0] == TRUE]
    points = inside if len(inside) >= _POINTS // 3 else points

    def seems(bound: Expr) -> bool:
        return all(at.formula(bound)[0] == TRUE for at in points)

    lemmas = []
    for branch in branches:
        arms = dict.fromkeys(branch[2:])
        below = [("<=", arm, branch) for arm in arms | {"0": None}]
        above = [("<=", branch, arm) for arm in arms | ({"1": None} if points is inside else {})]
        lemmas += [Lemma(bound, ()) for bound in (*below, *above) if seems(bound)]
    return lemmas


def _collect(expr: Expr, branches: dict[Expr, None]) -> None:
    """Each after those inside it."""
    if not isinstance(expr, str) and expr[0] != "integral" and expr not in branches:
        for operand in expr[1:]:
            _collect(operand, branches)
        if expr[0] == "if":
            branches[expr] = None
