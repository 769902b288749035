"""Nash equilibria in mixed strategies: all of them, or one quickly. The kernel checks each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from gamecert.core.errors import LimitReached
from gamecert.core.tabular import Rows, Tabular
from gamecert.core.watch import Watch
from gamecert.finite import dense
from gamecert.finite.bimatrix.enumeration import check_bimatrix, extreme_equilibria
from gamecert.finite.exact_text import game_statement, long_text, replayed
from gamecert.finite.mixtures import (
    Equilibrium,
    Real,
    between,
    ends,
    equilibrium_rows,
    expected_utilities,
    profile_json,
    pure_profile,
)
from gamecert.finite.normal_form import NormalForm
from gamecert.kernel.checkers.best_replies import TooManyVertices
from gamecert.kernel.reading import Rejected

MAX_PROFILES = 2**14
MAX_COEFFICIENTS = 2**20
"""With three or more players: the profiles, and the size of one linear program."""

_SEARCHED_WHOLE = 256
_NONE_FOUND = "no equilibrium could be certified: they are all irrational and degenerate"


@dataclass(frozen=True)
class MixedEquilibria(Tabular):
    """Equilibria in lexicographic order. For two players they are the extreme ones.

    The kernel has checked each one, and that there are no others only if it says so.
    `components` holds their positions, or is None where the search could not list them all.
    `isolated` is False if the game has a continuum of equilibria, and None if that is unknown.
    """

    equilibria: tuple[Equilibrium, ...]
    components: tuple[tuple[int, ...], ...] | None
    completeness_certified: bool
    certificate: dict[str, Any] = field(repr=False)
    isolated: bool | None
    game: NormalForm = field(repr=False, compare=False)

    @property
    def best_wrae(self) -> Real:
        return between(*(self._optimum - welfare for welfare in reversed(self._welfare[0])))

    @property
    def worst_wrae(self) -> Real:
        return between(*(self._optimum - welfare for welfare in reversed(self._welfare[1])))

    @property
    def price_of_stability(self) -> Real | None:
        return self._price(*self._welfare[0])

    @property
    def price_of_anarchy(self) -> Real | None:
        return self._price(*self._welfare[1])

    def rows(self, most: int | None = None) -> Rows:
        if len(self.game.shape) != 2 or self.components is None:
            return equilibrium_rows(self.game, self.equilibria[:most])
        members = [(k, m) for k, group in enumerate(self.components, 1) for m in group][:most]
        listed = [self.equilibria[member] for _, member in members]
        return equilibrium_rows(self.game, listed, [component for component, _ in members])

    def _price(self, low: Fraction, high: Fraction) -> Real | None:
        return between(self._optimum / high, self._optimum / low) if low > 0 else None

    @cached_property
    def _optimum(self) -> Fraction:
        return dense.solve(self.game, 0).optimum.welfare

    @cached_property
    def _welfare(self) -> list[tuple[Fraction, Fraction]]:
        """Bounds on the greatest and the least. With two players, extreme equilibria reach both."""
        bounds = (zip(*map(ends, expected_utilities(self.game, *e))) for e in self.equilibria)  # noqa: B905
        lows, highs = zip(*(map(sum, pair) for pair in bounds), strict=True)
        return [(extreme(lows), extreme(highs)) for extreme in (max, min)]


@dataclass(frozen=True)
class OneEquilibrium(Tabular):
    """`value` is the first player's payoff, if the game is two-player and constant-sum."""

    equilibrium: Equilibrium
    value: Fraction | None
    certificate: dict[str, Any] = field(repr=False)
    game: NormalForm = field(repr=False, compare=False)

    def rows(self, most: int | None = None) -> Rows:
        return equilibrium_rows(self.game, [self.equilibrium])


def check_mixed_size(shape: Sequence[int]) -> None:
    """Refuse a game whose mixed equilibria cannot be listed."""
    if len(shape) == 2:
        return check_bimatrix(shape)
    profiles = prod(shape[: 10**4])
    if profiles > MAX_PROFILES or profiles * sum(k * k - k for k in shape) > MAX_COEFFICIENTS:
        raise LimitReached(
            f"a search for mixed equilibria has a limit of {MAX_PROFILES:,} profiles, and of "
            f"{MAX_COEFFICIENTS:,} for profiles times pairs of one player's strategies"
        )
    return None


