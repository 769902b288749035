"""NumPy's everyday functions."""

import bisect
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from gamecert.follow import native, objects
from gamecert.follow.binding import at_most
from gamecert.follow.expression import negate
from gamecert.follow.finite_values import possible
from gamecert.follow.iteration import members_of
from gamecert.follow.library import numpy_vectors as vectors
from gamecert.follow.library.arrays import (
    BOOLS,
    FLOATS,
    INTEGERS,
    Array,
    along,
    cast,
    converted,
    elementwise,
    joint_types,
    make,
    rearranged,
    root,
    types_named,
    with_array,
    with_arrays,
)
from gamecert.follow.library.builtin import Suppressing
from gamecert.follow.library.mathematics import logarithm, real_function
from gamecert.follow.machine import MODELS, Machine, equivalent, primitive
from gamecert.follow.merging import Merger, has_span, is_finite, types_of
from gamecert.follow.refusal import CannotFollow, Inexact
from gamecert.follow.scalars import concretely, is_integer, is_numpy, typed
from gamecert.follow.spans import whole
from gamecert.follow.term import INT, Formula, Real, Types, formula_expr, is_number


@primitive(np.errstate)
def _errstate(m: Machine, **settings: str) -> Suppressing:
    if not set(settings.values()) <= {"ignore", "warn"}:
        raise CannotFollow("np.errstate is followed for 'ignore' and 'warn' alone")
    return Suppressing(())


# Making arrays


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
        return make(m, [cast(m, fill_value, types)] * array.size, array.shape, types)

    return with_arrays(m, [a], like)


equivalent(np.zeros)(lambda shape, dtype=float: np.full(shape, 0, dtype))
equivalent(np.ones)(lambda shape, dtype=float: np.full(shape, 1, dtype))
equivalent(np.zeros_like)(lambda a, dtype=None: np.full_like(a, 0, dtype))
equivalent(np.ones_like)(lambda a, dtype=None: np.full_like(a, 1, dtype))
equivalent(np.fromiter)(lambda iter, dtype: np.array(list(iter), dtype))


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
        raise Inexact("rounding decides what this np.arange gives; use np.linspace")
    return _array(m, made, dtype or float)


def _steps(start: Any, stop: Any, step: Any) -> list[Any]:
    return [start + k * step for k in range(math.ceil((stop - start) / step))]


@equivalent(np.linspace)
def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    if num < 0:
        raise ValueError("the number of samples is negative")
    parts = max(num - 1, 1) if endpoint else num
    return np.array([start + (stop - start) * k / parts for k in range(num)], float)


# Moving members about


def moving(function: Any, method: Any = None, *, arrays: int | None = 1) -> None:
    """It never looks at a member. It takes this many arrays first, or else a list of them."""

    @primitive(function)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        def apply(*inputs: Array) -> Any:
            others = [getattr(x, "ordinary", lambda x=x: x)() for x in arguments[arrays or 1 :]]
            if not native.is_known([others, keywords]) or keywords.keys() & {
                "out",
                "dtype",
                "order",
            }:
                raise CannotFollow(f"{native.name_of(function)} needs known sizes and positions")
            plain = [np.asarray(array) for array in inputs]
            given = plain if arrays else [plain]
            made = m.natively(method or function, *given, *others, **keywords)
            result = rearranged(m, made, inputs)
            # Whether it is a view depends on the order in memory, which is not followed.
            if m.transposed and function.__name__ in ("ravel", "reshape") and plain[0].ndim > 1:
                cause = "this array may or may not be a view; use flatten() or copy()"
                m.freeze([root(result), root(inputs[0])], cause)
            return result

        def several(parts: list[Any]) -> Any:
            plain = function in (np.concatenate, np.hstack) and len(arguments) == 1 and not keywords
            if plain and any(map(has_span, parts)):
                return vectors.concatenated(m, parts)
            return with_arrays(m, parts, apply)

        if arrays == 1:  # It may give a view, so a choice of arrays must not become a copy.
            return with_array(m, arguments[0], apply)
        if arrays is None:
            return members_of(m, arguments[0], several)
        return with_arrays(m, arguments[:arrays], apply)


for _name in (
    "reshape transpose ravel squeeze expand_dims swapaxes moveaxis flip roll tile repeat diag "
    "diagonal take delete atleast_1d atleast_2d broadcast_to split shape ndim size"
).split():
    moving(getattr(np, _name))
for _name in ("concatenate", "stack", "vstack", "hstack", "column_stack"):
    moving(getattr(np, _name), arrays=None)
