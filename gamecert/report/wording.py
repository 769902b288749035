"""Exact numbers, counts and tables as plain text for people."""

from collections.abc import Iterable, Sequence

from gamecert.core.tabular import count_text
from gamecert.core.tabular import number_text as number_text

SHOWN = 20
"""The most entries of one list in the output for people."""


def more(count: int, what: str) -> list[str]:
    return [f"... and {count_text(count)} more {what}"] if count > 0 else []


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count_text(count)} {one if count == 1 else many or one + 's'}"


def first_few(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:8]) + (f" and {len(listed) - 8:,} more" if len(listed) > 8 else "")


def table_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    from rich.cells import cell_len, set_cell_size  # Some characters are two columns wide.

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]


def more_lines(count: int) -> list[str]:
    return [f"  {line}" for line in more(count, "(see --json)")]


def printable(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return "".join(mark if mark.isprintable() else "?" for mark in text)
