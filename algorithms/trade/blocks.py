"""Block-Decomposition: two prices and one bit of feedback (Theorem 5).

Time is cut into S blocks. In each, an expert algorithm picks one of K grid prices, which is
posted in all but K rounds. Those are drawn at random, and each probes one price of the grid.

The learner is `plan_probes`, which sees nothing, and `choose_prices`, which sees the probes'
bits. Only `play_blocks` holds the valuations.
"""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt
from typing import NamedTuple, Protocol, TypeAlias, cast

import numpy as np

from algorithms.trade.draws import injection, weighted_index
from algorithms.trade.estimator import probe_prices
from algorithms.trade.levels import Array, Levels
from algorithms.trade.protocol import one_bit, two_bits
from algorithms.trade.valuations import Valuations
from algorithms.trade.weights import grid_price, learning_rate, update_factor
from gamecert.core.compiled import sized
from gamecert.core.errors import InputError
from gamecert.core.formula import Scalar, jitable

SLOT, COIN, DRAW = 0, 1, 2


class Expert(Protocol):
    """An algorithm for prediction with experts, built as `Expert(actions, rounds)`."""

    def weights(self) -> Array:
        """Each action's probability in the next round, up to a common factor."""

    def update(self, gains: Array) -> None:
        """Learn each action's gain, which is in [0, 1]."""


class MultiplicativeWeights:
    """The expert algorithm of Theorem 5. With a Fraction for the rate it is exact.

    The estimates do not depend on its choices, so it takes all its rounds in one call.
    """

    def __init__(self, actions: int, rounds: int, rate: Scalar = None) -> None:
        self.rate = learning_rate(rounds, actions) if rate is None else rate

    def offers(self, gains: Array) -> Array:
        """The weights in each round, which depend on the earlier rows of `gains` alone."""
        weights = np.ones_like(gains)
        weights[1:] = update_factor(self.rate, gains[:-1])
        # With the default rate no weight passes e^√(S ln K), which is below e^140.
        return np.cumprod(weights, axis=0, out=weights)


ExpertClass: TypeAlias = Callable[[int, int], Expert | MultiplicativeWeights]


class Draws(NamedTuple):
    """All of a run's randomness: uniform on [0, 1), as floats or as fractions."""

    choices: Array
    """One for each block, which picks its price."""

    probes: Array
    """For each block, three rows with one draw for each price: `SLOT`, `COIN` and `DRAW`."""


def block_parameters(rounds: int) -> tuple[int, int]:
    """The number of prices K = ⌈T^¼⌉ + 1, and of blocks S = ⌊√T⌋."""
    return isqrt(isqrt(rounds - 1)) + 2, isqrt(rounds)


@jitable
def block_bounds(block: Scalar, blocks: int, rounds: int) -> tuple[Scalar, Scalar]:
    """A block's first round and the one after its last, from 0. Lengths differ by at most 1."""
    return block * rounds // blocks, (block + 1) * rounds // blocks


def random_draws(rounds: int, generator: np.random.Generator) -> Draws:
    """The draws of one run with Theorem 5's parameters."""
    prices, blocks = block_parameters(rounds)
    return Draws(generator.random(blocks), generator.random((blocks, 3, prices)))


@jitable
def plan_probes(rounds: int, grid: Array, draws: Array) -> tuple[Array, Array, Array]:
    """For each block and grid price: the round of its probe, and the two prices posted then.

    At T = 1, 2, 4 and 5 a block is shorter than the grid. A price with no round left gets −1.
    """
    blocks, prices = len(draws), len(grid)
    times = np.empty((blocks, prices), np.int64)
    to_seller, to_buyer = np.empty(times.shape, grid.dtype), np.empty(times.shape, grid.dtype)
    for block in range(blocks):
        start, stop = block_bounds(block, blocks, rounds)
        slots = injection(max(stop - start, prices), draws[block, SLOT])
        for k in range(prices):
            times[block, k] = start + slots[k] if start + slots[k] < stop else -1
            pair = probe_prices(grid[k], draws[block, COIN, k], draws[block, DRAW, k])
            to_seller[block, k], to_buyer[block, k] = pair
    return times, to_seller, to_buyer


def offered_weights(expert: Expert | MultiplicativeWeights, estimates: Array) -> Array:
    """The expert's weights in each block, given before it learns that block's estimates."""
    # A subclass with an `update` of its own is asked in turn, like any other expert.
    if isinstance(expert, MultiplicativeWeights) and not hasattr(expert, "update"):
        return expert.offers(estimates)
    return _ask_in_turn(cast(Expert, expert), estimates)


def choose_prices(expert: Expert | MultiplicativeWeights, estimates: Array, draws: Array) -> Array:
    """The index of each block's price."""
    weights = offered_weights(expert, estimates)
    totals = weights.sum(axis=1)
    if not ((weights >= 0).all() and (totals > 0).all() and (totals < np.inf).all()):
        raise InputError("the expert's weights must be finite, at least 0, and not all 0")
    return np.asarray(weighted_index(weights, draws))


