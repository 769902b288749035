"""Games in which a payoff is a sum of terms that each involve at most two players.

Tables hold exact numbers: 64-bit integers, or Python's integers or fractions in object arrays.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamecert.core.formula import Scalar

Array: TypeAlias = NDArray[Any]

INT64_SUMS = 2**48
"""Sums below this are kept in 64 bits, which leaves room to average over actions or over games."""


@dataclass(frozen=True, eq=False)
class Polymatrix:
    """Player i gets `own[i, a]` from action a, and `pair[j, c, i, a]` more if j plays c.

    With symmetric `pair` tables it also describes one common objective, such as welfare, in
    which each two players' table counts once.
    """

    own: Array
    pair: Array

    @property
    def players(self) -> int:
        return len(self.own)

    @property
    def actions(self) -> int:
        return int(self.own.shape[1])

    def replies(self, profiles: Array) -> Array:
        """`[p, i, a]` is what action a earns player i against the others in profile p."""
        total = np.repeat(self.own[None], len(profiles), axis=0)
        for rival in range(self.players):
            total += self.pair[rival, profiles[:, rival]]
        return total

    def payoffs(self, profiles: Array) -> Array:
        """`[p, i]` is what player i gets in profile p."""
        players = np.arange(self.players)
        total: Array = self.own[players, profiles]
        for rival in players:
            total += self.pair[rival, profiles[:, rival, None], players, profiles]
        return total

    def advantages(self, profiles: Array) -> Array:
        """`[p, i, a]` is what player i loses by leaving profile p for action a."""
        replies = self.replies(profiles)
        loss: Array = np.take_along_axis(replies, profiles[:, :, None], axis=2) - replies
        return loss

    def objective(self, profiles: Array) -> Array:
        """The common objective at each profile."""
        total: Array = self.own[np.arange(self.players), profiles].sum(axis=1)
        if self.players > 1:
            first, second = np.nonzero(np.tri(self.players, k=-1, dtype=bool))
            total += self.pair[first, profiles[:, first], second, profiles[:, second]].sum(axis=1)
        return total

    def greatest_leads(self) -> Array:
        """`[i, a, b]` is the most by which action a can earn player i more than action b."""
        leads = np.empty((*self.own.shape, self.actions), self.own.dtype)
        for action in range(self.actions):
            gaps = self.pair[:, :, :, action, None] - self.pair
            leads[:, action] = self.own[:, action, None] - self.own + gaps.max(axis=1).sum(axis=0)
        return leads

    def dominant_actions(self) -> list[tuple[int, ...]]:
        """For each player, the actions that are a best reply to whatever the others do."""
        players = np.arange(self.players)
        # If any action is dominant, those that are best on average all are.
        average = self.own * self.actions + self.pair.sum(axis=(0, 1))
        first, best = average.argmax(axis=1), average == average.max(axis=1, keepdims=True)
        least = (self.pair[:, :, players, first, None] - self.pair).min(axis=1).sum(axis=0)
        best &= (self.own[players, first, None] - self.own + least >= 0).all(axis=1, keepdims=True)
        return [tuple(np.flatnonzero(row).tolist()) for row in best]

    @property
    def largest(self) -> Scalar:
        """The greatest magnitude of an entry."""
        return max(max(exact(table.max()), -exact(table.min())) for table in (self.own, self.pair))


def exact(value: Scalar) -> Scalar:
    """An entry as one of Python's numbers. NumPy's integers would wrap silently."""
    return int(value) if isinstance(value, np.integer) else value
