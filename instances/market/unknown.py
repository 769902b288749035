"""Markets whose entries are unknowns, for statements about every market of a shape."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import Literal, TypeAlias

from algorithms.market.model import Independent, Joint, Market
from gamecert.core.formula import Scalar

Externality: TypeAlias = Literal["independent", "symmetric", "joint"]


def unknown_market(
    entry: Callable[[str], Scalar],
    buyers: int,
    orders: int,
    externality: Externality,
    alpha: Scalar = 0,
) -> Market:
    """The market whose numbers are `entry(name)`. Buying nothing gains nothing.

    `g_i_a` is buyer i's gain from order a. `e_i_j_a` is the loss that i's order a causes j, and
    `e_i_j_a_b` is that loss when j has order b. A symmetric market has names with i < j only.
    """

    def joint(i: int, j: int, a: int, b: int) -> Scalar:
        mirrored = externality == "symmetric" and i > j
        return entry(f"e_{j}_{i}_{b}_{a}" if mirrored else f"e_{i}_{j}_{a}_{b}")

    def table(i: int, j: int) -> Independent | Joint:
        if externality == "independent":
            return Independent([entry(f"e_{i}_{j}_{a}") for a in range(orders)])
        return Joint([[joint(i, j, a, b) for b in range(orders)] for a in range(orders)])

    gains = [[0, *(entry(f"g_{i}_{a}") for a in range(1, orders))] for i in range(buyers)]
    return Market(gains, {pair: table(*pair) for pair in permutations(range(buyers), 2)}, alpha)


def map_entries(function: Callable[[Scalar], Scalar], market: Market) -> Market:
    """The market with `function` applied to α, every gain and every loss."""

    def table(old: Independent | Joint) -> Independent | Joint:
        if isinstance(old, Independent):
            return Independent(list(map(function, old.losses)))
        return Joint([list(map(function, row)) for row in old.losses])

    return replace(
        market,
        gains=[list(map(function, row)) for row in market.gains],
        externality={pair: table(old) for pair, old in market.externality.items()},
        alpha=function(market.alpha),
    )
