"""Changes of variable. They need no rule: a symbol such as exp x is taken for the variable."""

from collections.abc import Iterator
from itertools import combinations, permutations

from gamecert.kernel.polynomial import ONE, ZERO, Polynomial, constant, symbol
from gamecert.prover.algebra import symbols_of
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.hypotheses import restated
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.normal import rewriting, vanishes
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.terms import Terms, distinct, number_of

_MAX_DEGREE = 3

_Change = tuple[int, Polynomial, Polynomial]
"""The old variable, the new one, and the old in terms of the new."""


def for_roots(effort: Effort, scope: Scope, f: Polynomial, strict: bool) -> Known | None:
    """x^(1/3) is written with ln x, so it cannot be followed down to 0 until it is the variable."""
    changes = list(_roots(scope, f, "exp"))
    alone = [c for c in changes if sum(c[0] == other[0] for other in changes) == 1]
    return _changed(effort, scope, f, strict, *alone[0]) if alone else None


def for_limits(effort: Effort, scope: Scope, f: Polynomial, strict: bool) -> Known | None:
    """Brings an infinite end to 0, where a limit is a value, or removes a square root."""
    terms, changes = scope.terms, list[_Change]()
    for x in terms.variables(f):
        if x in terms.opaque:
            continue
        rates = [
            terms.argument(s)
            for s in terms.symbols(f)
            if terms.kind(s) == "exp" and [*terms.argument(s).terms] == [(x,)]
        ]
        for side in (1, -1):
            if scope.bounds().of(x, side) is None:
                if rates:
                    rate = side * min(argument.terms[x,] for argument in rates)
                    new = terms.apply("exp", constant(rate) * symbol(x))
                    changes.append((x, new, constant(1 / rate) * terms.apply("ln", new)))
                elif scope.signs(symbol(x)) == {-side}:
                    new = terms.apply("inverse", symbol(x))
                    changes.append((x, new, terms.apply("inverse", new)))
                elif {1, -1} & scope.signs(symbol(x) + constant(side)) == {1, -1}:
                    question = constant(-side) * symbol(x) - constant(1)
                    return effort.deeper().cases(scope, question, f, strict)
    changes += [*_roots(scope, f, "sqrt"), *_roots(scope, f, "exp")]
    found = (_changed(effort, scope, f, strict, *change) for change in changes[: effort.width + 1])
    return next(filter(None, found), None)


def for_product(effort: Effort, scope: Scope, f: Polynomial, strict: bool) -> Known | None:
    """Two variables of f occur in their product only."""
    terms = scope.terms
    for x, y in combinations(terms.variables(f), 2):
        polynomials = [
            f,
            *(terms.argument(s) for s in terms.symbols(f) if terms.kind(s) != "variable"),
        ]
        if all(m.count(x) == m.count(y) for p in polynomials for m in p.terms):
            reduced = terms.substituted(f, y, ONE)
            return _through(effort, scope, f, strict, x, reduced, symbol(x) * symbol(y), ONE)
    return None


def for_symmetry(effort: Effort, scope: Scope, f: Polynomial, strict: bool) -> Known | None:
    """f is, but for a positive factor, a function of one quotient or difference."""
    terms = scope.terms
    for x, y in permutations(terms.variables(f), 2):
        a, b = symbol(x), symbol(y)
        ways = [
            (terms.quotient(a, b), ONE, b),
            (a - b, ZERO, terms.apply("exp", b)),
        ]
        for form, neutral, unit in ways[: 1 + (x < y)]:
            reduced = terms.substituted(f, y, neutral)
            general = terms.substituted(reduced, x, form)
            for factor in distinct(unit**k for k in range(_MAX_DEGREE + 1)):
                if scope.signs(f - factor * general) == {0}:
                    return _through(effort, scope, f, strict, x, reduced, form, factor)
    return None


def _through(
    effort: Effort,
    scope: Scope,
    f: Polynomial,
    strict: bool,
    x: int,
    reduced: Polynomial,
    form: Polynomial,
    factor: Polynomial,
) -> Known | None:
    """f is factor·reduced(form). The symbol ln(exp(form)) serves as the variable."""
    terms, same = scope.terms, scope.ln_of_exp(form)
    new = same.polynomial + form
    if len(symbols_of([new])) != 1:
        return None
    limits = (scope.bounds().limit(form, side) for side in (1, -1))
    ends = distinct([ZERO, ONE, *(constant(limit.value) for limit in limits if limit)])
    gaps = (form - end for end in ends)
    signs = ((gap, scope.nonzero(gap) or scope.nonzero(gap, False)) for gap in gaps)
    given = [
        scope.sum(sign, equal=[(ONE if sign.polynomial == gap else -ONE, same)])
        for gap, sign in signs
        if sign
    ]
    goal = terms.substituted(reduced, x, new)
    size, equal = scope.prove(factor), vanishes(scope, f - factor * goal)
    gone = {x, *terms.variables(form)}
    given += [k for k in scope.given if gone.isdisjoint(terms.variables(k.polynomial))]
    changed = scope.view(given, Terms(terms.language, terms.bound, terms.opaque | {number_of(new)}))
    known = size and equal and effort.deeper().prove(changed, goal, strict)
    return size and equal and known and scope.sum(times(known, size), equal=[(ONE, equal)])


def _roots(scope: Scope, f: Polynomial, kind: str) -> Iterator[_Change]:
    terms = scope.terms
    for s in symbols_of([f]):
        rule = scope.rules.get(s)
        if terms.kind(s) == kind and rule and rule.order > 1:
            for x in terms.variables(rule.value)[:1]:
                line = terms.linear(rule.value, x)
                if line and (slope := line[1].value()) and line[0].value() is not None:
                    yield x, symbol(s), (symbol(s) ** rule.order - line[0]) * constant(1 / slope)


def _changed(
    effort: Effort,
    scope: Scope,
    f: Polynomial,
    strict: bool,
    x: int,
    new: Polynomial,
    old: Polynomial,
) -> Known | None:
    terms = scope.terms
    equation = vanishes(scope, symbol(x) - old)
    sign = scope.nonzero(new) or scope.nonzero(new, False)
    if equation is None or sign is None:
        return None
    given = [sign, *(k for k in scope.given if not terms.linear(k.polynomial, x))]
    for _, end in scope.ends(x):
        gap = new - terms.substituted(new, x, end)
        if scope.signs(gap) and (known := scope.nonzero(gap) or scope.nonzero(gap, False)):
            given.append(known)
    opaque = terms.opaque | {number_of(new)}
    changed = scope.view([sign], Terms(terms.language, terms.bound, opaque))
    changed.rules[x] = rewriting(x, equation)
    return effort.deeper().prove(restated(changed, given), f, strict)
