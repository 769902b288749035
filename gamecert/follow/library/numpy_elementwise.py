"""NumPy's functions that work member by member."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from gamecert.follow import native, objects
from gamecert.follow.library import numpy_vectors as vectors
from gamecert.follow.library.arrays import (
    BOOLS,
    FLOATS,
    Array,
    converted,
    elementwise,
    joint_types,
    make,
    of_kinds,
    refuse,
    with_arrays,
)
from gamecert.follow.library.builtin import Suppressing
from gamecert.follow.library.mathematics import logarithm, real_function
from gamecert.follow.machine import MODELS, Machine, equivalent, primitive
from gamecert.follow.merging import Merger
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import is_numpy, typed
from gamecert.follow.term import INT, Formula, Real, Types, is_number
from gamecert.follow.values import Text, is_finite, types_of


@primitive(np.errstate)
def _errstate(m: Machine, **settings: str) -> Suppressing:
    if not set(settings.values()) <= {"ignore", "warn"}:
        raise CannotFollow("np.errstate is followed for 'ignore' and 'warn' alone")
    return Suppressing(())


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
for _function, _op in ((np.floor, math.floor), (np.ceil, math.ceil)):  # Objects give integers.
    _universal(
        _function,
        lambda m, x, op=_op: typed(m.call(op, x), types_of(x) if is_numpy(types_of(x)) else INT),
    )
equivalent(np.log1p)(lambda x: np.log(np.add(1, of_kinds(x, "if"))))
equivalent(np.expm1)(lambda x: np.exp(x) - 1)
equivalent(np.exp2)(lambda x: np.power(2.0, x))
equivalent(np.cosh)(lambda x: (np.exp(x) + np.exp(np.negative(x))) / 2)
equivalent(np.sinh)(lambda x: (np.exp(x) - np.exp(np.negative(x))) / 2)
equivalent(np.tanh)(lambda x: np.sinh(x) / np.cosh(x))
equivalent(np.logaddexp)(lambda a, b: np.log(np.exp(a) + np.exp(b)))
equivalent(np.square)(lambda x: np.power(x, 2))
equivalent(np.fabs)(lambda x: np.abs(np.asarray(x, float)))
equivalent(np.logical_and)(lambda a, b: _truths(a) & _truths(b))
equivalent(np.logical_or)(lambda a, b: _truths(a) | _truths(b))
equivalent(np.logical_xor)(lambda a, b: _truths(a) ^ _truths(b))
equivalent(np.maximum)(lambda a, b: np.where(np.greater(b, a), b, a)[()])
equivalent(np.minimum)(lambda a, b: np.where(np.less(b, a), b, a)[()])


def _truths(a: Any) -> Any:
    return np.not_equal(of_kinds(a, "bif"), 0)


@equivalent(np.sign)
def _sign(x: Any) -> Any:
    one = np.ones_like(x)
    return np.where(np.greater(x, 0), one, np.where(np.less(x, 0), -one, 0 * one))[()]


@primitive(np.round, np.around)
def _round(m: Machine, a: Any, decimals: Any = 0) -> Any:
    return elementwise(m, lambda x: m.call(round, x, decimals), [m.call(of_kinds, a, "if")])


@equivalent(np.clip)
def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("np.clip is given its ends twice")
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
    return np.arange(np.size(a))[np.ravel(np.asarray(a, bool))]


@equivalent(np.nonzero)
def _nonzero(a: Any) -> Any:
    if not np.ndim(a):
        refuse("np.nonzero needs an array with an axis")
    return tuple([positions[np.asarray(a, bool)] for positions in np.indices(np.shape(a))])


@equivalent(np.isclose)
def _isclose(a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08) -> Any:
    close = np.isfinite(b) & (np.abs(np.subtract(a, b)) <= atol + rtol * np.abs(b))
    return close if np.all((rtol >= 0) & (atol >= 0)) else close | np.equal(a, b)


equivalent(np.allclose)(lambda *given, **named: bool(np.isclose(*given, **named).all()))
equivalent(np.array_equal)(lambda a, b: np.shape(a) == np.shape(b) and bool(np.equal(a, b).all()))


primitive(np.isscalar)(
    lambda m, x: m.split(x, lambda one: is_number(one) or type(one) is Text or np.isscalar(one))
)
