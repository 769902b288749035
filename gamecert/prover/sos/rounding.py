"""From a floating-point solution towards an exact one: where to correct it, and its face."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import flint
import numpy as np

from gamecert.prover.sos.blocks import Block
from gamecert.prover.sos.semidefinite import Solution, split
from gamecert.prover.sos.symmetry import matrix, restricted


def correctable(rows: Any, sizes: Sequence[int]) -> list[int]:
    """Entries that can make up for any error, by Gram–Schmidt with pivoting. Diagonals first."""
    favour = np.concatenate([(np.tri(size) + 15 * np.eye(size)).ravel() for size in sizes])
    lengths, axes, pivots = (rows**2).sum(axis=0), np.zeros((len(rows),) * 2), []
    for k in range(len(rows)):
        pivots.append(int(np.argmax(lengths * favour)))
        column = rows[:, pivots[-1]]
        column = column - (axes @ column) @ axes
        axes[k] = column / np.linalg.norm(column)
        lengths -= (axes[k] @ rows) ** 2
    return pivots


def rounded_factors(solution: Solution, pivots: Sequence[int]) -> tuple[int, Any, list[Any]] | None:
    """(bits, shift, L) with X near L·Lᵀ/4^bits + shift·I, for the fewest bits that are enough."""
    rows, sizes = solution.rows, [len(x) for x in solution.primal]
    entries = np.concatenate([x.ravel() for x in solution.primal])
    matrices = split(entries - (rows @ entries) @ rows, sizes)
    least = min(np.linalg.eigvalsh(x)[0] for x in matrices)
    if least < 1e-12:
        return None
    shift = 2.0 ** np.floor(np.log2(0.9 * least))
    factors = [np.linalg.cholesky(x - shift * np.eye(len(x))) for x in matrices]
    inverse = np.linalg.inv(rows[:, pivots])
    for bits in range(1, 52, 2):
        whole = [np.round(factor * 2**bits) for factor in factors]
        near = [(w @ w.T / 4.0**bits + shift * np.eye(len(w))).ravel() for w in whole]
        errors = np.zeros(len(entries))
        errors[pivots] = abs(inverse @ (rows @ np.concatenate(near)))
        if all((e + e.T).sum(axis=1).max() < 1.9 * shift for e in split(errors, sizes)):
            return bits, flint.fmpq(*float(shift).as_integer_ratio()), whole
    return None


def on_face(block: Block, scale: Any, primal: Any, dual: Any) -> Block:
    """The block without the directions that the dual matrix rules out, if they look rational."""
    values, vectors = np.linalg.eigh(dual)
    sizes = abs(np.einsum("ik,ij,jk->k", vectors, primal, vectors))
    kernel = (vectors[:, (values > 1e3 * sizes) & (values > 1e-4)] / scale[:, None]).T
    if not len(kernel):
        return block
    pivots = _columns(kernel)
    rows = []
    for row in np.linalg.solve(kernel[:, pivots], kernel).tolist():
        exact = _recognised(row)
        if exact is None:
            return block
        rows.append(exact)
    size = len(scale)
    inner = restricted(matrix(np.eye(size, dtype=int).tolist(), size), matrix(rows, size))
    return replace(block, basis=(inner * block.basis).lll())


def _columns(kernel: Any) -> list[int]:
    rest, pivots = kernel.copy(), []
    for _ in kernel:
        pivots.append(int(np.argmax((rest**2).sum(axis=0))))
        axis = rest[:, pivots[-1]] / np.linalg.norm(rest[:, pivots[-1]])
        rest -= np.outer(axis, axis @ rest)
    return pivots


def _recognised(row: Sequence[float]) -> list[int] | None:
    """Small whole numbers in nearly the same ratios as the row, whose largest entry is about 1."""
    multiples = np.arange(1, 3000)[:, None] * np.array(row)
    errors = abs(multiples - np.round(multiples)).max(axis=1)
    best = int(np.argmin(np.maximum(errors, 1e-6) * np.arange(1, 3000) ** 0.5))
    return [round(x) for x in multiples[best].tolist()] if errors[best] < 0.02 else None
