"""Games given by their payoffs: pure equilibria, the optimum, and correlated welfare.

A game is {"shape": [strategies of each player], "payoffs": [one list for each player]}, and each
list runs through the profiles in lexicographic order.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from verify.kernel.reading import fields, index, items, rational, require

MAX_PLAYERS = 64


class Game(NamedTuple):
    shape: list[int]
    payoffs: list[list[Fraction]]

    def lines(self, player: int) -> Iterator[range]:
        """For each choice of the others, the positions of the player's own strategies."""
        stride = prod(self.shape[player + 1 :])
        span = stride * self.shape[player]
        for block in range(0, len(self.payoffs[player]), span):
            for first in range(block, block + stride):
                yield range(first, block + span, stride)

    def __str__(self) -> str:
        return f"the {' × '.join(map(str, self.shape))} game"


def read_game(value: object) -> Game:
    shape, payoffs = fields(value, "shape", "payoffs")
    require(1 <= len(items(shape)) <= MAX_PLAYERS, f"a game has 1 to {MAX_PLAYERS} players")
    require(all(index(count, 2**40) for count in shape), "a player has no strategy")
    tables = [items(table, prod(shape)) for table in items(payoffs, len(shape))]
    numbers = {text: rational(text) for table in tables for text in set(table)}
    return Game(shape, [[numbers[text] for text in table] for table in tables])


def check_pure(statement: Any, proof: Any) -> str:
    """The statement holds every payoff, so the kernel visits each profile and needs no proof."""
    _, given, objective, count, listed, optimum, wrae = fields(
        statement, "kind", "game", "objective", "count", "equilibria", "optimum", "wrae"
    )
    fields(proof)
    game = read_game(given)
    require(objective in ("utilitarian", "egalitarian"), "unknown objective")
    profiles = list(product(*map(range, game.shape)))
    rows = zip(*game.payoffs, strict=True)
    welfare = [min(row) if objective == "egalitarian" else sum(row) for row in rows]
    stable = [True] * len(profiles)
    for player, payoffs in enumerate(game.payoffs):
        for line in game.lines(player):
            best = max(payoffs[position] for position in line)
            for position in line:
                stable[position] = stable[position] and payoffs[position] == best
    equilibria = [position for position, holds in enumerate(stable) if holds]

    def locate(outcome: object) -> int:
        profile, value = fields(outcome, "profile", "welfare")
        position = 0
        for own, choices in zip(items(profile, len(game.shape)), game.shape, strict=True):
            position = position * choices + index(own, choices)
        require(rational(value) == welfare[position], f"the welfare at {profile} is not {value}")
        return position

    require(index(count, len(profiles) + 1) == len(equilibria), "the count of equilibria is wrong")
    require(
        list(map(locate, items(listed))) == equilibria[: len(listed)],
        "the list is not the first pure equilibria in lexicographic order",
    )
    top = welfare[locate(optimum)]
    require(top == max(welfare), "another profile has a greater welfare than the optimum")
    summary = f"{game} has {count} pure equilibri{'um' if count == 1 else 'a'}"
    if equilibria:
        regrets = [top - welfare[position] for position in equilibria]
        least, most = fields(wrae, "best", "worst")
        require((rational(least), rational(most)) == (min(regrets), max(regrets)), "wrong WRaE")
        summary += f" ({len(listed)} listed), with WRaE from {least} to {most},"
    else:
        require(wrae is None, "without a pure equilibrium there is no WRaE")
    return f"{summary} and its greatest {objective} welfare is {top}"


def check_correlated(statement: Any, proof: Any) -> str:
    """Each end of the range is reached by an equilibrium and bounded by multipliers."""
    _, given, coarse, least, most = fields(
        statement, "kind", "game", "coarse", "min_welfare", "max_welfare"
    )
    require(type(coarse) is bool, "coarse is true or false")
    game = read_game(given)
    welfare = [sum(row, Fraction(0)) for row in zip(*game.payoffs, strict=True)]
    for end, claimed, sign in zip(fields(proof, "min", "max"), (least, most), (-1, 1), strict=True):
        distribution, multipliers = fields(end, "distribution", "multipliers")
        chances = list(map(rational, items(distribution, len(welfare))))
        require(min(chances) >= 0 and sum(chances) == 1, "not a distribution over the profiles")
        value = sum(chance * total for chance, total in zip(chances, welfare, strict=True))
        require(value == rational(claimed), "the distribution does not have the stated welfare")
        # At an equilibrium no deviation gains, so sign·welfare ≤ the mean of `ceiling`.
        ceiling = [sign * total for total in welfare]
        weights = map(rational, items(multipliers))
        for gains, weight in zip(_deviations(game, coarse), weights, strict=True):
            require(weight >= 0, "a multiplier is negative")
            gain = Fraction(0)
            for position, stay, leave in gains:
                if chances[position]:
                    gain += chances[position] * (leave - stay)
                if weight:
                    ceiling[position] -= weight * (leave - stay)
            require(gain <= 0, "a player gains by leaving the distribution")
        require(max(ceiling) <= sign * value, "the multipliers do not bound the welfare")
    kind = "coarse correlated" if coarse else "correlated"
    return f"over the {kind} equilibria of {game}, welfare runs from exactly {least} to {most}"


def _deviations(game: Game, coarse: bool) -> Iterator[list[tuple[int, Fraction, Fraction]]]:
    """Each deviation, as (position, payoff there, payoff after deviating) wherever it applies.

    In order: by player, by the strategy deviated to, and, unless coarse, by the one advised.
    """
    for player, payoffs in enumerate(game.payoffs):
        strategies, lines = range(game.shape[player]), list(game.lines(player))
        for new in strategies:
            others = [old for old in strategies if old != new]
            for advised in [others] if coarse else [[old] for old in others]:
                yield [
                    (line[old], payoffs[line[old]], payoffs[line[new]])
                    for line in lines
                    for old in advised
                ]
