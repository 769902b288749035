"""Lays out the equilibria of a polymatrix game as the paths of a decision diagram.

The players choose one by one. All that a partial profile passes on is its *state*: what it adds to
each action of the players still to come, and by how much the actions already chosen lead their
rivals. Partial profiles with one state are merged. So alike players leave only their head counts,
and a chain only its last links, however many equilibria there are.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from gamecert.finite.polymatrix.diagram import NO_EDGE, Diagram
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.interleaving import Resumable

_MAX_ENTRIES = 20_000_000
"""The most numbers in the states of one layer, and the most edges in all. Past it, it gives up."""

_BATCH = 2**17
_LONG_NUMBER = 16
"""How many 64-bit entries cost as much as one of Python's numbers."""
_PRIORITY = 16
"""Once states do merge, the diagram is likely to finish first, and its work counts for less."""


def compile_diagram(
    objective: Polymatrix, game: Polymatrix | None = None, *, egalitarian: bool = False
) -> Resumable[Diagram]:
    """The equilibria of `game`, or with no game all profiles, with their objective.

    If `egalitarian`, that is the least payoff that `objective` gives any player.
    """
    games = [objective] if game is None else [objective, game]
    players, actions = objective.players, objective.actions
    weight = _LONG_NUMBER if any(part.own.dtype == object for part in games) else 1
    if objective.own.size * actions**2 * weight > _MAX_ENTRIES:
        return None
    yield objective.pair.size * weight // _PRIORITY
    layout, diagram = _Layout(games, egalitarian), Diagram([], [], [])
    states = np.zeros((1, layout.own[0].size), layout.own.dtype)
    edges, priority = 0, 1
    for _ in range(players):
        step = _Step(layout)
        seen: dict[Hashable, int] = {}
        targets = np.full((len(states), actions), NO_EDGE, np.int32)
        values = np.empty(targets.shape, states.dtype)
        edges += targets.size
        size = _BATCH // (actions * step.width * weight + 1) + 1
        for start in range(0, len(states), size):
            batch = slice(start, start + size)
            values[batch], alive, children = step.children(states[batch])
            targets[batch][alive] = _numbered(_keys(children), seen)
            if max(len(seen) * step.width, edges) * weight > _MAX_ENTRIES:
                return None
            yield alive.size * step.width * weight // priority
        diagram.players.append(step.player)
        diagram.targets.append(targets)
        diagram.values.append(values)
        if 4 * len(seen) <= 3 * targets.size:
            priority = _PRIORITY
        states = _rows(seen, states.dtype).reshape(len(seen), step.width)
    targets[targets != NO_EDGE] = 0  # with nobody left to choose, all states are alike
    return diagram


class _Decided(NamedTuple):
    """Players who have chosen, and whom all that are still to choose affect alike.

    A lead of action a over b that is at least `safe[a, b]` holds whatever they choose, and one
    below `needed[a, b]` fails. The egalitarian objective adds a last rival b, which earns nothing.
    """

    member: int
    safe: Array
    needed: Array


class _Layout:
    """The tables, objective first, and the classes of players that make up the current states.

    A state has, for each class of waiting players, what the choices so far add to each table. Then
    it has, for each class of decided players, the least `lead[a, b]` of any who chose a.
    """

    def __init__(self, games: list[Polymatrix], egalitarian: bool) -> None:
        self.egalitarian = egalitarian
        self.ceiling = games[0].largest * games[0].players if egalitarian else 0
        """No payoff is higher."""
        self.own = np.stack([game.own for game in games], axis=1)
        self.pair = np.stack([game.pair.transpose(0, 2, 1, 3) for game in games], axis=3)
        used = np.count_nonzero(self.pair, axis=(2, 3, 4)) > 0
        self.kinds = np.zeros(used.shape, np.int64)
        """`[j, i]` is equal wherever j's table for i is, and 0 where there is none."""
        tables = self.pair[used].reshape(-1, self.pair[0, 0].size)
        self.kinds[used] = _numbered(_keys(tables), {}) + 1
        self.waiting = _variable_order(used | used.T)
        self.classes = np.zeros(len(self.own), np.int64)
        self.decided: list[_Decided] = []

    def leads(self, tables: Array) -> Array:
        """From `[..., table, a]` to `[..., a, b]`: what that adds to the lead of a over b."""
        parts = [tables[..., 0, :, None][..., : self.egalitarian]]
        if self.own.shape[1] > 1:
            parts.insert(0, tables[..., 1, :, None] - tables[..., 1, None, :])
        return np.concatenate(parts, axis=-1)


