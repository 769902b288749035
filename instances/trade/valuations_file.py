"""Valuations from a CSV file, with one row for each round or one for each trader."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.trade.levels import Array
from algorithms.trade.multiples import Multiples
from algorithms.trade.valuations import MAX_ROUNDS, Valuations, from_multiples
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.sheet import Sheet
from instances.trade.columns import SIDES, open_pairs, open_traders, round_advice

MAX_BYTES = 2**30


def read_valuations(
    path: Path | str,
    value_range: tuple[object, object] | None = None,
    seller_column: str | None = None,
    buyer_column: str | None = None,
    side_column: str | None = None,
    value_column: str | None = None,
    round_column: str | Sequence[str] | None = None,
) -> Valuations:
    """The file's sequence, exactly. A (low, high) range is mapped onto [0, 1].

    The columns are `seller` and `buyer` unless others are named. A file with one row for each
    trader needs the last three arguments; several columns together may name the round.
    """
    low, high = map(rational, value_range or (0, 1))
    if low >= high:
        raise InputError(f"the range must go from low to high, not from {low} to {high}")
    rounds = [round_column] if isinstance(round_column, str) else list(round_column or ())
    if not (side_column or value_column or rounds):
        sheets = [open_pairs(Path(path), MAX_BYTES, seller_column, buyer_column)]
    elif seller_column or buyer_column:
        raise InputError("name the seller and buyer columns, or side, value and round; not both")
    else:
        sheets = [open_traders(Path(path), MAX_BYTES, side_column, value_column, rounds)]
    # The text is larger than its numbers, so no name here may keep it while they are sorted.
    return from_multiples(_numbers(sheets.pop(), 1 if rounds else 2, low, high))


def _numbers(sheet: Sheet, width: int, low: Fraction, high: Fraction) -> Multiples:
    """s₁, b₁, s₂, b₂, … from a sheet with `width` valuations in each row."""
    from instances.trade.cell_numbers import CellNumbers

    cells, line_blocks, labels, count = CellNumbers(), [], [], 0
    for block in sheet.blocks():
        if (count := count + width * len(block.lines)) > 2 * MAX_ROUNDS:
            raise InputError(f"{sheet.path}: more than the limit of {MAX_ROUNDS:,} rounds")
        cells.add(sheet, block.lines, block.columns[:width])
        line_blocks.append(block.lines)
        labels.append(block.columns[width:])
    if count == 0:
        raise InputError(f"{sheet.path}: no rows below the header")
    lines, rescaled = np.concatenate(line_blocks), low != 0 or high != 1
    order = _pair_up(sheet, lines, labels) if width == 1 else None
    sheet = replace(sheet, content=b"")
    if rescaled:
        cells.refuse_doubtful_marks(sheet)
    written = cells.numbers()
    numbers = written.rescaled(low, high)
    if (cell := numbers.first_outside_unit_interval()) is not None:
        value = written.exact(cell)
        shown = f"{float(value):g}" if abs(value) < 10**300 else ""
        shown = shown if shown and Fraction(shown) == value else "the value"
        advice = "" if rescaled else "; to rescale the valuations, give their range (--range)"
        cause = f"{shown} is outside [{low}, {high}]{advice}"
        raise sheet.error(int(lines[cell // width]), cause, cell % width)
    return numbers if order is None else numbers.take(order)


def _pair_up(sheet: Sheet, lines: Array, labels: list[list[Any]]) -> Array:
    """The rows of the first round's seller and buyer, then those of the second, and so on."""
    import pyarrow as pa
    import pyarrow.compute as pc

    words, *names = map(pa.concat_arrays, zip(*labels, strict=True))
    known = pc.index_in(pc.utf8_lower(words), pa.array(SIDES.keys())).fill_null(-1).to_numpy()
    if known.min() < 0:
        row = int(known.argmin())
        cause = f"expected seller or buyer, found {excerpt(words[row].as_py())}"
        raise sheet.error(int(lines[row]), cause, 1)
    rounds = _ranks(names[0])
    for ranks in map(_ranks, names[1:]):
        rounds = np.unique(rounds * len(lines) + ranks, return_inverse=True)[1]
    places = 2 * rounds + np.array([*SIDES.values()])[known]
    traders = np.bincount(places, minlength=2 * rounds.max() + 2)
    order = np.argsort(places, kind="stable")
    if (traders == 1).all():
        return order
    if traders.max() > 1:
        row = int(order[1:][np.diff(places[order]) == 0].min())
        fault = f"a second {('seller', 'buyer')[places[row] % 2]}"
    else:
        row = int(traders[places ^ 1].argmin())
        fault = f"no {('buyer', 'seller')[places[row] % 2]}"
    label = excerpt(" ".join(name[row].as_py() for name in names))
    cause = f"round {label} has {fault}, where a round is one seller and one buyer"
    raise round_advice(sheet, sheet.error(int(lines[row]), cause))


def _ranks(labels: Any) -> Array:
    """Labels count from 0: by size if all are whole numbers, and else as they first occur."""
    import pyarrow.compute as pc

    encoded = labels.dictionary_encode()
    ranks: Array = encoded.indices.to_numpy().astype(np.int64)
    whole = pc.replace_substring_regex(encoded.dictionary, r"[.,]00?$", "")
    if not pc.all(pc.match_substring_regex(whole, r"^-?[0-9]{1,18}$")).as_py():
        return ranks
    return np.unique(whole.cast("int64").to_numpy(), return_inverse=True)[1][ranks]
