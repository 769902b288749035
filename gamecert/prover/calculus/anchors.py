"""Where to start a comparison by derivatives, and what to divide by first."""

from collections.abc import Iterator
from fractions import Fraction

from gamecert.kernel.polynomial import ONE, ZERO, Polynomial, constant, symbol
from gamecert.prover.algebra import coefficients, symbols_of
from gamecert.prover.calculus.factoring import factored
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.normal import normal
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.terms import Terms, distinct


def divisors(scope: Scope, term: Polynomial, x: int) -> Iterator[Known | None]:
    """Nothing, and then each coefficient without which a logarithm would differentiate away."""
    yield None
    terms = scope.terms
    moving = [s for s in symbols_of([term]) if x in terms.within(s)]
    leading = [coefficients(term, s)[-1] for s in moving if terms.kind(s) == "ln"]
    for s in moving:
        if terms.kind(s) == "ln" and len(parts := coefficients(term, s)) > 2:
            leading.append(parts[0])
        if terms.kind(s) == "exp":  # Then x is itself a logarithm.
            parts = coefficients(term, s)
            leading += [coefficients(term, x)[-1], symbol(s) ** (len(parts) - 1)]
    seen = []
    for coefficient in distinct(leading):
        factors = [(f, power) for f, power in factored(coefficient)[1] if x in terms.variables(f)]
        if factors and factors not in seen and coefficient != term:
            seen.append(factors)
            if all(scope.signs(f) in ({1}, {-1}) for f, _ in factors):
                signs = [scope.nonzero(f) for f, power in factors for _ in range(power)]
                if all(signs):
                    yield scope.sum(times(*filter(None, signs)))


def anchors(scope: Scope, term: Polynomial, slope: Polynomial, x: int) -> list[Polynomial]:
    """The ends, the points where a derivative vanishes, and those where the term simplifies."""
    terms = scope.terms
    found = [end for _, end in scope.ends(x)]
    for factor, _ in factored(normal(scope, slope).numerator)[1]:
        found += roots(terms, factor, x) or _roots_by_squaring(scope, factor, x)
    found += [ZERO, ONE, *(symbol(y) for y in terms.variables(term) if y != x)]
    for s in terms.transcendental(term):
        found += roots(terms, terms.argument(s) - constant(terms.kind(s) == "ln"), x)
    return distinct(found)


def _roots_by_squaring(scope: Scope, polynomial: Polynomial, x: int) -> list[Polynomial]:
    """a + b·√c vanishes only where a² − b²·c does."""
    for s in symbols_of([polynomial]):
        if (rule := scope.rules.get(s)) and rule.order == 2 and x in scope.terms.within(s):
            a, b = coefficients(polynomial, s)
            factors = factored(a * a - b * b * rule.value)[1]
            return [root for factor, _ in factors for root in roots(scope.terms, factor, x)]
    return []


def roots(terms: Terms, polynomial: Polynomial, x: int) -> list[Polynomial]:
    """Values of x that may be roots, if it occurs through one symbol and simply enough."""
    moving = [s for s in symbols_of([polynomial]) if x in terms.within(s)]
    if len(moving) != 1:
        return []
    [s] = moving
    first, *middle, last = coefficients(polynomial, s)
    if not any(part.terms for part in middle):
        found = [_root(terms, terms.quotient(-first, last), len(middle) + 1)]
        found += [-found[0]] if len(middle) % 2 else []
    elif len(middle) == 1:
        spread = terms.apply("sqrt", middle[0] * middle[0] - constant(4) * first * last)
        found = [terms.quotient(way - middle[0], last + last) for way in (spread, -spread)]
    else:
        return []
    if s == x:
        return found
    kind = terms.kind(s)
    undone = {"exp": "ln", "ln": "exp"}.get(kind, kind)
    inner = [value * value if kind == "sqrt" else terms.apply(undone, value) for value in found]
    return [root for value in inner for root in roots(terms, terms.argument(s) - value, x)]


def _root(terms: Terms, value: Polynomial, order: int) -> Polynomial:
    if order <= 2:
        return value if order == 1 else terms.apply("sqrt", value)
    return terms.apply("exp", constant(Fraction(1, order)) * terms.apply("ln", value))
