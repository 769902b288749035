"""The least and greatest welfare over correlated equilibria, by an exact linear program.

A mediator draws a profile and tells each player its own part. In a correlated equilibrium no player
gains by acting on the advice in another way; in a coarse one, none gains by ignoring it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from gamecert.core.errors import LimitReached
from gamecert.core.tabular import Rows, Tabular, number_text
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import game_statement, long_text, replayed
from gamecert.finite.names import Names
from gamecert.finite.normal_form import NormalForm, Profile

MAX_COEFFICIENTS = 500_000


@dataclass(frozen=True)
class CorrelatedRange(Tabular):
    """The two ends of the range, each with an equilibrium that reaches it."""

    coarse: bool
    min_welfare: Fraction
    max_welfare: Fraction
    min_distribution: dict[Profile, Fraction]
    max_distribution: dict[Profile, Fraction]
    certificate: dict[str, Any] = field(repr=False)
    names: Names = field(repr=False, compare=False)

    def rows(self, most: int | None = None) -> Rows:
        """Each profile's probability at the two ends, the likeliest first."""
        ends = self.min_distribution, self.max_distribution
        shares = {
            drawn: [end.get(drawn, Fraction(0)) for end in ends] for drawn in ends[0] | ends[1]
        }
        least, greatest = map(number_text, (self.min_welfare, self.max_welfare))
        return [["profile", f"least: {least}", f"greatest: {greatest}"]] + [
            [self.names.profile(drawn), *map(number_text, shares[drawn])]
            for drawn in sorted(shares, key=lambda drawn: -max(shares[drawn]))[:most]
        ]


def check_correlated_size(shape: tuple[int, ...]) -> None:
    """Refuse a game whose linear program is too large."""
    size = 1 + sum(count - 1 for count in shape)
    for count in shape:
        size *= count
        if size > MAX_COEFFICIENTS:
            raise LimitReached(
                "the linear program for correlated equilibria would pass the limit of "
                f"{MAX_COEFFICIENTS:,} coefficients"
            )


def correlated_range(
    game: NormalForm, *, coarse: bool = False, watch: Watch | None = None
) -> CorrelatedRange:
    """The least and the greatest sum of utilities, over correlated equilibria or coarse ones."""
    from gamecert.lp.exact import Constraint, maximise

    check_correlated_size(game.shape)
    payoffs = [game.payoffs(player) for player in game.players]
    constraints = [Constraint(dict.fromkeys(range(game.size), 1), 1, equal=True)]
    for player in game.players:
        constraints += map(Constraint, _deviations(game, player, payoffs[player], coarse))
    welfare = [sum(row) for row in zip(*payoffs, strict=True)]
    values, distributions, proof = [], [], {}
    for end, sign in (("min", -1), ("max", 1)):
        objective = {position: sign * total for position, total in enumerate(welfare)}
        best = maximise(objective, constraints, watch=watch)
        values.append(sign * best.value)
        distributions.append({game.profile(p): share for p, share in best.primal.items() if share})
        proof[end] = {
            "distribution": list(map(long_text, best.primal.values())),
            "multipliers": list(map(long_text, best.dual[1:])),
        }
    statement = {
        "kind": "normal-form.correlated",
        "game": game_statement(game),
        "coarse": coarse,
        "min_welfare": long_text(values[0]),
        "max_welfare": long_text(values[1]),
    }
    least, most = distributions
    certificate = replayed(statement, proof)
    return CorrelatedRange(coarse, values[0], values[1], least, most, certificate, game.names)


def _deviations(
    game: NormalForm, player: int, payoffs: list[Fraction], coarse: bool
) -> Iterator[dict[int, Fraction]]:
    """The gain at each profile from playing `new`: when advised `old`, or, if coarse, always."""
    count, stride = game.shape[player], game.strides[player]
    for new in range(count):
        gains: dict[int, dict[int, Fraction]] = {0: {}} if coarse else {}
        for position, payoff in enumerate(payoffs):
            old = position // stride % count
            if old != new:
                gain = payoffs[position + (new - old) * stride] - payoff
                gains.setdefault(0 if coarse else old, {})[position] = gain
        yield from gains.values()
