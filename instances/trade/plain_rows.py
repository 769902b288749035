"""A compiled scan of the plain rows of a large CSV file, which stops at any other row.

It accepts only what `Sheet.rows` and `rational` read the same way, and leaves them every
judgement. A number comes out as a 64-bit count and the code of its unit, so it is still exact.
"""

from fractions import Fraction

import numpy as np

from algorithms.trade.levels import Array
from gamecert.core.formula import jitable

_POWERS = 400
"""The code of 10^e is 400 + e, that of 1/q is 800 + q, and that of −u is ~code(u)."""

FIRST_FREE_CODE = 2**30

_LF, _CR, _SPACE, _QUOTE, _PLUS, _COMMA, _MINUS, _POINT, _SLASH, _ZERO, _E = b'\n\r "+,-./0e'
_NOT_PLAIN = -1


def unit(code: int) -> Fraction:
    """The unit that a code below `FIRST_FREE_CODE` stands for."""
    if code < 0:
        return -unit(~code)
    if code > 2 * _POWERS:
        return Fraction(1, code - 2 * _POWERS)
    return Fraction(10) ** (code - _POWERS)


@jitable
def scan(
    data: bytes,
    end: int,
    place: tuple[int, int, int],
    layout: tuple[int, int, int, int],
    table: tuple[Array, Array, Array, Array],
) -> tuple[int, int, int]:
    """Read rows until one is not plain or the table is full. A line break precedes `end`.

    `place` is (offset, line, rows read), and the new one is returned. `layout` is (separator,
    width, first column, second column). `table` is (counts, codes, styles, lines), with two
    entries a row in all but the last.
    """
    at, line, row = place
    separator, width, first, second = layout
    counts, codes, styles, lines = table
    while at < end and row < len(lines):
        cursor, column, found, blank = at, 0, 0, True
        while True:
            cursor = _skip_spaces(data, cursor)
            quoted = data[cursor] == _QUOTE
            start = cursor = cursor + quoted
            ends_at = _QUOTE if quoted else separator
            if column in (first, second) and not _ends(data[cursor], ends_at):
                slot = 2 * row + (column == second)
                cursor, counts[slot], codes[slot], styles[slot] = _number(data, cursor, ends_at)
                if cursor == _NOT_PLAIN:
                    return at, line, row
                cursor, found = _skip_spaces(data, cursor), found + 1
            else:
                while not _ends(data[cursor], ends_at):
                    cursor += 1
            blank = blank and cursor == start
            if (column >= width and cursor > start) or (quoted and data[cursor] != _QUOTE):
                return at, line, row
            cursor, column = cursor + quoted, column + 1
            if data[cursor] != separator:
                break
            cursor += 1
        if not _ends(data[cursor], _LF) or not (found == 2 or blank):
            return at, line, row
        lines[row] = line
        crlf = data[cursor] == _CR and cursor + 1 < end and data[cursor + 1] == _LF
        at, line, row = cursor + 1 + crlf, line + 1, row + (not blank)
    return at, line, row


@jitable
def mark_style(comma: bool, whole_digits: int, leading_zero: bool, decimals: int) -> int:
    """1 for a decimal point and 2 for a comma; negated where it could separate thousands."""
    could_group = 1 <= whole_digits <= 3 and not leading_zero and decimals == 3
    return (2 if comma else 1) * (-1 if could_group else 1)


@jitable
def _number(data: bytes, start: int, ends_at: int) -> tuple[int, np.uint64, int, int]:
    """The offset after a number, its count, its code, and the style of its decimal mark."""
    negative = data[start] == _MINUS
    start += negative or data[start] == _PLUS
    at, count, fits = _digits(data, start, np.uint64(0))
    digits, code, style = at - start, _POWERS, 0
    if data[at] == _SLASH:
        at, divisor, divisor_fits = _digits(data, at + 1, np.uint64(0))
        fits = fits and divisor_fits and bool(0 < divisor < FIRST_FREE_CODE // 2)
        code = 2 * _POWERS + int(np.int64(divisor))
    else:
        if data[at] == _POINT or (data[at] == _COMMA and ends_at != _COMMA):
            mark = at
            at, count, more_fits = _digits(data, at + 1, count)
            decimals = at - mark - 1
            style = mark_style(data[mark] == _COMMA, digits, data[start] == _ZERO, decimals)
            digits, code, fits = (
                digits + decimals,
                code - decimals,
                fits and more_fits and decimals > 0,
            )
        if data[at] | 32 == _E:
            sign = -1 if data[at + 1] == _MINUS else 1
            first = at + 1 + (sign < 0 or data[at + 1] == _PLUS)
            at, exponent, _ = _digits(data, first, np.uint64(0))
            fits = fits and 0 < at - first <= 3 and bool(exponent <= _POWERS // 2)
            code, style = code + sign * int(np.int64(exponent)), abs(style)
        while count % np.uint64(10) == 0 and code < _POWERS and fits:
            count, code = count // np.uint64(10), code + 1
    if not fits or digits == 0 or at - start > 100:
        return _NOT_PLAIN, count, 0, 0
    return at, count, ~code if negative else code, style


@jitable
def _digits(data: bytes, at: int, count: np.uint64) -> tuple[int, np.uint64, bool]:
    """Append a run of digits to a count, and say whether it still fits."""
    fits, cursor = True, np.uint64(at)  # An unsigned index needs no test for wrapping around.
    while _ZERO <= data[cursor] <= _ZERO + 9:
        fits &= bool(count < np.uint64(10**18))
        count = count * np.uint64(10) + np.uint64(data[cursor] - _ZERO)
        cursor += np.uint64(1)
    return int(np.int64(cursor)), count, fits


@jitable
def _skip_spaces(data: bytes, at: int) -> int:
    while data[at] == _SPACE:
        at += 1
    return at


@jitable
def _ends(byte: int, ends_at: int) -> bool:
    return byte in (ends_at, _LF, _CR)
