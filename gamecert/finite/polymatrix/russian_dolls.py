"""The greatest common objective of a polymatrix game, by Russian-doll search.

First each player's own table is shared out among its pair tables, so that these agree as far as
they can on what is best (max-sum diffusion). Then the last 2, 3, ... players are solved in turn by
branch and bound, each optimum bounding the searches that follow (Verfaillie, Lemaître and Schiex).
The sharing makes the bound tight where own tables matter most, and the dolls where pairs do.
"""

from collections.abc import Iterator

import numpy as np

from gamecert.core.formula import Scalar, jitable
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.slices import DEPTH, FOUND, TRACED, Run, record_step, runner

CLOSE = -1
"""In a trace: the actions not yet opened at this node cannot beat the bound. Others open one,
except for the last player, whose actions need no search."""

_SWEEPS = 8
_SO_FAR, _BOUND_ON_REST, _BEST = range(3)
_CURRENT, _INCUMBENT, _PLACE, _TRIED = range(4)
_DOLL, _MARGIN = range(2)


class RussianDolls:
    """One search among two or more players, each of whom is `linked` to some other.

    It finds the lexicographically first best profile, and all that are less than `margin` worse.
    """

    def __init__(self, game: Polymatrix, linked: Array, margin: int, record: bool) -> None:
        players, actions, kind = game.players, game.actions, game.own.dtype
        self.shares = np.zeros((players, players, actions), kind)
        """`[i, j]` is the part of i's own table that is added to its table with j."""
        self.linked, self.order = linked, np.arange(players)
        self._tables = np.zeros((players, actions, actions, players), kind)
        work = _SWEEPS * game.pair.size
        runner(_prepare, game.own, work)(
            game.own, game.pair, linked, self.shares, self.order, self._tables, _SWEEPS
        )
        self._values = np.zeros((3, players), kind)
        self._choices = np.zeros((4, players), np.int64)
        self._choices[_PLACE, self.order] = np.arange(players)
        self._stage = np.array([players - 1, margin])
        self.run = Run(players, actions, 64, record)
        self.run.cursor[DEPTH] = players - 2

    @property
    def bounds(self) -> Array:
        """`[k]` is the optimum of the tables among the players `order[k:]`."""
        return self._values[_BEST, :]

    def candidates(self, watch: Watch) -> Iterator[Array]:
        """Batches of profiles that include all those described above."""
        players, actions = self._tables.shape[:2]
        sums = np.zeros((players, actions, players), self._tables.dtype)
        tops = np.zeros(players, self._tables.dtype)
        opened = np.zeros((players, actions), np.bool_)
        state = self._tables, sums, tops, self._values, self._choices, opened, self._stage
        yield from self.run.batches(_search, state, players**3 * actions, watch, self._share)
        yield self._choices[_INCUMBENT, self._choices[_PLACE]][None]

    def _share(self) -> float:
        doll = self._stage[_DOLL]  # each takes about as long as all before it
        inner = (self._choices[_TRIED, doll] - 1) / self._tables.shape[1]
        return float(2.0 ** -(doll + 1) * (1 + max(inner, 0)))


def _prepare(
    own: Array, pair: Array, linked: Array, shares: Array, order: Array, tables: Array, sweeps: int
) -> None:
    players, actions = own.shape
    totals = own.copy()
    for _ in range(sweeps):
        for i in range(players):
            degree = 0
            for a in range(actions):
                totals[i, a] = own[i, a]
            for j in range(players):
                if linked[i, j]:
                    degree, last = degree + 1, j
                    for a in range(actions):
                        top = pair[i, a, j, 0] + shares[j, i, 0]
                        for b in range(1, actions):
                            top = max(top, pair[i, a, j, b] + shares[j, i, b])
                        shares[i, j, a] = -top
                        totals[i, a] += top
            peak = totals[i, 0]
            for a in range(actions):
                peak = max(peak, totals[i, a])
            for a in range(actions):
                part = totals[i, a] // degree
                for j in range(players):
                    if linked[i, j]:
                        shares[i, j, a] += part
                shares[i, last, a] += totals[i, a] - part * degree
                totals[i, a] -= peak
    # The players whose best action stands out most come first.
    closeness = np.zeros(players)
    lowest = min(totals.min(), -1)
    for i in range(players):
        for a in range(actions):
            closeness[i] += np.exp(-8 * float(totals[i, a] / lowest))
    for place in range(players):
        order[place] = np.argmin(closeness)
        closeness[order[place]] = np.inf
    for first in range(players):
        for second in range(first + 1, players):
            i, j = order[first], order[second]
            for a in range(actions):
                for b in range(actions):
                    entry = pair[i, a, j, b] + shares[i, j, a] + shares[j, i, b]
                    tables[first, a, b, second] = entry


