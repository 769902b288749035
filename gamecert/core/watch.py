"""The time limit and the progress report of a long search."""

import time
from collections.abc import Callable
from copy import copy

from gamecert.core.errors import InputError, LimitReached


class Watch:
    """Searches call `check` often. `timeout` is in seconds from now; `report(done, total)`."""

    def __init__(
        self, timeout: float | None = None, report: Callable[[float, float], None] | None = None
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout:g}")
        self._timeout, self._report, self._start = timeout, report, time.monotonic()
        self._pause: Callable[[], None] | None = None

    def check(self, share: float | None = None) -> None:
        """Stop if the time is up. `share` estimates how much of the current search is done."""
        if self._timeout is not None and time.monotonic() - self._start > self._timeout:
            raise LimitReached(self.expiry)
        if self._report is not None and share is not None:
            self._report(share, 1)
        if self._pause is not None and share is not None:
            self._pause()

    @property
    def expiry(self) -> str:
        return f"stopped at the timeout of {self._timeout:g} s; no answer is claimed"

    def with_pause(self, task: Callable[[], None]) -> "Watch":
        """The same clock, which also runs `task` whenever an unfinished search reports."""
        part = copy(self)
        part._pause = task
        return part

    def stage(self, number: int, stages: int) -> "Watch":
        """The same clock, for one of several searches that fill the progress bar together."""
        part, report = copy(self), self._report
        if report is not None:
            part._report = lambda done, total: report(number + done / total, stages)
        return part
