"""Gathers logarithms into those of ratios, and removes them by exp or by a tangent."""

from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from gamecert.kernel.polynomial import ONE, Polynomial, constant, product, symbol
from gamecert.prover.algebra import coefficients, symbols_of
from gamecert.prover.calculus.algebraic import is_algebraic
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.known import Known, times
from gamecert.prover.calculus.normal import vanishes
from gamecert.prover.calculus.scope import Scope

_MAX_POWER = 16


class Ratio(NamedTuple):
    """weight·ln(top/bottom), where the weight is not negative."""

    weight: Polynomial
    top: Polynomial
    bottom: Polynomial


def _ratios(scope: Scope, term: Polynomial) -> tuple[list[Ratio], Polynomial] | None:
    """Logarithms whose coefficients are proportional go together. The rest has none that varies."""
    terms, groups = scope.terms, dict[Polynomial, dict[int, Fraction]]()
    logarithms = [s for s in symbols_of([term]) if terms.kind(s) == "ln"]
    if any(sum(s in logarithms for s in m) > 1 for m in term.terms):
        return None
    for s in logarithms:
        coefficient = coefficients(term, s)[1]
        lead = coefficient.terms[max(coefficient.terms)]
        groups.setdefault(coefficient * constant(1 / lead), {})[s] = lead
    found, rest = [], term
    for weight, leads in groups.items():
        if len(groups) > 1 and not any(map(terms.varies, leads)):
            continue
        shares = leads.values()
        unit = Fraction(gcd(*(c.numerator for c in shares)), lcm(*(c.denominator for c in shares)))
        signs = scope.signs(weight)
        if max(map(abs, shares)) > _MAX_POWER * unit or {1, -1} <= signs:
            return None
        unit = -unit if -1 in signs else unit
        powers = [(terms.argument(s), int(lead / unit)) for s, lead in leads.items()]
        top, bottom = (product(a ** max(way * k, 0) for a, k in powers) for way in (1, -1))
        found.append(Ratio(weight * constant(unit), top, bottom))
        for s, lead in leads.items():
            rest -= weight * constant(lead) * symbol(s)
    return found, rest


def by_exponentials(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    """One ratio, alone or with a rest whose exponential may cancel, as in ln(eˣ + eʸ) − x."""
    terms = scope.terms
    ratios, rest = _ratios(scope, term) or ([], term)
    if len(ratios) != 1:
        return None
    [(weight, top, bottom)] = ratios
    if rest.terms:
        if not any(terms.kind(s) == "exp" for s in symbols_of([top, bottom])):
            return None
        effort = effort.deeper(0)
        top *= terms.apply("exp", terms.quotient(rest, weight))
    a, b, size = map(scope.prove, (bottom, top, weight))
    gap = a and b and size and effort.prove(scope, top - bottom, strict)
    if not (a and b and size and gap):
        return None
    rise = scope.increasing("ln", bottom, top, gap, (a, b))
    same = vanishes(scope, term - weight * rise.polynomial)
    return same and scope.sum(times(rise, size), equal=[(ONE, same)])


def by_tangents(effort: Effort, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
    """ln r ≥ 1 − 1/r for each ratio r, or else for its square root, which is sharper."""
    terms = scope.terms
    ratios, rest = _ratios(scope, term) or ([], term)
    parts = [rest, *(part for ratio in ratios for part in ratio)]
    for power in (1, 2) if ratios and all(is_algebraic(scope, part) for part in parts) else ():
        pairs = [
            [side if power == 1 else terms.apply("sqrt", side) for side in ratio[1:]]
            for ratio in ratios
        ]
        weights = [
            terms.quotient(constant(power) * ratio.weight, top)
            for ratio, (top, _) in zip(ratios, pairs, strict=True)
        ]
        lower = rest
        for weight, (top, bottom) in zip(weights, pairs, strict=True):
            lower += weight * (top - bottom)
        if -1 in scope.signs(lower) or not (bound := effort.deeper(1).prove(scope, lower, strict)):
            continue
        summands = [times(bound)]
        for weight, (top, bottom) in zip(weights, pairs, strict=True):
            a, b, size = scope.prove(bottom), scope.prove(top), scope.prove(weight, False)
            if not (a and b and size):
                return None
            gap = bottom - top - top * (terms.apply("ln", bottom) - terms.apply("ln", top))
            tangent = scope.follows("<=", gap, (a, b), [scope.fact("ln_tangent", bottom, top)])
            summands.append(times(tangent, size))
        same = vanishes(scope, term - scope.sum(*summands).polynomial)
        return same and scope.sum(*summands, equal=[(ONE, same)])
    return None
