"""Valuations from a CSV file with the columns `seller` and `buyer`, one round a row."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np

from algorithms.trade.levels import Array
from algorithms.trade.multiples import Multiples, count_and_unit
from algorithms.trade.valuations import MAX_ROUNDS, Valuations, from_multiples
from gamecert.core.compiled import compiled
from gamecert.core.errors import InputError
from gamecert.core.exact import rational
from gamecert.core.sheet import Place, Row, Sheet, open_sheet, ungrouped
from instances.trade.plain_rows import FIRST_FREE_CODE, mark_style, scan, unit

MAX_BYTES = 2**30

SCAN_FROM = 300_000
"""A file of fewer bytes is read before Numba would have loaded."""

_MARKED = re.compile(r"[+−-]?(\d*)([.,])(\d*)(.*)")


def read_valuations(
    path: Path | str, value_range: tuple[object, object] | None = None
) -> Valuations:
    """The file's sequence, exactly. A (low, high) range is mapped onto [0, 1]."""
    low, high = map(rational, value_range or (0, 1))
    if low >= high:
        raise InputError(f"the range must go from low to high, not from {low} to {high}")
    return from_multiples(_checked_numbers(Path(path), low, high))


def _checked_numbers(path: Path, low: Fraction, high: Fraction) -> Multiples:
    table = _Table(open_sheet(path, ("seller", "buyer"), MAX_BYTES))
    table.read()
    table.sheet = replace(table.sheet, content=b"")  # The text is larger than its numbers.
    if table.rows == 0:
        raise InputError(f"{path}: no rows below the header")
    written, rescaled = table.numbers(), low != 0 or high != 1
    if rescaled:
        table.refuse_doubtful_marks()
    numbers = written.rescaled(low, high)
    if (cell := numbers.first_outside_unit_interval()) is not None:
        value = written.exact(cell)
        shown = f"{float(value):g}" if abs(value) < 10**300 else ""
        shown = shown if shown and Fraction(shown) == value else "the value"
        advice = "" if rescaled else "; to rescale the valuations, give their range (--range)"
        raise table.error(cell, f"{shown} is outside [{low}, {high}]{advice}")
    return numbers


class _Table:
    """The cells read so far, in the form that `scan` writes."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.rows = sheet, 0
        room = min(len(sheet.content) // 4, MAX_ROUNDS) + 1  # Untouched pages cost nothing.
        self.counts, self.codes = np.empty(2 * room, np.uint64), np.empty(2 * room, np.int32)
        self.styles, self.lines = np.empty(2 * room, np.int8), np.empty(room, np.int32)
        self.free_codes: dict[tuple[int, int], int] = {}

    def read(self) -> None:
        sheet, content = self.sheet, self.sheet.content
        if len(content) < SCAN_FROM:
            for row in sheet.rows():
                self._add(row)
            return
        last_feed = content.rfind(b"\n")
        end, read_on = max(last_feed, content.rfind(b"\r", last_feed + 1)) + 1, compiled(scan)
        layout = ord(sheet.separator), sheet.width, sheet.columns[0], sheet.columns[1]
        arrays = self.counts, self.codes, self.styles, self.lines
        place = sheet.body
        while True:
            offset, line, self.rows = read_on(content, end, (*place, self.rows), layout, arrays)
            if self.rows > MAX_ROUNDS:
                raise InputError(f"{sheet.path}: more than the limit of {MAX_ROUNDS:,} rows")
            if (odd_row := next(sheet.rows(Place(offset, line)), None)) is None:
                return
            self._add(odd_row)
            place = odd_row.after

    def _add(self, row: Row) -> None:
        for column, text in enumerate(row.cells):
            cell, free = 2 * self.rows + column, self.free_codes
            self.counts[cell], its_unit = count_and_unit(self.sheet.number(row, column))
            self.codes[cell] = free.setdefault(its_unit, FIRST_FREE_CODE + len(free))
            self.styles[cell] = 0
            if match := _MARKED.fullmatch(ungrouped(text)):
                whole, mark, decimals, exponent = match.groups()
                style = mark_style(mark == ",", len(whole), whole[:1] == "0", len(decimals))
                self.styles[cell] = abs(style) if exponent else style
        self.lines[self.rows] = row.line
        self.rows += 1

    def numbers(self) -> Multiples:
        codes = self.codes[: 2 * self.rows]
        used: Array = np.unique(codes)
        free = list(self.free_codes)
        units = [
            unit(code) if code < FIRST_FREE_CODE else Fraction(*free[code - FIRST_FREE_CODE])
            for code in used.tolist()
        ]
        kinds = used.searchsorted(codes).astype(np.min_scalar_type(len(units)))
        return Multiples(self.counts[: len(codes)], kinds, units)

    def refuse_doubtful_marks(self) -> None:
        """1,234 and 1.234 may each mean 1234, unless the file shows that the mark is decimal."""
        styles = self.styles[: 2 * self.rows]
        usual = 2 if self.sheet.separator == ";" else 1
        for style, name in ((1, "point"), (2, "comma")):
            settled = (styles == style).any() or (
                style == usual and not (styles == 3 - style).any()
            )
            if not settled and (doubtful := styles == -style).any():
                raise self.error(
                    int(doubtful.argmax()),
                    f"the {name} may mark decimals or thousands;"
                    " save without thousands separators, or with four decimals",
                )

    def error(self, cell: int, cause: str) -> InputError:
        return self.sheet.error(int(self.lines[cell // 2]), cause, cell % 2)