def _ask_in_turn(expert: Expert, estimates: Array) -> Array:
    weights = np.empty_like(estimates)
    for block, gains in enumerate(estimates):
        offered = expert.weights()
        if np.shape(offered) != gains.shape:
            raise InputError(f"the expert must give {len(gains)} weights, one for each price")
        weights[block] = offered
        expert.update(gains)
    return weights


class BlockRun(NamedTuple):
    """What happened in one run."""

    earned: Array
    """The total gain from trade after each of the marks."""

    choices: Array
    """The index of each block's price."""

    estimates: Array
    """For each block and price, the bit that its probe returned."""


def play_blocks(
    valuations: Valuations,
    draws: Draws,
    expert: ExpertClass = MultiplicativeWeights,
    marks: Array | None = None,
) -> BlockRun:
    """One run. The shape of the draws sets K and S, and fractions as draws make it exact.

    `marks` are increasing numbers of rounds, by default T alone.
    """
    rounds, (blocks, _, prices) = len(valuations), draws.probes.shape
    marks = np.array([rounds]) if marks is None else marks
    exact_grid = np.array([grid_price(Fraction(k), prices - 1) for k in range(prices)], object)
    grid = exact_grid.astype(draws.probes.dtype)
    gains = valuations.exact_gains() if grid.dtype == object else valuations.gains
    positions = np.array([valuations.levels.position(price) for price in exact_grid], float)

    times, to_seller, to_buyer = sized(plan_probes, rounds, grid)(rounds, grid, draws.probes)
    seller, buyer = valuations.seller.take(times), valuations.buyer.take(times)
    # A probe's two prices enclose its grid price, so it can trade only where that one would.
    seller_accepts, buyer_accepts = two_bits(positions, positions, seller, buyer)
    live = np.flatnonzero(seller_accepts & buyer_accepts & (times >= 0))
    seller, buyer, k = seller.take(live), buyer.take(live), live % prices
    bits = np.zeros(times.shape, np.int8)
    bits.flat[live] = sized(_trades, rounds)(
        _place(valuations.levels, seller, to_seller.take(live), grid[k], positions[k]),
        _place(valuations.levels, buyer, to_buyer.take(live), grid[k], positions[k]),
        seller,
        buyer,
    )
    estimates = bits.astype(grid.dtype)
    choices = choose_prices(expert(prices, blocks), estimates, draws.choices)
    earned = sized(_earnings, rounds, gains)(
        valuations.seller, valuations.buyer, gains, positions[choices], times, bits, marks
    )
    return BlockRun(np.cumsum(earned.sum(axis=1)), choices, estimates)


def _place(scale: Levels, levels: Array, prices: Array, grid: Array, positions: Array) -> Array:
    """Probes' prices on the scale of the levels.

    A grid price has its own position. Any other goes at, just below or just above the valuation
    that it meets.
    """
    places = positions.copy()
    off = np.flatnonzero(prices != grid)
    met = levels[off]
    places[off] = met + scale.sides(met, prices[off]) / 2
    return places


@jitable
def _trades(to_seller: Array, to_buyer: Array, seller: Array, buyer: Array) -> Array:
    bits = np.empty(len(seller), np.int8)
    for t in range(len(seller)):
        bits[t] = one_bit(to_seller[t], to_buyer[t], seller[t], buyer[t])
    return bits


@jitable
def _earnings(
    seller: Array,
    buyer: Array,
    gains: Array,
    posted: Array,
    times: Array,
    bits: Array,
    marks: Array,
) -> Array:
    """The gain from trade between one mark and the next, as a row of partial sums.

    The processor adds many such separate sums at once, and one long sum only a term at a time.
    """
    earned, mark = np.zeros((len(marks), len(gains) // len(posted) + 1), gains.dtype), 0
    for block in range(len(posted)):
        start, stop = block_bounds(block, len(posted), len(gains))
        probes = np.full(stop - start, -1, np.int8)
        for k in range(times.shape[1]):
            if times[block, k] >= 0:
                probes[times[block, k] - start] = bits[block, k]
        done = start
        while done < stop and mark < len(marks):
            until = min(stop, marks[mark])
            s, b, offered = seller[done:until], buyer[done:until], gains[done:until]
            _collect(earned[mark], posted[block], s, b, offered, probes[done - start :])
            done, mark = until, mark + int(until == marks[mark])
    return earned


@jitable
def _collect(
    earned: Array, price: float, seller: Array, buyer: Array, gains: Array, probes: Array
) -> None:
    """A round with a probe's bit goes by that, and one with −1 by the price."""
    for t in range(len(gains)):
        trades, probe = int(one_bit(price, price, seller[t], buyer[t])), int(probes[t])
        earned[t] += gains[t] * (trades if probe < 0 else probe)
