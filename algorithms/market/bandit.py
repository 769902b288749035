"""Zooming on the Hamming cube (Algorithm 1) and the UCB baseline, for all buyers at once.

A round of one buyer is `slot = choose(learners, buyer)`, which buys `learners.orders[buyer,
slot]`, and then `observe(learners, buyer, slot, reward)`. These run as plain Python, and `play`
runs the same functions compiled. A round costs O(log A) for A active orders: only the index of
the order just bought changes, so the indices sit in a tournament tree.

Where the paper leaves a choice: an order not yet bought has mean 0, a tie goes to the order that
was activated first, and `covering.first_uncovered` picks the order to activate. UCB starts with
every order active, in a random sequence.
"""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from algorithms.market.confidence import covers, squared_radius, ucb_index, zooming_index
from algorithms.market.covering import Spheres, first_uncovered, shed, spheres
from algorithms.market.noise import noisy_reward
from gamecert.core.compiled import compiled
from gamecert.core.formula import jitable

_LEAD = np.array([0, -math.ulp(0)])
"""What a rival's lead must pass, at an even and an odd node. So the earlier slots win a tie."""

_UNSIGNED = 0x7FFFFFFF  # An index that cannot be negative needs no test for wrapping around.


class Learner(StrEnum):
    ZOOMING = "zooming"
    UCB = "ucb"


class Learners(NamedTuple):
    """Every buyer's state. Arrays have a row per buyer; slots fill up in order of activation."""

    zooming: bool
    sellers: int
    lipschitz: float
    log_horizon: float
    cube: Spheres
    active: np.ndarray  # the number of slots in use
    orders: np.ndarray  # by slot
    pulls: np.ndarray  # by slot
    totals: np.ndarray  # by slot: the sum of the rewards
    reach: np.ndarray  # by slot: it covers the orders that differ in at most this many sellers
    misses: np.ndarray  # by order: the number of active orders that do not cover it
    uncovered: np.ndarray  # whether some order is uncovered
    best_index: np.ndarray  # by node of the tree: the root is 1, and slot i is width + i
    best_slot: (
        np.ndarray
    )  # by node; a float is selected without a branch, which would be a coin flip
    width: np.ndarray  # the number of the tree's leaves, which doubles as the slots fill up


def start(
    learner: Learner | str,
    buyers: int,
    sellers: int,
    horizon: int,
    generator: np.random.Generator,
    lipschitz: float = 1.0,
) -> Learners:
    """The state before the first of at most `horizon` rounds."""
    zooming = Learner(learner) is Learner.ZOOMING
    orders = 1 << sellers
    slots = min(orders, 1 << int(horizon).bit_length())  # a round needs one new slot at most
    if zooming and slots >= 512:
        # Only the start of a row is busy. A power of two apart, those would share cache lines.
        slots += 136
    learners = Learners(
        zooming,
        sellers,
        float(lipschitz),
        math.log(horizon),
        spheres(sellers),
        active=np.zeros(buyers, np.int64),
        orders=np.zeros((buyers, slots), np.uint32),
        pulls=np.zeros((buyers, slots), np.int64),
        totals=np.zeros((buyers, slots)),
        reach=np.zeros((buyers, slots), np.int8),
        misses=np.zeros((buyers, orders if zooming else 0), np.int32),
        uncovered=np.zeros(buyers, np.bool_),
        best_index=np.full((buyers, 2 * slots), -np.inf),
        best_slot=np.zeros((buyers, 2 * slots)),
        width=np.ones(buyers, np.int64),
    )
    for buyer in range(buyers):
        first = generator.choice(orders, 1 if zooming else slots, replace=False)
        learners.orders[buyer, : len(first)] = first
    return learners


@jitable
def choose(learners: Learners, buyer: int) -> int:
    """Activate one uncovered order, if there is one. Returns the slot with the highest index."""
    if learners.active[buyer] == 0:
        for order in learners.orders[buyer, : 1 if learners.zooming else learners.orders.shape[1]]:
            _activate(learners, buyer, order)
    if learners.uncovered[buyer]:
        origin = learners.orders[buyer, 0]
        order = first_uncovered(learners.misses[buyer], learners.active[buyer], origin)
        _activate(learners, buyer, order)
    return int(learners.best_slot[buyer, 1]) & _UNSIGNED


@jitable
def observe(learners: Learners, buyer: int, slot: int, reward: float) -> None:
    """Learn from one sample of the effective utility of the order in `slot`."""
    learners.pulls[buyer, slot] += 1
    learners.totals[buyer, slot] += reward
    _refresh(learners, buyer, slot)


def play(
    learners: Learners, gains: np.ndarray, created: np.ndarray, alpha: float, draws: np.ndarray
) -> None:
    """Play one round for each row of `draws`, whose shape is (rounds, buyers, 2).

    `gains` and `created` hold the means, by buyer and order.
    """
    for now in range(draws.shape[0]):
        for buyer in range(draws.shape[1]):
            slot = choose(learners, buyer)
            order = learners.orders[buyer, slot]
            reward = noisy_reward(
                alpha,
                gains[buyer, order],
                created[buyer, order],
                draws[now, buyer, 0],
                draws[now, buyer, 1],
            )
            observe(learners, buyer, slot, reward)


def compiled_play() -> Callable[[Learners, np.ndarray, np.ndarray, float, np.ndarray], None]:
    """`play` as machine code."""
    return compiled(play, bare=True)


@jitable
def _activate(learners: Learners, buyer: int, order: int) -> None:
    slot = learners.active[buyer]
    learners.active[buyer] += 1
    learners.orders[buyer, slot] = order
    learners.reach[buyer, slot] = learners.sellers if learners.zooming else 0
    learners.uncovered[buyer] = False
    stale = slot
    if slot > 0 and slot & (slot - 1) == 0:
        learners.width[buyer] *= 2
        learners.best_index[buyer, : 2 * slot] = -np.inf
        stale = 0
    for each in range(stale, slot + 1):
        _refresh(learners, buyer, each)


@jitable
def _refresh(learners: Learners, buyer: int, slot: int) -> None:
    """Bring a slot's index and its ball up to date with its count and its total."""
    pulls = learners.pulls[buyer, slot]
    mean = learners.totals[buyer, slot] / max(pulls, 1)
    radius_squared = squared_radius(learners.log_horizon, pulls)
    radius = math.sqrt(radius_squared)
    index = zooming_index(mean, radius) if learners.zooming else ucb_index(mean, radius)
    _rank(learners.best_index[buyer], learners.best_slot[buyer], learners.width[buyer], slot, index)

    reach = int(learners.reach[buyer, slot])
    while not covers(learners.lipschitz, reach / learners.sellers, radius_squared):
        most = shed(learners.misses[buyer], learners.cube, learners.orders[buyer, slot], reach)
        learners.uncovered[buyer] |= most == learners.active[buyer]
        reach -= 1
        learners.reach[buyer, slot] = reach


@jitable
def _rank(
    best_index: np.ndarray, best_slot: np.ndarray, width: int, slot: int, index: float
) -> None:
    """Replay the matches from one leaf up to the root. An odd node has the later slots."""
    node = (width + slot) & _UNSIGNED
    winner = float(slot)
    best_index[node], best_slot[node] = index, winner
    while node > 1:
        rival_index, rival = best_index[node ^ 1], best_slot[node ^ 1]
        winner = rival if rival_index - index > _LEAD[node & 1] else winner
        index = max(index, rival_index)
        node >>= 1
        best_index[node], best_slot[node] = index, winner
