"""Finds the profiles of a polymatrix game that pass a list of tests, by propagation and branching.

A *row* is a player with one of its actions. A test (row, rival) says: where the row is played,
it earns at least `floor` more than the rival row would. For each test the search keeps the most
that this lead can be over the actions still open, and drops the row once that is too little.
Once a player has one action left, the others' actions that would fail its tests go too. When no row
can go, the search splits on the player with the fewest actions left.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gamecert.core.formula import Scalar, jitable
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.slices import DEPTH, FOUND, TRACED, Run, record_step, runner

LEAF = -1
"""In a trace: one profile is left. `row * rows + rival` removes the row, since the rival row would
then beat its player's one action. `-2 - player` splits on the player."""

# A row is open; or set aside (unplayed in this branch, but still a possible deviation); or dropped
# (it failed a test of its own). It is leaving until the leads have been updated for its removal.
_OPEN, _ASIDE, _LEAVING_ASIDE, _LEAVING, _DROPPED = range(5)
_PLAYER, _NEXT, _TRIED, _TESTS = range(4)
_UNSPLIT, _SINGLE, _EMPTY = -1, -2, -3


class _State(NamedTuple):
    columns: Array  # [c, r]: what row r earns more when row c is played
    tests: Array  # by depth: the row and the rival of each test that still matters
    leads: Array  # by depth and test
    status: Array  # by depth and row
    left: Array  # by depth and player: how many actions are open
    nodes: Array  # by depth: the player split on, its next row, the children tried, the tests
    owner: Array  # by row: its player
    stale: Array  # by player: whether a row of its is leaving
    scratch: Array
    limits: Array  # the floor, whether a lead must exceed it, and what counts as close to it


class Propagation:
    """One search. The row `players * actions`, which earns nothing, may serve as a rival."""

    def __init__(
        self, game: Polymatrix, rows: Array, rivals: Array, batch: int, record: bool = False
    ) -> None:
        players, actions, kind = game.players, game.actions, game.own.dtype
        size, depths, tests = players * actions, players + 1, len(rows)
        self._state = state = _State(
            columns=np.zeros((size, size + 1), kind),
            tests=np.empty((depths, 2, tests), np.uint16),
            leads=np.empty((depths, tests), kind),
            status=np.full((depths, size + 1), _OPEN, np.int8),
            left=np.full((depths, players), actions, np.int64),
            nodes=np.zeros((depths, 4), np.int64),
            owner=np.arange(size) // actions,
            stale=np.zeros(players, np.bool_),
            scratch=np.empty((2, tests), kind),
            limits=np.array([0, 0, game.pair.max() - game.pair.min()], kind),
        )
        own = np.append(game.own, np.zeros(1, kind))
        state.columns[:, :size] = game.pair.reshape(size, size)
        state.tests[0], state.leads[0] = (rows, rivals), own[rows] - own[rivals]
        state.nodes[0] = _UNSPLIT, 0, 0, tests
        self.run = Run(players, actions, batch, record)

    def demand(self, floor: Scalar, strictly: bool = False) -> None:
        """Set the least lead that passes a test. It may be raised while the search runs."""
        self._state.limits[:2] = floor, int(strictly)

    def allow(self, extra: Array) -> None:
        """Before the search, add to the lead of each test."""
        self._state.leads[0] += extra

    def profiles(self, watch: Watch) -> Iterator[Array]:
        """The profiles that pass, in batches and in no particular order."""
        arrays = tuple(self._state)  # Numba is slow to recognise a named tuple.
        work = len(self._state.columns) * self._state.leads.shape[1]
        runner(_start, self._state.columns, work)(arrays)
        return self.run.batches(_search, arrays, work, watch, self._share)

    def _share(self) -> float:
        done, weight, nodes = 0.0, 1.0, self._state.nodes
        for depth in range(self.run.cursor[DEPTH]):
            weight /= self._state.left[depth, nodes[depth, _PLAYER]]
            done += weight * (nodes[depth, _TRIED] - 1)
        return done


