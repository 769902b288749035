"""NumPy's functions that make arrays."""

import math
import operator
from fractions import Fraction
from typing import Any

import numpy as np

from gamecert.follow import native, objects
from gamecert.follow.binding import at_most
from gamecert.follow.finite_values import possible
from gamecert.follow.library import numpy_vectors as vectors
from gamecert.follow.library.arrays import (
    FLOATS,
    Array,
    cast,
    converted,
    make,
    refuse,
    types_named,
    with_array,
    with_arrays,
)
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely, is_integer
from gamecert.follow.spans import whole
from gamecert.follow.term import Real, is_number
from gamecert.follow.values import types_of


@primitive(np.asarray, np.asanyarray)
def _asarray(m: Machine, a: Any, dtype: Any = None) -> Any:
    return with_array(m, a, lambda array: array, dtype)


@primitive(np.array, np.copy)
def _array(m: Machine, a: Any, dtype: Any = None) -> Any:
    def copied(array: Array) -> Any:
        if dtype is None or types_named(dtype) == array.types:
            return make(m, array.flat, array.shape, array.types)
        return converted(m, array, types_named(dtype))

    given = objects.coalesced(m, a)
    return with_array(m, given, copied, None if isinstance(given, np.ndarray) else dtype)


@primitive(np.full)
def _full(m: Machine, shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    def filled(size: Any, value: Array) -> Any:
        spread = m.natively(np.broadcast_to, np.asarray(value), size)
        return make(m, (m.step() or x for x in spread.flat), spread.shape, value.types)  # type: ignore[func-returns-value]

    size = shape[0] if type(shape) is tuple and len(shape) == 1 else shape
    if isinstance(size, Real) and not possible(size.expr):
        negative = ValueError("negative dimensions are not allowed")
        m.branch(at_most("0", whole(m, size)), lambda: None, lambda: m.throw(negative))
        if dtype is not None and types_named(dtype) is None:
            refuse("an array of symbolic length holds numbers alone")
        return vectors.full(m, size, fill_value, dtype and types_named(dtype))
    if type(shape) is tuple and not native.is_known(shape):
        refuse("an array of symbolic length has one axis; use a list of such arrays")
    return concretely(m, shape, lambda n: with_array(m, fill_value, lambda v: filled(n, v), dtype))


@primitive(np.full_like)
def _full_like(m: Machine, a: Any, fill_value: Any, dtype: Any = None) -> Any:
    def like(array: Array) -> Any:
        types = array.types if dtype is None else types_named(dtype)
        if not is_number(fill_value) and fill_value is not None:
            refuse("np.full_like is followed for one number")
        return make(m, [cast(m, fill_value, types)] * array.size, array.shape, types)

    return with_arrays(m, [a], like)


def _or_float(dtype: Any) -> Any:
    return float if dtype is None else dtype


equivalent(np.zeros)(lambda shape, dtype=None: np.full(shape, 0, _or_float(dtype)))
equivalent(np.ones)(lambda shape, dtype=None: np.full(shape, 1, _or_float(dtype)))
equivalent(np.zeros_like)(lambda a, dtype=None: np.full_like(a, 0, dtype))
equivalent(np.ones_like)(lambda a, dtype=None: np.full_like(a, 1, dtype))


@equivalent(np.fromiter)
def _fromiter(iter: Any, dtype: Any) -> Any:
    if (made := np.array(list(iter), _or_float(dtype))).ndim != 1:
        refuse("np.fromiter is followed for numbers alone")
    return made


@primitive(np.empty)
def _empty(m: Machine, shape: Any, dtype: Any = float) -> Any:
    """Its members are undefined until they are set."""
    if types_named(dtype) is None:
        return _full(m, shape, None, object)
    if types_named(dtype) != FLOATS:
        raise CannotFollow("np.empty is followed for floats alone; use np.zeros")
    return _full(m, shape, objects.binary(m, operator.truediv, np.float64(0), 0), float)


@equivalent(np.empty_like)
def _empty_like(a: Any) -> Any:
    made = np.zeros_like(a)
    made[...] = np.empty(made.shape)
    return made


@primitive(np.arange)
def _arange(m: Machine, *ends: Any, dtype: Any = None) -> Any:
    if all(map(is_integer, ends)):
        return m.call(np.array, m.call(range, *ends), dtype or int)
    made = m.call(_steps, *((0, *ends, 1) if len(ends) == 1 else (*ends, 1))[:3])
    if (
        dtype not in (None, float)
        or not native.is_known(ends)
        or len(made) != len(np.arange(*ends))
    ):
        raise CannotFollow("rounding decides what this np.arange gives; use np.linspace")
    return _array(m, made, dtype or _dtype_between(*ends))


def _dtype_between(*ends: Any) -> type:
    """A Fraction makes an array of objects, on which a division by zero is an error."""
    return object if any(is_number(end) and types_of(end) == {Fraction} for end in ends) else float


primitive(_dtype_between)(lambda m, *ends: _dtype_between(*ends))


def _steps(start: Any, stop: Any, step: Any) -> list[Any]:
    return [start + k * step for k in range(math.ceil((stop - start) / step))]


@equivalent(np.linspace)
def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    if num < 0:
        raise ValueError("the number of samples is negative")
    if not (np.isscalar(start) and np.isscalar(stop)) and not num * np.size(start) * np.size(stop):
        refuse("np.linspace between arrays is not followed if it is empty")
    parts = max(num - 1, 1) if endpoint else num
    members = [start + (stop - start) * k / parts for k in range(num)]
    return np.array(members, _dtype_between(start, stop))
