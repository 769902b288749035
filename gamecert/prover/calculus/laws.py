"""Small consequences of the kernel's facts, from which the normal form is built."""

from collections.abc import Sequence

from gamecert.kernel.polynomial import ONE, Polynomial, constant, product
from gamecert.prover.algebra import Constraint
from gamecert.prover.calculus.factoring import divided
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.rows import Derivation, Row


def cofactor(scope: Scope, whole: Known, factors: Sequence[Known]) -> Known:
    """What is left of an inequality when positive factors are divided out."""
    rest = divided(whole.polynomial, product(known.polynomial for known in factors))[0]
    return scope.derive(whole.relation, rest, [times(whole)], scale=factors)


def exp_of_ln(scope: Scope, positive: Known) -> Known:
    """exp(ln y) − y = 0."""
    logarithm = scope.terms.apply("ln", positive.polynomial)
    power, signs = scope.terms.apply("exp", logarithm), (positive, scope.exp_positive(logarithm))
    same = scope.ln_of_exp(logarithm)
    return scope.increasing("ln", positive.polynomial, power, same, signs, converse=True)


def exp_of_multiple(scope: Scope, unit: Polynomial, count: int) -> Known:
    """exp(count·unit) − exp(unit)^count = 0."""
    base = scope.terms.apply("exp", unit)
    multiples = [
        (base ** (count - k - 1), exp_of_sum(scope, constant(k) * unit, unit))
        for k in range(1, count)
    ]
    return scope.sum(equal=multiples)


def exp_of_sum(scope: Scope, a: Polynomial, b: Polynomial) -> Known:
    """exp(a + b) − exp a·exp b = 0."""
    whole, first, second = (scope.terms.apply("exp", part) for part in (a + b, a, b))
    return scope.follows("=", whole - first * second, steps=[scope.fact("exp_sum", a, b)])


def equal_roots(scope: Scope, a: Known, b: Known, squares: Known) -> Known:
    """a − b = 0, from a² − b² = 0 where neither is negative."""

    def at_least(first: Known, second: Known, way: Polynomial) -> Known:
        def refute(excess: Row) -> Derivation:
            products = [times(excess, excess), times(excess, first, by=2)]
            return scope.writer.combine(products, [(way, squares)])

        return scope.refuted(Constraint("<=", first.polynomial - second.polynomial), refute)

    sides = at_least(a, b, ONE), at_least(b, a, -ONE)
    return scope.follows("=", a.polynomial - b.polynomial, sides)
