"""Multiplicative weights on a grid of prices, with full feedback (Theorem 2).

A round gains the same at every price in [s, b] and nothing elsewhere, so it is one range sum and
one range product in a segment tree: O(log T). Row i of the tree holds the total weight below
node i and a factor that applies to all of it; the children of node i are 2i and 2i + 1. An empty
leaf on either side of the prices lets every range be walked from just outside its two ends.
"""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np

from algorithms.trade.levels import Array
from algorithms.trade.valuations import Valuations
from gamecert.core.compiled import sized
from gamecert.core.formula import Scalar, jitable

TOTAL, FACTOR = 0, 1

HEADROOM = 600
"""How far the logarithm of a float weight may grow before the tree is built afresh."""


@jitable
def update_factor(rate: Scalar, gain: Scalar) -> Scalar:
    """What a price's weight is multiplied by after a round in which it would have gained this."""
    return 1 + rate * gain


@jitable
def squared_rate(logarithm: Scalar, rounds: Scalar) -> Scalar:
    """η². The regret bound of multiplicative weights needs η ≤ 1/2."""
    return min(4 * logarithm, rounds) / (4 * rounds)


def learning_rate(rounds: int, experts: int) -> float:
    """η = min(1/2, √(ln experts / rounds)). Theorem 2 puts T for both."""
    return math.sqrt(squared_rate(math.log(experts), rounds))


@jitable
def grid_price(index: Scalar, steps: Scalar) -> Scalar:
    """Price `index` of the uniform grid 0, 1/steps, …, 1. Pass a Fraction for an exact one."""
    return index / steps


def new_tree(weights: Array) -> Array:
    """The learner's state when its prices have these weights, floats or fractions."""
    width = 1 << (len(weights) + 1).bit_length()
    tree = np.zeros((2 * width, 2), weights.dtype)
    _fill(tree, weights)
    return tree


def _fill(tree: Array, weights: Array) -> None:
    """Nodes with no price below them stay 0. Untouched, they take no memory."""
    width, used = len(tree) // 2, len(weights) + 1
    tree[width + 1 : width + used, TOTAL] = weights
    while width > 1:
        width, used = width // 2, (used + 1) // 2
        children, parents = tree[2 * width :][: 2 * used], tree[width:][:used]
        np.add(children[0::2, TOTAL], children[1::2, TOTAL], out=parents[:, TOTAL])
        children[:, FACTOR] = 1
    tree[1, FACTOR] = 1


@jitable
def choose(tree: Array, draw: Scalar) -> int:
    """The index of the price to post: each has probability in proportion to its weight."""
    node, width = 1, len(tree) // 2
    target = draw * tree[1, TOTAL]
    while node < width:
        target /= tree[node, FACTOR]
        node *= 2
        if target >= tree[node, TOTAL] and tree[node + 1, TOTAL] > 0:
            target -= tree[node, TOTAL]
            node += 1
    return node - width - 1


@jitable
def reward(tree: Array, start: int, stop: int, factor: Scalar) -> Scalar:
    """Multiply the weights of prices start, …, stop − 1. Returns their probability before."""
    width, before, extra = len(tree) // 2, tree[1, TOTAL], factor - 1
    left, right = width + start, width + stop + 1
    left_total, right_total = tree[left, TOTAL], tree[right, TOTAL]
    left_mass = right_mass = 0 * before
    while left ^ right > 1:
        left_mass, left_total = _climb(tree, left, 1 - (left & 1), extra, left_mass, left_total)
        right_mass, right_total = _climb(tree, right, right & 1, extra, right_mass, right_total)
        left, right = left >> 1, right >> 1
    mass = left_mass + right_mass
    while left > 1:
        mass, left_total = _climb(tree, left, 0, extra, mass, left_total)
        left >>= 1
    return mass / before


@jitable
def _climb(
    tree: Array, node: int, inside: int, extra: Scalar, mass: Scalar, total: Scalar
) -> tuple[Scalar, Scalar]:
    """Go up from a node, rewarding its sibling if that is inside the range (1) and not if not (0).

    `mass` is the old weight of the range below the node, and `total` the node's new weight.
    Arithmetic stands in for a branch that no processor could predict.
    """
    node &= 0x7FFFFFFF  # An index that cannot be negative needs no test for wrapping around.
    sibling, parent, factor = node ^ 1, node >> 1, 1 + inside * extra
    weight, above = tree[sibling, TOTAL], tree[parent, FACTOR]
    tree[sibling, TOTAL] = weight * factor
    tree[sibling, FACTOR] *= factor
    total = (total + weight * factor) * above
    tree[parent, TOTAL] = total
    return (mass + inside * weight) * above, total


