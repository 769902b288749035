"""An array's operators, indexing and methods."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gamecert.follow import objects
from gamecert.follow.attributes import NUMBER_METHODS
from gamecert.follow.iteration import compacted
from gamecert.follow.library.arrays import (
    BOOLS,
    Array,
    cast,
    converted,
    make,
    rearranged,
    refuse,
    root,
    to_python,
    types_named,
    with_array,
    with_arrays,
)
from gamecert.follow.library.numpy_shapes import moving
from gamecert.follow.library.sequences import only_reads, with_index
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely, is_known, kinds
from gamecert.follow.term import Symbolic, formula_expr, is_number
from gamecert.follow.values import ABSENT, maybe, types_of

_OWN = vars(np.ndarray)
_OPERATORS = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.divide,
    "floordiv": np.floor_divide, "mod": np.mod, "pow": np.power, "matmul": np.matmul,
    "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor, "lt": np.less,
    "le": np.less_equal, "eq": np.equal, "ne": np.not_equal, "gt": np.greater,
    "ge": np.greater_equal, "neg": np.negative, "pos": np.positive, "abs": np.absolute,
    "invert": np.invert,
}  # fmt: skip


def _operator(name: str, function: Any) -> None:
    primitive(_OWN[f"__{name}__"])(lambda m, *operands: m.call(function, *operands))
    if f"__i{name}__" in _OWN:
        primitive(_OWN[f"__r{name}__"])(lambda m, array, other: m.call(function, other, array))

        @primitive(_OWN[f"__i{name}__"])
        def in_place(m: Machine, array: Any, other: Any) -> Any:
            def store(result: Any) -> None:
                old, new = (getattr(one, "types", None) for one in (array, result))
                narrow = old and new and "f" in kinds(new) and "i" in kinds(old)
                if narrow or (old == BOOLS and new != BOOLS) or (old and not new):
                    raise CannotFollow("this array cannot hold the result; use dtype=float")
                if name == "matmul" and (type(result) is not Array or result.shape != array.shape):
                    raise CannotFollow("`@=` needs a square matrix on its right")
                if type(result) is Array and result.ndim > array.ndim:
                    m.throw(ValueError("the result has more axes than the array that is changed"))
                m.call(operator.setitem, array, ..., result)

            m.split(m.call(function, array, other), store)
            return array


for _name, _function in _OPERATORS.items():
    _operator(_name, _function)

for _name in (
    "sum prod min max argmin argmax any all mean var std cumsum cumprod dot round argsort "
    "trace nonzero"
).split():
    equivalent(_OWN[_name])(getattr(np, _name))
    only_reads(_OWN[_name])


@equivalent(_OWN["clip"])
def _clip(array: Any, /, min: Any = None, max: Any = None) -> Any:
    return np.clip(array, min, max)


for _name in ("shape", "ndim", "size"):
    primitive(_OWN[_name])(lambda m, array, name=_name: getattr(array, name))
for _name in (
    "T reshape transpose ravel flatten squeeze swapaxes diagonal repeat take copy"
).split():
    moving(_OWN[_name], _OWN[_name] if _name != "T" else np.transpose)
only_reads(_OWN["clip"], _OWN["copy"], _OWN["flatten"])
primitive(_OWN["__len__"])(lambda m, array: m.natively(len, array))
equivalent(_OWN["__contains__"])(lambda array, wanted: (array == wanted).any())


@equivalent(_OWN["__iter__"])
def _rows(array: Any) -> Iterator[Any]:
    return (array[position] for position in range(len(array)))


@equivalent(_OWN["__bool__"])
def _truth(array: Any) -> bool:
    if array.size != 1:
        raise ValueError("the truth value of an array is ambiguous; use a.any() or a.all()")
    return bool(array.item())


@equivalent(_OWN["fill"])
def _fill(array: Any, value: Any, /) -> None:
    if not np.isscalar(value):
        refuse("fill() is followed for one number")
    array[...] = value


@equivalent(_OWN["sort"])
def _sort(array: Any, axis: int = -1) -> None:
    array[...] = np.sort(array, axis)


@primitive(_OWN["dtype"])
def _dtype(m: Machine, array: Any) -> Any:
    if type(array) is not Array:
        return array.dtype
    if array.types and len(array.types) > 1:
        raise CannotFollow("this array's dtype depends on the numbers that the code is given")
    return np.dtype(next(iter(array.types or [object])))


@primitive(_OWN["astype"])
def _astype(m: Machine, array: Any, dtype: Any) -> Any:
    return with_array(m, array, lambda one: converted(m, one, types_named(dtype)))


@primitive(_OWN["tolist"])
def _tolist(m: Machine, array: Any) -> Any:
    def unpacked(value: Any, depth: int) -> Any:
        return m.born([unpacked(one, depth - 1) for one in value]) if depth else to_python(value)

    return with_array(m, array, lambda one: unpacked(np.asarray(one).tolist(), one.ndim))


@primitive(_OWN["item"])
def _item(m: Machine, array: Any) -> Any:
    return with_array(m, array, lambda one: to_python(m.natively(np.asarray(one).item)))


def _as_python(number: Any) -> Any:
    """`number.item()`."""


primitive(_as_python)(lambda m, number: to_python(number))
NUMBER_METHODS.update(
    item=_as_python,
    clip=_clip,
    astype=lambda number, dtype: np.asarray(number, dtype)[()],
    **{name: getattr(np, name) for name in ("sum", "any", "all", "min", "max", "round")},
)
for _scalar in (np.bool_, np.int64, np.float64):
    primitive(_scalar)(
        lambda m, x=0, dtype=_scalar: objects.item(m, m.call(np.asarray, x, dtype), ())
    )


def _parts(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _with_key(m: Machine, array: Any, key: Any, then: Callable[[Any], Any]) -> Any:
    """`then` of each value that an index can take, as NumPy's own."""
    parts = _parts(key)

    def known(done: list[Any]) -> Any:
        if len(done) == len(parts):
            return then(tuple(done))

        def one(part: Any) -> Any:
            if isinstance(part, list | tuple | range | np.ndarray):
                return with_arrays(m, [part], lambda index: members(index, []))
            if len(types := types_of(part)) > 1 and "b" in kinds(types):  # That would be a mask.
                refuse("an array's index is a truth value at some points; use int() of it")
            return with_index(m, part, max(array.shape, default=0), lambda k: known([*done, k]))

        def members(index: Array, values: list[Any]) -> Any:
            for member in index.flat[len(values) :]:
                if isinstance(member, Symbolic):
                    return concretely(m, member, lambda k: members(index, [*values, k]))  # noqa: B023
                values = [*values, member]
            listed = not isinstance(parts[len(done)], np.ndarray)  # An empty list has no dtype.
            dtype = None if values else int if listed else next(iter(index.types or [object]))
            return known([*done, np.array(values, dtype).reshape(index.shape)])

        return m.split(parts[len(done)], one)

    return known([])


