"""A normal-form game from one array of payoffs for each player."""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar
from gamecert.finite.normal_form import MAX_PLAYERS, NormalForm, check_shape, packed, scaled

_LARGEST_FLOAT = 1e300
"""Floats below this stay floats, since no sum of them overflows."""


def make_game(
    payoffs: Any,
    players: Sequence[str] = (),
    strategies: Sequence[Sequence[str]] = (),
    title: str = "",
) -> NormalForm:
    """The game in which player i gets `payoffs[i][s₁][s₂]…` at the profile (s₁, s₂, …).

    The arrays are nested lists or NumPy arrays of integers, fractions, strings such as "1/3", or
    floats, each of which means its shortest decimal.
    """
    tables = [_as_array(table) for table in _entries(payoffs, "payoffs")]
    shape: list[int] = []
    corner = tables[0] if tables else None
    for depth in range(min(len(tables), MAX_PLAYERS + 1)):
        corner = _entries(corner, "payoffs[0]" + "[0]" * depth)
        shape.append(len(corner))
        corner = corner[0] if len(corner) else ()
    check_shape(shape)
    if len(players) not in (0, len(shape)) or isinstance(players, str):
        raise InputError(f"give a list of {len(shape)} names for the players")
    if [len(names) for names in strategies] not in ([], shape):
        raise InputError(f"give lists of {', '.join(map(str, shape))} names for the strategies")
    machine = _machine_numbers(tables, tuple(shape))
    table, denominator = (machine, 1) if machine else _any_numbers(tables, shape)
    names = [list(map(str, names)) for names in strategies]
    return NormalForm(tuple(shape), table, denominator, list(map(str, players)), names, title)


def _as_array(value: Any) -> Any:
    if not hasattr(value, "__array__"):
        return value
    import numpy as np

    if np.ma.is_masked(value):
        raise InputError("an array of payoffs has masked entries")
    value = np.asarray(value)
    # Widening a float32 would change its shortest decimal.
    return value.astype(str) if value.dtype.kind == "f" and value.itemsize != 8 else value


def _entries(value: Any, place: str) -> Any:
    value = _as_array(value)
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        return value
    raise InputError(f"{place}: expected a list, found {excerpt(value)}")


def _machine_numbers(tables: list[Any], shape: tuple[int, ...]) -> Sequence[Scalar] | None:
    """The table, copied in bulk, if the arrays are NumPy's and all of one machine type."""
    if any(getattr(table, "shape", None) != shape for table in tables):
        return None
    kinds = {table.dtype.kind for table in tables}
    if kinds == {"f"} and all(abs(table).max() < _LARGEST_FLOAT for table in tables):
        code = "d"
    elif kinds == {"i"}:
        code = "q"
    else:
        return None
    entries = array(code)
    for table in tables:
        entries.frombytes(table.astype(code, copy=False).tobytes())
    return entries


def _any_numbers(tables: list[Any], shape: list[int]) -> tuple[Sequence[Scalar], int]:
    values = list(tables)
    for depth, count in enumerate(shape):
        for number, value in enumerate(values):
            if type(value) is not list or len(value) != count:
                place = _place(number, [len(shape), *shape[:depth]])
                found = _entries(value, place)
                if len(found) != count:
                    raise InputError(f"{place}: expected {count} entries, found {len(found)}")
                values[number] = found.tolist() if hasattr(found, "tolist") else found
        values = list(chain.from_iterable(values))
    types = set(map(type, values))
    if types == {int}:
        return packed(values), 1
    if types == {float} and all(abs(value) < _LARGEST_FLOAT for value in values):
        return array("d", values), 1
    ratios = []
    for number, value in enumerate(values):
        try:
            ratios.append(rational(value).as_integer_ratio())
        except InputError as error:
            raise InputError(f"{_place(number, [len(shape), *shape])}: {error}") from None
    entries, denominator = scaled(ratios)
    return packed(entries), denominator


def _place(number: int, shape: list[int]) -> str:
    indices = ""
    for count in reversed(shape):
        number, index = divmod(number, count)
        indices = f"[{index}]{indices}"
    return f"payoffs{indices}"
