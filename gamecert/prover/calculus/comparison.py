"""Compares two sides through an increasing function: a power or the logarithm."""

from collections.abc import Callable
from math import comb

from gamecert.kernel.polynomial import Polynomial, symbol
from gamecert.prover.algebra import Constraint, coefficients, degree, symbols_of
from gamecert.prover.calculus.algebraic import is_algebraic
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.factoring import factored
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.rows import Derivation, Row

_MAX_EXPANSION = 5000

_Compare = Callable[[Scope, Polynomial, Polynomial], Known | None]


def by_powers(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    """Removes the last root that stands on one side alone."""

    def compare(scope: Scope, larger: Polynomial, smaller: Polynomial) -> Known | None:
        sign = effort.prove(scope, larger, False)
        gap = sign and effort.prove(scope, larger**order - smaller**order, strict)
        if sign is None or gap is None:
            return None

        def refute(excess: Row) -> Derivation:  # the binomial theorem, for larger + excess
            terms = (
                times(*[excess] * k, *[sign] * (order - k), by=comb(order, k))
                for k in range(1, order + 1)
            )
            return scope.writer.combine([*terms, times(gap)])

        return scope.refuted(Constraint(gap.relation, term), refute)

    for s in sorted(symbols_of([term]), key=lambda s: (len(scope.terms.within(s)), s))[::-1]:
        order = rule.order if (rule := scope.rules.get(s)) else 1
        if order > 1 and _is_lone(term, s) and len(term.terms) ** order <= _MAX_EXPANSION:
            return _two_sides(effort, scope, term, strict, s, compare)
    return None


def _is_lone(term: Polynomial, s: int) -> bool:
    """Whether the symbol occurs to one power only."""
    return sum(bool(part.terms) for part in coefficients(term, s)) == 2


def by_logarithms(
    effort: Effort, scope: Scope, term: Polynomial, strict: bool, nested: bool
) -> Known | None:
    """Removes an exponential. That is the first thing to try if it is `nested`, as in exp(x²)."""
    terms = scope.terms

    def compare(scope: Scope, larger: Polynomial, smaller: Polynomial) -> Known | None:
        def unless_plain(scope: Scope) -> Known | None:
            a = effort.prove(scope, smaller, True)
            b = a and effort.prove(scope, larger, True)
            logarithms = terms.apply("ln", larger) - terms.apply("ln", smaller)
            gap = b and effort.deeper().prove(scope, logarithms, strict)
            return a and b and gap and scope.increasing("ln", smaller, larger, gap, (a, b), True)

        def plain(scope: Scope) -> Known | None:
            sign = effort.prove(scope, larger, strict)
            return sign and scope.sum(sign, scope.given[-1])

        if effort.prove(scope, smaller, True):
            return unless_plain(scope)
        return None if nested else scope.split("<", smaller, unless_plain, plain)

    def intricacy(s: int) -> tuple[int, int]:
        argument = terms.argument(s)
        most = max((m.count(x) for m in argument.terms for x in m), default=0)
        return len(terms.within(s)) - len(terms.variables(argument)) + most, degree(argument)

    lone = [
        s
        for s in symbols_of([term])
        if terms.kind(s) == "exp" and (terms.varies(s) or not terms.variables(term))
        if _is_lone(term, s)
        if not nested or intricacy(s) > (2, 1) or len(term.terms) == 2
    ]
    if any(terms.kind(s) == "ln" and terms.varies(s) for s in symbols_of([term])):
        return None  # Logarithms of logarithms are no simpler.
    for s in sorted(lone, key=intricacy, reverse=True)[: effort.width]:
        if known := _two_sides(effort, scope, term, strict, s, compare, by_cases=not nested):
            return known
    return None


def _two_sides(
    effort: Effort,
    scope: Scope,
    term: Polynomial,
    strict: bool,
    s: int,
    compare: _Compare,
    by_cases: bool = True,
) -> Known | None:
    """The term is a + b·s^k for a symbol s that is not negative. Find which part is the larger."""
    a, *middle, b = coefficients(term, s)
    for part in (b, a):
        if {1, -1} <= scope.signs(part):
            factors = (f for f, _ in factored(part)[1] if {1, -1} <= scope.signs(f))
            question = next((f for f in factors if is_algebraic(scope, f)), None)
            if question is None or effort.depth <= 0 or not by_cases:
                return None
            return effort.deeper().cases(scope, question, term, strict)
    whole = b * symbol(s) ** (len(middle) + 1)
    if -1 in scope.signs(b):
        return compare(scope, a, -whole)
    if -1 in scope.signs(a):
        return compare(scope, whole, -a)
    for firm, other in ((whole, a), (a, whole))[: 1 + strict]:
        if (first := effort.prove(scope, firm, strict)) and (
            second := effort.prove(scope, other, False)
        ):
            return scope.sum(first, second)
    return None
