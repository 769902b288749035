"""Puts the rows of a case into the form that the search can use."""

from collections.abc import Sequence
from fractions import Fraction

from gamecert.kernel.polynomial import ONE, Polynomial, constant, product, symbol
from gamecert.prover.algebra import Constraint, degree, symbols_of
from gamecert.prover.calculus.factoring import divided, factored
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.laws import cofactor
from gamecert.prover.calculus.normal import normal, rewriting, vanishes
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.terms import number_of
from gamecert.prover.rows import Derivation, Product, Row


def eliminate(scope: Scope, rows: Sequence[Known]) -> list[Known]:
    """Make a rule of each equation that gives a variable by the others. Returns the other rows."""
    rest = [known for known in rows if known.relation != "="]
    signs = scope.view([known for known in rest if degree(known.polynomial) == 1])
    for equation in sorted((known for known in rows if known.relation == "="), key=_age):
        if found := _solved(signs, equation):
            scope.rules[found[0]] = rewriting(*found)
        else:
            rest.append(equation)
    return rest


def _solved(scope: Scope, equation: Known) -> tuple[int, Known] | None:
    """A variable x and an equation x − value = 0. One with a constant slope is preferred."""
    terms = scope.terms
    lines = [
        (x, line[1])
        for x in reversed(terms.variables(resolved(scope, equation.polynomial)))
        if (line := terms.linear(equation.polynomial, x))
        if x not in terms.variables(*(resolved(scope, part) for part in line))
    ]
    for x, slope in sorted(lines, key=lambda line: line[1].value() is None):
        inverse = terms.apply("inverse", slope)
        if slope.value() is not None:
            return x, scope.sum(equal=[(inverse, equation)])
        if size := scope.plain_sign(slope, True):
            law = scope.reciprocal(number_of(inverse), size)
            return x, scope.sum(equal=[(inverse, equation), (-symbol(x), law)])
    return None


def resolved(scope: Scope, term: Polynomial) -> Polynomial:
    """With the eliminated variables replaced."""
    while ruled := [x for x in scope.terms.variables(term) if x in scope.rules]:
        term = scope.terms.substituted(term, ruled[-1], scope.rules[ruled[-1]].value)
    return term


def restated(scope: Scope, given: Sequence[Known]) -> Scope:
    """A scope with the hypotheses in normal form. Each may rely on those in older symbols."""
    terms = scope.terms

    def plain(known: Known) -> bool:
        moving = [[s for s in m if terms.varies(s)] for m in known.polynomial.terms]
        free = (terms.kind(s) == "variable" and s not in scope.rules for m in moving for s in m)
        return all(free) and all(len(m) <= 1 for m in moving)

    scope = scope.view([*scope.given, *(known for known in given if plain(known))])
    for known in sorted((known for known in given if not plain(known)), key=_age):
        form = normal(scope, known.polynomial)
        if form.numerator.value() is None:
            found = _core(scope, form.of_numerator(scope, known))
            if found.relation == "=" or not scope.prove(found.polynomial, found.strict):
                before, scope = scope, scope.view([*scope.given, found])
                if isolated := _isolated(before, found):  # The limits of both forms carry over.
                    scope = scope.view([*before.given, isolated])
    return scope


def _age(known: Known) -> int:
    return max(symbols_of([known.polynomial]), default=0)


def _core(scope: Scope, known: Known) -> Known:
    """Without the factors whose sign is fixed."""
    factors = factored(known.polynomial)[1]
    if known.relation == "=" or sum(power for _, power in factors) < 2:
        return known
    signs = [sign for f, power in factors for sign in [scope.nonzero(f)] * power]
    if any(signs) and not all(signs):
        known = cofactor(scope, known, [*filter(None, signs)])
    root = product(f ** (power // 2) for f, power in factored(known.polynomial)[1])
    odd = divided(known.polynomial, root * root)[0]
    if not known.strict or root == ONE or odd.value() is not None:
        return known

    def refute(negation: Row) -> Derivation:
        return scope.writer.combine([Product(Fraction(1), [negation], [root]), times(known)])

    return scope.refuted(Constraint("<", odd), refute)


def _isolated(scope: Scope, known: Known) -> Known | None:
    """From ln a ≥ c to a ≥ exp c, and the like, for a constant c."""
    terms = scope.terms
    moving = [s for s in symbols_of([known.polynomial]) if terms.varies(s)]
    if len(moving) != 1 or known.relation == "=" or terms.kind(moving[0]) not in ("exp", "ln"):
        return None
    [s], kind = moving, terms.kind(moving[0])
    line = terms.linear(known.polynomial, s)
    if line is None or not (slope := line[1].value()):
        return None
    level, side = line[0] * constant(-1 / slope), 1 if slope > 0 else -1
    positive = scope.prove(terms.argument(s) if kind == "ln" else level)
    end = terms.apply("exp" if kind == "ln" else "ln", level)
    same = positive and vanishes(scope, level - terms.apply(kind, end))
    if positive is None or same is None:
        return None
    gap = scope.sum(times(known, by=1 / abs(slope)), equal=[(constant(side), same)])
    a, b = (end, terms.argument(s))[::side]
    signs = (positive, scope.exp_positive(level)) if kind == "ln" else ()
    return scope.increasing(kind, a, b, gap, signs, converse=True)
