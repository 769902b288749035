"""NumPy's arrays, as arrays of objects. So views, strides and broadcasting are NumPy's own."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from gamecert.follow import objects, spans
from gamecert.follow.iteration import Lazy, compacted
from gamecert.follow.library.unbounded import Seq, Tail
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.merging import Merger
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import is_integer, is_known, kinds, typed
from gamecert.follow.term import Types, is_number
from gamecert.follow.values import Choice, Spanned, Text, is_finite, types_of

BOOLS: Types = frozenset({np.bool_})
INTEGERS: Types = frozenset({np.int64})
FLOATS: Types = frozenset({np.float64})

# By these an object makes NumPy treat it as more than one member.
_HOOKS = (
    "__len__ __array__ __array_interface__ __array_ufunc__ __array_function__ __array_priority__"
).split()
_OF_KIND = {"b": np.bool_, "i": np.int64, "f": np.float64, "q": Fraction}
_TO_PYTHON: dict[type, type] = {np.bool_: bool, np.int64: int, np.float64: float}


class Array(np.ndarray[Any, Any]):
    """`types` are those of its members: several, if that depends on the numbers that the code is
    given, and None for an array of any objects."""

    stands_for = np.ndarray
    types: Types | None

    def __array_finalize__(self, original: Any) -> None:
        self.types = getattr(original, "types", None)

    def __repr__(self) -> str:
        return f"array({np.asarray(self).tolist()})"

    def ordinary(self) -> Any:
        """A copy for native code, if all of it is known."""
        if not all(map(is_known, self.flat)):
            return self
        dtype = next(iter(self.types)) if self.types and len(self.types) == 1 else object
        return np.array(np.asarray(self), dtype)

    def updated_where(self, m: Machine, mask: Any, update: Callable[[Any], Any]) -> bool:
        """`self[mask] op= number`, with no case for each mask."""
        if type(mask) is not Array or mask.types != BOOLS or mask.shape != self.shape:
            return False
        new = m.call(np.where, mask, update(m.call(np.array, self)), self)
        objects.required(m, self, "__setitem__", ..., new)
        return True

    def refilled(self, m: Machine, members: list[Any]) -> Any:
        types = self.types and frozenset[type]().union(self.types, *map(types_of, members))
        return make(m, members, self.shape, types)

    @staticmethod
    def coalesced(m: Machine, choice: Choice) -> Any:
        *others, (_, last) = choice.options
        if any(one.shape != last.shape or not (one.types and last.types) for _, one in others):
            return choice
        if any(("b" in kinds(one.types)) != ("b" in kinds(last.types)) for _, one in others):
            return choice
        members, types = list(last.flat), last.types.union(*(one.types for _, one in others))
        for guard, one in reversed(others):
            members = Merger(guard).sequences(list(one.flat), members)
        return make(m, [typed(member, types) for member in members], last.shape, types)


def root(array: Any) -> Any:
    """The array that owns the memory."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def make(m: Machine, members: Iterable[Any], shape: Sequence[int], types: Types | None) -> Any:
    """A new array of members that have these types already."""
    members = list(members)
    array = m.born(np.fromiter(members, object, len(members))).reshape(shape).view(Array)
    array.types = types
    return array


def scalar_or(array: Array) -> Any:
    return array.flat[0] if array.shape == () else array


def common_types(members: Iterable[Any]) -> Types | None:
    """Those of `np.array(members)`."""
    members = list(members)
    if not all(map(is_number, members)):
        return None
    each = {kinds(types_of(member)) for member in members}
    if frozenset("q") in each:
        return None
    found = {kind for one in each for kind in one & {"f", "q"}} if each else {"f"}
    if each and all(one & {"b", "i"} for one in each):
        found |= {"i"} if any("i" in one for one in each) else set()
        found |= {"b"} if all("b" in one for one in each) else set()
    if "b" in found and len(found) > 1:
        raise CannotFollow("this array holds booleans at some points, and numbers at others")
    return frozenset(_OF_KIND[kind] for kind in found)


def types_named(dtype: Any) -> Types | None:
    named = np.dtype(dtype).type
    if named is not np.object_ and named not in _TO_PYTHON:
        raise CannotFollow(
            f"arrays of {np.dtype(dtype)} cannot be followed; use bool, int or float"
        )
    return None if named is np.object_ else frozenset({named})


