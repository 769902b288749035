"""NumPy's functions along axes: sums, extremes, statistics, scans and sorting."""

import bisect
import math
import operator
from typing import Any

import numpy as np

from gamecert.follow.expression import negate
from gamecert.follow.library.arrays import (
    BOOLS,
    INTEGERS,
    Array,
    along,
    cast,
    converted,
    make,
    refuse,
    to_python,
    with_arrays,
)
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.native import is_known
from gamecert.follow.term import Types, formula_expr, is_number

_EMPTY_HAS_NORM = np.lib.NumpyVersion(np.__version__) >= "2.3.0"  # Before, it was an error.


def _of_numbers(array: Array) -> Array:
    """NumPy adds and orders other objects by other steps than `sum`, `max` and `sorted` do."""
    if array.types is None and not all(map(is_number, array.flat)):
        refuse("this function of NumPy's is followed on numbers alone")
    return array


def _counted(m: Machine, array: Array) -> Any:
    """A sum or a product counts booleans as integers."""
    return converted(m, array, INTEGERS) if array.types == BOOLS else array


def _reduction(
    functions: Any, fold: Any, types: Types | None = None, prepare: Any = lambda m, a: a
) -> None:
    @primitive(*functions)
    def model(m: Machine, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        def reduced(array: Array) -> Any:
            array = prepare(m, _of_numbers(array))
            found = types or array.types
            return along(m, array, axis, lambda lane: m.call(fold, lane), found, keepdims=keepdims)

        return with_arrays(m, [a], reduced)


_reduction([np.sum], sum, prepare=_counted)
_reduction([np.prod], math.prod, prepare=_counted)
_reduction([np.max, np.amax], max)
_reduction([np.min, np.amin], min)
_reduction([np.any], any, BOOLS)
_reduction([np.all], all, BOOLS)
_reduction([np.argmax], lambda lane: max(range(len(lane)), key=lambda k: lane[k]), INTEGERS)
_reduction([np.argmin], lambda lane: min(range(len(lane)), key=lambda k: lane[k]), INTEGERS)
equivalent(np.count_nonzero)(lambda a, axis=None: np.sum(np.asarray(a, bool), axis))
equivalent(np.ptp)(lambda a, axis=None: np.max(a, axis) - np.min(a, axis))
equivalent(np.trace)(lambda a: np.sum(np.diagonal(a), -1))
equivalent(np.std)(lambda *given, **named: np.sqrt(np.var(*given, **named)))
equivalent(np.outer)(lambda a, b: np.ravel(a)[:, None] * np.ravel(b))
equivalent(np.inner)(
    lambda a, b: np.dot(a, np.swapaxes(b, -1, -2) if np.ndim(b) > 1 and np.ndim(a) else b)
)


@equivalent(np.mean)
def _mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.sum(a, axis, keepdims=keepdims) / _count(a, axis)


def _count(a: Any, axis: Any) -> int:
    axes = range(np.ndim(a)) if axis is None else axis if isinstance(axis, tuple) else [axis]
    return math.prod([np.shape(a)[one] for one in axes])


@equivalent(np.var)
def _var(a: Any, axis: Any = None, *, ddof: int = 0) -> Any:
    gaps = np.subtract(a, np.mean(a, axis, keepdims=True))
    return np.sum(gaps**2, axis) / max(_count(a, axis) - ddof, 0)


@equivalent(np.average)
def _average(a: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(a)
    if np.shape(a) != np.shape(weights):
        raise TypeError("the weights must have the array's shape")
    if (total := to_python(np.sum(weights))) == 0:
        raise ZeroDivisionError("the weights sum to zero")
    return np.sum(np.multiply(a, 1.0) * weights) / total


@equivalent(np.median)
def _median(a: Any) -> Any:
    ordered = np.sort(np.ravel(a))
    return np.mean(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])


@equivalent(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None) -> Any:
    sizes = np.abs(np.asarray(x, float))
    if ord is not None and (isinstance(axis, tuple) or (axis is None and sizes.ndim != 1)):
        refuse("np.linalg.norm is followed for vectors, and for Frobenius' norm")
    if ord is None or ord == 2:
        return np.sqrt(np.sum(np.asarray(x, float) ** 2, axis))
    if ord == math.inf:
        if _EMPTY_HAS_NORM and not np.size(sizes):
            return np.sum(sizes, axis)
        return np.max(sizes, axis)
    if not ord >= 1:
        refuse("np.linalg.norm is followed for orders from 1 on")
    return np.sum(sizes**ord, axis) ** (1 / ord)


def _scan(function: Any, lane_of: Any, types: Types | None = None, prepare: Any = None) -> None:
    """It makes a lane of each lane. With no axis it takes the last one, or else flattens."""

    @primitive(function)
    def model(m: Machine, a: Any, axis: Any = None if prepare else -1, **options: Any) -> Any:
        if not is_known([options]) or options.keys() - {"kind", "stable"}:
            refuse(f"np.{function.__name__} cannot be followed with these options")
        m.natively(function, [0], **options)  # for its errors

        def scanned(array: Array) -> Any:
            array = _of_numbers(array)
            array = prepare(m, array) if prepare else array
            plain = np.asarray(array).ravel() if axis is None else np.asarray(array)
            moved, found = m.natively(np.moveaxis, plain, axis or 0, -1), types or array.types
            lanes = (
                m.call(lane_of, tuple(moved[i]), **options) for i in np.ndindex(moved.shape[:-1])
            )
            members = [cast(m, x, found) for lane in lanes for x in lane]
            result = np.moveaxis(np.asarray(make(m, members, moved.shape, found)), -1, axis or 0)
            return make(m, result.flat, result.shape, found)

        return with_arrays(m, [a], scanned)


def _running(op: Any, lane: Any) -> Any:
    totals = list(lane[:1])
    for member in lane[1:]:
        totals.append(op(totals[-1], member))
    return totals


def _order(lane: Any, kind: Any = None, stable: Any = None) -> Any:
    order = sorted(range(len(lane)), key=lambda k: lane[k])
    loose = not stable and kind not in ("stable", "mergesort")
    if loose:
        _without_ties(any(lane[j] == lane[k] for k in range(len(lane)) for j in range(k)))
    return order


def _without_ties(tied: Any) -> None:
    """NumPy may break them either way, so the order is defined only where there is none."""


@primitive(_without_ties)
def _insist(m: Machine, tied: Any) -> None:
    if tied is True:
        refuse('np.argsort may break ties either way; give it kind="stable"')
    m.insist(negate(formula_expr(tied)))


_scan(np.cumsum, lambda lane: _running(operator.add, lane), prepare=_counted)
_scan(np.cumprod, lambda lane: _running(operator.mul, lane), prepare=_counted)
_scan(np.sort, lambda lane, kind=None, stable=None: sorted(lane))
_scan(np.argsort, _order, INTEGERS)


@equivalent(np.diff)
def _diff(a: Any, *, axis: int = -1) -> Any:
    moved = np.moveaxis(a, axis, 0)
    return np.moveaxis(moved[1:] - moved[:-1], 0, axis)


@equivalent(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    if np.ndim(a) != 1 or np.ndim(v) or side not in ("left", "right"):
        refuse('np.searchsorted is followed for a vector, a number, and "left" or "right"')
    return np.int64((bisect.bisect_left if side == "left" else bisect.bisect)(a, v))
