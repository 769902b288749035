"""Iterated removal of the strategies that a mixture of the player's others strictly dominates."""

from itertools import product
from math import prod
from operator import mul
from typing import Any

from gamecert.kernel.checkers.long_numbers import long_rational, whole
from gamecert.kernel.checkers.normal_form import read_game
from gamecert.kernel.reading import fields, index, items, require


def check_dominance(statement: Any, proof: Any) -> str:
    """What is removed is dominated. What is left is a best reply to some belief, so it is not."""
    _, given, removed, surviving = fields(statement, "kind", "game", "removed", "surviving")
    game = read_game(given)
    tables = [whole(payoffs)[0] for payoffs in game.payoffs]
    strides = [prod(game.shape[player + 1 :]) for player in range(len(tables))]
    left = [list(range(count)) for count in game.shape]

    def replies(player: int, profile: list[int] | tuple[int, ...]) -> list[int]:
        stride = strides[player]
        first = sum(map(mul, profile, strides)) - profile[player] * stride
        return tables[player][first : first + game.shape[player] * stride : stride]

    for entry in items(removed):
        player, strategy, mixture = fields(entry, "player", "strategy", "by")
        count = game.shape[index(player, len(tables))]
        weights, total = whole(map(long_rational, items(mixture, count)))
        require(index(strategy, count) in left[player], "a strategy is removed twice")
        left[player].remove(strategy)
        is_mixture = min(weights) >= 0 and sum(weights) == total
        require(is_mixture and sum(weights[a] for a in left[player]) == total, "a bad mixture")
        for profile in product(*left[:player], [strategy], *left[player + 1 :]):
            payoffs = replies(player, profile)
            gain = sum(map(mul, weights, payoffs)) - total * payoffs[strategy]
            require(gain > 0, "a removed strategy is not dominated")
    require(
        [[index(a, 2**40) for a in items(own)] for own in items(surviving)] == left, "wrong rest"
    )
    for player, beliefs in enumerate(items(fields(proof, "beliefs")[0], len(tables))):
        for strategy, belief in zip(left[player], items(beliefs, len(left[player])), strict=True):
            profiles, texts = fields(belief, "profiles", "weights")
            weights, _ = whole(map(long_rational, items(texts, len(items(profiles)))))
            require(bool(weights) and min(weights) > 0, "a belief needs positive weights")
            for profile in profiles:
                pairs = zip(items(profile, len(left)), left, strict=True)
                require(
                    all(index(a, 2**40) in own for a, own in pairs), "a belief uses the removed"
                )
            columns = zip(*(replies(player, profile) for profile in profiles), strict=True)
            earns = [sum(map(mul, weights, column)) for column in columns]
            best = max(earns[a] for a in left[player])
            require(earns[strategy] == best, "a strategy that is left may be dominated")
    sizes = " × ".join(str(len(own)) for own in left)
    return f"iterated removal of strictly dominated strategies leaves the {sizes} listed of {game}"