moving(np.append, arrays=2)
equivalent(np.triu)(
    lambda a, k=0: np.where(np.tri(len(a), len(a[0]), k - 1, bool), np.zeros_like(a), a)
)
equivalent(np.tril)(
    lambda a, k=0: np.where(np.tri(len(a), len(a[0]), k, bool), a, np.zeros_like(a))
)


# Member by member


def _universal(function: Any, apply: Callable[..., Any], types: Types | None = None) -> None:
    vectors.by_member(function, function)

    @primitive(function)
    def model(m: Machine, *operands: Any) -> Any:
        if len(operands) != function.nin:
            raise CannotFollow(f"np.{function.__name__} cannot be followed with `out`")
        return elementwise(m, lambda *members: apply(m, *members), operands, types)


for _function, _op in {
    np.add: operator.add, np.subtract: operator.sub, np.multiply: operator.mul,
    np.divide: operator.truediv, np.floor_divide: operator.floordiv, np.mod: operator.mod,
    np.power: operator.pow, np.bitwise_and: operator.and_, np.bitwise_or: operator.or_,
    np.bitwise_xor: operator.xor, np.negative: operator.neg, np.positive: operator.pos,
    np.absolute: operator.abs, np.invert: operator.invert,
}.items():  # fmt: skip
    _universal(_function, lambda m, *members, op=_op: m.call(op, *members))
for _function, _op in {
    np.less: operator.lt, np.less_equal: operator.le, np.equal: operator.eq,
    np.not_equal: operator.ne, np.greater: operator.gt, np.greater_equal: operator.ge,
    np.logical_not: operator.not_, np.isnan: math.isnan, np.isinf: math.isinf,
    np.isfinite: math.isfinite,
}.items():  # fmt: skip
    _universal(_function, lambda m, *members, op=_op: m.call(op, *members), BOOLS)


def _of_floats(function: Any, apply: Callable[..., Any]) -> None:
    def checked(m: Machine, x: Any) -> Any:
        if not (is_number(x) and is_numpy(types_of(x))) or np.bool_ in types_of(x):
            raise CannotFollow(f"np.{function.__name__} needs an array of integers or floats")
        return apply(m, x) if is_finite(x) else native.call(m, function, [x], {})

    _universal(function, checked, FLOATS)
    general = MODELS[function]

    @primitive(function)
    def model(m: Machine, x: Any) -> Any:  # An integer becomes a float, so it cannot overflow.
        return general(m, typed(x, FLOATS) if type(x) is Real and types_of(x) == INT else x)


for _function, _name in ((np.sqrt, "sqrt"), (np.log, "ln"), (np.exp, "exp")):
    _of_floats(_function, lambda m, x, name=_name: real_function(m, name, x, FLOATS))
_of_floats(np.log2, lambda m, x: logarithm(m, x, 2, FLOATS))
_of_floats(np.log10, lambda m, x: logarithm(m, x, 10, FLOATS))
_universal(np.floor, lambda m, x: typed(m.call(math.floor, x), types_of(x)))
_universal(np.ceil, lambda m, x: typed(m.call(math.ceil, x), types_of(x)))
equivalent(np.log1p)(lambda x: np.log(np.add(1, x)))
equivalent(np.expm1)(lambda x: np.exp(x) - 1)
equivalent(np.exp2)(lambda x: np.power(2.0, x))
equivalent(np.cosh)(lambda x: (np.exp(x) + np.exp(np.negative(x))) / 2)
equivalent(np.sinh)(lambda x: (np.exp(x) - np.exp(np.negative(x))) / 2)
equivalent(np.tanh)(lambda x: np.sinh(x) / np.cosh(x))
equivalent(np.logaddexp)(lambda a, b: np.log(np.exp(a) + np.exp(b)))
equivalent(np.square)(lambda x: np.power(x, 2))
equivalent(np.fabs)(lambda x: np.abs(np.asarray(x, float)))
equivalent(np.logical_and)(lambda a, b: np.not_equal(a, 0) & np.not_equal(b, 0))
equivalent(np.logical_or)(lambda a, b: np.not_equal(a, 0) | np.not_equal(b, 0))
equivalent(np.logical_xor)(lambda a, b: np.not_equal(a, 0) ^ np.not_equal(b, 0))
equivalent(np.maximum)(lambda a, b: np.where(np.greater(b, a), b, a)[()])
equivalent(np.minimum)(lambda a, b: np.where(np.less(b, a), b, a)[()])


@equivalent(np.sign)
def _sign(x: Any) -> Any:
    one = np.ones_like(x)
    return np.where(np.greater(x, 0), one, np.where(np.less(x, 0), -one, 0 * one))[()]


