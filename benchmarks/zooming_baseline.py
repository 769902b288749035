"""Algorithm 1 and UCB in vectorised NumPy, written from the paper. Also the tests' oracle.

All buyers move at once and the noise is drawn in advance. A round takes the index of the active
orders only, and the cube is visited only when a ball shrinks or an order is activated.
"""

import math

import numpy as np


def numpy_learners(
    gains: np.ndarray,
    created: np.ndarray,
    alpha: float,
    horizon: int,
    generator: np.random.Generator,
    *,
    zooming: bool = True,
    lipschitz: float = 1.0,
    rounds: int | None = None,
) -> np.ndarray:
    """How often each buyer buys each order, for means within the paper's ranges."""
    buyers, size = gains.shape
    sellers, everyone, cube = size.bit_length() - 1, np.arange(buyers), np.arange(size)
    first = 1 if zooming else min(size, 2 ** horizon.bit_length())
    orders = np.zeros((buyers, size), int)
    orders[:, :first] = [generator.choice(size, first, replace=False) for _ in everyone]
    draws = generator.random((horizon if rounds is None else rounds, buyers, 2))
    radius = np.sqrt(12 * math.log(horizon) / np.arange(1, len(draws) + 2))  # by pulls
    bonus = 2 * radius if zooming else radius
    reach = np.minimum(sellers, radius * sellers / lipschitz).astype(int)
    shrinks = np.append(False, reach[1:] < reach[:-1]) & zooming

    active, width = np.full(buyers, first), first
    pulls, totals = np.zeros((buyers, size), int), np.zeros((buyers, size))
    means = np.where(cube < first, 0.0, np.full((buyers, 1), -np.inf))
    cover = (np.bitwise_count(cube ^ orders[:, :1]) <= reach[0]).astype(np.int32)
    changed = list(everyone) if zooming else []
    for gain_draw, loss_draw in draws.transpose(0, 2, 1):
        unchecked, changed = set(changed), []
        for buyer in unchecked:
            holes = np.flatnonzero(cover[buyer] == 0)
            if len(holes):
                order = holes[np.argmin(holes ^ orders[buyer, 0])]
                orders[buyer, active[buyer]], means[buyer, active[buyer]] = order, 0
                active[buyer] += 1
                cover[buyer] += np.bitwise_count(cube ^ order) <= reach[0]
                width = max(width, active[buyer])
                changed.append(buyer)
        played = everyone, (means[:, :width] + bonus[pulls[:, :width]]).argmax(axis=1)
        bought = everyone, orders[played]
        gain = gains[bought]
        reward = np.sign(gain) * (gain_draw < abs(gain)) - alpha * (loss_draw < created[bought])
        pulls[played] = count = pulls[played] + 1
        totals[played] = total = totals[played] + reward
        means[played] = total / count
        for buyer in shrinks[count].nonzero()[0]:
            distance = np.bitwise_count(cube ^ bought[1][buyer])
            cover[buyer] -= (reach[count[buyer]] < distance) & (distance <= reach[count[buyer] - 1])
            changed.append(buyer)
    by_order = np.zeros((buyers, size), int)
    np.add.at(by_order, (everyone[:, None], orders), pulls)
    return by_order
