"""One equilibrium of a two-player game: guessed in floats, and then worked out exactly.

With positive payoffs A and B, an equilibrium is, up to scale, a vertex x of {x ≥ 0: Bᵀx ≤ 1} and a
vertex y of {y ≥ 0: Ay ≤ 1} such that each strategy is unplayed or has a tight constraint.
"""

import random
from collections.abc import Collection
from fractions import Fraction
from itertools import combinations, count
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from gamecert.core.watch import Watch
from gamecert.finite.mixtures import Equilibrium, Mixture, pure_profile
from gamecert.finite.normal_form import NormalForm, whole_numbers
from gamecert.finite.polymatrix.game import Array

_FIRST_PATH = 20
"""The pivots allowed on the first path. A long one is given up for the next label's."""
_FLOAT_PATHS = 400
_SUBGAMES = 3000


def matrix(game: NormalForm, player: int) -> Array:
    return np.array(game.whole_payoffs(player), object).reshape(game.shape)


def minimax(payoffs: Array, watch: Watch) -> tuple[Mixture, Mixture]:
    """Optimal strategies of a zero-sum game of whole numbers, by a linear program."""
    from gamecert.lp.highs import optimal_basis

    positive, (rows, columns) = _positive(payoffs), payoffs.shape
    entries = (positive / positive.max()).astype(float).ravel()
    sparse = entries, np.tile(np.arange(columns), rows), np.arange(rows + 1) * columns
    tight, basic = optimal_basis(sparse, [1] * rows, [1] * columns, watch, "simplex")
    # The dual's constraints point the other way, Aᵀx ≥ 1.
    x, y = _vertex(positive.T, basic, tight, -1), _vertex(positive, tight, basic)
    if x and y:
        return x, y
    from gamecert.lp.exact import Constraint, maximise

    constraints = [Constraint(dict(enumerate(row)), 1) for row in positive.tolist()]
    best = maximise(dict.fromkeys(range(columns), 1), constraints, watch=watch)
    x, y = (tuple(w / best.value for w in own) for own in (best.dual, best.primal.values()))
    return x, y


def two_mixers(game: NormalForm, watch: Watch) -> Equilibrium:
    """Look for an equilibrium of a larger game in which just two players mix. Most have one."""
    tables, draw = [matrix(game, player) for player in game.players], random.Random(0)
    pairs = list(combinations([i for i in game.players if game.shape[i] > 1], 2))
    for _ in range(min(len(pairs) * game.size // 2, _SUBGAMES)):
        i, j = draw.choice(pairs)
        pure: list[Any] = [draw.randrange(count) for count in game.shape]
        mixtures = list(pure_profile(game.shape, pure))
        pure[i] = pure[j] = slice(None)
        first, second = tables[i][tuple(pure)], tables[j][tuple(pure)]
        mixtures[i], mixtures[j] = lemke_howson(first, second, watch, draw.getrandbits(16))
        x, y = (np.array(whole_numbers(mixtures[k])[0], object) for k in (i, j))
        for other in set(game.players) - {i, j}:
            replies = tables[other][(*pure[:other], slice(None), *pure[other + 1 :])]
            earnings = x @ np.moveaxis(replies, (i < other) + (j < other), 0) @ y
            if earnings[pure[other]] < max(earnings):
                break
        else:
            return tuple(mixtures)
    return ()


def lemke_howson(
    first: Array, second: Array, watch: Watch, label: int = 0
) -> tuple[Mixture, Mixture]:
    """Follow a path from each label in turn, ever further. Exact pivots are the last resort."""
    sides, rows = (_positive(second).T, _positive(first)), len(first)
    floats = [(side / side.max()).astype(float) for side in sides]
    draws, wrong = np.random.default_rng(0), 0
    for attempt in count():
        exact = wrong > 2 or attempt > _FLOAT_PATHS
        # A random infinitesimal in the right-hand sides breaks ties.
        if exact:
            whole = [
                np.c_[side, [1] * len(side), draws.integers(1, 2**62, len(side))] for side in sides
            ]
            tableaux = [np.vectorize(fmpq, [object])(side) for side in whole]
        else:
            tableaux = [np.c_[side, 1 + 1e-7 * draws.random(len(side))] for side in floats]
        longest = np.inf if exact else _FIRST_PATH * 1.05**attempt
        if labels := _follow(tableaux, (label + attempt) % sum(first.shape), longest, watch):
            x_zeros, y_zeros = map(set, labels)
            own, other = set(range(rows)), set(range(rows, sum(first.shape)))
            x = _vertex(sides[0], [j - rows for j in x_zeros - own], own - x_zeros)
            y = _vertex(sides[1], y_zeros - other, [j - rows for j in other - y_zeros])
            if x and y:
                break
            wrong += 1
    assert x and y
    return x, y


def _follow(tableaux: list[Array], dropped: int, longest: float, watch: Watch) -> list[list[int]]:
    """The labels that are zero for each player at the path's end, or none if it is too long."""
    rows, columns = len(tableaux[1]), len(tableaux[0])
    free = [list(range(rows)), list(range(rows, rows + columns))]
    basic, player, entering = [free[1].copy(), free[0].copy()], int(dropped >= rows), dropped
    for pivots in count():
        watch.check()
        tableau, column = tableaux[player], free[player].index(entering)
        entries, width = tableau[:, column].copy(), len(free[player])
        limiting = np.flatnonzero(entries > (0 if tableau.dtype.hasobject else 1e-10))
        if pivots > longest or not len(limiting):
            break
        ratios = (tableau[limiting, width:] / entries[limiting, None]).tolist()
        row = limiting[ratios.index(min(ratios))]
        tableau[:, column] = 0
        tableau[row, column] = 1
        chosen = tableau[row] / entries[row]
        tableau -= entries[:, None] * chosen
        tableau[row] = chosen
        entering = basic[player][row]
        free[player][column], basic[player][row] = entering, free[player][column]
        if entering == dropped:
            return free
        player = 1 - player
    return []


def _positive(payoffs: Array) -> Array:
    least = payoffs.min()
    shifted: Array = payoffs + ((payoffs.max() - least or 1) - least)
    return shifted


def _vertex(
    rows: Array, tight: Collection[int], support: Collection[int], sign: int = 1
) -> Mixture:
    """The strategy on which the tight rows earn 1, if the others then earn no more (with a
    negative `sign`, no less). Otherwise it is empty.
    """
    places = sorted(support)
    if not places:
        return ()
    try:
        square = fmpz_mat(rows[np.ix_(sorted(tight), places)].tolist())
        solution, unit = square.solve(fmpz_mat([[1]] * len(places))).numer_denom()
    except ZeroDivisionError:
        return ()
    weights, earnings = solution.entries(), fmpz_mat(rows[:, places].tolist()) * solution
    if min(weights) < 0 or any(sign * payoff > sign * unit for payoff in earnings.entries()):
        return ()
    mixture, total = [Fraction(0)] * rows.shape[1], int(sum(weights))
    for place, weight in zip(places, weights, strict=True):
        mixture[place] = Fraction(int(weight), total)
    return tuple(mixture)
