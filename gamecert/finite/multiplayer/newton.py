"""Newton's method, in floats, for the equations that make some strategies earn alike."""

import numpy as np

from gamecert.core.formula import jitable
from gamecert.finite.multiplayer.relaxation import pivot
from gamecert.finite.polymatrix.game import Array

_STEPS = 12
_SINGULAR = 1e-8


def newton(
    table: Array, shape: Array, tied: Array, movable: Array, point: Array
) -> tuple[float, Array, Array, Array]:
    """Move the `movable` probabilities of `point` until each player's `tied` strategies earn alike.

    Returns the most by which the result fails to be an equilibrium, or infinity if it is no root;
    each strategy's gain over the first tied one; the Jacobian; and the probabilities that it fixes.
    The Jacobian has a row for each tied strategy. That of the first says that Σ probabilities = 1.
    """
    players, width = point.shape
    size = players * width
    gains, jacobian = np.zeros((players, width)), np.zeros((size, size))
    unknown, tableau = np.zeros((players, width), np.bool_), np.zeros((size, size + 1))
    for _ in range(_STEPS):
        _linearise(table, shape, tied, movable, point, gains, tableau)
        residual = 0.0
        for r in range(size):
            residual = max(residual, abs(tableau[r, size]))
            for c in range(size):
                jacobian[r, c] = tableau[r, c]
        step = _move(tableau, point, unknown)
        if step > 10:
            break
        if residual < 1e-14 or step < 1e-13:
            failure = 0.0
            for player in range(players):
                for a in range(shape[player]):
                    failure = max(failure, max(gains[player, a], -point[player, a]))
            return failure if residual < 1e-12 else np.inf, gains, jacobian, unknown
    return np.inf, gains, jacobian, unknown


@jitable
def _linearise(
    table: Array,
    shape: Array,
    tied: Array,
    movable: Array,
    point: Array,
    gains: Array,
    tableau: Array,
) -> None:
    players, width = point.shape
    size, profile = players * width, np.zeros(players, np.int64)
    gains.fill(0.0)
    tableau.fill(0.0)
    for position in range(table.shape[1]):
        unplayed = 0
        for player in range(players):
            unplayed += point[player, profile[player]] == 0 and not movable[player, profile[player]]
        for i in range(players if unplayed < 2 else 0):
            for j in range(players):
                term = table[i, position]
                for other in range(players):
                    if other != i and other != j:
                        term *= point[other, profile[other]]
                if j == i:
                    gains[i, profile[i]] += term
                elif tied[i, profile[i]] and movable[j, profile[j]]:
                    tableau[i * width + profile[i], j * width + profile[j]] += term
        for player in range(players - 1, -1, -1):
            profile[player] = (profile[player] + 1) % shape[player]
            if profile[player]:
                break
    for i in range(players):
        first = 0
        while not tied[i, first]:
            first += 1
        base, level = tableau[i * width + first], gains[i, first]
        for a in range(shape[i]):
            gains[i, a] -= level
            if tied[i, a] and a != first:
                tableau[i * width + a, size] = gains[i, a]
                for c in range(size):
                    tableau[i * width + a, c] -= base[c]
        base.fill(0.0)
        base[size] = -1.0
        for a in range(shape[i]):
            base[i * width + a] = movable[i, a]
            base[size] += point[i, a]


@jitable
def _move(tableau: Array, point: Array, unknown: Array) -> float:
    """One step, by elimination with complete pivoting. Returns its length."""
    size, width, step = len(tableau), point.shape[1], 0.0
    solved_by, used = np.zeros(size, np.int64), np.zeros(size, np.bool_)  # a row, counted from 1
    while True:
        row, column, largest = -1, -1, _SINGULAR
        for r in range(size):
            for c in range(0 if used[r] else size):
                if abs(tableau[r, c]) > largest and not solved_by[c]:
                    row, column, largest = r, c, abs(tableau[r, c])
        if row < 0:
            break
        pivot(tableau, row, column)
        solved_by[column], used[row] = row + 1, True
    for c in range(size):
        unknown[c // width, c % width] = solved_by[c] > 0
        if solved_by[c]:
            point[c // width, c % width] -= tableau[solved_by[c] - 1, size]
            step = max(step, abs(tableau[solved_by[c] - 1, size]))
    return step
