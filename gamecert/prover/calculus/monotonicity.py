"""A function is not negative if it is not at some anchor, and grows away from there.

Nor is it if it is concave, and not negative at the ends.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from gamecert.kernel.polynomial import Polynomial, product, symbol
from gamecert.kernel.syntax import Expr
from gamecert.prover.calculus import samples
from gamecert.prover.calculus.algebraic import is_algebraic
from gamecert.prover.calculus.anchors import anchors, divisors
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.factoring import factored
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.normal import normal, simplified
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.terms import number_of
from gamecert.prover.rows import Derivation

Prove = Callable[[Scope, Polynomial, bool], Known | None]


class Plan(NamedTuple):
    cost: tuple[float, int]
    divisor: Known | None
    prove: Callable[[], Known | None]


def by_derivative(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    return carry_out(scope, term, plans(effort, scope, term, strict)[: effort.width])


def carry_out(scope: Scope, term: Polynomial, chosen: list[Plan]) -> Known | None:
    for _, divisor, prove in chosen:
        if known := prove():
            if divisor is None:
                return known
            inverse = number_of(scope.terms.apply("inverse", divisor.polynomial))
            law = scope.reciprocal(inverse, divisor)
            return scope.sum(times(known, divisor), equal=[(-term, law)])
    return None


def plans(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> list[Plan]:
    """Those that the samples bear out, with the one that leaves the simplest goals first."""
    found: list[Plan] = []
    for x in scope.terms.variables(term):
        for divisor in divisors(scope, term, x):
            effort.budget.spend(4 + len(term.terms))
            f = scope.terms.quotient(term, divisor.polynomial) if divisor else term
            own = [Plan(cost, divisor, how) for cost, how in _plans(effort, scope, f, x, strict)]
            found += sorted(own, key=lambda plan: plan.cost)[:1]
            if effort.width == 1 and any(plan.cost[0] == 0 for plan in own):
                return found[-1:]
    return sorted(found, key=lambda plan: plan.cost)


def _plans(
    effort: Effort, scope: Scope, f: Polynomial, x: int, strict: bool
) -> Iterator[tuple[tuple[float, int], Callable[[], Known | None]]]:
    terms, points = scope.terms, scope.points(f)
    slope = terms.derivative(f, x)
    slopes = [samples.sign(value) or 0 for value in samples.values(terms, slope, points)]
    factors = (factor for factor, _ in factored(normal(scope, slope).numerator)[1])
    hard = [factor for factor in factors if not is_algebraic(scope, factor)]
    count, size = len(terms.transcendental(product(hard))), sum(len(h.terms) for h in hard)
    inner, viable = effort.deeper().prove, False
    for anchor in anchors(scope, f, slope, x):
        sides = [*map(samples.sign, samples.values(terms, symbol(x) - anchor, points))]
        if any(side is None or side * s < 0 for side, s in zip(sides, slopes, strict=True)):
            continue
        start = signs_at(scope, f, x, anchor)
        if not start <= {0, 1} or (strict and 0 in start and set(sides) not in ({1}, {-1})):
            continue
        if _turns(scope, slope, x, anchor, points):
            continue
        left = (
            0
            if start == {0}
            else 0.25 + len(terms.transcendental(terms.substituted(f, x, anchor))) / 2
        )
        viable = True
        how = partial(from_anchor, scope, f, x, anchor, strict, inner, inner)
        yield (count + left, size), how
    ends = [(side, end) for side, end in scope.ends(x) if signs_at(scope, f, x, end) <= {1, strict}]
    if not viable and len(dict(ends)) == 2 and 1 not in scope.signs(terms.derivative(slope, x)):
        how = partial(_concave, effort.deeper(), scope, f, x, dict(ends), strict)
        yield (count + 0.75, size), how


def signs_at(scope: Scope, f: Polynomial, x: int, at: Polynomial) -> set[int | None]:
    """The signs of f with x moved to a point, where f may not be defined."""
    terms, points = scope.terms, scope.points(f)
    points = points[:1] if len(terms.variables(f, at)) == 1 else points
    places = zip(points, samples.values(terms, at, points), strict=True)
    there = [samples.moved(terms, point, x, to) for point, to in places]
    return set(map(samples.sign, samples.values(terms, f, there)))


def _turns(
    scope: Scope, slope: Polynomial, x: int, anchor: Polynomial, points: list[samples.Point]
) -> bool:
    """Whether the slope has the wrong sign on the way to an anchor outside the hypotheses."""
    terms = scope.terms
    for k, point in enumerate(points):
        start = samples.value(terms, anchor, point)
        way = (point[x] - start) * (0.5, 0.1, 0.9)[k % 3]
        value = samples.value(terms, slope, samples.moved(terms, point, x, start + way))
        if value * way < 0:
            return True
    return False


def from_anchor(
    scope: Scope,
    f: Polynomial,
    x: int,
    anchor: Polynomial,
    strict: bool,
    prove_start: Prove,
    prove_slope: Prove,
) -> Known | None:
    if anchor not in (end for _, end in scope.ends(x)):
        anchor = simplified(scope, anchor)
    offset, first = symbol(x) - anchor, scope.terms.substituted(f, x, anchor)
    # A strict inequality comes from a strict slope, or else from a positive start.
    must = strict and 0 in signs_at(scope, f, x, anchor)
    apart = strict and bool(scope.recall(offset, True) or scope.recall(-offset, True))
    several = len(scope.terms.variables(f)) > 1  # Then samples may miss a zero of the start.
    steep = must or (apart and several and 0 not in scope.signs(scope.terms.derivative(f, x)))
    if (start := prove_start(scope, first, strict and not steep)) is None:
        return None

    def above(scope: Scope) -> Known | None:
        gain = rise(scope, f, x, anchor, symbol(x), steep, prove_slope)
        return gain and scope.sum(gain, start)

    def below(scope: Scope) -> Known | None:
        gain = rise(scope, -f, x, symbol(x), anchor, steep, prove_slope)
        return gain and scope.sum(gain, start)

    if scope.prove(offset, steep):
        return above(scope)
    return below(scope) if scope.prove(-offset, steep) else scope.split("<=", offset, above, below)


def _concave(
    effort: Effort, scope: Scope, f: Polynomial, x: int, ends: dict[int, Polynomial], strict: bool
) -> Known | None:
    """If f grows at x it has grown all the way from the lower end, and likewise if it falls."""
    terms, here = scope.terms, symbol(x)
    slope = terms.derivative(f, x)

    def towards(side: int, inner: Scope) -> Known | None:
        turn, inner = inner.given[-1], inner.view(inner.given[:-1])

        def prove_slope(between: Scope, _: Polynomial, __: bool) -> Known | None:
            there = terms.language.variable(between.variable)
            low, high = (there, here)[::side]
            bend = rise(between, -slope, x, low, high, False, effort.prove)
            return bend and between.sum(bend, turn)

        start = effort.prove(inner, terms.substituted(f, x, ends[side]), strict)
        low, high = (ends[side], here)[::side]
        gain = start and rise(inner, f if side > 0 else -f, x, low, high, False, prove_slope)
        return start and gain and inner.sum(gain, start)

    return scope.split("<=", slope, partial(towards, 1), partial(towards, -1))


def rise(
    scope: Scope,
    f: Polynomial,
    x: int,
    low: Polynomial,
    high: Polynomial,
    strict: bool,
    prove_slope: Prove,
) -> Known | None:
    """f(high) − f(low), by the kernel's rule."""
    terms, relation = scope.terms, "<" if strict else "<="
    closed, between = (scope.along(low, high, kind) for kind in ("<=", "<"))
    function = terms.function(f, x, between.variable)
    order = scope.prove(high - low, strict)
    continuous = conditions(closed, function.continuous)
    smooth = conditions(between, function.differentiable)
    if order is None or continuous is None or smooth is None:
        return None
    if (slope := prove_slope(between, terms.read(function.derivative), strict)) is None:
        return None

    def reason() -> Derivation:
        first = closed.written(*continuous)
        second = between.written(*smooth, between.weak(slope, relation))
        step = {
            "rule": "monotone",
            "variable": between.variable,
            "function": function.term,
            "from": terms.write(low),
            "to": terms.write(high),
            "relation": relation,
            "continuous": first.steps,
            "proof": second.steps,
        }
        return Derivation([step], first.used | second.used | {scope.weak(order, relation)})

    gain = terms.substituted(f, x, high) - terms.substituted(f, x, low)
    return scope.known(relation, gain, reason)


def conditions(scope: Scope, required: Expr) -> list[Known] | None:
    """What the kernel asks before it takes a function to be continuous or differentiable."""
    found = []
    for condition in dict.fromkeys(required[1:]):
        if condition[0] == "not":
            known = scope.nonzero(scope.terms.read(condition[1][1]))
        else:
            known = scope.prove(scope.terms.read(condition[2]), condition[0] == "<")
        if known is None:
            return None
        found.append(scope.weak(known, condition[0]))
    return found
