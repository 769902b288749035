"""The error for code that has no exact symbolic meaning."""

from pathlib import Path
from typing import TypeAlias

from gamecert.core.errors import InputError

Place: TypeAlias = tuple[str, int]
"""A file and a line."""


class CannotFollow(InputError):
    """The code does something that has no exact symbolic meaning. Nothing is proved about it."""

    place: Place | None = None

    def at(self, place: Place | None) -> "CannotFollow":
        """Name the place, unless one nearer to the cause is named already."""
        if self.place is None and place is not None:
            self.place = place
            self.args = (f"{Path(place[0]).name}, line {place[1]}: {self.args[0]}",)
        return self
