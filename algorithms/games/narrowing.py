"""Finds the profiles of a polymatrix game that pass a list of tests, by narrowing and splitting.

A *row* is a player with one of its actions. A test (row, rival) says: where the row is played,
it earns at least `floor` more than the rival row would. For each test the search keeps the most
that this lead can be over the actions still open, and drops the row once that is too little.
When no row can be dropped, it splits on the player with the fewest actions left.
"""

from collections.abc import Iterator

import numpy as np

from algorithms.formula import Scalar, jitable
from algorithms.games.pacing import DEPTH, FOUND, TRACED, Run, note, runner
from algorithms.games.polymatrix import Array, Polymatrix
from algorithms.games.watch import Watch

LEAF = -1
"""In a trace: one profile is left. `row * actions + b` drops the row, which action b beats, and
`-2 - player` splits on the player."""

# A row is open, set aside by a split, or dropped; the leads still count a row that is leaving.
_OPEN, _ASIDE, _LEAVING, _DROPPED = range(4)
_PLAYER, _NEXT, _TRIED, _TESTS = range(4)
_UNSPLIT, _SINGLE, _EMPTY = -1, -2, -3


class Narrowing:
    """One search. The row `players * actions`, which earns nothing, may serve as a rival."""

    def __init__(
        self, game: Polymatrix, rows: Array, rivals: Array, batch: int, record: bool = False
    ) -> None:
        players, actions, kind = game.players, game.actions, game.own.dtype
        size, depths, tests = players * actions, players + 1, len(rows)
        self._columns = np.zeros((size, size + 1), kind)
        self._columns[:, :size] = game.pair.reshape(size, size)
        self._tests = np.empty((depths, 2, tests), np.uint16)
        self._tests[0] = rows, rivals
        own = np.append(game.own, np.zeros(1, kind))
        self._leads = np.empty((depths, tests), kind)
        self._leads[0] = own[rows] - own[rivals]
        self._status = np.full((depths, size + 1), _OPEN, np.int8)
        self._left = np.full((depths, players), actions, np.int64)
        self._nodes = np.zeros((depths, 4), np.int64)
        self._nodes[0] = _UNSPLIT, 0, 0, tests
        self._scratch = np.empty((2, tests), kind)
        self._floor = np.zeros(2, kind)
        self.run = Run(players, actions, batch, record)

    def demand(self, floor: Scalar, strictly: bool = False) -> None:
        """Set the least lead that passes a test. It may be raised while the search runs."""
        self._floor[:] = floor, int(strictly)

    def allow(self, extra: Array) -> None:
        """Before the search, add to the lead of each test."""
        self._leads[0] += extra

    def profiles(self, watch: Watch) -> Iterator[Array]:
        """The profiles that pass, in batches and in no particular order."""
        state = (
            *(self._columns, self._tests, self._leads, self._status, self._left, self._nodes),
            *(self._scratch, self._floor),
        )
        work = len(self._columns) * self._leads.shape[1]
        runner(_start, self._columns, work)(*state[:-1])
        return self.run.batches(_search, state, work, watch, self._share)

    def _share(self) -> float:
        done, weight = 0.0, 1.0
        for depth in range(self.run.cursor[DEPTH]):
            weight /= self._left[depth, self._nodes[depth, _PLAYER]]
            done += weight * (self._nodes[depth, _TRIED] - 1)
        return done


@jitable
def _most(
    columns: Array,
    tests: Array,
    status: Array,
    scratch: Array,
    depth: int,
    count: int,
    first: int,
    actions: int,
    wanted: int,
) -> int:
    """The most that one player's open (or leaving) rows add to each lead. Returns the work done."""
    line, work = int(wanted != _OPEN), 0
    for column in range(first, first + actions):
        if status[depth, column] == wanted:
            for test in range(count):
                term = (
                    columns[column, tests[depth, 0, test]] - columns[column, tests[depth, 1, test]]
                )
                scratch[line, test] = max(scratch[line, test], term) if work else term
            work += count
    return work


def _start(
    columns: Array,
    tests: Array,
    leads: Array,
    status: Array,
    left: Array,
    nodes: Array,
    scratch: Array,
) -> None:
    actions, count = len(columns) // left.shape[1], nodes[0, _TESTS]
    for first in range(0, len(columns), actions):
        _most(columns, tests, status, scratch, 0, count, first, actions, _OPEN)
        for test in range(count):
            leads[0, test] += scratch[0, test]


