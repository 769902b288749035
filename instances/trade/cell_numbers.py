"""The exact numbers in millions of cells, of which only a few are parsed.

Cells that differ only in their significant digits have one pattern: 0.25 and 0.37 are both 0.11.
They are multiples of one unit, here 1/100, so parsing the first gives the value of all.
"""

import re
from fractions import Fraction
from typing import Any

import numpy as np
import pyarrow as pa

from algorithms.trade.levels import Array
from algorithms.trade.multiples import Multiples
from gamecert.core.compiled import sized
from gamecert.core.formula import jitable
from gamecert.core.sheet import Sheet, ungrouped

_ZERO, _ONE, _NINE, _SLASH, _SMALL_E, _CAPITAL_E = b"019/eE"
_MARKED = re.compile(r"[+−-]?(?:(?P<group>[1-9]\d{0,2}(?=.\d{3}$))|\d*)(?P<mark>[.,]).*")


class CellNumbers:
    """Collects the numbers of a sheet's first columns, row by row."""

    def __init__(self) -> None:
        self._counts: list[Array] = []
        self._kinds: list[Array] = []
        self._units: dict[Fraction, int] = {}
        self._patterns: dict[str, int] = {}
        self._marks: dict[tuple[str, bool], tuple[int, int]] = {}
        """The first cell with each mark, by whether the mark could separate thousands there."""

    def add(self, sheet: Sheet, lines: Array, columns: list[Any]) -> None:
        width, size = len(columns), len(columns) * len(lines)
        cells = pa.concat_arrays(columns).take(np.arange(size).reshape(width, -1).T.ravel())
        _, offsets, data = cells.buffers()
        text, counts = np.frombuffer(data, np.uint8).copy(), np.ones(size, np.uint64)
        take_digits = sized(_take_digits, len(text) // 3, bare=True)
        take_digits(text, np.frombuffer(offsets, np.int32), counts)
        patterns = pa.StringArray.from_buffers(
            size, offsets, pa.py_buffer(text)
        ).dictionary_encode()
        pattern_of, distinct = patterns.indices.to_numpy(), patterns.dictionary.to_pylist()
        # Arrow numbers the patterns in the order in which they first occur.
        firsts = np.maximum.accumulate(pattern_of).searchsorted(np.arange(len(distinct)))
        for pattern, first in zip(distinct, firsts.tolist(), strict=True):
            if pattern not in self._patterns:
                cell, place = cells[first].as_py(), (int(lines[first // width]), first % width)
                unit = sheet.number(cell, *place) / int(counts[first])
                self._patterns[pattern] = self._units.setdefault(unit, len(self._units))
                if match := _MARKED.fullmatch(ungrouped(cell)):
                    self._marks.setdefault((match["mark"], bool(match["group"])), place)
        kinds = [self._patterns[pattern] for pattern in distinct]
        self._counts.append(counts)
        self._kinds.append(np.array(kinds, np.min_scalar_type(len(self._units)))[pattern_of])

    def numbers(self) -> Multiples:
        return Multiples(np.concatenate(self._counts), np.concatenate(self._kinds), [*self._units])

    def refuse_doubtful_marks(self, sheet: Sheet) -> None:
        """1,234 and 1.234 may each mean 1234, unless the file shows that the mark is decimal."""
        decimal = {mark for mark, doubtful in self._marks if not doubtful}
        decimal = decimal or {"," if sheet.separator == ";" else "."}
        for (mark, _), (line, column) in self._marks.items():
            if mark not in decimal:
                raise sheet.error(
                    line,
                    f"the {'point' if mark == '.' else 'comma'} may mark decimals or thousands;"
                    " save without thousands separators, or with four decimals",
                    column,
                )


@jitable
def _take_digits(text: Array, offsets: Array, counts: Array) -> None:
    """Move each cell's significant digits into `counts`, and write 1s in their place.

    An exponent or a denominator stays in the pattern. So does all of a zero, or of a number that
    is too long for 64 bits; its count stays 1.
    """
    for cell in range(len(counts)):
        first, stop = offsets[cell], offsets[cell]
        while stop < offsets[cell + 1] and text[stop] not in (_SLASH, _SMALL_E, _CAPITAL_E):
            stop += 1
        while first < stop and not _ONE <= text[first] <= _NINE:
            first += 1
        while first < stop and not _ONE <= text[stop - 1] <= _NINE:
            stop -= 1
        count, digits = np.uint64(0), 0
        for at in range(first, stop):
            if _ZERO <= text[at] <= _NINE:
                digits += 1
                if digits <= 19:
                    count = count * np.uint64(10) + np.uint64(text[at] - _ZERO)
        if 0 < digits <= 19:
            counts[cell] = count
            for at in range(first, stop):
                text[at] = _ONE if _ZERO <= text[at] <= _NINE else text[at]
