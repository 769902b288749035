"""Plain versions of the trade learners, on floats. They share no code with the product.

They are the benchmarks' peers and the tests' oracles. `seller` and `buyer` are float arrays.
"""

import csv
import math
from fractions import Fraction
from pathlib import Path

import numpy as np


def numpy_weights(seller: np.ndarray, buyer: np.ndarray) -> float:
    """The expected gain of multiplicative weights. A round touches only the prices in [s, b]."""
    rounds = len(seller)
    rate = min(0.5, math.sqrt(math.log(rounds) / rounds))
    prices = np.arange(rounds + 1) / rounds
    starts, stops = prices.searchsorted(seller), prices.searchsorted(buyer, side="right")
    weights, total, earned = np.ones(rounds + 1), rounds + 1.0, 0.0
    for start, stop, gain in zip(
        starts.tolist(), stops.tolist(), (buyer - seller).tolist(), strict=True
    ):
        if start < stop:
            trading = weights[start:stop]
            mass = trading.sum()
            earned += gain * mass / total
            trading *= 1 + rate * gain
            total += rate * gain * mass
            if total > 1e200:
                weights /= total
                total = 1.0
    return float(earned)


def _setting(rounds: int) -> tuple[np.ndarray, int, float]:
    blocks, steps = math.isqrt(rounds), math.ceil(rounds**0.25)
    return np.arange(steps + 1) / steps, blocks, min(0.5, math.sqrt(math.log(steps + 1) / blocks))


def loop_blocks(
    seller: np.ndarray, buyer: np.ndarray, choices: np.ndarray, probes: np.ndarray
) -> float:
    """Block-Decomposition's gain for given draws, a round at a time as in the pseudocode."""
    grid, blocks, rate = _setting(len(seller))
    weights, earned = np.ones(len(grid)), 0.0
    for block in range(blocks):
        start, stop = block * len(seller) // blocks, (block + 1) * len(seller) // blocks
        price = float(grid[np.argmax(weights.cumsum() > choices[block] * weights.sum())])
        picks, coins, draws = probes[block].tolist()
        probe_at = {slot: k for k, slot in enumerate(_slots(max(stop - start, len(grid)), picks))}
        pairs = zip(seller[start:stop].tolist(), buyer[start:stop].tolist(), strict=True)
        for slot, (s, b) in enumerate(pairs):
            k = probe_at.get(slot)
            if k is None:
                p = q = price
            elif coins[k] < grid[k]:
                p, q = draws[k] * grid[k], grid[k]
            else:
                p, q = grid[k], grid[k] + draws[k] * (1 - grid[k])
            if s <= p <= q <= b:
                earned += b - s
                if k is not None:
                    weights[k] *= 1 + rate
    return earned


def numpy_blocks(
    seller: np.ndarray, buyer: np.ndarray, choices: np.ndarray, probes: np.ndarray
) -> float:
    """The same with a block at a time, for T ≥ 6. The probes' prices are worked out at once."""
    grid, blocks, rate = _setting(len(seller))
    below = probes[:, 1] < grid
    to_seller = np.where(below, probes[:, 2] * grid, grid)
    to_buyer = np.where(below, grid, grid + probes[:, 2] * (1 - grid))
    weights, earned = np.ones(len(grid)), 0.0
    for block in range(blocks):
        part = slice(block * len(seller) // blocks, (block + 1) * len(seller) // blocks)
        s, b = seller[part], buyer[part]
        ends = weights.cumsum()
        price = grid[ends.searchsorted(choices[block] * ends[-1], side="right")]
        slots = np.array(_slots(len(s), probes[block, 0].tolist()))
        bits = (s[slots] <= to_seller[block]) & (to_buyer[block] <= b[slots])
        trades = (s <= price) & (price <= b)
        trades[slots] = bits
        earned += (b - s) @ trades
        weights *= 1 + rate * bits
    return float(earned)


def _slots(size: int, picks: list[float]) -> list[int]:
    moved: dict[int, int] = {}
    slots = []
    for k, pick in enumerate(picks):
        chosen = k + int(pick * (size - k))
        slots.append(moved.get(chosen, chosen))
        moved[chosen] = moved.get(k, k)
    return slots


def fraction_rows(path: Path) -> list[tuple[Fraction, Fraction]]:
    """A clean two-column file, read exactly by the standard library."""
    with path.open(newline="") as file:
        rows = csv.reader(file)
        next(rows)
        return [(Fraction(s), Fraction(b)) for s, b in rows]
