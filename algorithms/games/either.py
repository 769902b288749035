"""Solves a polymatrix game by search or by decision diagram, whichever finishes first.

A search suits players who all differ. A diagram suits alike players or few links, where a search
would have to visit a vast number of equilibria or of tied optima.
"""

from algorithms.games.diagram import Diagram
from algorithms.games.merging import merge_profiles
from algorithms.games.optimum import maximise
from algorithms.games.polymatrix import Array, Polymatrix
from algorithms.games.pure import Census, Valued, census
from algorithms.games.race import race
from algorithms.games.watch import Watch


def equilibria(game: Polymatrix, objective: Polymatrix, keep: int, watch: Watch) -> Census:
    """The pure equilibria, of which the first `keep`, at least one, are listed."""

    def search(paced: Watch) -> Census:
        return census(game, objective.objective, keep, paced)[0]

    found = race(search, merge_profiles(objective, game), watch)
    return found.census(keep) if isinstance(found, Diagram) else found


def best_profile(objective: Polymatrix, linked: Array, watch: Watch) -> Valued:
    """The lexicographically first profile of greatest objective. `linked` is as for `maximise`."""

    def search(paced: Watch) -> Valued:
        return maximise(objective, linked, paced)[0]

    found = race(search, merge_profiles(objective), watch)
    return found.extreme(1) if isinstance(found, Diagram) else found