def cast(m: Machine, value: Any, types: Types | None) -> Any:
    """The value as an array of these types stores it."""
    if types is None:
        return value
    if not is_number(value):
        raise CannotFollow("only a number can be stored in this array")
    if types == BOOLS:
        return typed(objects.truth(m, value), types)
    if np.int64 in types and not is_integer(value):
        if types != INTEGERS:
            raise CannotFollow("this array may hold integers, which would round; use dtype=float")
        value = m.call(int, value)
    if type(value) in (float, np.float64) and is_known(value) and types == FLOATS:
        return np.float64(value)  # If it has been rounded, only its use is refused.
    return typed(value, types)


def to_python(value: Any) -> Any:
    """As `item()` gives it."""
    if not is_number(value) or not (types_of(value) & _TO_PYTHON.keys()):
        return value
    if isinstance(value, np.generic):
        return value.item()
    return typed(value, frozenset(_TO_PYTHON.get(one, one) for one in types_of(value)))


primitive(to_python)(lambda m, value: to_python(value))


def converted(m: Machine, array: Array, types: Types | None) -> Any:
    members = (cast(m, x, types) if types else to_python(x) for x in array.flat)
    return make(m, members, array.shape, types)


def with_array(m: Machine, value: Any, then: Callable[[Any], Any], dtype: Any = None) -> Any:
    """`then(np.asarray(value, dtype))`."""

    def one(given: Any) -> Any:
        if not isinstance(given, np.ndarray):
            if (
                hasattr(given, "__dict__")
                and not isinstance(given, list | tuple)
                and not is_number(given)
            ):
                raise CannotFollow("NumPy may call this object's own methods; put it in a list")
            return m.split(_nested(m, given), lambda nested: then(_from_nested(m, nested, dtype)))
        array = given if type(given) is Array else _from_outside(m, given)
        wanted = array.types if dtype is None else types_named(dtype)
        if wanted == array.types:
            return then(array)
        if wanted == FLOATS and array.types == FLOATS | {Fraction}:  # On floats it is no copy.
            view = array.view()
            view.types = FLOATS
            m.twins[id(view)] = view
            return then(view)
        copy = converted(m, array, wanted)
        if wanted and array.types and wanted < array.types:
            m.freeze([root(array), root(copy)], "this array may or may not be a copy; use np.array")
            m.twins[id(copy)] = copy
        return then(copy)

    return m.split(value, one)


def with_arrays(m: Machine, values: Sequence[Any], then: Callable[..., Any]) -> Any:
    """`then` of copies or of the arrays themselves, for reading only."""
    if not values:
        return then()
    return with_array(
        m,
        objects.coalesced(m, values[0]),
        lambda first: with_arrays(m, values[1:], lambda *others: then(first, *others)),
    )


def _from_outside(m: Machine, given: Any) -> Any:
    if type(given) is not np.ndarray:
        raise CannotFollow(f"{type(given).__name__} cannot be followed; use a plain array")
    m.transposed |= given.ndim > 1 and not given.flags.c_contiguous
    array = make(m, given.flat, given.shape, types_named(given.dtype))
    array.flags.writeable = False  # A change would not reach the array that this stands for.
    m.twins[id(array)] = array
    return array


def _nested(m: Machine, value: Any) -> Any:
    """Nested tuples, which merge member by member."""
    if type(value) is Choice:
        return m.split(value, lambda one: _nested(m, one))
    if isinstance(value, np.ndarray):
        array = value if type(value) is Array else _from_outside(m, value)
        return _nested(m, np.asarray(array).tolist())
    if isinstance(value, list | tuple | range):
        return compacted(m, value, lambda members: tuple(_nested(m, one) for one in members))
    if type(value) is Spanned:
        spans.refuse()
    if isinstance(value, Seq | Tail):
        raise CannotFollow("a Seq has no end, so it makes no array; take x[:n] first")
    hooked = not is_number(value) and any(hasattr(type(value), name) for name in _HOOKS)
    if type(value) in (Lazy, Text) or hooked:
        raise CannotFollow("an array is made of numbers, in lists, tuples or arrays")
    return value


def _from_nested(m: Machine, nested: Any, dtype: Any) -> Any:
    shape, members = [], [nested]
    while members and all(type(member) is tuple for member in members):
        if len(lengths := set(map(len, members))) > 1:
            m.throw(ValueError("an array's rows must have the same length"))
        shape.append(lengths.pop())
        members = [inner for member in members for inner in member]
    if any(type(member) in (tuple, Choice) for member in members):
        raise CannotFollow("this array's shape is uneven, or depends on the variables")
    types = common_types(members) if dtype is None else types_named(dtype)
    return make(m, (cast(m, member, types) for member in members), shape, types)