@jitable
def _play(
    tree: Array, starts: Array, stops: Array, gains: Array, rate: Scalar, draws: Array
) -> None:
    """Replace each round's gain with what the learner earns of it."""
    for t in range(len(gains)):
        posted = choose(tree, draws[t]) if len(draws) else 0
        factor = update_factor(rate, gains[t])
        chance = reward(tree, starts[t], stops[t], factor) if starts[t] < stops[t] else 0
        gains[t] *= int(starts[t] <= posted < stops[t]) if len(draws) else chance


@jitable
def _cells(
    below: Array, not_above: Array, seller: Array, buyer: Array, steps: int
) -> tuple[Array, Array, Array]:
    """Runs of grid prices that no round tells apart share a leaf.

    Returns the size of each run, and the range of runs that trade in each round.
    """
    is_cut = np.zeros(steps + 2, np.bool_)
    is_cut[0] = is_cut[-1] = True
    starts, stops = np.empty_like(seller), np.empty_like(seller)
    for t in range(len(seller)):
        start, stop = below[seller[t]], not_above[buyer[t]]
        # A round in which no price trades gets the empty range at 0, and cuts nothing.
        starts[t], stops[t] = start * (start < stop), stop * (start < stop)
        is_cut[starts[t]] = is_cut[stops[t]] = True
    cell, cuts, count = np.empty(steps + 2, np.int32), np.empty(steps + 2, np.int32), 0
    for price in range(steps + 2):
        cell[price], cuts[count] = count, price
        count += int(is_cut[price])
    for t in range(len(seller)):
        starts[t], stops[t] = cell[starts[t]], cell[stops[t]]
    return cuts[1:count] - cuts[: count - 1], starts, stops


def play_weights(
    valuations: Valuations,
    *,
    steps: int | None = None,
    rate: Scalar = None,
    draws: Array | None = None,
) -> Array:
    """The expected gain of each round; or, given one uniform draw a round, the realised gain.

    The prices are i/steps. By default steps = T, and the rate is Theorem 2's. With a Fraction
    for the rate, every result is an exact fraction.
    """
    rounds = len(valuations)
    rate = learning_rate(rounds, rounds) if rate is None else rate
    # Only these rounds earn anything, or change a weight.
    useful = np.flatnonzero(valuations.seller < valuations.buyer)
    chosen = np.empty(0) if draws is None else draws[useful]
    gains = _earnings(valuations.take(useful), steps or rounds, rate, chosen)
    earned = np.full(rounds, 0 * rate, gains.dtype)
    earned[useful] = gains
    return earned


def _earnings(valuations: Valuations, steps: int, rate: Scalar, draws: Array) -> Array:
    rounds = len(valuations)
    sizes, starts, stops = sized(_cells, steps + rounds)(
        *valuations.levels.on_grid(steps), valuations.seller, valuations.buyer, steps
    )
    if isinstance(rate, Fraction):
        tree = new_tree(np.array([Fraction(int(size)) for size in sizes], object))
        earned = valuations.exact_gains()
        _play(tree, starts.tolist(), stops.tolist(), earned, rate, draws)
        return earned

    # Over 10⁷ rounds weights span e^12000. Their logarithms are kept beside the tree, which is
    # rebuilt from them every so often. A price left out of one tree is too light to matter
    # before the next, and comes back when it has caught up.
    epochs = _epochs(valuations.gains, float(rate))
    tree, earned = new_tree(sizes.astype(float)), valuations.gains.copy()
    log_steps = np.zeros(len(sizes) + 1)
    play = sized(_play, rounds * len(sizes).bit_length(), bare=True)
    for part in epochs:
        play(tree, starts[part], stops[part], earned[part], float(rate), draws[part])
        if part.stop < rounds:
            growth = np.log(update_factor(rate, valuations.gains[part]))
            np.add.at(log_steps, starts[part], growth)
            np.subtract.at(log_steps, stops[part], growth)
            _fill(tree, _relative_weights(log_steps[:-1]) * sizes)
    return earned


def _epochs(gains: Array, rate: float) -> list[slice]:
    """Stretches of rounds in which no weight can outgrow the headroom, as ln(1 + x) ≤ x."""
    limits = np.arange(HEADROOM, rate * gains.sum(), HEADROOM)
    cuts = np.unique(np.cumsum(gains).searchsorted(limits / rate)).tolist() if len(limits) else []
    return [slice(*ends) for ends in pairwise([0, *cuts, len(gains)])]


def _relative_weights(log_steps: Array) -> Array:
    logs: Array = np.cumsum(log_steps)
    logs -= logs.max()
    matters = logs > -HEADROOM - 80
    np.exp(logs, out=logs, where=matters)
    logs *= matters
    return logs
