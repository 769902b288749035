"""A part of an answer that a terminal and a page each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    """A heading, a table whose first row names its columns, and sentences to follow it."""

    heading: str
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
