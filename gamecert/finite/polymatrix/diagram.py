"""A set of profiles as the paths through a layered graph: how many, the extremes and the first."""

import heapq
from functools import cache
from typing import NamedTuple

import numpy as np

from gamecert.core.formula import Scalar
from gamecert.finite.polymatrix.game import Array
from gamecert.finite.polymatrix.pure import MAX_ENTRIES, EquilibriumSet, ScoredProfile, scored

NO_EDGE = -1
"""The target of an edge that is not there. It reads the entry appended to a layer's values."""


class Diagram(NamedTuple):
    """At node v of layer k, action a of `players[k]` adds `values[k][v, a]` to the objective and
    leads to node `targets[k][v, a]` of the next layer. Paths start and end at node 0.
    """

    players: list[int]
    targets: list[Array]
    values: list[Array]

    def summary(self, keep: int) -> EquilibriumSet:
        paths = self._trimmed()
        if not len(paths.targets[0]):
            return EquilibriumSet(0, (), None, None)
        ways = np.ones(1, object)
        for targets in reversed(paths.targets):
            ways = np.append(ways, 0)[targets].sum(axis=1)
        first = paths._first(min(keep, ways[0], MAX_ENTRIES // len(self.players))) if keep else []
        return EquilibriumSet(ways[0], first, paths.extreme(1), paths.extreme(-1))

    def extreme(self, sign: int) -> ScoredProfile:
        """The first profile of greatest objective times `sign`. Every node must lie on a path."""
        ahead = np.zeros(1, self.values[0].dtype)
        tight: list[Array] = []
        for targets, values in zip(self.targets[::-1], self.values[::-1], strict=True):
            totals = sign * values + ahead[targets]
            ahead = np.where(targets == NO_EDGE, totals.min(), totals).max(axis=1)
            tight.append(np.where(totals == ahead[:, None], targets, NO_EDGE))
        return self._replace(targets=tight[::-1])._trimmed()._first(1)[0]

    def _trimmed(self) -> "Diagram":
        """Only the nodes that lie on a path."""
        alive: Array = np.ones(1, np.bool_)
        onward: list[Array] = []
        for targets in reversed(self.targets):
            onward.append(np.append(alive, False)[targets])
            alive = np.count_nonzero(onward[-1], axis=1) > 0
        paths, nodes = Diagram(self.players, [], []), np.flatnonzero(alive)
        for targets, values, edges in zip(self.targets, self.values, onward[::-1], strict=True):
            paths.values.append(values[nodes])
            targets, edges = targets[nodes], edges[nodes]
            nodes = np.unique(targets[edges])
            paths.targets.append(np.where(edges, np.searchsorted(nodes, targets), NO_EDGE))
        return paths

    def _first(self, keep: int) -> list[ScoredProfile]:
        """The lexicographically first profiles, whatever the order of the layers.

        A profile's rank has its actions as digits, so ranks add up along a path, and these are the
        shortest paths. Each is an earlier one with one more detour (Eppstein).
        """
        players, actions = len(self.players), self.targets[0].shape[1]
        bits = actions.bit_length()
        rank, value = np.zeros(1, object), np.zeros(1, self.values[0].dtype)
        layers = []
        for player, targets, values in reversed(list(zip(*self, strict=True))):
            digits = np.arange(actions).astype(object) << bits * (players - 1 - player)
            ranks, totals = np.append(rank, 1 << bits * players)[targets] + digits, value[targets]
            totals += values
            least = np.arange(len(targets)), ranks.argmin(axis=1)
            rank, value = ranks[least], totals[least]
            layers.append((ranks - rank[:, None], totals - value[:, None], targets, least[1]))
        layers.reverse()

        @cache
        def detours(start: int, node: int) -> list[tuple[int, Scalar, int, int]]:
            """Each way off a node's first path: what it adds to rank and value, and its end."""
            found = []
            for layer, (*tables, first) in enumerate(layers[start:], start + 1):
                edges = list(zip(*(table[node].tolist() for table in tables), strict=True))
                found += [(r, v, layer, end) for r, v, end in edges if r and end != NO_EDGE]
                node = edges[first[node]][2]
            return sorted(found)

        listed, heap = [], [(rank[0], value.tolist()[0], [(0, 0, 0, 0)], 0)]
        for _ in range(keep):
            place, total, options, turn = heapq.heappop(heap)
            listed.append((place.to_bytes(-(bits * players // -8)), total))
            longer, better, *end = options[turn]
            for more, index, base in (
                (options, turn + 1, (place - longer, total - better)),
                (detours(*end) if keep > 1 else [], 0, (place, total)),
            ):
                if index < len(more):
                    entry = base[0] + more[index][0], base[1] + more[index][1], more, index
                    heapq.heappush(heap, entry)
        packed = np.frombuffer(b"".join(place for place, _ in listed), np.uint8).reshape(keep, -1)
        digits = np.unpackbits(packed, axis=1)[:, -bits * players :].reshape(keep, players, bits)
        profiles = digits @ (1 << np.arange(bits, dtype=np.uint16)[::-1])
        return scored(profiles, np.array([total for _, total in listed], object))
