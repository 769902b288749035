"""Weights under which constraints are homogeneous, and equations that only fix a scale."""

from collections.abc import Sequence
from typing import NamedTuple

from gamecert.prover.sos.elimination import Roots, restated
from gamecert.prover.sos.proofs import Fact, Term, consequence
from gamecert.prover.sos.ring import Poly, terms, variables_of, weight_of, weighted
from gamecert.prover.sos.signs import Signs

UNIT = 4
"""The weight of a variable. A root weighs half its radicand, and roots may nest."""


def weights_for(size: int, roots: Roots) -> list[int]:
    weights = [UNIT] * size
    for root in sorted(roots, reverse=True):
        weights[root] = -(-weight_of(roots[root][1], weights) // 2)
    return weights


class Scale(NamedTuple):
    """An equation `high = low`, where both are forms, and `high` weighs `step` more."""

    equation: Fact
    high: Poly
    low: Term
    step: int
    weights: Sequence[int]


def scales(facts: Sequence[Fact], roots: Roots) -> list[Scale]:
    """The equations that fix the scale of the variables, such as a + b + c = 1."""
    found, signs = [], Signs(facts)
    weights = weights_for(facts[0].polynomial.context().nvars(), roots)
    for equation in sorted(facts, key=lambda fact: fact.polynomial.total_degree()):
        p = equation.polynomial
        if equation.relation == "=" and not set(variables_of(p)) & set(roots):
            parts = by_weight(p, weights)
            if len(parts) == 2:
                (light, low), (heavy, high) = sorted(parts.items())
                size = signs.size(low)
                if size and size.strict:
                    high *= -1 if low == size.value() else 1
                    found.append(Scale(equation, high, size, heavy - light, weights))
    return found


def homogenised(facts: Sequence[Fact], scale: Scale) -> list[Fact] | None:
    """Trade the equation for homogeneity: light terms are multiplied by powers of high/low."""
    equation, high, size, step, weights = scale
    low = size.value() * high**0
    result = [consequence("<", high, [size], [((high - low) / equation.polynomial, equation)])]
    for fact in facts:
        levels = by_weight(fact.polynomial, weights)
        gaps = {weight: max(levels) - weight for weight in levels}
        if any(gap % step for gap in gaps.values()):
            return None
        most = max(gaps.values()) // step
        if most and not low.is_constant() and fact.relation == "=" and fact is not equation:
            return None
        if not most:
            result.append(fact)
        elif fact is not equation:
            new = sum(
                levels[w] * high ** (gap // step) * low ** (most - gap // step)
                for w, gap in gaps.items()
            )
            multiple = (new - fact.polynomial * low**most) / equation.polynomial, equation
            result.append(restated(fact, new, size.power(most), [multiple]))
    return result


def by_weight(polynomial: Poly, weights: Sequence[int]) -> dict[int, Poly]:
    levels: dict[int, dict[tuple[int, ...], object]] = {}
    for powers, value in terms(polynomial):
        levels.setdefault(weighted(powers, weights), {})[powers] = value
    return {weight: polynomial.context().from_dict(part) for weight, part in levels.items()}
