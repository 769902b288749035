"""Solves a polymatrix game by search or by decision diagram, whichever finishes first.

A search suits players who all differ. A diagram suits alike players or few links, where a search
would have to visit a vast number of equilibria or of tied optima.
"""

from functools import partial

from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.compilation import merge_profiles
from gamecert.finite.polymatrix.diagram import Diagram
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.interleaving import race
from gamecert.finite.polymatrix.optimum import maximin, maximise
from gamecert.finite.polymatrix.pure import Census, Valued, census


def equilibria(game: Polymatrix, objective: Polymatrix, keep: int, watch: Watch) -> Census:
    """The pure equilibria, of which the first `keep` are listed."""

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


def egalitarian_equilibria(game: Polymatrix, keep: int, watch: Watch) -> Census:
    """The pure equilibria, each valued at the least payoff of any player."""

    def search(paced: Watch) -> Census:
        return census(game, lambda profiles: game.payoffs(profiles).min(axis=1), keep, paced)[0]

    found = race(search, merge_profiles(game, game, egalitarian=True), watch)
    return found.census(keep) if isinstance(found, Diagram) else found


def fairest_profile(game: Polymatrix, start: tuple[int, ...], watch: Watch) -> Valued:
    """Some profile whose least payoff is greatest; `start` is a good one to begin from."""
    found = race(partial(maximin, game, start), merge_profiles(game, egalitarian=True), watch)
    return found.extreme(1) if isinstance(found, Diagram) else found
