"""Two-player games as a CSV matrix, or as lrsnash's text."""

import csv
import io
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import dropwhile
from typing import NamedTuple

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.sheet import ungrouped
from gamecert.finite.normal_form import NormalForm, check_shape
from gamecert.finite.payoff_arrays import make_game, matrix_game

_NUMBER = r"[+−-]?\.?\d[\d.]*(?:[eE][+-]?\d+)?(?: ?/ ?\d+)?"
_PAIR = re.compile(rf"[(\[]?\s*({_NUMBER})\s*[,;|\s]\s*({_NUMBER})\s*[)\]]?")
_NUMERIC = re.compile(r"[(\[]?\s*[+−-]?[.,]?\d[\d\s.,;|/'’eE+−-]*[)\]]?")
_ONE_COMMA = re.compile(r"[+−-]?\d+,\d+")
_SUMMARY = re.compile(r"(?:grand )?totals?|sum|average|mean|(?:row |col(?:umn)? )(?:min|max)", re.I)


class _Row(NamedTuple):
    line: int
    cells: list[str]


def parse_lrs(text: str) -> NormalForm:
    """The numbers of rows and columns, and then the two matrices, row by row."""
    lines = enumerate(text.splitlines(), 1)
    words = [(n, word) for n, line in lines for word in re.split("[*#]", line)[0].split()]
    sizes = [int(word) for _, word in words[:2] if re.fullmatch("[0-9]{1,9}", word)]
    if len(sizes) < 2:
        raise InputError("expected the numbers of rows and columns first")
    check_shape(sizes)
    rows, columns = sizes
    values = [_number(word, line) for line, word in words[2:]]
    if len(values) != 2 * rows * columns:
        raise InputError(f"expected two {rows} × {columns} matrices, found {len(values):,} numbers")
    table = [values[start : start + columns] for start in range(0, len(values), columns)]
    return matrix_game(table[:rows], table[rows:])


def parse_csv(text: str) -> NormalForm:
    """A cell is the row player's payoff in a zero-sum game, or both players' payoffs."""
    # A pair in brackets is one cell, even where it has no quotation marks.
    text = re.sub(rf"\( *({_NUMBER}) *[,;] *({_NUMBER}) *\)", r"(\1 \2)", text)
    readings = {separator: _rows(text, separator) for separator in "\t;|,"}
    split = [s for s, rows in readings.items() if rows and sum(map(bool, rows[-1].cells)) > 1]
    games, errors = [], []
    for separator in split or ",":
        try:
            games.append(_game(readings[separator], separator))
        except InputError as error:
            errors.append(error)
    games = [game for game in games if game.shape[0] == max(g.shape[0] for g in games)]
    if len(games) > 1:
        raise InputError("the separator is ambiguous; write each pair in brackets, as in (3, 1)")
    if not games:
        raise errors[0]
    return games[0]


