"""The data market: gains, externality, the transaction cost, utility and welfare.

An order is a set of sellers, written as a bitmask with the first seller lowest. A profile has
one order for each buyer. All values are expectations.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from gamecert.core.formula import Scalar, jitable

Profile: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Independent:
    """A loss that depends only on the order of the buyer who causes it."""

    losses: Sequence[Scalar]

    def at(self, source_order: int, target_order: int) -> Scalar:
        return self.losses[source_order]


@dataclass(frozen=True)
class Joint:
    """A loss that depends on both orders. Rows belong to the buyer who causes it."""

    losses: Sequence[Sequence[Scalar]]

    def at(self, source_order: int, target_order: int) -> Scalar:
        return self.losses[source_order][target_order]


@dataclass(frozen=True)
class Market:
    """`gains[i][order]` is buyer i's net gain; `externality[i, j]` is the loss that i causes j.

    A pair that is not listed has no externality. Names are only for output.
    """

    gains: Sequence[Sequence[Scalar]]
    externality: Mapping[tuple[int, int], Independent | Joint]
    alpha: Scalar = 0
    buyer_names: Sequence[str] = ()
    seller_names: Sequence[str] = ()

    @property
    def buyers(self) -> range:
        return range(len(self.gains))

    @property
    def orders(self) -> range:
        return range(len(self.gains[0]))

    def profiles(self) -> Iterator[Profile]:
        """Every profile, in lexicographic order."""
        return product(self.orders, repeat=len(self.gains))

    def loss(self, source: int, target: int, profile: Profile) -> Scalar:
        """What `source` costs `target`: the paper's e with subscripts (target, source)."""
        table = self.externality.get((source, target))
        return 0 if table is None else table.at(profile[source], profile[target])


@jitable
def transfer(alpha: Scalar, created: Scalar, suffered: Scalar) -> Scalar:
    """Definition 3: a buyer pays a share α of the loss it creates, net of what it suffers."""
    return alpha * (created - suffered)


@jitable
def net_utility(alpha: Scalar, gain: Scalar, created: Scalar, suffered: Scalar) -> Scalar:
    """Equation 1."""
    return gain - suffered - transfer(alpha, created, suffered)


@jitable
def effective_utility(alpha: Scalar, gain: Scalar, created: Scalar) -> Scalar:
    """The part of utility that a buyer's own order decides, under independent externality."""
    return net_utility(alpha, gain, created, 0)


def created(market: Market, buyer: int, profile: Profile) -> Scalar:
    """The total loss that the buyer causes the others."""
    return sum(market.loss(buyer, other, profile) for other in market.buyers if other != buyer)


def suffered(market: Market, buyer: int, profile: Profile) -> Scalar:
    """The total loss that the others cause the buyer."""
    return sum(market.loss(other, buyer, profile) for other in market.buyers if other != buyer)


def transaction_cost(market: Market, buyer: int, profile: Profile) -> Scalar:
    """What the buyer pays the platform; it is negative when the platform pays."""
    return transfer(market.alpha, created(market, buyer, profile), suffered(market, buyer, profile))


def utility(market: Market, buyer: int, profile: Profile) -> Scalar:
    return net_utility(
        market.alpha,
        market.gains[buyer][profile[buyer]],
        created(market, buyer, profile),
        suffered(market, buyer, profile),
    )


def welfare(market: Market, profile: Profile) -> Scalar:
    """Definition 1: the sum of the utilities, transaction costs included."""
    return sum(utility(market, buyer, profile) for buyer in market.buyers)


def deviate(profile: Profile, buyer: int, order: int) -> Profile:
    return (*profile[:buyer], order, *profile[buyer + 1 :])


def is_best_response(market: Market, buyer: int, profile: Profile) -> bool:
    """Whether no order is strictly better for the buyer than the one that it has."""
    here = utility(market, buyer, profile)
    return all(
        utility(market, buyer, deviate(profile, buyer, order)) <= here for order in market.orders
    )


def is_equilibrium(market: Market, profile: Profile) -> bool:
    """Whether no buyer gains strictly by changing its order."""
    return all(is_best_response(market, buyer, profile) for buyer in market.buyers)
