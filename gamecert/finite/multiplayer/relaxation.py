"""Shows by a linear program that a cell holds no equilibrium.

A cell's *corners* take one vertex from each player's simplex.
An equilibrium in it is a product distribution over the corners in which, at each vertex, no
strategy beats one that is played. The program asks for any such distribution. If there is none,
Farkas's lemma gives weighted gains from deviating whose sum is positive at every corner.
"""

import numpy as np

from gamecert.core.formula import jitable
from gamecert.finite.polymatrix.game import Array

_UNSIGNED = 0x7FFFFFFF  # An index that cannot be negative needs no test for wrapping around.
_ZERO = 1e-9
_SAFE_MARGIN = 1e-12
"""Far above the rounding in a sum of gains, so that the kernel finds the same signs."""


def relax(
    table: Array, shape: Array, vertices: Array, counts: Array, played: Array, point: Array
) -> tuple[float, Array]:
    """A positive margin and the terms that exclude the cell, or 0 and a likely `point` in it.

    A term is a player, a vertex, the strategy left, the strategy taken and a weight.
    """
    gains, terms = _constraints(table, shape, vertices, counts, played)
    rows, corners = gains.shape
    # Row r says: basic[r] + Σ tableau[r, c]·free[c] = its last entry. Corners are numbered first,
    # and then the slacks. The last constraint makes the corners' probabilities add up to 1.
    tableau, units = np.zeros((rows + 1, corners + 1)), np.zeros(rows)
    is_equation = np.zeros(corners + rows + 1, np.bool_)
    for r in range(rows):
        for c in range(corners):
            units[r] = max(units[r], abs(gains[r, c]))
        units[r] = max(units[r], 1e-7)
        for c in range(corners):
            tableau[r, c] = gains[r, c] / units[r]
        is_equation[corners + r] = terms[r, 4] != 0
    for c in range(corners + 1):
        tableau[rows, c] = 1.0
    is_equation[corners + rows] = True
    basic, free = np.arange(corners, corners + rows + 1), np.arange(corners)
    stuck = _seek_feasible(tableau, basic, free, is_equation)
    if stuck >= 0:
        sign = 1.0 if tableau[stuck, corners] < 0 else -1.0
        for r in range(rows):
            terms[r, 4] = sign / units[r] if basic[stuck] == corners + r else 0.0
        for c in range(corners):
            r = free[c] - corners
            if 0 <= r < rows:
                weight = sign * tableau[stuck, c] / units[r]
                terms[r, 4] = weight if is_equation[free[c]] else max(weight, 0.0)
        margin = _margin(gains, terms)
        if margin > _SAFE_MARGIN:
            return margin, terms
    _marginals(tableau, basic, vertices, counts, point)
    return 0.0, terms


@jitable
def pivot(tableau: Array, row: int, column: int) -> None:
    """Exchange a basic variable for a free one."""
    inverse, tableau[row, column] = 1 / tableau[row, column], 1.0
    chosen = tableau[row]
    for c in range(len(chosen)):
        chosen[c] *= inverse
    for r in range(len(tableau)):
        line = tableau[r]
        factor = line[column]
        if r != row and factor != 0:
            line[column] = 0.0
            for c in range(len(line)):
                line[c] -= factor * chosen[c]


