"""Points that meet the hypotheses. They tell the search what is worth trying to prove.

Values are balls of many bits, since near a tight point floats would show only rounding errors.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random

from flint import arb, fmpq

from gamecert.kernel.polynomial import Polynomial
from gamecert.prover.algebra import Constraint
from gamecert.prover.calculus.terms import Terms

PRECISION = 256

Point = dict[int, arb]
"""The values of the variables, and of each other symbol once it has been worked out."""

_NEAR = [1e-7, 1e-5, 1e-3, 0.004, 0.01, 0.02, 0.035]
_SHARES = [*_NEAR, *(k / 24.1 + 0.002 for k in range(2, 23)), *(1 - t for t in reversed(_NEAR))]
_DISTANCES = [1e-7, 1e-5, 1e-3, *(1.37**k for k in range(-14, 17)), 400, 2e3, 1e4, 1e6, 1e9, 1e14]
_POINTS = 70
_TINY = 1e-6


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def fraction(value: arb) -> Fraction:
    mantissa, exponent = value.mid().man_exp()
    return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)


def sign(value: arb) -> int | None:
    """0 if the ball holds zero, and None if the term is not defined."""
    return (value > 0) - (value < 0) if value.is_finite() else None


def values(terms: Terms, polynomial: Polynomial, points: Sequence[Point]) -> Iterator[arb]:
    summands = [(m, ball(c)) for m, c in polynomial.terms.items()]
    symbols = sorted({s for m in polynomial.terms for s in m})
    for point in points:
        for s in symbols:
            if s not in point:
                point[s] = _symbol_value(terms, s, point)
        result = arb(0)
        for m, term in summands:
            for s in m:
                term = term * point[s]
            result += term
        yield result


def value(terms: Terms, polynomial: Polynomial, point: Point) -> arb:
    return next(values(terms, polynomial, [point]))


def signs(terms: Terms, polynomial: Polynomial, points: Sequence[Point]) -> set[int]:
    """The signs that are seen. Far out, a ball may hold zero only for want of bits."""
    return {
        found
        for point, at in zip(points, values(terms, polynomial, points), strict=True)
        if (found := sign(at)) is not None
        if found or all(_TINY < abs(v) < 1 / _TINY or v.is_zero() for v in point.values())
    }


def _symbol_value(terms: Terms, number: int, point: Point) -> arb:
    kind = terms.kind(number)
    if kind == "variable":
        return arb(0.61803 + number % 7 / 5)  # No hypothesis mentions it.
    at = value(terms, terms.argument(number), point)
    if kind == "sqrt":
        return at.sqrt() if at < 0 else at.nonnegative_part().sqrt()
    return at.exp() if kind == "exp" else at.log() if kind == "ln" else 1 / at


def moved(terms: Terms, point: Point, x: int, to: arb) -> Point:
    return {s: v for s, v in point.items() if x not in terms.within(s)} | {x: to}


def sample(
    terms: Terms,
    constraints: Sequence[Constraint],
    ranges: Mapping[int, tuple[Fraction | None, Fraction | None]],
) -> list[Point]:
    """In one variable, an ascending grid. In more, each is drawn between its bounds in turn."""

    def nonlinear(x: int) -> int:
        mentions = (c for c in constraints if x in terms.variables(c.polynomial))
        return sum(terms.linear(c.polynomial, x) is None for c in mentions)

    order = sorted(ranges, key=nonlinear, reverse=True)
    last: dict[int, list[Constraint]] = {x: [] for x in order}
    for constraint in constraints:
        if variables := terms.variables(constraint.polynomial):
            last[max(variables, key=order.index)].append(constraint)
    lines = {x: [line for c in last[x] if (line := terms.linear(c.polynomial, x))] for x in order}

    def interval(x: int, point: Point) -> tuple[arb | None, arb | None]:
        low, high = (None if end is None else ball(end) for end in ranges[x])
        for offset, slope in lines[x]:
            steepness = value(terms, slope, point)
            end = -value(terms, offset, point) / steepness
            if steepness > 0 and (low is None or end > low):
                low = end
            if steepness < 0 and (high is None or end < high):
                high = end
        return low, high

    def admitted(x: int, point: Point) -> bool:
        signs = ((c.relation, sign(value(terms, c.polynomial, point))) for c in last[x])
        return all(s == 1 or (s == 0 and relation != "<") for relation, s in signs)

    if len(order) == 1:
        [x] = order
        return [{x: at} for at in _grid(*interval(x, {})) if admitted(x, {x: at})]
    random, points = Random(0), list[Point]()
    for attempt in range(6 * _POINTS):
        point: Point = {}
        for x in order:
            point[x] = _draw(random, *interval(x, point), 0.05 if attempt % 6 else 0.8)
            if not admitted(x, point):
                break
        else:
            points.append(point)
            if len(points) == _POINTS or not order:
                break
    return points


def _grid(low: arb | None, high: arb | None) -> list[arb]:
    if low is not None and high is not None:
        return [low, *(low + (high - low) * share for share in _SHARES), high]
    above = [] if high is not None else [(low or 0) + arb(d) for d in _DISTANCES]
    below = [] if low is not None else [(high or 0) - arb(d) for d in reversed(_DISTANCES)]
    return [*below, low if low is not None else high if high is not None else arb(0), *above]


def _draw(random: Random, low: arb | None, high: arb | None, at_end: float) -> arb:
    way = random.random()
    if random.random() < at_end and (ends := [end for end in (low, high) if end is not None]):
        return random.choice(ends)
    if low is not None and high is not None:
        share = random.random() if way < 0.7 else 10 ** random.uniform(-4, -0.7)
        return low + (high - low) * (share if random.random() < 0.5 else 1 - share)
    distance = arb(10 ** (random.uniform(-1, 0.6) if way < 0.7 else random.uniform(-3, 2.5)))
    if low is not None:
        return low + distance
    return high - distance if high is not None else distance * random.choice((-1, 1))