def _rows(text: str, separator: str) -> list[_Row]:
    """Without empty rows, and without the empty columns at either side."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    rows = [row for row in rows if any(row.cells)]
    filled = [[k for k, cell in enumerate(row.cells) if cell] for row in rows]
    left = min((places[0] for places in filled[-1:] + filled[-2:-1]), default=0)
    return [
        _Row(row.line, row.cells[min(left, places[0]) : places[-1] + 1])
        for row, places in zip(rows, filled, strict=True)
    ]


def _game(rows: list[_Row], separator: str) -> NormalForm:
    rows = [*dropwhile(lambda row: _is_title(row, len(rows[-1].cells)), rows[:-1]), *rows[-1:]]
    if not rows:
        raise InputError("the file is empty")
    width = len(rows[-1].cells)
    if len(rows[0].cells) == width - 1 and not any(map(_NUMERIC.fullmatch, rows[0].cells)):
        rows[0].cells.insert(0, "")  # R writes no corner.
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise InputError(
                f"line {row.line}: {len(row.cells)} cells, where line {rows[0].line} has "
                f"{len(rows[0].cells)}"
            )
    header, labelled = _margins(rows)
    body = [_Row(row.line, row.cells[labelled:]) for row in rows[header:]]
    check_shape([len(body), width - labelled])
    names = [
        [row.cells[0] for row in rows[header:]] if labelled else [""] * len(body),
        rows[0].cells[labelled:] if header else [""] * (width - labelled),
    ]
    if any(_SUMMARY.fullmatch(own[-1]) for own in names):
        raise InputError("the last row or column looks like a summary of the others; remove it")
    if not _holds_pairs(body, separator):
        return matrix_game(_singles(body), strategies=names)
    pairs = [[_pair(cell, row.line) for cell in row.cells] for row in body]
    return make_game(pairs, strategies=names, cells=True)


def _is_title(row: _Row, width: int) -> bool:
    """A line of text that is too short to be the header."""
    if row.cells[0].startswith("#") and len(row.cells) != width:
        return True
    return len(row.cells) == 1 < width and not _NUMERIC.fullmatch(row.cells[0])


def _margins(rows: list[_Row]) -> tuple[bool, bool]:
    """Whether the first row and the first column hold names. An empty corner says that both do."""
    corner, *top = rows[0].cells
    side = [row.cells[0] for row in rows[1:]]
    pairs = bool(_PAIR.fullmatch(last := rows[-1].cells[-1])) and not _ONE_COMMA.fullmatch(last)

    def are_names(cells: Sequence[str]) -> bool:
        return not any(map((_PAIR if pairs else _NUMERIC).fullmatch, cells))

    if not corner or not are_names([corner]):
        return not corner, not corner
    header, labelled = bool(side) and are_names(top), bool(top) and are_names(side)
    numbers = [] if header and labelled else side if header else top
    counting = len(numbers) > 1 and any(
        numbers == [str(k + s) for k in range(len(numbers))] for s in (0, 1)
    )
    if counting or not (header or labelled):
        raise InputError(
            f"line {rows[0].line}: it is ambiguous whether the numbers next to {excerpt(corner)} "
            "are payoffs or names; name both rows and columns, and leave the corner cell empty"
        )
    return header, labelled


def _holds_pairs(body: list[_Row], separator: str) -> bool:
    """3,5 is a pair in a file of commas. Beside plain numbers it has a decimal comma."""
    cells = {cell for row in body for cell in row.cells}
    matches = {cell: _PAIR.fullmatch(cell) for cell in cells if ungrouped(cell) == cell}
    if any(match and not _ONE_COMMA.fullmatch(cell) for cell, match in matches.items()):
        return True
    if len(matches) < len(cells) or not all(matches.values()):
        return False
    if separator != "," or any(re.search(r",0\d", cell) for cell in cells):
        raise InputError(
            f"line {body[0].line}: {excerpt(body[0].cells[0])} is ambiguous; write a pair as "
            "(3, 5), and a decimal as 3.5"
        )
    return True


def _singles(body: list[_Row]) -> list[list[Fraction]]:
    cells = {cell: row.line for row in reversed(body) for cell in row.cells}
    texts = {cell: ungrouped(cell) for cell in cells}
    # 1,000 is 1 only where another cell shows that the comma is the decimal mark.
    doubtful = [
        cell for cell, text in texts.items() if re.fullmatch(r"[+−-]?[1-9]\d{0,2},\d{3}", text)
    ]
    commas = [cell for cell, text in texts.items() if "," in text]
    if commas and (len(doubtful) == len(commas) or any("." in text for text in texts.values())):
        raise InputError(
            f"line {cells[commas[0]]}: the comma in {excerpt(commas[0])} is ambiguous; write "
            "decimals with a point and no thousands separator, and a pair in every cell or in none"
        )
    values = {cell: _number(texts[cell].replace(",", "."), line) for cell, line in cells.items()}
    return [list(map(values.__getitem__, row.cells)) for row in body]


def _pair(cell: str, line: int) -> list[Fraction]:
    if not (match := _PAIR.fullmatch(cell)):
        raise InputError(f"line {line}: expected a pair of payoffs, found {excerpt(cell)}")
    return [_number(text, line) for text in match.groups()]


def _number(text: str, line: int) -> Fraction:
    try:
        return rational(text)
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
