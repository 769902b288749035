"""Sets of mixed profiles that are a product of simplices, one for each player.

Payoffs are multilinear, so on such a *cell* they are weighted means of their values at its
*corners*, which take one vertex from each simplex. Corners are in lexicographic order.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from operator import mul, sub
from typing import NamedTuple

from gamecert.kernel.checkers.long_numbers import whole
from gamecert.kernel.reading import require


class Simplex(NamedTuple):
    """Each vertex has a whole number for each strategy, and these add up to `total` > 0."""

    vertices: list[list[int]]
    total: int

    @classmethod
    def above(cls, lower: Sequence[Fraction], free: Sequence[int]) -> "Simplex":
        """Where the free strategies get at least `lower`, and the others exactly that."""
        weights, total = whole(lower)
        spare = total - sum(weights)
        require(spare > 0 if free else spare == 0, "the probabilities cannot add up to 1")
        raised = [[w + spare * (a == b) for b, w in enumerate(weights)] for a in free]
        return cls(raised or [weights], total)

    def bounds(self, strategy: int) -> tuple[Fraction, Fraction]:
        weights = [vertex[strategy] for vertex in self.vertices]
        return Fraction(min(weights), self.total), Fraction(max(weights), self.total)

    def halves(self, first: int, second: int) -> list["Simplex"]:
        """Cut at the middle of an edge. The first half keeps the first vertex."""
        middle = list(map(sum, zip(self.vertices[first], self.vertices[second], strict=True)))
        doubled = [[2 * weight for weight in vertex] for vertex in self.vertices]
        return [
            Simplex([*doubled[:lost], middle, *doubled[lost + 1 :]], 2 * self.total)
            for lost in (second, first)
        ]


Cell = list[Simplex]


def at_corners(cell: Cell, player: int, payoffs: list[int], own: list[list[int]]) -> list[int]:
    """At each corner, a combination of what the player's strategies earn against the others.

    `own` has its weights for each of the player's vertices. The result is multiplied by the
    product of all the totals, whoever the player is.
    """
    axes = [simplex.vertices for simplex in cell]
    axes[player] = [[weight * cell[player].total for weight in row] for row in own]
    for rows in reversed(axes):  # Each pass sums out the last axis, and puts the new one first.
        count, result = len(rows[0]), []
        for row in rows:
            weights = [weight for weight in row if weight]
            parts = [payoffs[a::count] for a, weight in enumerate(row) if weight]
            if len(parts) > 1:
                result += [sum(map(mul, weights, terms)) for terms in zip(*parts, strict=True)]
            else:
                weight = sum(weights)
                result += [weight * x for x in parts[0]] if parts else [0] * (len(payoffs) // count)
        payoffs = result
    return payoffs


def interval_newton(cell: Cell, equations: list[list[int]]) -> tuple[int, bool]:
    """Tests multilinear equations, which are given by their values at the corners.

    The coordinates t are the weights of each simplex's vertices but the first. The equations are
    combined into equivalent ones, g, whose Jacobian at the centre is the identity on some of the
    coordinates. The others are parameters. Then t − g(t) must be a contraction on the whole cell,
    so for given parameters there is at most one root.

    Returns the number of parameters, and whether the contraction maps a small cube about the centre
    into itself. Then the inside of the cell has a root for all parameters near the centre's.
    """
    sizes = [len(simplex.vertices) for simplex in cell]
    corners = prod(sizes)
    # A partial derivative at a corner is the difference between two ends of an edge through it.
    edges = []
    for player, size in enumerate(sizes):
        stride = prod(sizes[player + 1 :])
        starts = [c - c // stride % size * stride for c in range(corners)]
        edges += [([c + vertex * stride for c in starts], starts) for vertex in range(1, size)]

    def slopes(values: list[int], coordinate: int) -> list[int]:
        ends, starts = (map(values.__getitem__, places) for places in edges[coordinate])
        return list(map(sub, ends, starts))

    # A row is `corners` times the gradient at the centre, and then the values.
    width = len(edges)
    rows = [[sum(slopes(values, t)) for t in range(width)] + values for values in equations]
    unknowns, unit = _eliminate(rows, width)
    contraction = residual = 0
    for r, own in unknowns.items():  # g is the row's values times corners / unit.
        values = rows[r][width:]
        terms = [
            [abs(unit * (t == own) - corners * slope) for slope in slopes(values, t)]
            for t in unknowns.values()
        ]
        contraction = max(contraction, *map(sum, zip(*terms, strict=True)))
        residual = max(residual, abs(sum(values)))
    require(contraction < abs(unit), "the interval Newton test does not contract")
    # The cube's radius is 1 / max(sizes)², which keeps every vertex's weight positive.
    return width - len(unknowns), residual * max(sizes) ** 2 < abs(unit) - contraction


def _eliminate(rows: list[list[int]], width: int) -> tuple[dict[int, int], int]:
    """Gauss–Jordan with Bareiss's exact divisions, and pivots in the first `width` columns.

    Returns each pivot row's column, and the value of all the pivots. Other rows must vanish.
    """
    pivots, unit = {}, 1
    for r in range(len(rows)):
        top = rows[r]
        if not any(top[:width]):
            require(not any(top), "an equation neither has an unknown nor follows from the others")
            continue
        pivots[r] = column = max(range(width), key=lambda t: abs(top[t]))
        for other, row in enumerate(rows):
            if other != r:
                pairs = zip(row, top, strict=True)
                rows[other] = [(a * top[column] - row[column] * b) // unit for a, b in pairs]
        unit = top[column]
    return pivots, unit
