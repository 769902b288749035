"""CSV files as spreadsheets save them.

The header is the first row that names all the wanted columns, in any order and letter case, and
it settles the separator. Rows above it, empty rows and other columns are ignored.

    sheet = open_sheet(path, ("seller", "buyer", "probability"), limit)
    for row in sheet.rows():
        seller = sheet.number(row, 0)
        text = decimal_points(row.cells[2])  # on a fault: raise sheet.error(row.line, cause, 2)
"""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gamecert.core.errors import InputError
from gamecert.core.exact import rational
from gamecert.core.files import read_text

SEPARATORS = ",;\t|"

HEADER_LINES = 200
"""The header must be among the first lines, and within the first mebibyte."""

_LINE = re.compile(rb"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_GROUPED = re.compile(
    r"(?P<whole>[+−-]?[1-9]\d{0,2}(?P<group>[.,'’ \xa0\u202f])\d{3}(?:(?P=group)\d{3})*)"
    r"(?P<decimals>(?!(?P=group))[.,]\d+)?"
)
_SUMMARY = re.compile(rb'[ "]*(?:(?:grand )?totals?|sum|average|mean)[ ":]*', re.IGNORECASE)


class Place(NamedTuple):
    """Where a row starts: a byte offset, and a line number from 1."""

    offset: int
    line: int


class Row(NamedTuple):
    """The wanted cells of a row, stripped, in the order in which they were asked for."""

    line: int
    cells: tuple[str, ...]
    after: Place


@dataclass(frozen=True)
class Sheet:
    """A CSV file whose header has been found."""

    path: Path
    content: bytes
    separator: str
    names: Sequence[str]
    columns: Sequence[int]
    width: int
    body: Place

    def rows(self, start: Place | None = None) -> Iterator[Row]:
        """The rows that are not empty, from the header or from `start` on."""
        place = start or self.body
        try:
            for cells, after in _records(self.content, self.separator, place, strict=True):
                if any(cells):
                    yield Row(place.line, self._wanted(cells, place.line), after)
                place = after
        except csv.Error as error:
            cause = "a cell is too long" if "limit" in str(error) else "unbalanced quotation marks"
            raise self.error(place.line, cause) from None

    def number(self, row: Row, column: int) -> Fraction:
        """The exact number in one of the wanted cells."""
        text = ungrouped(row.cells[column])
        try:
            if text.count(",") + text.count(".") > 1:
                rational(text)  # Refuse it as it was written.
            return rational(decimal_points(text))
        except InputError as error:
            raise self.error(row.line, str(error), column) from None

    def error(self, line: int, cause: str, column: int | None = None) -> InputError:
        """An error that names the file, the line and, if given, the column."""
        name = "" if column is None else f", {self.names[column]}"
        return InputError(f"{self.path}: line {line}{name}: {cause}")

    def _wanted(self, cells: list[str], line: int) -> tuple[str, ...]:
        if any(cells[self.width :]):
            hint = "; put a decimal comma in quotation marks" if self.separator == "," else ""
            raise self.error(line, f"more cells than the header's {self.width}{hint}")
        wanted = tuple(cells[index] if index < len(cells) else "" for index in self.columns)
        if "" in wanted:
            raise self.error(line, "the cell is empty", wanted.index(""))
        return wanted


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
    """Read a file of at most `limit` bytes, and find the columns with these lower-case names."""
    content = read_text(path, limit).encode()
    lines = [match[0] for match in islice(_LINE.finditer(content, 0, 2**20), HEADER_LINES)]
    candidates = [
        (sum(name not in header for name in names), after, separator, header)
        for separator in SEPARATORS
        for header, after in _headers(b"".join(lines), separator)
    ]
    if not content or content.isspace():
        raise InputError(f"{path}: the file is empty")
    missing, after, separator, header = min(candidates, default=(len(names), Place(0, 1), "", []))
    if missing == len(names):
        raise InputError(
            f"{path}: no header row names the columns {', '.join(names)}"
            " (separated by commas, semicolons or tabs)"
        )
    for name in names:
        if header.count(name) != 1:
            fault = "two columns named" if name in header else "no column"
            raise InputError(f"{path}: line {after.line - 1}: the header has {fault} '{name}'")
    columns = [header.index(name) for name in names]
    # Separators that merely trail the header must not hide a row that a decimal comma has split.
    width = max(index for index, name in enumerate(header) if name) + 1
    sheet = Sheet(path, content, separator, names, columns, width, after)
    _refuse_summary(sheet)
    return sheet


def _refuse_summary(sheet: Sheet) -> None:
    """A last row of totals could pass for data."""
    separator, start = sheet.separator.encode(), max(sheet.body.offset, len(sheet.content) - 2**16)
    tail = sheet.content[start:].rstrip(b" \r\n" + separator)
    if tail and _SUMMARY.fullmatch(tail.splitlines()[-1].split(separator)[0]):
        line = sum(1 for _ in _LINE.finditer(sheet.content, 0, start + len(tail)))
        raise sheet.error(line, "this row looks like a summary of the others; remove it")


def _headers(head: bytes, separator: str) -> Iterator[tuple[list[str], Place]]:
    try:
        for cells, after in _records(head, separator, Place(0, 1), strict=False):
            # NumPy writes its header as a comment.
            yield [cell.lstrip("# \ufeff").casefold() for cell in cells], after
    except (csv.Error, UnicodeDecodeError):  # The head may end in the middle of anything.
        return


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