def _search(
    columns: Array,
    tests: Array,
    leads: Array,
    status: Array,
    left: Array,
    nodes: Array,
    scratch: Array,
    floor: Array,
    cursor: Array,
    found: Array,
    trace: Array,
    budget: int,
) -> int:
    size, players = len(columns), left.shape[1]
    actions, depth, work = size // players, cursor[DEPTH], 0
    while depth >= 0 and work < budget and cursor[FOUND] < len(found):
        if len(trace) and cursor[TRACED] + size >= len(trace):
            break
        if nodes[depth, _PLAYER] == _UNSPLIT:
            player, spent = _narrow(
                columns, tests, leads, status, left, nodes, scratch, floor, cursor, trace, depth
            )
            work += spent + size
            if player != _EMPTY:
                note(cursor, trace, LEAF if player == _SINGLE else -2 - player)
            if player == _SINGLE:
                for row in range(size):
                    if status[depth, row] == _OPEN:
                        found[cursor[FOUND], row // actions] = row % actions
                cursor[FOUND] += 1
            if player < 0:
                depth -= 1
                continue
            # The player's part of each lead is taken out once, and each child adds its own.
            count, first = nodes[depth, _TESTS], player * actions
            work += _most(columns, tests, status, scratch, depth, count, first, actions, _OPEN)
            for test in range(count):
                leads[depth, test] -= scratch[0, test]
            nodes[depth, _PLAYER], nodes[depth, _NEXT], nodes[depth, _TRIED] = player, first, 0
        if nodes[depth, _TRIED] == left[depth, nodes[depth, _PLAYER]]:
            depth -= 1
        else:
            _descend(columns, tests, leads, status, left, nodes, depth)
            depth += 1
    cursor[DEPTH] = depth
    return work


@jitable
def _descend(
    columns: Array, tests: Array, leads: Array, status: Array, left: Array, nodes: Array, depth: int
) -> None:
    """Set up the next child, in which the player that was split on has one action."""
    actions, child = len(columns) // left.shape[1], depth + 1
    player, chosen = nodes[depth, _PLAYER], nodes[depth, _NEXT]
    while status[depth, chosen] != _OPEN:
        chosen += 1
    nodes[depth, _NEXT] = chosen + 1
    nodes[depth, _TRIED] += 1
    for row in range(status.shape[1]):
        status[child, row] = status[depth, row]
    for row in range(player * actions, (player + 1) * actions):
        if row != chosen and status[child, row] == _OPEN:
            status[child, row] = _ASIDE
    for other in range(left.shape[1]):
        left[child, other] = left[depth, other]
    left[child, player] = 1
    kept = 0
    for test in range(nodes[depth, _TESTS]):
        row, rival = tests[depth, 0, test], tests[depth, 1, test]
        tests[child, 0, kept], tests[child, 1, kept] = row, rival
        leads[child, kept] = leads[depth, test] + columns[chosen, row] - columns[chosen, rival]
        kept += int(status[child, row] == _OPEN)
    nodes[child, _PLAYER], nodes[child, _TESTS] = _UNSPLIT, kept


@jitable
def _narrow(
    columns: Array,
    tests: Array,
    leads: Array,
    status: Array,
    left: Array,
    nodes: Array,
    scratch: Array,
    floor: Array,
    cursor: Array,
    trace: Array,
    depth: int,
) -> tuple[int, int]:
    """Drop rows while any fails a test. Returns the player to split on, and the work done."""
    size, players = len(columns), left.shape[1]
    actions, count, work = size // players, nodes[depth, _TESTS], 0
    least, strictly = floor[0], floor[1] != 0
    while True:
        work += count + size
        dropped = False
        for test in range(count):
            if leads[depth, test] <= least and (strictly or leads[depth, test] < least):
                row = int(tests[depth, 0, test])
                if status[depth, row] == _OPEN:
                    note(cursor, trace, row * actions + int(tests[depth, 1, test]) % actions)
                    status[depth, row], dropped = _LEAVING, True
                    left[depth, row // actions] -= 1
                    if left[depth, row // actions] == 0:
                        return _EMPTY, work
        if dropped:
            # A dropped rival is beaten by another row, whose test is then the harder one.
            kept = 0
            for test in range(count):
                own, rival = tests[depth, 0, test], tests[depth, 1, test]
                tests[depth, 0, kept], tests[depth, 1, kept] = own, rival
                leads[depth, kept] = leads[depth, test]
                kept += int((status[depth, own] == _OPEN) & (status[depth, rival] < _LEAVING))
            nodes[depth, _TESTS] = count = kept
        stale = -1
        for row in range(size):
            if status[depth, row] == _LEAVING and (
                stale < 0 or left[depth, row // actions] < left[depth, stale]
            ):
                stale = row // actions
        if stale < 0:
            break
        first = stale * actions
        work += _most(columns, tests, status, scratch, depth, count, first, actions, _OPEN)
        work += _most(columns, tests, status, scratch, depth, count, first, actions, _LEAVING)
        for test in range(count):
            leads[depth, test] -= max(scratch[1, test] - scratch[0, test], 0)
        for row in range(first, first + actions):
            if status[depth, row] == _LEAVING:
                status[depth, row] = _DROPPED
    fewest = _SINGLE
    for player in range(players):
        if left[depth, player] > 1 and (fewest < 0 or left[depth, player] < left[depth, fewest]):
            fewest = player
    return fewest, work
