"""The search for the sign of a term. The cheapest methods come first."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from gamecert.kernel.polynomial import Polynomial, constant, product, symbol
from gamecert.prover.algebra import degree, symbols_of
from gamecert.prover.calculus import comparison, cuts, logarithms, monotonicity, substitution
from gamecert.prover.calculus.algebraic import (
    as_variables,
    by_algebra,
    is_algebraic,
    needs_no_analysis,
)
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.factoring import factored
from gamecert.prover.calculus.known import Known, is_strict
from gamecert.prover.calculus.normal import normal
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.rows import Product

_FEW_TERMS, _MANY_TERMS = 4, 400
_FEW_VARIABLES, _LOW_DEGREE = 3, 8

_Method = Callable[[Effort, Scope, Polynomial, bool], Known | None]


def search(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    if (known := scope.recall(term, strict)) or term.value() is not None:
        return known
    width, depth = scope.failed.get((term, strict), (0, 0))
    if effort.width <= width and effort.depth <= depth:
        return None
    scope.failed[term, strict] = effort.width, effort.depth  # This also ends circular reasoning.
    effort.budget.spend(1 + len(term.terms) // 4)
    small = len(term.terms) <= _FEW_TERMS and degree(term) <= _LOW_DEGREE
    if small or not scope.terms.variables(term):
        known = scope.on_box(term, strict)
    if known is None:
        form = normal(scope, term)
        numerator = _numerator(effort, scope, form.numerator, strict)
        known = numerator and form.of_term(scope, numerator)
    if known:
        scope.remember(known)
    return known


def _numerator(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    if (known := scope.recall(term, strict)) or term.value() is not None:
        return known
    signs = scope.signs(term)
    if -1 in signs or (strict and 0 in signs) or len(term.terms) > _MANY_TERMS:
        return None
    if not signs and scope.points(term):
        return None  # It has no value anywhere.
    content, factors = factored(term)
    if sum(power for _, power in factors) > 1:
        return _product(effort, scope, term, strict, content, factors)
    scope = scope.projected(scope.terms.variables(term))
    return scope.on_box(term, strict) or _irreducible(effort, scope, term, strict)


def _product(
    effort: Effort,
    scope: Scope,
    term: Polynomial,
    strict: bool,
    content: Fraction,
    factors: list[tuple[Polynomial, int]],
) -> Known | None:
    """Each factor has its own sign. Those whose sign changes are taken together, or by cases."""
    squares = [] if strict else [f for f, power in factors for _ in range(power // 2)]
    rest = [(f, power if strict else 1) for f, power in factors if strict or power % 2]
    mixed = [(f, power) for f, power in rest if {1, -1} <= scope.signs(f)]
    if not all(is_algebraic(scope, f) and len(f.terms) < 30 for f, _ in mixed):
        question = min((f for f, _ in mixed), key=lambda f: not is_algebraic(scope, f))
        return None if strict else effort.cases(scope, question, term, strict)
    found = []
    for factor, power in rest:
        if (factor, power) not in mixed:
            way = -1 if -1 in scope.signs(factor) else 1
            if (known := effort.prove(scope, constant(way) * factor, strict)) is None:
                return None
            content *= way**power
            found += [known] * power
    if mixed:
        joint = constant(content) * product(f**power for f, power in mixed)
        known = by_algebra(effort, scope, joint, strict)
        if known is None:
            return None if strict else effort.cases(scope, mixed[0][0], term, strict)
        content, found = Fraction(1), [*found, known]
    whole = Product(content, found, squares)
    return scope.derive("<" if is_strict(whole) else "<=", term, [whole]) if content > 0 else None


def _irreducible(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    attempts = (method(effort, scope, term, strict) for method in _methods(effort, scope, term))
    return next(filter(None, attempts), None)


def _methods(effort: Effort, scope: Scope, term: Polynomial) -> Iterator[_Method]:
    terms = scope.terms
    if not terms.variables(term):
        yield logarithms.by_exponentials
        yield comparison.by_powers
        if effort.depth > 0:
            yield partial(comparison.by_logarithms, nested=True)
        return
    roots = [symbol(s) for s in symbols_of([term]) if terms.kind(s) == "sqrt"]
    if is_algebraic(scope, term):
        yield comparison.by_powers
        hard = len(terms.variables(term)) > _FEW_VARIABLES or any(
            terms.transcendental(known.polynomial) for known in scope.given
        )
        if hard and effort.depth > 0:
            yield monotonicity.by_derivative
        yield by_algebra
    else:
        yield logarithms.by_exponentials
        if needs_no_analysis(scope, term):
            yield as_variables
    if not all(is_algebraic(scope, root) for root in roots):
        yield comparison.by_powers
    if effort.depth <= 0 or not scope.points(term):
        return
    yield substitution.for_product
    yield logarithms.by_tangents
    yield substitution.for_roots
    yield partial(comparison.by_logarithms, nested=True)
    yield monotonicity.by_derivative
    yield substitution.for_symmetry
    if effort.depth > 1:
        yield cuts.by_cutting
        yield substitution.for_limits
    yield partial(comparison.by_logarithms, nested=False)
