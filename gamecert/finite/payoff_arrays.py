"""A normal-form game from one array of payoffs for each player."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar
from gamecert.finite.floats import denoised
from gamecert.finite.normal_form import MAX_PLAYERS, NormalForm, check_shape, packed, scaled

_LARGEST_FLOAT = 1e300
"""Floats below this stay floats, since no sum of them overflows."""


def make_game(
    payoffs: Any,
    players: Sequence[str] = (),
    strategies: Sequence[Sequence[str]] = (),
    title: str = "",
    *,
    cells: bool | None = None,
) -> NormalForm:
    """The game in which player i gets `payoffs[i][s₁][s₂]…` at the profile (s₁, s₂, …).

    The arrays are nested lists or NumPy arrays of integers, fractions, strings such as "1/3", or
    floats. With `cells`, player i gets `payoffs[s₁][s₂]…[i]`, as in a textbook's table.
    """
    if cells is None:
        cells = _holds_cells(payoffs)
    tables = _by_player(payoffs) if cells else list(map(_as_array, _entries(payoffs, "payoffs")))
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
    values = _machine_numbers(tables, tuple(shape)) or _flattened(tables, shape)
    table, denominator = _exact(values, shape)
    names = [list(map(str, names)) for names in strategies]
    return NormalForm(tuple(shape), table, denominator, list(map(str, players)), names, title)


def matrix_game(row_payoffs: Any, column_payoffs: Any = None, **names: Any) -> NormalForm:
    """The game of two matrices, as Nashpy takes them. One matrix alone is a zero-sum game."""
    if column_payoffs is not None:
        return make_game([row_payoffs, column_payoffs], cells=False, **names)
    game = make_game([row_payoffs, row_payoffs], cells=False, **names)
    entries = list(game.entries(0))
    entries += [-entry for entry in entries]
    floats = getattr(game.table, "typecode", None) == "d"
    return replace(game, table=array("d", entries) if floats else packed(entries))


def _corner(payoffs: Any) -> list[Any]:
    """The first list at each depth."""
    path: list[Any] = []
    value = _as_array(payoffs)
    while len(path) <= MAX_PLAYERS and _is_list(value) and len(value):
        path.append(value)
        value = _as_array(value[0])
    return path


def _holds_cells(payoffs: Any) -> bool:
    """Whether the players are the last index. Some shapes, such as 2 × 2 × 2, fit both ways."""
    path = _corner(payoffs)
    if len(path) < 3 or len(path[-1]) != len(path) - 1:
        return False
    if len(path[0]) != len(path) - 1:
        return True
    if (isinstance(path[-1], tuple) and isinstance(path[-2], list)) or _is_textbook(path[0]):
        raise InputError(
            "payoffs: this shape is ambiguous; pass cells=True if each innermost pair holds the "
            "players' payoffs at one profile, or cells=False if there is one array for each player"
        )
    return False


def _is_textbook(table: Any) -> bool:
    """Whether it spells a symmetric 2 × 2 game cell by cell, as the prisoner's dilemma is typed."""
    try:
        ((r, r2), (s, t2)), ((t, s2), (p, p2)) = table
        return (r, s, t, p) == (r2, s2, t2, p2) and len({r, s, t, p}) == 4
    except (TypeError, ValueError):
        return False


def _by_player(payoffs: Any) -> list[Any]:
    players = len(_corner(payoffs)) - 1

    def part(value: Any, player: int, place: str, depth: int) -> Any:
        entries = _entries(value, place)
        if depth < players:
            return [part(e, player, f"{place}[{k}]", depth + 1) for k, e in enumerate(entries)]
        if len(entries) != players:
            raise InputError(f"{place}: expected {players} payoffs, found {len(entries)}")
        return entries[player]

    return [part(payoffs, player, "payoffs", 0) for player in range(players)]


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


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
    if _is_list(value):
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


def _flattened(tables: list[Any], shape: list[int]) -> list[Any]:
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
    return values


def _exact(values: Any, shape: list[int]) -> tuple[Sequence[Scalar], int]:
    if getattr(values, "typecode", None) != "q":
        values = denoised(values, shape)
    if isinstance(values, array):
        return values, 1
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