def elementwise(
    m: Machine, function: Callable[..., Any], operands: Sequence[Any], types: Types | None = None
) -> Any:
    """A universal function. Its result has `types`, or else those that `function` gives."""
    # Beside an array, a Python number keeps its own type.
    weak = any(not is_number(operand) for operand in operands) or len(operands) > 1
    bare = [weak and is_number(x) and kinds(types_of(x)) != {"q"} for x in operands]
    if all(bare):
        bare[0 if not is_integer(operands[0]) else -1] = False

    def apply(*arrays: Array) -> Any:
        boxed = any(array.types is None for array in arrays)
        given = iter(arrays)
        sides = [
            make(m, [x], (), None) if keep else next(given)
            for x, keep in zip(operands, bare, strict=True)
        ]
        spread = m.natively(np.broadcast_arrays, *map(np.asarray, sides))
        rows = zip(*(side.flat for side in spread), strict=True)
        results = [m.step() or function(*(map(to_python, row) if boxed else row)) for row in rows]  # type: ignore[func-returns-value]
        if not results and not types and not boxed:  # The types are those of any member.
            ones = (cast(m, 1, side.types or types_of(side.flat[0])) for side in sides)
            found = _union([function(*ones)])
        else:
            found = types or (None if boxed else _union(results))
        members = (cast(m, one, found) if found and is_finite(one) else one for one in results)
        return scalar_or(make(m, members, spread[0].shape, found))

    return with_arrays(m, [x for x, keep in zip(operands, bare, strict=True) if not keep], apply)


def _union(results: list[Any]) -> Types | None:
    found = frozenset[type]().union(*map(types_of, results))
    # A Python number among the results comes from an array of objects, which Fractions make.
    return frozenset(Fraction if one in (float, int) else one for one in found) | (
        FLOATS if float in found else frozenset()
    )


def along(
    m: Machine,
    array: Array,
    axis: Any,
    function: Callable[[tuple[Any, ...]], Any],
    types: Types | None,
    *,
    keepdims: bool = False,
) -> Any:
    """A reduction: `function` of each lane along the axes."""
    if not isinstance(keepdims, int):
        refuse("`keepdims` must be True or False")
    if axis is not None and not array.ndim:
        refuse("a single number has no axis to reduce along")
    every = range(array.ndim)
    axes = m.natively(
        np.lib.array_utils.normalize_axis_tuple, every if axis is None else axis, array.ndim
    )
    axes = sorted(axes)
    moved = np.moveaxis(np.asarray(array), axes, every[array.ndim - len(axes) :])
    shape = moved.shape[: array.ndim - len(axes)]
    lanes = (tuple(moved[(*index, ...)].flat) for index in np.ndindex(shape))
    results = [cast(m, function(lane), types) for lane in lanes]
    kept = [1 if k in axes else n for k, n in enumerate(array.shape)]
    return scalar_or(make(m, results, kept if keepdims else shape, types))


def rearranged(m: Machine, result: Any, inputs: Sequence[Array]) -> Any:
    """What NumPy made by moving the members of these arrays about, and perhaps adding zeros."""
    if isinstance(result, list | tuple) and all(isinstance(one, np.ndarray) for one in result):
        parts = [rearranged(m, one, inputs) for one in result]
        return m.born(parts) if isinstance(result, list) else tuple(parts)
    if not isinstance(result, np.ndarray):
        return result
    m.transposed |= result.ndim > 1 and not result.flags.c_contiguous
    viewed = next((one for one in inputs if root(one) is root(result)), None)
    if viewed is not None:
        view = result.view(Array)
        view.types = viewed.types
        return view
    types = joint_types(inputs)
    members = (
        cast(m, x, types) if types else to_python(x) if len(inputs) > 1 else x for x in result.flat
    )
    return make(m, members, result.shape, types)


def joint_types(arrays: Sequence[Array]) -> Types | None:
    """Those of an array that holds the members of all of these."""
    if any(array.types is None for array in arrays):
        return None
    return common_types(typed(0, array.types or FLOATS) for array in arrays)


def of_kinds(value: Any, allowed: str) -> Any:
    """The number or array itself. On objects, and at times on booleans, NumPy has other rules."""


@primitive(of_kinds)
def _of_kinds(m: Machine, value: Any, allowed: str) -> Any:
    def check(one: Any) -> None:
        types = types_of(one) if is_number(one) else one.types
        if not types or kinds(types).isdisjoint(allowed):
            refuse("this function of NumPy's is not followed on such a dtype; use dtype=float")

    m.split(value if is_number(value) else m.call(np.asarray, value), check)
    return value


def refuse(reason: str) -> None:
    raise CannotFollow(reason)


primitive(refuse)(lambda m, reason: refuse(reason))
