"""NumPy's arrays with one axis, of symbolic length. A member is worked out as a scalar would be."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from gamecert.follow import objects, spans
from gamecert.follow.binding import difference, less
from gamecert.follow.expression import TRUE, node
from gamecert.follow.iteration import listed
from gamecert.follow.library import spanned
from gamecert.follow.library.arrays import (
    BOOLS,
    FLOATS,
    INTEGERS,
    cast,
    common_types,
    to_python,
    types_named,
)
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import is_integer, is_numpy, kinds, typed
from gamecert.follow.term import INT, Real, Types, is_number, term_expr
from gamecert.follow.values import Maybe, Spanned, has_span, types_of
from gamecert.kernel.syntax import Expr

_OWN = vars(np.ndarray)


def vector(m: Machine, members: Any, types: Types | None = None) -> Spanned:
    """A new one, of these types or else of those that its members call for."""
    if type(members) is not Spanned and not isinstance(members, list | tuple | np.ndarray):
        spans.refuse()
    if isinstance(members, np.ndarray) and not spans.opened(m.call(np.asarray, members)):
        spans.refuse("an operation with this array")
    slots = listed(m, members)
    numbers = list(spans.leaves(slots))
    if not all(map(is_number, numbers)):
        raise CannotFollow("an array of symbolic length has one axis; use a list of such arrays")
    found = types or getattr(members, "types", None) or _joint_types(slots)
    if any(types_of(number) != found for number in numbers):
        slots = m.call(_each, _cast if types else typed, slots, found)
    return Spanned(np.ndarray, m.born(list(slots)), found)


def _joint_types(slots: list[Any]) -> Types:
    """A member that may be missing need not decide them: `[1] + floats` may hold one integer."""
    sure = [slot for slot in slots if type(slot) is not Maybe]
    cases = [common_types([*sure, one]) for one in spans.leaves(slots)] or [FLOATS]
    if None in cases:
        raise CannotFollow("an array of symbolic length holds no Fraction; use dtype=float")
    found = frozenset[type]().union(*filter(None, cases))
    if "b" in kinds(found) and found != BOOLS:
        raise CannotFollow("this array holds booleans at some lengths, and numbers at others")
    return found


def _of_list(m: Machine, members: Any) -> Spanned:
    """NumPy makes floats of an empty list, so its integers or booleans need a member."""
    made = vector(m, members)
    if "f" not in kinds(made.types) and not hasattr(members, "flat") and not _is_vector(members):
        m.insist(less("0", _length(made)))
    return made


def _each(function: Any, members: Any, *others: Any) -> list[Any]:
    return [function(member, *others) for member in members]


def _cast(number: Any, types: Types) -> Any:
    """The number as an array of these types stores it."""


primitive(_cast)(cast)
primitive(typed)(lambda m, number, types: typed(number, types))


def _is_vector(value: Any) -> bool:
    return type(value) is Spanned and value.kind is np.ndarray


@primitive(np.array, np.copy, _OWN["copy"], _OWN["flatten"], _OWN["astype"], spans=True)
def _array(m: Machine, a: Any, dtype: Any = None) -> Spanned:
    if dtype is not None and types_named(dtype) is None:
        spans.refuse("dtype=object")
    return _of_list(m, a) if dtype is None else vector(m, a, types_named(dtype))


@primitive(np.asarray, np.asanyarray, np.atleast_1d, _OWN["T"], spans=True)
def _asarray(m: Machine, a: Any, dtype: Any = None) -> Any:
    if _is_vector(a) and (dtype is None or types_named(dtype) == a.types):
        return a
    copy = _array(m, a, dtype)
    if _is_vector(a) and copy.types < a.types:
        m.freeze([a.store, copy.store], "this array may or may not be a copy; use np.array")
    return copy


@primitive(np.ravel, _OWN["ravel"], spans=True)
def _ravel(m: Machine, a: Any) -> Any:
    if _is_vector(a) and a.window is not list:
        raise CannotFollow("ravel() of a slice may or may not be a copy; use flatten()")
    return _asarray(m, a)


def _read(m: Machine, a: Any) -> Any:
    """For what gives one value whatever the dtype of an empty array."""
    return a if _is_vector(a) else vector(m, a)


primitive(_OWN["__len__"], _OWN["size"], np.size, spans=True)(
    lambda m, a: spanned.length(m, _read(m, a))
)
equivalent(_OWN["shape"], np.shape, spans=True)(lambda a: (np.size(a),))
primitive(_OWN["ndim"], np.ndim, spans=True)(lambda m, a: (_read(m, a), 1)[1])
equivalent(_OWN["tolist"], spans=True)(lambda a: [to_python(member) for member in a])
equivalent(np.flip, spans=True)(lambda a: np.asarray(a)[::-1])
equivalent(np.diff, spans=True)(lambda a: np.asarray(a)[1:] - np.asarray(a)[:-1])
equivalent(np.append, spans=True)(
    lambda a, b: np.concatenate([np.array(a).ravel(), np.array(b).ravel()])
)
primitive(_OWN["dtype"], spans=True)(lambda m, a: spans.refuse("an array's dtype"))


@primitive(np.full_like, spans=True)
def _full_like(m: Machine, a: Any, fill_value: Any, dtype: Any = None) -> Any:
    like = _asarray(m, a)
    types = like.types if dtype is None else types_named(dtype)
    return full(m, Real(spans.extent(like.slots), INT), fill_value, types)


def full(m: Machine, size: Real, value: Any, types: Types | None) -> Spanned:
    if not is_number(value):
        spans.refuse("filling with more than one number")
    member = cast(m, value, types := types or common_types([value]))
    return vector(m, objects.binary(m, operator.mul, m.born([member]), size), types)


def _length(value: Any) -> Expr:
    return spans.length(spans.opened(value)[1])  # type: ignore[index]


def _same_length(m: Machine, a: Any, b: Any) -> None:
    """NumPy would also stretch one whose symbolic length is 1."""
    alike = difference(_length(a), _length(b)) == "0"
    m.insist(TRUE if alike else node("=", _length(a), _length(b)))


def _operand(m: Machine, value: Any) -> Any:
    """A vector, or else a number that stands for each member."""
    if is_number(value) or has_span(value):
        return value if is_number(value) else _asarray(m, value)
    array = m.call(np.asarray, value)
    if getattr(array, "ndim", 2) > 1:
        raise CannotFollow("an array of symbolic length has one axis; use a list of such arrays")
    return array.flat[0] if array.size == 1 and array.types else vector(m, array)


def by_member(function: Any, scalar: Any) -> None:
    @primitive(function, spans=True)
    def model(m: Machine, *operands: Any) -> Any:
        given = tuple(_operand(m, operand) for operand in operands)
        first, *others = vectors = [one for one in given if not is_number(one)]
        for other in others:
            _same_length(m, first, other)
        rows = m.call(zip, *vectors) if others else m.call(_each, lambda x: (x,), first)
        members = m.call(_applied, scalar, given, tuple(map(is_number, given)), rows)
        results = list(spans.leaves(members))
        if not all(is_number(one) and is_numpy(types_of(one)) for one in results):
            raise CannotFollow("an array of symbolic length holds no Fraction; use float()")
        return vector(m, members)


def _applied(function: Any, operands: Any, scalars: Any, rows: Any) -> list[Any]:
    places = [sum(not one for one in scalars[:k]) for k in range(len(scalars))]
    return [
        function(*[x if scalars[k] else row[places[k]] for k, x in enumerate(operands)])
        for row in rows
    ]


def _where(test: Any, a: Any, b: Any) -> Any:
    return np.where(test, a, b)[()]


by_member(np.where, _where)


@primitive(np.matmul, spans=True)
def _matmul(m: Machine, a: Any, b: Any) -> Any:
    left, right = (_asarray(m, one) for one in (a, b))
    if left.types == right.types == BOOLS:
        spans.refuse("a product of two Boolean arrays")
    return m.call(np.sum, m.call(np.multiply, left, right))


def _reduction(functions: Any, fold: Callable[[Machine, Spanned], Any]) -> None:
    @primitive(*functions, spans=True)
    def model(m: Machine, a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        if axis is not None and (type(axis) is not int or axis not in (0, -1)):
            spans.refuse("this axis")
        result = fold(m, _read(m, a))
        if types_of(result) == INTEGERS and not _is_vector(a) and functions[0] in (np.sum, np.prod):
            result = typed(result, INTEGERS | FLOATS)  # Of an empty list, it is a float.
        return m.call(np.array, (result,)) if keepdims else result


def _total(m: Machine, fold: Any, a: Spanned) -> Any:
    if "f" in kinds(a.types):
        return typed(m.call(fold, a), a.types)
    result = m.call(fold, m.call(_OWN["tolist"], a))
    return _position(result) if a.types == BOOLS else typed(result, INTEGERS)


def _position(value: Any) -> Real:
    """A position in an array, or a count of its members, fits into 64 bits."""
    return Real(term_expr(value), INTEGERS)


def _best(pick: Any, members: Any) -> Any:
    return pick(range(len(members)), key=lambda k: members[k])


_reduction([np.sum], lambda m, a: _total(m, sum, a))
_reduction([np.prod], lambda m, a: _total(m, math.prod, a))
_reduction([np.max, np.amax], lambda m, a: m.call(max, a))
_reduction([np.min, np.amin], lambda m, a: m.call(min, a))
_reduction([np.any], lambda m, a: typed(m.call(any, a), BOOLS))
_reduction([np.all], lambda m, a: typed(m.call(all, a), BOOLS))
_reduction([np.argmax], lambda m, a: _position(m.call(_best, max, a)))
_reduction([np.argmin], lambda m, a: _position(m.call(_best, min, a)))
equivalent(np.cumsum, spans=True)(lambda a: np.array(list(spanned.running(np.sum, np.array(a)))))
equivalent(np.cumprod, spans=True)(lambda a: np.array(list(spanned.running(np.prod, np.array(a)))))


def concatenated(m: Machine, parts: list[Any]) -> Spanned:
    vectors = [_of_list(m, part) for part in parts]
    types = common_types(typed(0, one.types) for one in vectors)
    return vector(m, spans.joined([slot for one in vectors for slot in one.slots]), types)


@primitive(_OWN["__getitem__"], spans=True)
def _get(m: Machine, array: Any, key: Any) -> Any:
    if not _is_vector(array):
        return spans.refuse("this index")
    if key is ... or (type(key) is tuple and not key):
        return array
    if type(key) is slice:
        base, pick = array.window, spans.window(m, array.slots, key)
        return Spanned(np.ndarray, array.store, array.types, lambda store: pick(base(store)))
    if _is_mask(m, array, key):
        return vector(m, m.call(_chosen, array, key), array.types)
    return spanned.item(m, array, _index(m, key))


def _index(m: Machine, key: Any) -> Any:
    if not is_number(key) or "b" in kinds(types_of(key)):
        spans.refuse("this index")
    if m.handlers and not is_integer(key):  # NumPy raises another error than a list does.
        raise CannotFollow("an index must be an integer; use int() or math.floor")
    return key


def _is_mask(m: Machine, array: Spanned, key: Any) -> bool:
    if is_mask := _is_vector(key) and key.types == BOOLS:
        _same_length(m, array, key)
    return is_mask


def _chosen(members: Any, mask: Any) -> list[Any]:
    return [member for member, taken in zip(members, mask, strict=False) if taken]


@primitive(_OWN["__setitem__"], spans=True)
def _set(m: Machine, array: Any, key: Any, value: Any) -> Any:
    if not _is_vector(array) or array.window is not list:
        return spans.refuse("writing to a view, or to an array of known length,")
    if is_number(value) and _is_mask(m, array, key):
        key, value = ..., m.call(np.where, key, cast(m, value, array.types), array)
    if key is ... or (type(key) is slice and key.start is key.stop is key.step is None):
        if is_number(new := _operand(m, value)):
            new = full(m, Real(spans.extent(array.slots), INT), new, array.types)
        _same_length(m, array, new)
        return spanned.set_item(m, array.store, slice(None), vector(m, new, array.types))
    return spanned.set_item(m, array.store, _index(m, key), cast(m, value, array.types))
