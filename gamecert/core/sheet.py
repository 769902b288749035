"""CSV files as spreadsheets save them.

The header is the first row that names all the wanted columns, in any order and letter case, and
it settles the separator. Rows above it, empty rows and other columns are ignored.

    sheet = open_sheet(path, ("seller", "buyer"), limit)
    for row in sheet.rows():
        seller = sheet.number(row.cells[0], row.line, 0)
"""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.files import read_text

SEPARATORS = ",;\t|"

HEADER_LINES = 200
"""The header must be among the first lines, and within the first mebibyte."""

BLOCK_BYTES = 2**20

_LINE = re.compile(rb"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_GROUPED = re.compile(
    r"(?P<whole>[+−-]?[1-9]\d{0,2}(?P<group>[.,'’ \xa0\u202f])\d{3}(?:(?P=group)\d{3})*)"
    r"(?P<decimals>(?!(?P=group))[.,]\d+)?"
)
_SUMMARY = re.compile(rb'[ "]*(?:(?:grand )?totals?|sum|average|mean)[ ":]*', re.IGNORECASE)
_NUMERIC = re.compile(r"[+−-]?[.,]?\d[\d.,'’ \xa0\u202f/]*(?:[eE][+-]?\d+)?")


class Place(NamedTuple):
    """Where a row starts: a byte offset, and a line number from 1."""

    offset: int
    line: int


_START = Place(0, 1)


class Row(NamedTuple):
    """The wanted cells of a row, stripped, in the order in which they were asked for."""

    line: int
    cells: tuple[str, ...]
    after: Place


class Block(NamedTuple):
    """Consecutive rows: a NumPy array of their lines, and an Arrow array of each wanted column."""

    lines: Any
    columns: list[Any]
    after: Place


