"""All pure equilibria of a polymatrix game. A tie is not a deviation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np

from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.precision import Scaled, rounded_up, search_scaled
from gamecert.finite.polymatrix.propagation import Propagation

MAX_ENTRIES = 20_000_000
"""The most actions in a list of profiles. A list that would be longer is cut."""

T = TypeVar("T")
ScoredProfile: TypeAlias = tuple[tuple[int, ...], Scalar]
"""A profile and its objective."""


@dataclass(frozen=True)
class EquilibriumSet:
    """How many equilibria there are, the lexicographically first ones, and the extreme ones."""

    count: int
    first: Sequence[ScoredProfile]
    best: ScoredProfile | None
    worst: ScoredProfile | None

    @classmethod
    def of(
        cls, profiles: Sequence[ScoredProfile], keep: int, count: int | None = None
    ) -> "EquilibriumSet":
        ordered = sorted(profiles)
        best = max(ordered, key=lambda entry: entry[1], default=None)
        worst = min(ordered, key=lambda entry: entry[1], default=None)
        return cls(len(ordered) if count is None else count, ordered[:keep], best, worst)


def search_equilibria(
    game: Polymatrix,
    objective: Callable[[Array], Array],
    keep: int,
    watch: Watch,
    record: bool = False,
) -> tuple[EquilibriumSet, list[int]]:
    """The equilibria, of which `keep` are listed, and with `record` the trace of the search."""
    keep = min(keep, MAX_ENTRIES // game.players)

    def collect(batches: Iterator[Array]) -> EquilibriumSet:
        count = held = 0
        kept, values = [np.empty((0, game.players), np.int64)], [np.empty(0, np.int64)]
        for batch in batches:
            count, held = count + len(batch), held + len(batch)
            kept.append(batch)
            values.append(objective(batch))
            if held > 2 * keep + 2:
                profiles, worth = np.vstack(kept), np.concatenate(values)
                order = np.lexsort(profiles.T[::-1])
                extremes = [worth[order].argmax(), worth[order].argmin()]
                order = order[np.union1d(np.arange(keep), extremes)]
                kept, values, held = [profiles[order]], [worth[order]], len(order)
        return EquilibriumSet.of(scored(np.vstack(kept), np.concatenate(values)), keep, count)

    return stable_profiles(game, collect, watch, record=record)


def scored(profiles: Array, values: Array) -> list[ScoredProfile]:
    return list(zip(map(tuple, profiles.tolist()), values.tolist(), strict=True))


def stable_profiles(
    game: Polymatrix,
    collect: Callable[[Iterator[Array]], T],
    watch: Watch,
    tolerance: Array | None = None,
    record: bool = False,
) -> tuple[T, list[int]]:
    """Hand the equilibria to `collect`, which may be started afresh, in unsorted batches.

    With a `tolerance`, they are those of every game in which no player i's lead of action a over
    action b is more than `tolerance[i, a, b]` away from this game's, and some other profiles.
    """
    players, actions = game.players, game.actions
    player, action, other = np.nonzero(np.tile(~np.eye(actions, dtype=bool), (players, 1, 1)))
    batch = min(max(2**22 // (players**2 * actions), 1), 512)

    def survivors(search: Propagation, scaled: Scaled) -> Iterator[Array]:
        for profiles in search.profiles(watch):
            if scaled.rounded:
                leads = game.advantages(profiles)
                if tolerance is not None:
                    leads = leads + tolerance[np.arange(players), profiles]
                stable = (leads >= 0).all(axis=(1, 2))
                scaled.count_false_positives(len(profiles) - int(stable.sum()))
                profiles = profiles[stable]
            yield profiles

    def attempt(scaled: Scaled) -> tuple[T, list[int]]:
        first = player * actions
        search = Propagation(scaled.game, first + action, first + other, batch, record)
        search.demand(-players if scaled.rounded else 0)
        if tolerance is not None:
            # No lead falls short by more than the cap, so nothing is lost and nothing overflows.
            cap = 2 * players * (int(scaled.game.largest) + 1)
            extra = rounded_up(tolerance[player, action, other], scaled.scale)
            search.allow(np.minimum(extra, np.array(cap, object)).astype(scaled.game.own.dtype))
        return collect(survivors(search, scaled)), search.run.steps

    return search_scaled(game, players, attempt)