@jitable
def _constraints(
    table: Array, shape: Array, vertices: Array, counts: Array, played: Array
) -> tuple[Array, Array]:
    """For each vertex, each strategy's gain over one that is played there, at every corner.

    A term's last entry is 1 where both strategies are played, so that the gain is 0.
    """
    rows, corners = 0, 1
    for player in range(len(shape)):
        rows, corners = rows + counts[player] * (shape[player] - 1), corners * counts[player]
    gains, terms, row, after = np.zeros((rows, corners)), np.empty((rows, 5)), 0, corners
    for player in range(len(shape)):
        count, strategies = counts[player], shape[player]
        after //= count
        earnings = earnings_at(table, shape, vertices, counts, player)
        for vertex in range(count):
            old = 0
            while vertices[player, vertex, old] == 0:
                old += 1
            for new in range(strategies):
                if new != old:
                    for before in range(corners // count // after):
                        start, first = (before * count + vertex) * after, before * strategies
                        for k in range(after):
                            gains[row, start + k] = (
                                earnings[(first + new) * after + k]
                                - earnings[(first + old) * after + k]
                            )
                    terms[row, 0], terms[row, 1], terms[row, 2] = player, vertex, old
                    terms[row, 3], terms[row, 4] = new, played[player, new]
                    row += 1
    return gains, terms


@jitable
def earnings_at(table: Array, shape: Array, vertices: Array, counts: Array, player: int) -> Array:
    """The player's table, with each other player's vertices in place of its strategies."""
    # Each turn takes the first axis and puts it last, so that the inner loop is always long.
    values, size, source = np.empty(2 * table.shape[1]), table.shape[1], 0
    for k in range(size):
        values[k] = table[player, k]
    for other in range(len(shape)):
        count = shape[other] if other == player else counts[other]
        rest, target = size // shape[other], table.shape[1] - source
        for k in range(rest * count):
            values[(target + k) & _UNSIGNED] = 0.0
        for vertex in range(count):
            for a in range(shape[other]):
                weight = 1.0 * (a == vertex) if other == player else vertices[other, vertex, a]
                for k in range(rest if weight != 0 else 0):
                    term = weight * values[(source + a * rest + k) & _UNSIGNED]
                    values[(target + k * count + vertex) & _UNSIGNED] += term
        size, source = rest * count, target
    return values[source : source + size]


@jitable
def _seek_feasible(tableau: Array, basic: Array, free: Array, is_equation: Array) -> int:
    """The dual simplex method with no objective. Returns a row that cannot be met, or else −1."""
    last = len(free)
    usable = np.ones(last)  # A factor in place of a branch, which no processor could predict.
    for _ in range(4 * len(basic) + 10):
        row, steepest = -1, 0.0
        for r in range(len(basic)):
            value = tableau[r, last]
            if value < -_ZERO or (value > _ZERO and is_equation[basic[r]]):
                sign, largest, length = 1.0 if value > 0 else -1.0, 0.0, 0.0
                for c in range(last):
                    entry = max(sign * tableau[r, c], 0.0) * usable[c]
                    largest, length = max(largest, entry), length + entry * entry
                if largest <= _ZERO:
                    return r
                if value * value > steepest * length:
                    row, steepest = r, value * value / length
        if row < 0:
            break
        sign, column, largest = 1.0 if tableau[row, last] > 0 else -1.0, 0, 0.0
        for c in range(last):
            if sign * tableau[row, c] * usable[c] > largest:
                column, largest = c, sign * tableau[row, c]
        usable[column] = 0.0 if is_equation[basic[row]] else 1.0
        pivot(tableau, row, column)
        basic[row], free[column] = free[column], basic[row]
    return -1


@jitable
def _margin(gains: Array, terms: Array) -> float:
    """Scale the weights to a total size of 1. Returns their least sum at any corner."""
    total, least, sums = 1e-300, np.inf, np.zeros(gains.shape[1])
    for r in range(len(terms)):
        total += abs(terms[r, 4])
    for r in range(len(terms)):
        terms[r, 4] /= total
        for c in range(len(sums)):
            sums[c] += terms[r, 4] * gains[r, c]
    for c in range(len(sums)):
        least = min(least, sums[c])
    return least


@jitable
def _marginals(tableau: Array, basic: Array, vertices: Array, counts: Array, point: Array) -> None:
    corners, total = tableau.shape[1] - 1, 1e-300
    for r in range(len(basic)):
        total += max(tableau[r, corners], 0.0) if basic[r] < corners else 0.0
    point.fill(0.0)
    for r in range(len(basic)):
        corner, share = basic[r], tableau[r, corners] / total
        if corner < corners and share > 0:
            for player in range(len(counts) - 1, -1, -1):
                for a in range(point.shape[1]):
                    point[player, a] += share * vertices[player, corner % counts[player], a]
                corner //= counts[player]