@dataclass(frozen=True)
class Sheet:
    """A CSV file, the row that is taken for its header, and the names of the wanted columns."""

    path: Path
    content: bytes
    separator: str
    header: Sequence[str]
    names: Sequence[str]
    body: Place

    @cached_property
    def columns(self) -> list[int]:
        """Where the wanted columns are. Raises unless the header has each of them once."""
        header = list(map(column_key, self.header))
        for name in self.names:
            if (count := header.count(column_key(name))) != 1:
                fault = "two columns named" if count else "no column"
                raise self.error(self.body.line - 1, f"the header has {fault} {excerpt(name)}")
        return [header.index(column_key(name)) for name in self.names]

    def sample(self) -> dict[str, list[str]]:
        """The first cells of every named column."""
        records = islice(_lenient_records(self.content, self.separator, self.body), 1000)
        rows = [dict(enumerate(cells)) for cells, _ in records if any(cells)]
        return {name: [r.get(i, "") for r in rows] for i, name in enumerate(self.header) if name}

    def rows(self, start: Place | None = None) -> Iterator[Row]:
        """The rows that are not empty, from the header or from `start` on."""
        place, columns = start or self.body, self.columns
        try:
            for cells, after in _records(self.content, self.separator, place, strict=True):
                if any(cells):
                    yield Row(place.line, self._wanted(cells, columns, place.line), after)
                place = after
        except csv.Error as error:
            cause = "a cell is too long" if "limit" in str(error) else "unbalanced quotation marks"
            raise self.error(place.line, cause) from None

    def blocks(self) -> Iterator[Block]:
        """The same cells as `rows` gives, a block at a time, which is fifty times as fast."""
        place = self.body
        while place.offset < len(self.content):
            line = _LINE.search(self.content, place.offset + BLOCK_BYTES)
            end = line.end() if line else len(self.content)
            block = self._regular_block(place, end) or self._any_block(place, end)
            if len(block.lines):
                yield block
            place = block.after

    def number(self, cell: str, line: int, column: int) -> Fraction:
        """The exact number in one of the wanted cells."""
        text = ungrouped(cell)
        try:
            if text.count(",") + text.count(".") > 1:
                rational(text)  # Refuse it as it was written.
            return rational(decimal_points(text))
        except InputError as error:
            raise self.error(line, str(error), column) from None

    def error(self, line: int, cause: str, column: int | None = None) -> InputError:
        """An error that names the file, the line and, if given, the column."""
        name = "" if column is None else f", {self.names[column]}"
        return InputError(f"{self.path}: line {line}{name}: {cause}")

    def _wanted(self, cells: list[str], columns: list[int], line: int) -> tuple[str, ...]:
        if any(cells[len(self.header) :]):
            hint = "; put a decimal comma in quotation marks" if self.separator == "," else ""
            raise self.error(line, f"more cells than the header's {len(self.header)}{hint}")
        wanted = tuple(cells[index] if index < len(cells) else "" for index in columns)
        if "" in wanted:
            raise self.error(line, "the cell is empty", wanted.index(""))
        return wanted

    def _any_block(self, start: Place, end: int) -> Block:
        import numpy as np
        import pyarrow as pa

        rows, after = [], Place(len(self.content), 0)
        for row in self.rows(start):
            rows.append(row)
            if row.after.offset >= end:
                after = row.after
                break
        columns = [pa.array(cells) for cells in zip(*(row.cells for row in rows), strict=True)]
        return Block(np.array([row.line for row in rows], np.int32), columns, after)

    def _regular_block(self, start: Place, end: int) -> Block | None:
        """Rows of one line each and of one length, by Arrow. Anything else is left to `rows`."""
        import numpy as np
        import pyarrow as pa
        import pyarrow.compute as pc
        import pyarrow.csv as arrow

        text, inside = self.content[start.offset : end], f"[^{self.separator}\r\n]".encode()
        quoted_cell = rb'"(?<!%b")(?:[^"\r\n]|"")*+"(?!%b)' % (inside, inside)
        if b'"' in text and b'"' in re.sub(quoted_cell, b"", text):
            return None
        first = next((c for c, _ in _lenient_records(text, self.separator) if any(c)), [])
        names = list(map(str, range(max(len(first), len(self.header)))))
        try:
            table = arrow.read_csv(
                pa.BufferReader(text),
                arrow.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
                arrow.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        columns = [pc.utf8_trim_whitespace(column.combine_chunks()) for column in table.columns]
        lengths = np.array([pc.binary_length(column).to_numpy() for column in columns])
        if lengths.max(initial=0) > csv.field_size_limit():
            return None
        filled = lengths > 0
        used = filled.any(axis=0)
        if filled[len(self.header) :].any() or (filled[self.columns] != used).any():
            return None
        wanted = [columns[i] if used.all() else columns[i].filter(used) for i in self.columns]
        lines = start.line + np.flatnonzero(used).astype(np.int32)
        return Block(lines, wanted, Place(end, start.line + len(table)))


def column_key(name: str) -> str:
    """What two spellings of a column's name share. NumPy writes its header as a comment."""
    return " ".join(name.lstrip("# \ufeff").casefold().split())


def looks_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def decimal_points(text: str) -> str:
    """A cell with its decimal commas written as points."""
    return re.sub(r",(?=\d)", ".", text) if "," in text else text


def ungrouped(text: str) -> str:
    """A number without its thousands separators, unless a lone one could be a decimal mark."""
    match = _GROUPED.fullmatch(text)
    if match is None:
        return text
    whole, group, decimals = match["whole"], match["group"], match["decimals"]
    if group in ".," and not decimals:
        if whole.count(group) == 1:
            return text
        decimals = ",0" if group == "." else ".0"  # This keeps what it shows about the marks.
    return whole.replace(group, "") + (decimals or "")


def open_sheet(path: Path, names: Sequence[str], limit: int) -> Sheet:
    """Read a file of at most `limit` bytes, and find the header that has these names.

    If none has, the likeliest row stands in for it, so that a message can show its columns.
    """
    content = read_text(path, limit).encode()
    if not content or content.isspace():
        raise InputError(f"{path}: the file is empty")
    head = b"".join(match[0] for match in islice(_LINE.finditer(content, 0, 2**20), HEADER_LINES))
    wanted, candidates = set(map(column_key, names)), []
    for separator in SEPARATORS:
        records = list(_lenient_records(head, separator))
        found = [wanted & set(map(column_key, cells)) for cells, _ in records]
        for row, (cells, after) in enumerate(records):
            named, numbers = found[row], any(map(looks_numeric, cells))
            # Rows of data can hold the words "seller" and "buyer" too.
            is_data = numbers and found[max(row - 1, 0) : row + 2].count(named) > 1
            if named == wanted and not is_data:
                candidates.append(((0, 0, 0), after, separator, cells))
            elif any(cells) and not numbers:
                candidates.append(
                    ((1, -sum(map(bool, cells)), -len(named)), after, separator, cells)
                )
    if not candidates:
        raise InputError(
            f"{path}: no header row names the columns {', '.join(names)}"
            " (separated by commas, semicolons or tabs)"
        )
    _, after, separator, cells = min(candidates)
    # Separators that merely trail the header must not hide a row that a decimal comma has split.
    width = max(index for index, name in enumerate(cells) if name) + 1
    sheet = Sheet(path, content, separator, [c.lstrip("# ") for c in cells[:width]], names, after)
    _refuse_summary(sheet)
    return sheet


def _refuse_summary(sheet: Sheet) -> None:
    """A last row of totals could pass for data."""
    separator, start = sheet.separator.encode(), max(sheet.body.offset, len(sheet.content) - 2**16)
    tail = sheet.content[start:].rstrip(b" \r\n" + separator)
    label = tail and tail.splitlines()[-1].lstrip(b' "' + separator).split(separator)[0]
    if _SUMMARY.fullmatch(label):
        line = sum(1 for _ in _LINE.finditer(sheet.content, 0, start + len(tail)))
        raise sheet.error(line, "this row looks like a summary of the others; remove it")


def _lenient_records(
    content: bytes, separator: str, start: Place = _START
) -> Iterator[tuple[list[str], Place]]:
    with suppress(csv.Error, UnicodeDecodeError):  # A part of a file may end anywhere.
        yield from _records(content, separator, start, strict=False)


def _records(
    content: bytes, separator: str, start: Place, *, strict: bool
) -> Iterator[tuple[list[str], Place]]:
    """Each record's stripped cells, and the place after it. A quoted cell may span lines."""
    offset = start.offset

    def lines() -> Iterator[str]:
        nonlocal offset
        for match in _LINE.finditer(content, start.offset):
            offset = match.end()
            yield match[0].decode().rstrip(" \r\n") + "\n"

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=strict)
    for cells in reader:
        yield [cell.strip() for cell in cells], Place(offset, start.line + reader.line_num)
