"""Hands a goal to the prover for polynomials, with the limits and equations of its symbols."""

from dataclasses import replace
from itertools import product

from flint import arb

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import Constraint, symbols_of
from gamecert.prover.budget import GaveUp
from gamecert.prover.calculus import samples
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.enclosures import MAX_DIGITS
from gamecert.prover.calculus.known import Known
from gamecert.prover.calculus.normal import normal
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.terms import Terms
from gamecert.prover.positivity import Refuter
from gamecert.prover.rows import have, row
from gamecert.prover.smt import Smt

_SHARE = 0.25
_MAX_CORNERS = 4


def is_algebraic(scope: Scope, term: Polynomial) -> bool:
    """Whether a term in normal form is built from variables and constants by roots alone."""
    return all(_is_algebraic(scope, s) for s in symbols_of([term]))


def _is_algebraic(scope: Scope, s: int) -> bool:
    if scope.terms.kind(s) == "variable" or not scope.terms.varies(s):
        return True
    rule = scope.rules.get(s)
    return rule is not None and rule.order > 1 and is_algebraic(scope, rule.value)


def needs_no_analysis(scope: Scope, term: Polynomial) -> bool:
    """Whether the sign stays when each exp and ln is at a limit, or as at another sample."""
    points = scope.points(term)
    free = [s for s in symbols_of([term]) if not _is_algebraic(scope, s)]
    shuffled = [
        point | {s: points[step * (k + j) % len(points)][s] for j, s in enumerate(free, 1)}
        for step in (1, 7, 13, 29)
        for k, point in enumerate(points)
    ]
    for corner in product(*(_extremes(scope, s) for s in free[:_MAX_CORNERS])):
        shuffled += [point | dict(corner) for point in points[:: 1 + len(points) // 8]]
    found = samples.values(scope.terms, term, shuffled)
    return not any(value < 0 for value in found)


def _extremes(scope: Scope, s: int) -> list[tuple[int, arb]]:
    limits = (scope.bounds().of(s, side) for side in (1, -1))
    return [(s, samples.ball(limit.value)) for limit in limits if limit]


def as_variables(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    """Each exp and ln becomes a variable, of which only its limits are known."""
    terms = scope.terms
    free = [s for s in symbols_of([term]) if not _is_algebraic(scope, s)]
    limits = [scope.bounds().of(s, side) for s in free for side in (1, -1)]
    given = [*scope.given, *(limit.known for limit in limits if limit)]
    opaque = Terms(terms.language, terms.bound, terms.opaque.union(free))
    brief = replace(effort.deeper(4), budget=effort.budget.share(_SHARE))
    try:
        return brief.prove(scope.view(given, opaque), term, strict)
    except GaveUp:
        effort.budget.spend(0)
        return None


def by_algebra(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    terms = scope.terms
    scope = scope.projected(terms.variables(term))
    rows = [normal(scope, known.polynomial).of_numerator(scope, known) for known in scope.given]
    pending = symbols_of([term, *(known.polynomial for known in rows)])
    for s in pending:
        if (rule := scope.rules.get(s)) and rule.order > 1:
            rows.append(rule.equation)
            pending += [other for other in symbols_of([rule.value]) if other not in pending]
    compound = [s for s in pending if terms.kind(s) != "variable"]
    goal = Constraint("<" if strict else "<=", term)
    negation, budget = row(goal.negated()), effort.budget.share(_SHARE)
    for digits in (4, MAX_DIGITS) if not all(map(terms.varies, compound)) else (4,):
        limits = [scope.bounds(digits).of(s, side) for s in compound for side in (1, -1)]
        bounded = [*rows, *(limit.known for limit in limits if limit), negation]
        try:
            found = Refuter(Smt(budget), budget, scope.writer).refute(bounded)
        except GaveUp:
            effort.budget.spend(0)
            return None
        if found:
            step = have(scope.writer.formula(row(goal)), found.steps)
            return scope.follows(goal.relation, term, found.used - {negation}, [step])
    return None
