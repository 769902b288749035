"""Games given by their payoffs: pure equilibria, the optimum, and correlated welfare.

A game is {"shape": [strategies of each player], "payoffs": [one list for each player]}, and each
list runs through the profiles in lexicographic order.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod
from operator import mul
from typing import Any, NamedTuple

from gamecert.kernel.checkers.long_numbers import long_rational, whole
from gamecert.kernel.reading import fields, index, items, require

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

    def is_constant_sum(self) -> bool:
        """Whether there are two players, whose payoffs always add up to the same."""
        if len(self.shape) != 2:
            return False
        (first, unit), (second, other) = map(whole, self.payoffs)
        return len({a * other + b * unit for a, b in zip(first, second, strict=True)}) == 1

    def __str__(self) -> str:
        return f"the {' × '.join(map(str, self.shape))} game"


def read_game(value: object) -> Game:
    shape, payoffs = fields(value, "shape", "payoffs")
    require(1 <= len(items(shape)) <= MAX_PLAYERS, f"a game has 1 to {MAX_PLAYERS} players")
    require(all(index(count, 2**40) for count in shape), "a player has no strategy")
    tables = [items(table, prod(shape)) for table in items(payoffs, len(shape))]
    numbers = {text: long_rational(text) for table in tables for text in set(table)}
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
        require(
            long_rational(value) == welfare[position], f"the welfare at {profile} is not {value}"
        )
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
        require(
            (long_rational(least), long_rational(most)) == (min(regrets), max(regrets)),
            "wrong WRaE",
        )
        summary += f" ({len(listed)} listed), with WRaE from {least} to {most},"
    else:
        require(wrae is None, "without a pure equilibrium there is no WRaE")
    return f"{summary} and its greatest {objective} welfare is {optimum['welfare']}"


def check_correlated(statement: Any, proof: Any) -> str:
    """Each end of the range is reached by an equilibrium and bounded by multipliers."""
    _, given, coarse, least, most = fields(
        statement, "kind", "game", "coarse", "min_welfare", "max_welfare"
    )
    require(type(coarse) is bool, "coarse is true or false")
    game = read_game(given)
    size = len(game.payoffs[0])
    entries, unit = whole(payoff for payoffs in game.payoffs for payoff in payoffs)
    welfare = [sum(entries[position::size]) for position in range(size)]
    for end, claimed, sign in zip(fields(proof, "min", "max"), (least, most), (-1, 1), strict=True):
        distribution, multipliers = fields(end, "distribution", "multipliers")
        chances, total = whole(map(long_rational, items(distribution, size)))
        require(min(chances) >= 0 and sum(chances) == total, "not a distribution over the profiles")
        value = Fraction(sum(map(mul, chances, welfare)), total)
        require(value == unit * long_rational(claimed), "the distribution has another welfare")
        # At an equilibrium no deviation gains, so sign·welfare·scale ≤ the mean of `ceiling`.
        weights, scale = whole(map(long_rational, items(multipliers)))
        ceiling = [sign * scale * level for level in welfare]
        for gains, weight in zip(_deviations(game, entries, coarse), weights, strict=True):
            require(weight >= 0, "a multiplier is negative")
            require(
                sum(chances[position] * gain for position, gain in gains) <= 0,
                "a player gains by leaving the distribution",
            )
            for position, gain in gains if weight else ():
                ceiling[position] -= weight * gain
        require(max(ceiling) <= sign * scale * value, "the multipliers do not bound the welfare")
    kind = "coarse correlated" if coarse else "correlated"
    return f"over the {kind} equilibria of {game}, welfare runs from exactly {least} to {most}"


def _deviations(game: Game, entries: list[int], coarse: bool) -> Iterator[list[tuple[int, int]]]:
    """Each deviation, as its gain at each position where it applies.

    In order: by player, by the strategy deviated to, and, unless coarse, by the one advised.
    """
    size = len(game.payoffs[0])
    for player, count in enumerate(game.shape):
        payoffs, lines = entries[player * size : (player + 1) * size], list(game.lines(player))
        for new in range(count):
            others = [old for old in range(count) if old != new]
            for advised in [others] if coarse else [[old] for old in others]:
                yield [
                    (line[old], payoffs[line[new]] - payoffs[line[old]])
                    for line in lines
                    for old in advised
                ]
