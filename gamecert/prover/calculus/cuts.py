"""Cuts the domain: at the tight points, next to the ends, and then in halves."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import ceil

from flint import arb

from gamecert.kernel.polynomial import Polynomial, constant, symbol
from gamecert.prover.calculus import samples
from gamecert.prover.calculus.anchors import anchors
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.known import Known
from gamecert.prover.calculus.monotonicity import carry_out, from_anchor, plans, signs_at
from gamecert.prover.calculus.scope import Scope

_MAX_HALVINGS = 40
_MARGIN = 1e-15
"""A minimum below this is a zero, or at least beyond what the enclosures can show."""


def by_cutting(effort: Effort, scope: Scope, f: Polynomial, strict: bool) -> Known | None:
    variables = scope.terms.variables(f)
    for x in variables:
        for at in _landmarks(scope, f, x):
            if {1, -1} <= scope.signs(symbol(x) - at) and signs_at(scope, f, x, at) == {0}:
                return effort.deeper().cases(scope, symbol(x) - at, f, strict)
    awkward = [(x, side) for x in variables for side in (1, -1) if not _clear(scope, f, x, side)]
    if not awkward:
        [x, *_] = variables
        for low in _minima(scope, f, scope.terms.derivative(f, x), x):
            if not samples.value(scope.terms, f, {x: samples.ball(low)}) > _MARGIN:
                return None
        return _subdivide(effort, scope, f, _MAX_HALVINGS)
    for x, side in awkward[: 1 if len(variables) == 1 else 2 * effort.width]:
        if known := _cut_off(effort, scope, f, strict, x, side):
            return known
    return None


def _landmarks(scope: Scope, f: Polynomial, x: int) -> Iterator[Polynomial]:
    """The anchors and a short fraction next to each local minimum."""
    slope = scope.terms.derivative(f, x)
    yield from anchors(scope, f, slope, x)
    yield from (constant(at.limit_denominator(1000)) for at in _minima(scope, f, slope, x))


def _minima(scope: Scope, f: Polynomial, slope: Polynomial, x: int) -> Iterator[Fraction]:
    """Those of a function of one variable, found by bisection."""
    terms, points = scope.terms, scope.points(f)
    slopes = list(samples.values(terms, slope, points))
    for k in range(len(points) - 1 if len(terms.variables(f)) == 1 else 0):
        if slopes[k] < 0 and not slopes[k + 1] < 0:
            low, high = points[k][x], points[k + 1][x]
            for _ in range(40):
                middle = (low + high) / 2
                falling = (
                    samples.value(terms, slope, samples.moved(terms, points[k], x, middle)) < 0
                )
                low, high = (middle, high) if falling else (low, middle)
            yield samples.fraction(low)


def _above_tangent(
    effort: Effort, scope: Scope, f: Polynomial, slope: Polynomial, x: int
) -> Known | None:
    """A convex function is above its tangent, which next to the minimum is nearly level."""
    terms, brief = scope.terms, effort.deeper(2)
    near = next(_minima(scope, f, slope, x), None)
    if near is None or -1 in scope.signs(terms.derivative(slope, x)):
        return None
    for digits in (1, 2, 4, 7):
        at = constant(near.limit_denominator(10**digits))
        line = terms.substituted(f, x, at) + terms.substituted(slope, x, at) * (symbol(x) - at)
        if scope.signs(line) == {1} and (level := scope.on_box(line, True)):
            excess = from_anchor(scope, f - line, x, at, False, brief.prove, brief.prove)
            return excess and scope.sum(excess, level)
    return None


def _range(scope: Scope, x: int) -> list[Fraction | None]:
    return [limit and limit.value for limit in (scope.bounds().of(x, side) for side in (1, -1))]


def _clear(scope: Scope, f: Polynomial, x: int, side: int) -> bool:
    """Whether x ends on this side, and f is defined and positive there."""
    ends = [end for way, end in scope.ends(x) if way == side]
    bounded = scope.bounds().of(x, side) is not None
    return bounded and all(signs_at(scope, f, x, end) == {1} for end in ends)


def _cut_off(
    effort: Effort, scope: Scope, f: Polynomial, strict: bool, x: int, side: int
) -> Known | None:
    """Prove f by derivatives next to an end where it is tight or unbounded, and then the rest."""
    end, other = _range(scope, x)[::side]
    if end is not None and other is not None:
        places = [end + (other - end) / 2**k for k in (1, 2, 4, 7)]
    elif end is not None:
        places = [end + side * Fraction(2) ** k for k in (2, 0, -2, -5)]
    else:
        start = side * ceil(side * (other or 0))
        places = [Fraction(start - side * k) for k in (1, 2, 4, 16, 256, 10**4, 10**7, 10**12)]
    attempts = effort.width + 1
    for at in places:
        question = constant(side) * (constant(at) - symbol(x))
        near = scope.inner(("<", question))
        narrowed = near.projected(scope.terms.variables(f))
        if not (scope.signs(question) >= {1, -1} and narrowed.points(f)):
            continue
        known = narrowed.on_box(f, strict)
        chosen = [] if known else plans(effort.deeper(), narrowed, f, strict)[: effort.width]
        if known := known or carry_out(narrowed, f, chosen):
            far = scope.inner(near.given[-1].constraint.negated())
            rest = effort.deeper().prove(far, f, strict)
            return rest and scope.either(near.given[-1], known, rest)
        if chosen and not (attempts := attempts - 1):
            break
    return None


def _subdivide(effort: Effort, scope: Scope, f: Polynomial, halvings: int) -> Known | None:
    """Where f is clear of zero, small boxes do. A piece on which it is monotone needs one end."""
    terms, variables = scope.terms, scope.terms.variables(f)
    effort.budget.spend(5 + len(f.terms))
    if known := scope.on_box(f, True):
        return known
    if not variables or not halvings or scope.signs(f) != {1}:
        return None
    scope, brief = scope.projected(variables), effort.deeper(1)

    def rest(scope: Scope, f: Polynomial, _: bool = True) -> Known | None:
        return _subdivide(effort, scope, f, halvings - 1)

    spreads: dict[int, tuple[float, Fraction]] = {}
    for x in variables:
        slope, (low, high) = terms.derivative(f, x), _range(scope, x)
        if low is None or high is None:
            return None
        signs = scope.signs(slope) - {0}
        end = constant(low if 1 in signs else high)
        monotone = len(signs) == 1 and signs_at(scope, f, x, end) == {1}
        if monotone and (known := from_anchor(scope, f, x, end, True, rest, brief.prove)):
            return known
        if len(signs) == 2 and (known := _above_tangent(effort, scope, f, slope, x)):
            return known
        found = samples.values(terms, slope, scope.points(f))
        steepest = max((float(arb(abs(v).mid())) for v in found if v.is_finite()), default=0.0)
        spreads[x] = steepest * float(high - low), _middle(low, high)
    x = max(spreads, key=spreads.__getitem__)
    half = partial(rest, f=f)
    return scope.split("<", symbol(x) - constant(spreads[x][1]), half, half)


def _middle(low: Fraction, high: Fraction) -> Fraction:
    """A short fraction well inside, and on a logarithmic scale if the ends are far apart."""
    if 64 * (start := max(ceil(low), 1)) < high:
        return Fraction(2 ** ((start.bit_length() + ceil(high).bit_length()) // 2))
    centre, unit = (low + high) / 2, Fraction(2) ** (ceil(high - low).bit_length() + 1)
    while abs(round(centre / unit) * unit - centre) > (high - low) / 5:
        unit /= 2
    return round(centre / unit) * unit
