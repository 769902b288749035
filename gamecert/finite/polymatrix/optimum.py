"""The best profile of a polymatrix game: for a common objective, or for whoever is worst off."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array, Polymatrix, exact
from gamecert.finite.polymatrix.precision import Scaled, search_scaled
from gamecert.finite.polymatrix.propagation import Propagation
from gamecert.finite.polymatrix.pure import ScoredProfile, scored
from gamecert.finite.polymatrix.russian_dolls import RussianDolls


@dataclass(frozen=True)
class OptimumSearch:
    """A finished search for the optimum. Its numbers are the objective's times `scale`."""

    search: RussianDolls
    scale: Fraction


def maximise(
    objective: Polymatrix, linked: Array, watch: Watch, record: bool = False
) -> tuple[ScoredProfile, OptimumSearch]:
    """The lexicographically first best profile of two or more players.

    `linked[i, j]` is true wherever `objective` has a table, and for some j of every i.
    """

    def attempt(scaled: Scaled) -> tuple[ScoredProfile, OptimumSearch]:
        terms = objective.players + int(linked.sum()) // 2
        search = RussianDolls(scaled.game, linked, terms if scaled.rounded else 0, record)
        best: ScoredProfile | None = None
        for profiles in search.candidates(watch):
            for entry in scored(profiles, objective.objective(profiles)):
                if best is None or entry[1] > best[1]:
                    best = entry
                else:
                    best = min(best, entry) if entry[1] == best[1] else best
                    scaled.count_false_positives(1)
        assert best is not None
        return best, OptimumSearch(search, scaled.scale)

    # Each sweep of the sharing can move a share by a few entries for each player.
    return search_scaled(objective, 32 * objective.players**3, attempt)


def maximin(game: Polymatrix, start: tuple[int, ...], watch: Watch) -> ScoredProfile:
    """A profile whose least payoff is greatest; `start` is the first one to beat."""

    def attempt(scaled: Scaled) -> ScoredProfile:
        rows = np.arange(game.own.size)
        search = Propagation(scaled.game, rows, np.full_like(rows, len(rows)), batch=1)

        def demand_more_than(profile: tuple[int, ...]) -> ScoredProfile:
            least = exact(game.payoffs(np.array([profile])).min())
            floor = least * scaled.scale
            # Tables are rounded up, so a profile that is truly better also looks better.
            search.demand(floor if scaled.game.own.dtype == object else floor // 1, strictly=True)
            return profile, least

        best = demand_more_than(start)
        for profiles in search.profiles(watch):
            if game.payoffs(profiles).min() > best[1]:
                best = demand_more_than(tuple(profiles[0].tolist()))
            else:
                scaled.count_false_positives(1)
        return best

    return search_scaled(game, game.players, attempt)
