"""The limits of a search.

Work is counted, so that every machine gets the same verdict. Some work escapes the count, so
there is a limit on processor time as well.
"""

from collections.abc import Callable
from math import inf
from time import process_time, time

LIMIT_REACHED = "the search reached its limit"


class GaveUp(Exception):
    """The search found neither a proof nor a counterexample."""


class Budget:
    """One unit is roughly a millisecond."""

    def __init__(
        self, units: int, seconds: float = inf, whole: "Budget | None" = None, *, end: float = inf
    ) -> None:
        """`seconds` are processor time, and `end` is a time of day."""
        self._left, self._whole = units, whole
        self._deadline, self._end = process_time() + seconds, end
        self._pauses: dict[Budget, Callable[[], None]] = {}

    def spend(self, units: int) -> float:
        """Returns the seconds that pauses took, which do not count against a share."""
        self._left -= units
        paused = self._whole.spend(units) if self._whole else 0
        self._deadline += paused
        if self._left < 0 or self.seconds_left() == 0:
            raise GaveUp(LIMIT_REACHED)
        for first in list(self._pauses):
            try:
                first.spend(units)
            except GaveUp:
                started = process_time()
                self._pauses.pop(first)()
                paused += process_time() - started
        return paused

    def seconds_left(self) -> float:
        """Infinite if only work is counted."""
        return max(min(self._deadline - process_time(), self._end - time()), 0)

    def share(self, fraction: float) -> "Budget":
        """A part of what is left, for one attempt. What it spends is spent here too."""
        return Budget(
            int(fraction * self._left), fraction * self.seconds_left(), self, end=self._end
        )

    def beside(self, units: int) -> "Budget":
        """Other work, which has to end at the same time."""
        return Budget(units, self._deadline - process_time(), end=self._end)

    def pause_after(self, first: "Budget", task: Callable[[], None]) -> None:
        """Run `task` once, as soon as the work done here would have used up `first`."""
        self._pauses[first] = task
