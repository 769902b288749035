"""All extreme equilibria of a small game with few distinct payoffs, by pairing all vertices.

Ties merge the vertices of the best-response polyhedra into a few thousand, while a search meets
each equilibrium in many branches. This is the double description method on whole arrays.
"""

import numpy as np

from gamecert.core.watch import Watch
from gamecert.finite.bimatrix.vertices import Vertex
from gamecert.finite.polymatrix.game import Array

_MOST_RAYS = 7000
_LARGEST_ENTRY = 2**30
_BATCH = 256


def vertex_pairs(opponents: list[list[list[int]]], watch: Watch) -> list[tuple[Vertex, Vertex]]:
    """`opponents[player][i][j]` is what the other gets. There are at most 31 strategies in all.

    The list is empty if there are too many vertices, or their numbers are too long.
    """
    if (first := _rays(opponents[0], watch)) is None or (
        second := _rays(opponents[1], watch)
    ) is None:
        return []
    rows, columns = map(len, opponents)
    positive, other = _bits(first > 0), _bits(np.roll(second, rows, axis=1) > 0)
    pairs: list[tuple[Vertex, Vertex]] = []
    for start in range(0, len(first), _BATCH):
        x, y = np.divmod(
            np.flatnonzero(positive[start : start + _BATCH, None] & other == 0), len(other)
        )
        found = first[start + x, :rows].tolist(), second[y, :columns].tolist()
        pairs += zip(map(tuple, found[0]), map(tuple, found[1]), strict=True)
    return pairs


def _rays(opponent: list[list[int]], watch: Watch) -> Array | None:
    """A row for each vertex: its weights and the opponent's regrets, in lowest terms."""
    payoffs = np.array(opponent, object)
    payoffs -= payoffs.min()
    if payoffs.max() > _LARGEST_ENTRY:
        return None
    own, other = payoffs.shape
    rays = np.vstack([np.c_[np.eye(own, dtype=int), -payoffs], [0] * own + [1] * other])
    rays = rays.astype(np.int64)
    # A last bit says that the level of the best reply is positive.
    signs = np.array([1 << label for label in (*range(own), 31)], np.uint32)
    for cut in range(own, own + other):
        watch.check()
        values = rays[:, cut]
        above, below = np.flatnonzero(values > 0), np.flatnonzero(values < 0)
        # Adjacent rays have at most two more positive values between them than there were cuts.
        few = np.bitwise_count(signs[above, None] | signs[below]) <= cut - own + 2
        high, low = np.divmod(np.flatnonzero(few), len(below) or 1)
        edges = _sharing(signs, signs[above[high]] | signs[below[low]]) == 2
        high, low = above[high[edges]], below[low[edges]]
        new = values[high, None] * rays[low] - values[low, None] * rays[high]
        new //= np.maximum(np.gcd.reduce(new[:, :own], axis=1, keepdims=True), 1)
        kept = (signs | (values > 0).astype(np.uint32) << cut)[values >= 0]
        signs, rays = np.r_[kept, signs[high] | signs[low]], np.vstack([rays[values >= 0], new])
        if len(rays) > _MOST_RAYS or abs(rays).max() > _LARGEST_ENTRY:
            return None
    vertices: Array = rays[rays[:, :own].any(axis=1)]
    return vertices


def _sharing(signs: Array, unions: Array) -> Array:
    """For each union, the number of rays whose positive values all lie within it."""
    padded = np.r_[signs, np.full(-len(signs) % 64, 2**32 - 1, np.uint32)]
    within = []
    for shift in range(0, 32, 8):  # For each value of a byte, a bit for each ray that it covers.
        covered = (padded >> shift).astype(np.uint8) & ~np.arange(256, dtype=np.uint8)[:, None] == 0
        within.append(np.packbits(covered, axis=1).view(np.uint64))
    counts = np.empty(len(unions), int)
    for start in range(0, len(unions), 16 * _BATCH):
        part = unions[start : start + 16 * _BATCH]
        rays = within[0][part & 255]
        for byte in (1, 2, 3):
            rays &= within[byte][part >> 8 * byte & 255]
        counts[start : start + len(part)] = np.bitwise_count(rays).sum(axis=1)
    return counts


def _bits(marks: Array) -> Array:
    packed: Array = marks @ (1 << np.arange(marks.shape[1], dtype=np.uint32))
    return packed
