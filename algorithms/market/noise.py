"""Stochastic gains and externalities with given means, as functions of uniform draws on [0, 1).

The paper fixes only their ranges. This is the noisiest law that keeps them with fixed prices: a
gain with a positive mean is 0 or 1, and one with a negative mean is −1 or 0. The externality that
a buyer creates is 0 or 1 in total, and its victims share it in proportion to their mean losses.
"""

from collections.abc import Sequence

from algorithms.market import model
from algorithms.market.model import Market, Profile
from gamecert.core.formula import Scalar, jitable


@jitable
def noisy(mean: Scalar, draw: Scalar) -> Scalar:
    """The sign of `mean` with probability |mean|, else 0. A mean beyond ±1 gets no noise."""
    outcome = max(mean, 1) if mean > 0 else min(mean, -1)
    return outcome if draw < abs(mean) else 0


@jitable
def noisy_loss(loss: Scalar, created: Scalar, draw: Scalar) -> Scalar:
    """One victim's part of a realised externality: `loss` is its part of the mean `created`."""
    return loss if created == 0 else noisy(created, draw) * loss / created


@jitable
def noisy_reward(
    alpha: Scalar, gain: Scalar, created: Scalar, gain_draw: Scalar, loss_draw: Scalar
) -> Scalar:
    """A sample of effective utility, which is all that a buyer learns from."""
    return model.effective_utility(alpha, noisy(gain, gain_draw), noisy(created, loss_draw))


def realised_utility(
    market: Market, buyer: int, profile: Profile, draws: Sequence[Sequence[Scalar]]
) -> Scalar:
    """A sample of Equation 1. `draws[i]` is buyer i's pair: for its gain, then its externality."""
    suffered = sum(
        noisy_loss(
            market.loss(other, buyer, profile),
            model.created(market, other, profile),
            draws[other][1],
        )
        for other in market.buyers
        if other != buyer
    )
    gain = noisy(market.gains[buyer][profile[buyer]], draws[buyer][0])
    created = noisy(model.created(market, buyer, profile), draws[buyer][1])
    return model.net_utility(market.alpha, gain, created, suffered)
