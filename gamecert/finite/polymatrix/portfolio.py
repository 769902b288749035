"""Solves a polymatrix game by search or by decision diagram, whichever finishes first.

A search suits players who all differ. A diagram suits alike players or few links, where a search
would have to visit a vast number of equilibria or of tied optima.
"""

from functools import partial

from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.compilation import compile_diagram
from gamecert.finite.polymatrix.diagram import Diagram
from gamecert.finite.polymatrix.game import Array, Polymatrix
from gamecert.finite.polymatrix.interleaving import interleave
from gamecert.finite.polymatrix.optimum import maximin, maximise
from gamecert.finite.polymatrix.pure import EquilibriumSet, ScoredProfile, search_equilibria


def equilibria(game: Polymatrix, objective: Polymatrix, keep: int, watch: Watch) -> EquilibriumSet:
    """The pure equilibria, of which the first `keep` are listed."""

    def search(interleaved: Watch) -> EquilibriumSet:
        return search_equilibria(game, objective.objective, keep, interleaved)[0]

    found = interleave(search, compile_diagram(objective, game), watch)
    return found.summary(keep) if isinstance(found, Diagram) else found


def best_profile(objective: Polymatrix, linked: Array, watch: Watch) -> ScoredProfile:
    """The lexicographically first profile of greatest objective. `linked` is as for `maximise`."""

    def search(interleaved: Watch) -> ScoredProfile:
        return maximise(objective, linked, interleaved)[0]

    found = interleave(search, compile_diagram(objective), watch)
    return found.extreme(1) if isinstance(found, Diagram) else found


def egalitarian_equilibria(game: Polymatrix, keep: int, watch: Watch) -> EquilibriumSet:
    """The pure equilibria, each scored at the least payoff of any player."""

    def search(interleaved: Watch) -> EquilibriumSet:
        return search_equilibria(
            game, lambda profiles: game.payoffs(profiles).min(axis=1), keep, interleaved
        )[0]

    found = interleave(search, compile_diagram(game, game, egalitarian=True), watch)
    return found.summary(keep) if isinstance(found, Diagram) else found


def maximin_profile(game: Polymatrix, start: tuple[int, ...], watch: Watch) -> ScoredProfile:
    """Some profile whose least payoff is greatest; `start` is a good one to begin from."""
    found = interleave(
        partial(maximin, game, start), compile_diagram(game, egalitarian=True), watch
    )
    return found.extreme(1) if isinstance(found, Diagram) else found
