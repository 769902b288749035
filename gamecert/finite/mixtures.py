"""Mixed strategies, whose probabilities are fractions or narrow intervals, and what they pay."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeAlias

from gamecert.core.tabular import Rows, number_text, rounded_text, width
from gamecert.finite.exact_text import long_text
from gamecert.finite.names import Names
from gamecert.finite.normal_form import NormalForm, whole_numbers

_WIDEST, _IN_A_ROW = 110, 3


@dataclass(frozen=True)
class Interval:
    """A number that is known to lie between two fractions."""

    low: Fraction
    high: Fraction

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)


Real: TypeAlias = Fraction | Interval
Mixture: TypeAlias = tuple[Fraction, ...]
Equilibrium: TypeAlias = tuple[tuple[Any, ...], ...]
"""For each player, a `Real` probability of each strategy."""


def ends(value: Real) -> tuple[Fraction, Fraction]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def between(low: Fraction, high: Fraction) -> Real:
    return low if low == high else Interval(low, high)


def real_json(value: Real) -> str | dict[str, list[str]]:
    if isinstance(value, Interval):
        return {"between": [long_text(value.low), long_text(value.high)]}
    return long_text(value)


def profile_json(equilibrium: Equilibrium) -> list[list[Any]]:
    return [list(map(real_json, mixture)) for mixture in equilibrium]


def real_text(value: Real) -> str:
    if isinstance(value, Fraction):
        return number_text(value)
    return "≈0" if value.low <= 0 <= value.high else rounded_text(value.low)


def mixture_parts(names: Names, player: int, mixture: Sequence[Real]) -> list[str]:
    played = [(names.strategy(player, own), share) for own, share in enumerate(mixture) if share]
    return [name if len(played) == 1 else f"{name}: {real_text(share)}" for name, share in played]


def equilibrium_rows(
    game: NormalForm, equilibria: Sequence[Equilibrium], components: Sequence[int] = ()
) -> Rows:
    """A row for each equilibrium or, if that is too wide, a few for each of its players."""
    names, lead = game.names, ["component"] * bool(components)
    wide = [[*lead, *names.players, "utilities"]]
    tall = [["equilibrium", *lead, "player", "plays", "utility"]]
    for k, mixtures in enumerate(equilibria):
        label = list(map(str, components[k : k + 1]))
        parts = [mixture_parts(names, player, own) for player, own in enumerate(mixtures)]
        utilities = list(map(real_text, expected_utilities(game, *mixtures)))
        wide.append([*label, *map(", ".join, parts), ", ".join(utilities)])
        opening = [str(k + 1), *label]
        for name, own, utility in zip(names.players, parts, utilities, strict=True):
            for start in range(0, len(own), _IN_A_ROW):
                tall.append([*opening, name, ", ".join(own[start : start + _IN_A_ROW]), utility])
                opening, name, utility = [""] * len(opening), "", ""
    return wide if width(wide) <= _WIDEST else tall


def pure_profile(shape: Sequence[int], profile: Sequence[int]) -> Equilibrium:
    pairs, chances = zip(shape, profile, strict=True), (Fraction(0), Fraction(1))
    return tuple(tuple(chances[a == own] for a in range(count)) for count, own in pairs)


def expected_utilities(game: NormalForm, *mixtures: Sequence[Real]) -> tuple[Any, ...]:
    """What each player expects when all mix independently: a fraction, or else an interval."""
    lows = [whole_numbers(ends(chance)[0] for chance in mixture) for mixture in mixtures]
    supports = [
        [(own * stride, weight) for own, weight in enumerate(weights) if weight]
        for (weights, _), stride in zip(lows, game.strides, strict=True)
    ]
    terms = [(sum(p for p, _ in pick), prod(w for _, w in pick)) for pick in product(*supports)]
    total = prod(scale for _, scale in lows)
    known = [game.exact_sum(player, terms) / total for player in game.players]
    if not any(isinstance(chance, Interval) for mixture in mixtures for chance in mixture):
        return tuple(known)
    # The lower ends leave a little probability, which may fall on any profile.
    rest = 1 - Fraction(sum(weight for _, weight in terms), total)
    return tuple(
        between(*(value + rest * game.exact(end(game.entries(player))) for end in (min, max)))
        for player, value in enumerate(known)
    )
