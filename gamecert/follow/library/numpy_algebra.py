"""NumPy's products of arrays, and the linear algebra of small matrices."""

from typing import Any

import numpy as np

from gamecert.follow.library.arrays import BOOLS, Array, refuse, with_arrays
from gamecert.follow.machine import Machine, equivalent, primitive

_LARGEST = 5  # A determinant is expanded.


@primitive(np.matmul)
def _matmul(m: Machine, a: Any, b: Any) -> Any:
    def product(left: Array, right: Array) -> Any:
        m.natively(np.matmul, np.zeros(left.shape), np.zeros(right.shape))  # for its errors
        total = m.call(_contract, left, right)
        logical = left.types == right.types == BOOLS
        return m.call(np.not_equal, total, 0) if logical else total

    return with_arrays(m, [a, b], product)


def _contract(a: Any, b: Any) -> Any:
    if b.ndim == 1:
        return np.sum(a * b, -1)
    if a.ndim == 1:
        return np.sum(a[:, None] * b, -2)
    return np.sum(a[..., None] * b[..., None, :, :], -2)


@equivalent(np.dot)
def _dot(a: Any, b: Any) -> Any:
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return np.multiply(a, b)
    if np.ndim(b) > 2:
        refuse("np.dot is followed up to matrices; use @")
    return np.matmul(a, b)


@primitive(np.linalg.det)
def _determinant(m: Machine, a: Any) -> Any:
    m.rounded = True
    return m.call(_det, a)


def _det(a: Any) -> Any:
    a = np.array(a, float)
    if a.ndim != 2 or len(a) != len(a[0]) or not 0 < len(a) <= _LARGEST:
        refuse(f"np.linalg is followed for one square matrix of up to {_LARGEST} rows")
    if len(a) == 1:
        return a[0, 0]
    return sum((-1) ** j * a[0, j] * _det(np.delete(a[1:], j, 1)) for j in range(len(a)))


@equivalent(np.linalg.solve)
def _solve(a: Any, b: Any) -> Any:
    """By Cramer's rule."""
    a, b, whole = np.array(a, float), np.array(b, float), np.linalg.det(a)
    if whole == 0:
        raise np.linalg.LinAlgError("Singular matrix")
    if b.ndim > 1:
        return np.stack([_solve(a, column) for column in b.T], 1)
    swapped = [np.column_stack([a[:, :j], b, a[:, j + 1 :]]) for j in range(len(a))]
    return np.array([_det(one) / whole for one in swapped])


equivalent(np.linalg.inv)(lambda a: _solve(a, np.eye(len(a))))
