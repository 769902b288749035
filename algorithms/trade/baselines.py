"""Two rules that learn nothing, to compare a learner with: a fixed price and a random one."""

from fractions import Fraction

import numpy as np

from algorithms.trade.levels import Array
from algorithms.trade.protocol import two_bits
from algorithms.trade.valuations import Valuations
from gamecert.core.formula import Scalar, jitable


def play_fixed(valuations: Valuations, price: Fraction) -> Array:
    """Always post one price."""
    at = valuations.levels.position(price)
    seller_accepts, buyer_accepts = two_bits(at, at, valuations.seller, valuations.buyer)
    return np.where(seller_accepts & buyer_accepts, valuations.gains, 0)


@jitable
def uniform_gain(gain: Scalar) -> Scalar:
    """A uniformly random price falls in [s, b] with probability b − s, and then gains that."""
    return gain * gain