def _start(arrays: tuple[Array, ...]) -> None:
    state = _State(*arrays)
    for player in range(state.left.shape[1]):
        _greatest_terms(state, 0, player, len(state.columns) // state.left.shape[1], 0)
        for test in range(state.nodes[0, _TESTS]):
            state.leads[0, test] += state.scratch[0, test]


def _search(
    arrays: tuple[Array, ...], cursor: Array, found: Array, trace: Array, budget: int
) -> int:
    state = _State(*arrays)
    size, nodes = len(state.columns), state.nodes
    actions, depth, work = size // state.left.shape[1], cursor[DEPTH], 0
    while depth >= 0 and work < budget and cursor[FOUND] < len(found):
        if len(trace) and cursor[TRACED] + size >= len(trace):
            break
        if nodes[depth, _PLAYER] == _UNSPLIT:
            player, spent = _propagate(state, cursor, trace, depth, actions)
            work += spent + size
            if player != _EMPTY:
                record_step(cursor, trace, LEAF if player == _SINGLE else -2 - player)
            if player == _SINGLE:
                for row in range(size):
                    if state.status[depth, row] == _OPEN:
                        found[cursor[FOUND], row // actions] = row % actions
                cursor[FOUND] += 1
            if player < 0:
                depth -= 1
                continue
            # The player's part of each lead is taken out once, and each child adds its own.
            work += _greatest_terms(state, depth, player, actions, 0)
            for test in range(nodes[depth, _TESTS]):
                state.leads[depth, test] -= state.scratch[0, test]
            nodes[depth, _PLAYER], nodes[depth, _NEXT] = player, player * actions
            nodes[depth, _TRIED] = 0
        if nodes[depth, _TRIED] == state.left[depth, nodes[depth, _PLAYER]]:
            depth -= 1
        else:
            _descend(state, depth, actions)
            depth += 1
    cursor[DEPTH] = depth
    return work


@jitable
def _greatest_terms(state: _State, depth: int, player: int, actions: int, line: int) -> int:
    """Put the most that a player's rows add to each lead into a line of the scratch space: line 0
    for its open rows, or line 1 for those leaving. Returns the work done.
    """
    columns, tests, scratch = state.columns, state.tests, state.scratch
    count, work = state.nodes[depth, _TESTS], 0
    for column in range(player * actions, (player + 1) * actions):
        status = state.status[depth, column]
        if (_ASIDE < status < _DROPPED) if line else status == _OPEN:
            for test in range(count):
                row, rival = tests[depth, 0, test], tests[depth, 1, test]
                term = columns[column, row] - columns[column, rival]
                scratch[line, test] = max(scratch[line, test], term) if work else term
            work += count
    return work


@jitable
def _descend(state: _State, depth: int, actions: int) -> None:
    """Set up the next child, in which the player that was split on has one action."""
    columns, tests, leads, status, left, nodes = state[:6]
    child = depth + 1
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
def _propagate(
    state: _State, cursor: Array, trace: Array, depth: int, actions: int
) -> tuple[int, int]:
    """Drop rows while any fails a test. Returns the player to split on, and the work done."""
    _, tests, leads, status, left, nodes, owner, stale, scratch, limits = state
    players, count, work = len(stale), nodes[depth, _TESTS], 0
    stale[:] = changed = False
    while True:
        work += count + players
        for test in range(count):
            if _fails(leads[depth, test], limits[0], limits[1]):
                row = int(tests[depth, 0, test])
                if status[depth, row] == _OPEN:
                    record_step(cursor, trace, row * len(owner) + int(tests[depth, 1, test]))
                    status[depth, row], stale[owner[row]], changed = _LEAVING, True, True
                    left[depth, owner[row]] -= 1
                    if left[depth, owner[row]] == 0:
                        return _EMPTY, work
        if changed:
            # A dropped rival is beaten by another row, whose test is then the harder one.
            kept = 0
            for test in range(count):
                own, rival = tests[depth, 0, test], tests[depth, 1, test]
                tests[depth, 0, kept], tests[depth, 1, kept] = own, rival
                leads[depth, kept] = leads[depth, test]
                kept += int((status[depth, own] == _OPEN) & (status[depth, rival] < _LEAVING))
            nodes[depth, _TESTS] = count = kept
        player = -1
        for other in range(players):
            if stale[other] and (player < 0 or left[depth, other] < left[depth, player]):
                player = other
        changed = player < 0
        if changed:
            if _look_ahead(state, cursor, trace, depth, actions):
                continue
            break
        stale[player] = False
        work += _greatest_terms(state, depth, player, actions, 0) + _greatest_terms(
            state, depth, player, actions, 1
        )
        for test in range(count):
            leads[depth, test] -= max(scratch[1, test] - scratch[0, test], 0)
        for row in range(player * actions, (player + 1) * actions):
            if _ASIDE < status[depth, row] < _DROPPED:
                status[depth, row] = _DROPPED if status[depth, row] == _LEAVING else _ASIDE
    fewest = _SINGLE
    for player in range(players):
        if left[depth, player] > 1 and (fewest < 0 or left[depth, player] < left[depth, fewest]):
            fewest = player
    return fewest, work


@jitable
def _look_ahead(state: _State, cursor: Array, trace: Array, depth: int, actions: int) -> bool:
    """Set aside the rows under which a player with one action would fail a test that is close.

    It stops at the first test that removes any, since the other leads are then out of date.
    """
    columns, tests, leads, status, left, nodes, owner, stale, _, limits = state
    changed = False
    for test in range(nodes[depth, _TESTS]):
        own, rival, lead = tests[depth, 0, test], tests[depth, 1, test], leads[depth, test]
        if left[depth, owner[own]] > 1 or lead - limits[0] > limits[2]:
            continue
        for player in range(len(stale)):
            if left[depth, player] == 1:
                continue
            most, seen = lead, False
            for row in range(player * actions, (player + 1) * actions):
                if status[depth, row] == _OPEN:
                    term = columns[row, own] - columns[row, rival]
                    most, seen = max(most, term) if seen else term, True
            for row in range(player * actions, (player + 1) * actions):
                term = columns[row, own] - columns[row, rival]
                if status[depth, row] == _OPEN and _fails(lead - most + term, limits[0], limits[1]):
                    record_step(cursor, trace, row * len(owner) + int(rival))
                    status[depth, row], stale[player], changed = _LEAVING_ASIDE, True, True
                    left[depth, player] -= 1
        if changed:
            break
    return changed


@jitable
def _fails(lead: Scalar, floor: Scalar, strictly: Scalar) -> bool:
    return bool(lead <= floor and (strictly != 0 or lead < floor))
