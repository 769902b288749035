"""NumPy's functions that move members about."""

from typing import Any

import numpy as np

from gamecert.follow import native
from gamecert.follow.iteration import members_of
from gamecert.follow.library import numpy_vectors as vectors
from gamecert.follow.library.arrays import (
    Array,
    rearranged,
    refuse,
    root,
    scalar_or,
    with_array,
    with_arrays,
)
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.packages import name_of
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely, is_integer, is_numpy
from gamecert.follow.term import Symbolic, is_number
from gamecert.follow.values import has_span, types_of

_KEEP_SCALARS = (np.reshape, np.squeeze, np.transpose, np.moveaxis)


def _ordinary(value: Any) -> Any:
    return value.ordinary() if type(value) is Array else value


def moving(function: Any, method: Any = None, *, arrays: int | None = 1) -> None:
    """It never looks at a member. It takes this many arrays first, or else a list of them."""

    @primitive(function)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        if (
            arrays == 1
            and len(arguments) > 1
            and isinstance(arguments[1], Symbolic)
            and is_integer(arguments[1])
        ):
            first, count, *rest = arguments
            return concretely(m, count, lambda known: model(m, first, known, *rest, **keywords))

        def apply(*inputs: Array) -> Any:
            others = list(map(_ordinary, arguments[arrays or 1 :]))
            named = {name: _ordinary(value) for name, value in keywords.items()}
            if "order" in keywords or str in map(type, others):
                refuse("an order in memory cannot be followed; transpose the array")
            if not native.is_known([others, named]) or keywords.keys() & {"out", "dtype"}:
                raise CannotFollow(f"{name_of(function)} needs known sizes and positions")
            if others and function in (np.atleast_1d, np.atleast_2d):
                refuse(f"np.{function.__name__} is followed for one array at a time")
            plain = [np.asarray(array) for array in inputs]
            given = plain if arrays else [plain]
            made = m.natively(method or function, *given, *others, **named)
            result = rearranged(m, made, inputs)
            # Whether it is a view depends on the order in memory, which is not followed.
            if m.transposed and function.__name__ in ("ravel", "reshape") and plain[0].ndim > 1:
                cause = "this array may or may not be a view; use flatten() or copy()"
                m.freeze([root(result), root(inputs[0])], cause)
            keeps = is_number(arguments[0]) and is_numpy(types_of(arguments[0]))
            return scalar_or(result) if keeps and function in _KEEP_SCALARS else result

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
    "diagonal take delete atleast_1d atleast_2d broadcast_to split shape ndim size "
    "array_split fliplr flipud rot90"
).split():
    moving(getattr(np, _name))
for _name in ("concatenate", "stack", "vstack", "hstack", "column_stack"):
    moving(getattr(np, _name), arrays=None)
moving(np.append, arrays=2)
equivalent(np.triu)(lambda a, k=0: np.where(_below(a, k - 1), np.zeros_like(a), a))
equivalent(np.tril)(lambda a, k=0: np.where(_below(a, k), a, np.zeros_like(a)))


def _below(a: Any, k: int) -> Any:
    return np.tri(np.shape(a)[-2:][0], np.shape(a)[-1], k, bool)


@equivalent(np.fill_diagonal)
def _fill_diagonal(a: Any, val: Any) -> None:
    if a.ndim != 2 or np.ndim(val):
        refuse("np.fill_diagonal is followed for a matrix and one number")
    for k in range(min(a.shape)):
        a[k, k] = val
