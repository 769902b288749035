"""Three simple rules to compare a learner with. Each gives its expected gain in every round."""

from fractions import Fraction

import numpy as np

from algorithms.compiled import sized
from algorithms.formula import Scalar, formula, jitable
from algorithms.trade.levels import Array
from algorithms.trade.protocol import one_bit, two_bits
from algorithms.trade.valuations import Valuations

SUM, PEAK = 0, 1


def play_fixed(valuations: Valuations, price: Fraction) -> Array:
    """Always post one price."""
    at = valuations.levels.position(price)
    seller_accepts, buyer_accepts = two_bits(at, at, valuations.seller, valuations.buyer)
    return np.where(seller_accepts & buyer_accepts, valuations.gains, 0)


@formula
def uniform_gain(gain: Scalar) -> Scalar:
    """A uniformly random price falls in [s, b] with probability b − s, and then gains that."""
    return gain * gain


def play_leader(valuations: Valuations) -> Array:
    """Post the least of the best prices for the rounds so far, which at first is 0.

    Totals are compared exactly where the valuations have a small common denominator, and
    otherwise to about 10⁻¹¹ a round. Whether the chosen price trades is always exact.
    """
    is_seller = np.zeros(len(valuations.levels), bool)
    is_seller[valuations.seller] = True
    # The tree has a leaf for each price that may ever lead. One not yet seen never does.
    prices = np.append(valuations.levels.position(Fraction(0)), np.flatnonzero(is_seller))
    leaf_of = np.cumsum(is_seller, dtype=np.int32)
    values = valuations.levels.fixed_point(len(valuations))[0]
    tree = np.zeros((2 << len(prices).bit_length(), 2), np.int64)
    follow = sized(_follow, len(valuations) * len(prices).bit_length())
    trades = follow(tree, prices, leaf_of, values, valuations.seller, valuations.buyer)
    return np.where(trades, valuations.gains, 0)


@jitable
def _follow(
    tree: Array, prices: Array, leaf_of: Array, values: Array, seller: Array, buyer: Array
) -> Array:
    trades = np.empty(len(seller), np.bool_)
    for t in range(len(seller)):
        s, b, price = seller[t], buyer[t], prices[_leader(tree)]
        trades[t] = one_bit(price, price, s, b)
        if s < b:
            _raise_from(tree, leaf_of[s], values[b] - values[s])
            _raise_from(tree, leaf_of[b] + 1, values[s] - values[b])
    return trades


@jitable
def _raise_from(tree: Array, leaf: int, gain: int) -> None:
    """Add to the total of every price from this leaf on.

    A node holds the sum of the steps below it, and the highest of their running sums.
    """
    node = len(tree) // 2 + leaf
    tree[node, SUM] += gain
    tree[node, PEAK] += gain
    while node > 1:
        node >>= 1
        left, right = 2 * node, 2 * node + 1
        tree[node, SUM] = tree[left, SUM] + tree[right, SUM]
        tree[node, PEAK] = max(tree[left, PEAK], tree[left, SUM] + tree[right, PEAK])


@jitable
def _leader(tree: Array) -> int:
    node, width = 1, len(tree) // 2
    while node < width:
        node = 2 * node + int(tree[2 * node, PEAK] < tree[node, PEAK])
    return node - width