class _Step:
    """The choice of the next player. Making one moves the layout on."""

    def __init__(self, layout: _Layout) -> None:
        self._layout = layout
        self.player, waiting = int(layout.waiting[0]), layout.waiting[1:]
        self._last = not len(waiting)
        self._own, self._class = layout.own[self.player], layout.classes[0]
        self._sum_columns = (layout.classes.max() + 1) * self._own.size
        labels = layout.classes[1:] * layout.kinds.size * 2 + layout.kinds[self.player, waiting]
        _, first, classes = np.unique(labels, return_index=True, return_inverse=True)
        self._parents = layout.classes[1:][first]
        self._added = layout.pair[self.player, waiting[first]].swapaxes(0, 1)

        self._gaps = [layout.leads(layout.pair[self.player, old.member]) for old in layout.decided]
        decided = [
            _Decided(old.member, old.safe + gaps.min(axis=0), old.needed + gaps.max(axis=0))
            for old, gaps in zip(layout.decided, self._gaps, strict=True)
        ]
        if len(self._own) > 1 or layout.egalitarian:
            sources = waiting[layout.kinds[waiting, self.player] > 0]
            gaps = layout.leads(layout.pair[sources, self.player])
            bounds = (-extreme(gaps, axis=1).sum(axis=0) for extreme in (np.min, np.max))
            decided.append(_Decided(self.player, *bounds))
        effects = (layout.kinds[waiting, old.member].tobytes() for old in decided)
        self._joins = _numbered(effects, {}).tolist()
        self._decided = list(dict(zip(self._joins, decided, strict=True)).values())
        layout.waiting, layout.classes, layout.decided = waiting, classes, self._decided
        self.width = self._added[0].size + sum(new.safe.size for new in self._decided)

    def children(self, states: Array) -> tuple[Array, Array, Array]:
        """By state and action, what the objective gains and whether every lead can still hold.
        Then the new states of those that can."""
        count, actions = len(states), self._own.shape[1]
        partial_sums = states[:, : self._sum_columns].reshape(count, -1, *self._own.shape)
        replies = partial_sums[:, self._class] + self._own
        parts = [partial_sums[:, None, self._parents] + self._added]
        values, alive = replies[:, 0], np.ones((count, actions), np.bool_)
        if self._decided:
            safe = np.array([new.safe for new in self._decided])
            leads = self._leads(states[:, self._sum_columns :], replies, safe)
            room = leads - [new.needed for new in self._decided]
            if self._layout.egalitarian:
                # Drop a payoff whose lower bound is at least another player's upper bound.
                least, room = room[..., -1].min(axis=(2, 3)), room[..., :-1]
                leads[..., -1] = np.minimum(leads[..., -1], safe[..., -1] + least[..., None, None])
                values = least if self._last else np.zeros_like(least)
            alive &= (room >= 0).all(axis=(2, 3, 4))
            parts.append(leads)
        children = np.concatenate([part.reshape(count, actions, -1) for part in parts], axis=2)
        return values, alive, children[alive]

    def _leads(self, before: Array, replies: Array, safe: Array) -> Array:
        """By state, action and new class: the least leads, cut off where they are safe."""
        count, actions = len(replies), replies.shape[2]
        leads = np.tile(safe, (count, actions, 1, 1, 1))  # as for an action that nobody chose
        leads[..., -1] += self._layout.ceiling
        before = before.reshape(count, 1, -1, *safe.shape[1:])
        for old, (new, gaps) in enumerate(zip(self._joins, self._gaps, strict=False)):
            np.minimum(leads[:, :, new], before[:, :, old] + gaps, out=leads[:, :, new])
        own = np.s_[:, range(actions), self._joins[-1], range(actions)]
        leads[own] = np.minimum(leads[own], self._layout.leads(replies))
        return leads


def _variable_order(linked: Array) -> Array:
    """Greedy: next is the player with the fewest neighbours not yet reached.

    Ties go to the one whose neighbour chose last. This keeps the states small.
    """
    players = len(linked)
    touched, waiting = np.zeros(players, np.int64), np.ones(players, np.bool_)
    new_neighbours, order = linked.sum(axis=1) + 1, np.empty(players, np.int64)
    for turn in range(players):
        score = np.where(waiting, new_neighbours * players - touched, np.inf)
        order[turn] = player = score.argmin()
        waiting[player] = False
        for near in (player, *np.flatnonzero(linked[player] & (touched == 0))):
            if not touched[near]:
                new_neighbours -= linked[near]
                new_neighbours[near] -= 1
        touched[linked[player]] = touched[player] = turn + 1
    return order


def _numbered(keys: Iterable[Hashable], seen: dict[Hashable, int]) -> Array:
    """The place of each key in `seen`, to which new ones are added."""
    return np.array([seen.setdefault(key, len(seen)) for key in keys], np.int64)


def _keys(rows: Array) -> Iterable[Hashable]:
    if rows.dtype == object or not rows.size:
        return map(tuple, rows.tolist())
    keys: list[bytes] = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
    return keys


def _rows(keys: Iterable[Any], kind: np.dtype[Any]) -> Array:
    """Undoes `_keys`, but for the shape."""
    if kind.hasobject:
        return np.array(list(keys), object)
    return np.frombuffer(b"".join(filter(None, keys)), kind)
