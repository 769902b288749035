"""Answers about a normal-form game, each with a certificate that the kernel has replayed."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from gamecert.core.watch import Watch
from gamecert.finite.bimatrix.enumeration import Mixture, extreme_equilibria
from gamecert.finite.exact_text import long_text, outcome_json, replayed, wrae_json
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.solution import Solution
from gamecert.kernel.checkers.best_replies import TooManyVertices


@dataclass(frozen=True)
class MixedEquilibria:
    """Every extreme equilibrium, in lexicographic order; `components` holds their positions.

    The kernel has checked each one. It has checked that there are no others only if it says so.
    """

    equilibria: tuple[tuple[Mixture, Mixture], ...]
    components: tuple[tuple[int, ...], ...]
    completeness_certified: bool
    certificate: dict[str, Any] = field(repr=False)


def mixed_equilibria(
    game: NormalForm, *, certify: bool = False, watch: Watch | None = None
) -> MixedEquilibria:
    """With `certify` the search tree is replayed too, unless a face is too large for the kernel."""
    found = extreme_equilibria(game, prove=certify, watch=watch)
    # Equilibria share their strategies and probabilities, so each is written once.
    mixtures = {id(mixture): mixture for pair in found.equilibria for mixture in pair}
    chances = {id(chance): chance for mixture in mixtures.values() for chance in mixture}
    words = {key: long_text(chance) for key, chance in chances.items()}
    texts = {key: [words[id(chance)] for chance in mixture] for key, mixture in mixtures.items()}
    statement = {
        "kind": "normal-form.mixed",
        "game": game_statement(game),
        "equilibria": [[texts[id(x)], texts[id(y)]] for x, y in found.equilibria],
        "components": list(map(list, found.components)),
    }
    if certify:
        steps = [
            [*step[:2], list(map(long_text, step[2]))] if step[0] == "exclude" else step
            for step in found.steps
        ]
        with suppress(TooManyVertices):
            certificate = replayed(statement | {"complete": True}, {"steps": steps})
            return MixedEquilibria(found.equilibria, found.components, True, certificate)
    certificate = replayed(statement | {"complete": False}, {})
    return MixedEquilibria(found.equilibria, found.components, False, certificate)


def pure_certificate(
    game: NormalForm, solution: Solution, *, egalitarian: bool = False
) -> dict[str, Any]:
    """The certificate of the count and list of pure equilibria, the optimum and the WRaE."""
    statement = {
        "kind": "normal-form.pure",
        "game": game_statement(game),
        "objective": "egalitarian" if egalitarian else "utilitarian",
        "count": solution.count,
        "equilibria": list(map(outcome_json, solution.equilibria)),
        "optimum": outcome_json(solution.optimum),
        "wrae": wrae_json(solution),
    }
    return replayed(statement, {})


def game_statement(game: NormalForm) -> dict[str, Any]:
    texts = {entry: long_text(game.exact(entry)) for entry in set(game.table)}
    payoffs = [[texts[entry] for entry in game.entries(player)] for player in game.players]
    return {"shape": list(game.shape), "payoffs": payoffs}