def mixed_equilibria(
    game: NormalForm, *, certify: bool = False, watch: Watch | None = None
) -> MixedEquilibria:
    """With `certify` the kernel replays the search too, which shows that none is missing."""
    check_mixed_size(game.shape)
    if len(game.shape) == 2:
        return _two_players(game, certify, watch or Watch())
    from gamecert.finite.multiplayer.search import Search

    search = Search(game, certify, watch or Watch())
    found = tuple(sorted(search, key=lambda e: [ends(p)[0] for mixture in e for p in mixture]))
    if not found:
        raise LimitReached(_NONE_FOUND)
    statement, alone = _statement(game, found), tuple((k,) for k in range(len(found)))
    if search.complete and certify:
        with suppress(Rejected):  # Floats misled the search, so its list may be short.
            proof = {"roots": search.roots, "steps": search.steps}
            certificate = replayed(statement | {"complete": True}, proof, 2)
            return MixedEquilibria(found, alone, True, certificate, True, game)
    elif search.complete:
        return MixedEquilibria(found, alone, False, replayed(statement, {}, 2), True, game)
    if search.continuum is None:
        return MixedEquilibria(found, None, False, replayed(statement, {}, 2), None, game)
    witness = {"continuum": profile_json(search.continuum)}
    certificate = replayed(statement | {"continuum": True}, witness, 2)
    return MixedEquilibria(found, None, False, certificate, False, game)


def one_equilibrium(game: NormalForm, *, watch: Watch | None = None) -> OneEquilibrium:
    """A pure equilibrium if there is one. With two players it is always rational."""
    watch, constant_sum = watch or Watch(), game.is_constant_sum
    if pure := dense.first_pure_equilibrium(game):
        found = pure_profile(game.shape, pure)
    elif len(game.shape) == 2:
        from gamecert.finite.bimatrix import one

        first, second = (one.matrix(game, player) for player in game.players)
        found = (
            one.minimax(first, watch) if constant_sum else one.lemke_howson(first, second, watch)
        )
    else:
        found = _first_of_many(game, watch)
    if not constant_sum:
        return OneEquilibrium(found, None, replayed(_statement(game, [found]), {}, 2), game)
    value = expected_utilities(game, *found)[0]
    statement = {"kind": "normal-form.value", "game": game_statement(game)}
    claims = {"equilibrium": profile_json(found), "value": long_text(value)}
    return OneEquilibrium(found, value, replayed(statement | claims, {}, 2), game)


def _first_of_many(game: NormalForm, watch: Watch) -> Equilibrium:
    """A small game is searched on until a rational equilibrium turns up."""
    from gamecert.finite.bimatrix.one import two_mixers
    from gamecert.finite.multiplayer.search import Search

    if game.size > _SEARCHED_WHOLE and (found := two_mixers(game, watch)):
        return found
    check_mixed_size(game.shape)
    irrational = []
    for found in Search(game, False, watch):
        if game.size > _SEARCHED_WHOLE or all(type(p) is Fraction for own in found for p in own):
            return found
        irrational.append(found)
    if not irrational:
        raise LimitReached(_NONE_FOUND)
    return irrational[0]


def _statement(game: NormalForm, equilibria: Sequence[Equilibrium]) -> dict[str, Any]:
    return {
        "kind": "normal-form.nash",
        "game": game_statement(game),
        "equilibria": list(map(profile_json, equilibria)),
        "complete": False,
        "continuum": False,
    }


def _two_players(game: NormalForm, certify: bool, watch: Watch) -> MixedEquilibria:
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
    certificate = None
    if certify:
        steps = [
            [*step[:2], list(map(long_text, step[2]))] if step[0] == "exclude" else step
            for step in found.steps
        ]
        with suppress(TooManyVertices):
            version = 2 if steps[0][0] == "exchange" else 1
            certificate = replayed(statement | {"complete": True}, {"steps": steps}, version)
    return MixedEquilibria(
        found.equilibria,
        found.components,
        certificate is not None,
        certificate or replayed(statement | {"complete": False}, {}),
        len(found.components) == len(found.equilibria),
        game,
    )
