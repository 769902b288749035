"""The supports on which floats and Newton's method cannot decide, because of ties."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import chain, compress, product
from typing import Any

import numpy as np

from gamecert.core.watch import Watch
from gamecert.finite.exact_text import long_text
from gamecert.finite.multiplayer.roots import FINEST_GRID, TOLERANCE, Payoffs, Refined
from gamecert.finite.normal_form import whole_numbers
from gamecert.finite.polymatrix.game import Array

_RANDOM_STARTS = 5


def exact_relaxation(
    payoffs: Payoffs, played: Array, watch: Watch, broken: Collection[tuple[int, int]] = ()
) -> list[list[Any]] | Refined:
    """The linear program of `relaxation`, exactly, with every profile of the support drawn.

    Gives the terms that exclude the support, or else the marginals of a solution. Where the
    equations are linear, as in a market, those are an equilibrium.

    With `broken`, one of those (player, strategy) must earn less than the best. Then the terms
    show that none can.
    """
    from gamecert.lp.exact import Constraint, Infeasible, maximise

    supports = [np.flatnonzero(own).tolist() for own in played]
    profiles, terms, constraints = list(product(*supports)), [], []
    for player, table in enumerate(payoffs.whole):
        for (vertex, old), new in product(enumerate(supports[player]), range(table.shape[player])):
            gains = {
                s: table[(*s[:player], new, *s[player + 1 :])] - table[s]
                for s in profiles
                if s[player] == old
            }
            if max(gains.values()) > 0:  # Each profile's weight is 1 more than its variable.
                terms.append([player, vertex, old, new])
                constraints.append(Constraint(gains, -sum(gains.values())))
    marks = [(player, new) in broken for player, _, _, new in terms]
    if broken:
        rows = [row.coefficients for row in compress(constraints, marks)]
        summed = {s: sum(row.get(s, 0) for row in rows) for s in profiles}
        constraints.append(Constraint(summed, -1 - sum(summed.values())))
    try:
        extra = maximise(dict.fromkeys(profiles, -1), constraints, watch=watch).primal
    except Infeasible as proof:
        weights = whole_numbers(proof.multipliers)[0]
        pairs = [
            (term, w + mark * weights[-1])
            for term, mark, w in zip(terms, marks, weights, strict=False)
        ]
        return [[*term, long_text(weight)] for term, weight in pairs if weight]
    total = len(profiles) + sum(extra.values())
    values = [[Fraction(0)] * count for count in payoffs.shape]
    for profile, weight in extra.items():
        for player, own in enumerate(profile):
            values[player][own] += (1 + weight) / total
    return payoffs.exact(values)


def candidates(
    payoffs: Payoffs, played: Array, starts: list[Array], thorough: bool
) -> Iterator[Refined]:
    """Likely equilibria on the support, from its centre and from `starts`.

    A thorough search also starts from random points, near those and anywhere.
    """
    starts = [played / played.sum(axis=1, keepdims=True), *starts]
    yield _simplest(payoffs, starts[0])
    draws = np.random.default_rng(0).random((_RANDOM_STARTS * thorough, *played.shape)) - 0.5
    nearby = (
        abs(start + draw * size) for size in (1e-4, -1e-4, 2) for draw in draws for start in starts
    )
    for weights in chain(starts, nearby):
        start = (weights + 1e-9) * played
        root = payoffs.newton(start / start.sum(axis=1, keepdims=True), played, played)
        if root.failure > TOLERANCE:
            continue
        support, tied = root.point > TOLERANCE, payoffs.best_replies(root)
        root = payoffs.newton(root.point * support, tied, support)
        for grid in (2, 12, 3 << 8, FINEST_GRID):  # The simplest values for what is left free.
            point = np.where(root.unknown, root.point, np.round(root.point * grid) / grid)
            fixed = payoffs.newton(point, tied, root.unknown)
            inside = fixed.failure < TOLERANCE and fixed.point[support].min() > TOLERANCE
            if inside and (payoffs.best_replies(fixed) == tied).all():
                yield from filter(None, [payoffs.refine(fixed)])
                break
    yield from (_simplest(payoffs, start) for start in starts[1:])


def _simplest(payoffs: Payoffs, point: Array) -> Refined:
    rows = (row[:count].tolist() for row, count in zip(point, payoffs.shape, strict=True))
    return payoffs.exact([[Fraction(x).limit_denominator(200) for x in row] for row in rows])
