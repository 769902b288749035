"""Symmetric markets: Lemma 4's reduction to one, and the potential that its buyers climb."""

from fractions import Fraction

from algorithms.market.model import Joint, Market, Profile, created
from gamecert.core.formula import Scalar

HALF = Fraction(1, 2)


def shared_loss(market: Market, i: int, j: int, a: int, b: int) -> Scalar:
    """Half of what buyers i and j cost each other at the orders a and b."""

    def loss(source: int, target: int, source_order: int, target_order: int) -> Scalar:
        table = market.externality.get((source, target))
        return 0 if table is None else table.at(source_order, target_order)

    return HALF * (loss(i, j, a, b) + loss(j, i, b, a))


def symmetrise(market: Market) -> Market:
    """Lemma 4: each pair shares its two losses equally, and there is no transaction cost.

    Every utility is what it is in `market` at α = 1/2.
    """

    def shared(i: int, j: int) -> Joint:
        orders = market.orders
        return Joint([[shared_loss(market, i, j, a, b) for b in orders] for a in orders])

    pairs = sorted({pair for i, j in market.externality for pair in ((i, j), (j, i))})
    externality = {pair: shared(*pair) for pair in pairs}
    return Market(market.gains, externality, 0, market.buyer_names, market.seller_names)


def total_gain(market: Market, profile: Profile) -> Scalar:
    return sum(market.gains[buyer][profile[buyer]] for buyer in market.buyers)


def total_loss(market: Market, profile: Profile) -> Scalar:
    """The losses of all ordered pairs, so a symmetric market counts each pair's loss twice."""
    return sum(created(market, buyer, profile) for buyer in market.buyers)


def potential_of(gain: Scalar, loss: Scalar) -> Scalar:
    """The potential, from a profile's total gain and total loss."""
    return gain - HALF * loss


def potential(market: Market, profile: Profile) -> Scalar:
    """It changes by just what a deviating buyer gains, if losses are symmetric or α is 1/2."""
    return potential_of(total_gain(market, profile), total_loss(market, profile))