def _search(
    state: tuple[Array, ...], cursor: Array, found: Array, trace: Array, budget: int
) -> int:
    """Players are known by their place in the order, and depth d chooses for the d-th.

    `sums[d, b, j]` is what the players before d add if j takes action b. At depth d, the bound on
    the rest covers everything but `sums[d, :, d]`.
    """
    tables, sums, tops, values, choices, opened, stage = state
    players, actions = len(tables), tables.shape[1]
    depth, doll, work = cursor[DEPTH], stage[_DOLL], 0
    while depth >= 0 and work < budget and cursor[FOUND] < len(found):
        if len(trace) and cursor[TRACED] == len(trace):
            break
        if depth < doll:
            doll = depth
            _begin_doll(tables, values, choices, doll)
        action = -1
        for a in range(actions):
            if not opened[depth, a] and (
                action < 0 or sums[depth, a, depth] > sums[depth, action, depth]
            ):
                action = a
        goal = values[_BEST, doll] - (int(stage[_MARGIN]) if doll == 0 else 0)
        if depth > doll and action >= 0:
            bound = values[_BOUND_ON_REST, depth] + sums[depth, action, depth]
            if bound < goal or (bound == goal and doll > 0):
                action = -1
            elif bound == goal:
                choices[_CURRENT, depth] = action
                if not _may_come_first(choices, depth):
                    opened[depth, action] = True
                    continue
        if action < 0:
            record_step(cursor, trace, CLOSE)
            for a in range(actions):
                opened[depth, a] = False
            choices[_TRIED, depth] = 0
            depth -= 1
            continue
        opened[depth, action], choices[_CURRENT, depth] = True, action
        choices[_TRIED, depth] += 1
        so_far = values[_SO_FAR, depth] + sums[depth, action, depth]
        if depth == players - 1:
            _reach_leaf(values, choices, cursor, found, doll, so_far)
            continue
        record_step(cursor, trace, action)
        child = depth + 1
        work += (players - depth) * actions
        for j in range(child, players):
            tops[j] = sums[child, 0, j] = sums[depth, 0, j] + tables[depth, action, 0, j]
        for b in range(1, actions):
            for j in range(child, players):
                sums[child, b, j] = sums[depth, b, j] + tables[depth, action, b, j]
                tops[j] = max(tops[j], sums[child, b, j])
        rest = so_far + values[_BEST, child]
        for j in range(child + 1, players):
            rest += tops[j]
        values[_SO_FAR, child], values[_BOUND_ON_REST, child] = so_far, rest
        depth = child
    cursor[DEPTH], stage[_DOLL] = depth, doll
    return work


@jitable
def _begin_doll(tables: Array, values: Array, choices: Array, doll: int) -> None:
    """Add a player. The incumbent is the last subproblem's optimum, with its best reply."""
    for a in range(tables.shape[1]):
        total = values[_BEST, doll + 1]
        for j in range(doll + 1, len(tables)):
            total += tables[doll, a, choices[_INCUMBENT, j], j]
        if a == 0 or total > values[_BEST, doll]:
            values[_BEST, doll], choices[_INCUMBENT, doll] = total, a


@jitable
def _may_come_first(choices: Array, depth: int) -> bool:
    """Whether some profile with the choices made down to `depth` precedes the best one so far."""
    for player in range(choices.shape[1]):
        place = choices[_PLACE, player]
        least = choices[_CURRENT, place] if place <= depth else 0
        if least != choices[_INCUMBENT, place]:
            return bool(least < choices[_INCUMBENT, place])
    return False


@jitable
def _reach_leaf(
    values: Array, choices: Array, cursor: Array, found: Array, doll: int, value: Scalar
) -> None:
    players = found.shape[1]
    if doll == 0:
        # Hand over the profile that this one may replace, too: it may be better before rounding.
        for player in range(players):
            line = _INCUMBENT if value >= values[_BEST, 0] else _CURRENT
            found[cursor[FOUND], player] = choices[line, choices[_PLACE, player]]
        cursor[FOUND] += 1
    if value >= values[_BEST, doll]:
        values[_BEST, doll] = value
        for place in range(doll, players):
            choices[_INCUMBENT, place] = choices[_CURRENT, place]