@primitive(np.round, np.around)
def _round(m: Machine, a: Any, decimals: Any = 0) -> Any:
    return elementwise(m, lambda x: m.call(round, x, decimals), [a])


@equivalent(np.clip)
def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    a = np.array(a)[()] if low is None else np.maximum(a, low)
    return a if high is None else np.minimum(a, high)


@primitive(np.where)
def _where(m: Machine, condition: Any, *arms: Any) -> Any:
    if not arms:
        return m.call(np.nonzero, condition)

    def chosen(tests: Array, yes: Array, no: Array) -> Any:
        types = joint_types([yes, no])
        sides = (tests, converted(m, yes, types), converted(m, no, types))
        spread = m.natively(np.broadcast_arrays, *map(np.asarray, sides))
        members = [_pick(m, *row) for row in zip(*(side.flat for side in spread), strict=True)]
        if not all(map(is_number, members)):
            raise CannotFollow("np.where chooses between finite numbers only")
        return make(m, members, spread[0].shape, types)

    return with_arrays(m, [condition, *arms], chosen)


def _pick(m: Machine, condition: Any, a: Any, b: Any) -> Any:
    test = objects.truth(m, condition)
    if isinstance(test, Formula) and len(test.expr) > 1:
        return Merger(test.expr).values(a, b)
    return a if (test.expr[0] == "and" if isinstance(test, Formula) else test) else b


@equivalent(np.flatnonzero)
def _flatnonzero(a: Any) -> Any:
    return np.arange(np.size(a))[np.ravel(a) != 0]


@equivalent(np.nonzero)
def _nonzero(a: Any) -> Any:
    return tuple([positions[np.not_equal(a, 0)] for positions in np.indices(np.shape(a))])


@equivalent(np.isclose)
def _isclose(a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08) -> Any:
    return np.isfinite(b) & (np.abs(np.subtract(a, b)) <= atol + rtol * np.abs(b))


equivalent(np.allclose)(lambda *given, **named: bool(np.isclose(*given, **named).all()))
equivalent(np.array_equal)(lambda a, b: np.shape(a) == np.shape(b) and bool(np.equal(a, b).all()))


# Reductions


def _counted(m: Machine, array: Array) -> Any:
    """A sum or a product counts booleans as integers."""
    return converted(m, array, INTEGERS) if array.types == BOOLS else array


def _reduction(
    functions: Any, fold: Any, types: Types | None = None, prepare: Any = lambda m, a: a
) -> None:
    @primitive(*functions)
    def model(m: Machine, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        def reduced(array: Array) -> Any:
            array = prepare(m, array)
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
equivalent(np.count_nonzero)(lambda a, axis=None: np.sum(np.not_equal(a, 0), axis))
equivalent(np.ptp)(lambda a, axis=None: np.max(a, axis) - np.min(a, axis))
equivalent(np.trace)(lambda a: np.sum(np.diagonal(a), -1))
equivalent(np.std)(lambda *given, **named: np.sqrt(np.var(*given, **named)))
equivalent(np.outer)(lambda a, b: np.ravel(a)[:, None] * np.ravel(b))
equivalent(np.inner)(lambda a, b: np.dot(a, np.swapaxes(b, -1, -2) if np.ndim(b) > 1 else b))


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
    return np.sum(np.multiply(a, 1.0) * weights) / np.sum(weights).item()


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
        return np.max(sizes, axis)
    if not ord >= 1:
        refuse("np.linalg.norm is followed for orders from 1 on")
    return np.sum(sizes**ord, axis) ** (1 / ord)


def refuse(reason: str) -> None:
    raise CannotFollow(reason)


primitive(refuse)(lambda m, reason: refuse(reason))


def _scan(function: Any, lane_of: Any, types: Types | None = None, prepare: Any = None) -> None:
    """It makes a lane of each lane. With no axis it takes the last one, or else flattens."""

    @primitive(function)
    def model(m: Machine, a: Any, axis: Any = None if prepare else -1, **options: Any) -> Any:
        def scanned(array: Array) -> Any:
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


primitive(np.isscalar)(lambda m, x: m.split(x, lambda one: is_number(one) or np.isscalar(one)))
equivalent(np.searchsorted)(
    lambda a, v, side="left": np.int64(
        (bisect.bisect_left if side == "left" else bisect.bisect)(a, v)
    )
)


@equivalent(np.fill_diagonal)
def _fill_diagonal(a: Any, val: Any) -> None:
    if a.ndim != 2 or np.ndim(val):
        refuse("np.fill_diagonal is followed for a matrix and one number")
    for k in range(min(a.shape)):
        a[k, k] = val
