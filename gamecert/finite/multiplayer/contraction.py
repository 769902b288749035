"""What `interval_newton` in the kernel will find around a root, in floats."""

import numpy as np

from gamecert.core.formula import jitable
from gamecert.finite.multiplayer.relaxation import earnings_at, pivot
from gamecert.finite.polymatrix.game import Array


def contraction(table: Array, shape: Array, tied: Array, point: Array, radius: float) -> float:
    """The greatest norm of I − J⁻¹·J(corner), where J is the Jacobian at the cell's centre.

    The cell has the mixtures on `tied` that are nowhere more than `radius` below `point`.
    """
    players, width = point.shape
    counts, supports = np.zeros(players, np.int64), np.zeros((players, width), np.int64)
    vertices = np.zeros((players, width, width))
    size, corners = 0, 1
    for player in range(players):
        for a in range(shape[player]):
            if tied[player, a]:
                supports[player, counts[player]] = a
                counts[player] += 1
        for vertex in range(counts[player]):
            for k in range(counts[player]):
                a, step = supports[player, k], counts[player] - 1 if k == vertex else -1
                vertices[player, vertex, a] = point[player, a] + radius * step
        size, corners = size + counts[player] - 1, corners * counts[player]
    equations, row, after = np.empty((size, corners)), 0, corners
    for player in range(players):
        count, after = counts[player], after // counts[player]
        earnings = earnings_at(table, shape, vertices, counts, player)
        for k in range(1, count):
            gap = (supports[player, k] - supports[player, 0]) * after
            for corner in range(corners):
                before = corner // after // count * shape[player] + supports[player, 0]
                first = before * after + corner % after
                equations[row, corner] = earnings[first + gap] - earnings[first]
            row += 1
    return _greatest_error(_slopes(equations, counts))


@jitable
def _slopes(equations: Array, counts: Array) -> Array:
    """By equation, edge from a player's first vertex, and corner."""
    size, corners = equations.shape
    slopes, edge, after = np.empty((size, size, corners)), 0, corners
    for count in counts:
        after //= count
        for vertex in range(1, count):
            for corner in range(corners):
                first = corner - corner // after % count * after
                for row in range(size):
                    rise = equations[row, first + vertex * after] - equations[row, first]
                    slopes[row, edge, corner] = rise
            edge += 1
    return slopes


@jitable
def _greatest_error(slopes: Array) -> float:
    """Eliminates the mean Jacobian, with every corner's beside it."""
    size, _, corners = slopes.shape
    tableau, used = np.zeros((size, size + size * corners)), np.zeros(size, np.int64)
    for row in range(size):
        for edge in range(size):
            for corner in range(corners):
                tableau[row, edge] += slopes[row, edge, corner] / corners
                tableau[row, size + corner * size + edge] = slopes[row, edge, corner]
    for edge in range(size):
        best, largest = -1, 0.0
        for row in range(size):
            if not used[row] and abs(tableau[row, edge]) > largest:
                best, largest = row, abs(tableau[row, edge])
        if best < 0:
            return np.inf
        pivot(tableau, best, edge)
        used[best] = edge + 1
    greatest = 0.0
    for row in range(size):
        for start in range(size, tableau.shape[1], size):
            norm = 0.0
            for edge in range(size):
                norm += abs(tableau[row, start + edge] - (edge + 1 == used[row]))
            greatest = max(greatest, norm)
    return greatest
