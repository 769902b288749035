"""Iterated removal of strictly dominated strategies, by mixtures too.

A strategy is either dominated or a best reply to some belief about the others (Pearce). Which of
the two is decided by one zero-sum game. What is left does not depend on the order of removal.
"""

from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any

from gamecert.core.tabular import Rows, Tabular
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import game_statement, long_text, replayed
from gamecert.finite.mixtures import Mixture, mixture_parts
from gamecert.finite.normal_form import NormalForm, Profile

Belief = dict[Profile, Fraction]


@dataclass(frozen=True)
class Removal:
    """The mixture `by` earns more than the strategy, against all that was left of the others."""

    player: int
    strategy: int
    by: Mixture


@dataclass(frozen=True)
class Dominance(Tabular):
    removed: tuple[Removal, ...]
    surviving: tuple[tuple[int, ...], ...]
    certificate: dict[str, Any] = field(repr=False)
    game: NormalForm = field(repr=False, compare=False)

    def rows(self, most: int | None = None) -> Rows:
        names = self.game.names
        return [["player", "drops", "for"]] + [
            [names.players[i], names.strategy(i, strategy), ", ".join(mixture_parts(names, i, by))]
            for i, strategy, by in (vars(removal).values() for removal in self.removed[:most])
        ]


def iterated_dominance(game: NormalForm, *, watch: Watch | None = None) -> Dominance:
    import numpy as np

    from gamecert.finite.bimatrix.one import matrix

    watch, tables = watch or Watch(), [matrix(game, player) for player in game.players]
    left, removed = [list(range(count)) for count in game.shape], []
    beliefs: dict[tuple[int, int], Belief] = {}
    while len(beliefs) < sum(map(len, left)):
        for player, own in enumerate(left):
            for strategy in [a for a in own if (player, a) not in beliefs]:
                watch.check()
                table = np.moveaxis(tables[player][np.ix_(*left)], player, 0)
                rest = [a for a in own if a != strategy]
                gains = np.delete(table - table[own.index(strategy)], own.index(strategy), axis=0)
                mixture, belief = _dominate(gains.reshape(len(rest), table[0].size), watch)
                if mixture:
                    shares = dict(zip(rest, mixture, strict=True))
                    by = tuple(shares.get(a, Fraction(0)) for a in range(game.shape[player]))
                    removed.append(Removal(player, strategy, by))
                    own.remove(strategy)
                    beliefs = {
                        key: held
                        for key, held in beliefs.items()
                        if all(profile[player] != strategy for profile in held)
                    }
                else:
                    others = [*left[:player], [strategy], *left[player + 1 :]]
                    sizes = list(map(len, others))
                    beliefs[player, strategy] = {
                        tuple(map(list.__getitem__, others, np.unravel_index(place, sizes))): share
                        for place, share in belief.items()
                    }
    statement = {
        "kind": "normal-form.dominance",
        "game": game_statement(game),
        "removed": [asdict(step) | {"by": list(map(long_text, step.by))} for step in removed],
        "surviving": left,
    }
    proof = [
        [
            {"profiles": list(map(list, held)), "weights": list(map(long_text, held.values()))}
            for held in (beliefs[player, strategy] for strategy in own)
        ]
        for player, own in enumerate(left)
    ]
    certificate = replayed(statement, {"beliefs": proof}, 2)
    return Dominance(tuple(removed), tuple(map(tuple, left)), certificate, game)


def _dominate(gains: Any, watch: Watch) -> tuple[Mixture, dict[int, Fraction]]:
    """A mixture of the rows that gains in every column, or a belief under which none gains."""
    from gamecert.finite.bimatrix.one import minimax

    positive = gains > 0
    if (safe := ~positive.any(axis=0)).any():
        return (), {int(safe.argmax()): Fraction(1)}
    if (better := positive.all(axis=1)).any():
        return tuple(Fraction(int(row == better.argmax())) for row in range(len(gains))), {}
    x, y = minimax(gains, watch)
    belief = {column: share for column, share in enumerate(y) if share}
    value = max(gains[:, list(belief)] @ list(belief.values()))
    return (x, {}) if value > 0 else ((), belief)
