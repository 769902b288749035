"""Finds positive definite matrices in a linear space, by a primal–dual interior-point method.

The method is Helmberg, Rendl, Vanderbei and Wolkowicz's, with Mehrotra's corrector. Programs for
sums of squares have few equations and dense blocks, so their Schur complement is small, and
factoring it takes fewer operations than factoring the whole sparse system.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gamecert.prover.budget import Budget

_MAX_ITERATIONS = 45
_FLOPS_PER_UNIT = 4_000_000


class Solution(NamedTuple):
    """Matrices whose eigenvalues average 1. The least is `margin`, which is near its greatest."""

    margin: float
    primal: list[Any]
    dual: list[Any]
    rows: Any  # the equations, made orthonormal, on the matrices' entries in order


def interior(blocks: Sequence[Any], budget: Budget) -> Solution | None:
    """Matrices X with Σₖ blocks[k][i]·Xₖ = 0 for each i. None if they cannot be semidefinite."""
    sizes = [block.shape[1] for block in blocks]
    rows = _orthonormal(np.hstack([b.reshape(len(b), b.shape[1] ** 2) for b in blocks]))
    identity = np.concatenate([np.eye(size).ravel() for size in sizes])
    traces, total = rows @ identity, sum(sizes)
    if not len(rows) or traces @ traces > total * (
        1 - 1e-9
    ):  # None says anything, or the trace is 0.
        return None
    # With X = Y + margin·I and the trace fixed, the margin is greatest when Y's trace is least.
    bins, places = _packed(sizes)
    shifted = np.zeros((len(rows), np.prod(bins)))
    shifted[:, places] = rows - np.outer(traces, identity) / total
    found = _minimise_trace(shifted, -traces, bins, total, budget)
    if found is None:
        return None
    y, z = (matrix.ravel()[places] for matrix in found)
    margin = 1 - y @ identity / total
    x = y + margin * identity
    return Solution(margin, split(x, sizes), split(z, sizes), rows)


def split(entries: Any, sizes: Sequence[int]) -> list[Any]:
    parts = np.split(entries, np.cumsum(np.square(sizes))[:-1])
    return [part.reshape(size, size) for part, size in zip(parts, sizes, strict=True)]


def _orthonormal(rows: Any) -> Any:
    lengths = np.linalg.norm(rows, axis=1)
    rows = rows[lengths > 1e-12] / lengths[lengths > 1e-12, None]
    for threshold in (1e-13, 1e-2):  # The second pass mends the rounding of the first.
        values, vectors = np.linalg.eigh(rows @ rows.T)
        kept = values > threshold * values.max(initial=1)
        rows = (vectors[:, kept] / np.sqrt(values[kept])).T @ rows
    return rows


def _packed(sizes: Sequence[int]) -> tuple[tuple[int, int, int], Any]:
    """Equal block-diagonal matrices that hold the blocks, and where each entry goes in them."""
    width = max(sizes)
    filled: list[int] = []
    places = {}
    for block in sorted(range(len(sizes)), key=lambda k: -sizes[k]):
        if not any(used + sizes[block] <= width for used in filled):
            filled.append(0)
        slot = next(k for k, used in enumerate(filled) if used + sizes[block] <= width)
        span = filled[slot] + np.arange(sizes[block])
        places[block] = ((slot * width + span[:, None]) * width + span).ravel()
        filled[slot] += sizes[block]
    return (len(filled), width, width), np.concatenate([places[k] for k in range(len(sizes))])


def _minimise_trace(
    a: Any, b: Any, shape: tuple[int, int, int], total: int, budget: Budget
) -> tuple[Any, Any] | None:
    """The primal and dual matrices for min trace X, a·X = b. None if the least is over `total`."""
    identity = np.broadcast_to(np.eye(shape[1]), shape)
    x, y, z = 10.0 * identity, np.zeros(len(b)), identity.copy()
    order, stacked = shape[0] * shape[1], a.reshape(len(b), *shape)
    for _ in range(_MAX_ITERATIONS):
        budget.spend(1 + a.size * (len(b) + 8 * shape[1]) // _FLOPS_PER_UNIT)
        residual, gap = b - a @ x.ravel(), np.vdot(x, z)
        low, high = 1 - np.vdot(x, identity) / total, 1 - b @ y / total
        if high < -1e-7:
            return None
        if gap < 1e-11 * total or (low > high / 2 and np.linalg.norm(residual) < 1e-3 * low):
            break
        try:
            left, right = np.linalg.cholesky(x), np.linalg.inv(np.linalg.cholesky(z))
            whiten, inverse = np.linalg.inv(left), _transposed(right) @ right
            half = (right @ stacked @ left).reshape(a.shape)
            schur = half @ half.T
            schur[np.diag_indices(len(b))] *= 1 + 1e-14
            aim = -x
            for corrector in (False, True):
                dy = np.linalg.solve(schur, residual - a @ aim.ravel())
                dz = -(dy @ a).reshape(shape)
                dx = aim - x @ dz @ inverse
                dx = (dx + _transposed(dx)) / 2
                primal, dual = _reach(whiten, dx), _reach(right, dz)
                if not corrector:
                    shrink = np.vdot(x + primal * dx, z + dual * dz) / gap
                    centre = max(shrink**2, 0.02) * gap / order
                    aim = centre * inverse - x - dx @ dz @ inverse
        except np.linalg.LinAlgError:
            break
        if max(primal, dual) < 1e-3:
            break
        x, y, z = x + primal * dx, y + dual * dy, z + dual * dz
    return x, z


def _reach(whiten: Any, direction: Any) -> float:
    """A step, of at most 1, that stays well inside the cone."""
    least = np.linalg.eigvalsh(whiten @ direction @ _transposed(whiten)).min()
    return 1.0 if least > -0.92 else float(-0.92 / least)


def _transposed(matrices: Any) -> Any:
    return matrices.swapaxes(-1, -2)