def _is_unknown(key: Any) -> bool:
    return type(key) is Array and not all(map(is_known, key.flat))


@primitive(_OWN["__getitem__"])
def _get(m: Machine, array: Any, key: Any) -> Any:
    direct = type(array) is np.ndarray and all(type(k) is int for k in _parts(key))
    if direct and not isinstance(member := m.natively(operator.getitem, array, key), np.ndarray):
        return member

    def read(one: Array) -> Any:
        if _is_unknown(key) and key.types == BOOLS and key.shape == one.shape:
            slots = [maybe(formula_expr(k), x) for k, x in zip(key.flat, one.flat, strict=True)]
            slots = [slot for slot in slots if slot is not ABSENT]
            return compacted(m, slots, lambda some: make(m, some, [len(some)], one.types))
        if _is_unknown(key) and key.types != BOOLS and one.ndim == 1:
            members = [cast(m, _get(m, one, position), one.types) for position in key.flat]
            return make(m, members, key.shape, one.types)
        plain = np.asarray(one)
        return _with_key(
            m, one, key, lambda k: rearranged(m, m.natively(operator.getitem, plain, k), [one])
        )

    return with_array(m, array, read)


@primitive(_OWN["__setitem__"])
def _set(m: Machine, array: Any, key: Any, value: Any) -> None:
    if type(array) is not Array or not array.flags.writeable:
        raise CannotFollow("an array from outside the claim is changed; change a copy of it")
    if _is_unknown(key) and key.types == BOOLS and key.shape == array.shape and is_number(value):
        _set(m, array, ..., m.call(np.where, key, cast(m, value, array.types), array))
        return

    def store(known: Any, new: Array) -> None:
        stored = np.asarray(converted(m, new, array.types))
        if new.ndim:  # for its errors: an array of objects would take a whole row as one member
            m.natively(operator.setitem, np.zeros(array.shape), known, np.zeros(new.shape))
        m.touch(root(array))
        content = stored.flat[0] if new.size == 1 else stored
        m.natively(operator.setitem, np.asarray(array), known, content)

    def convert(known: Any) -> None:
        if array.types is None and not is_number(value) and not isinstance(value, np.ndarray):
            raise CannotFollow("only numbers and arrays can be stored in an array")
        if is_number(value):
            store(known, make(m, [value], (), None))
        else:
            with_arrays(m, [value], lambda new: store(known, new))

    _with_key(m, array, key, convert)
