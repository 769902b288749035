"""Runs a search in short slices: as plain Python at first, and compiled once that pays.

A search keeps its whole state in arrays, so it can stop for the clock, for Ctrl-C or to hand over
what it found, and go on in either form.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gamecert.core.compiled import sized
from gamecert.core.errors import LimitReached
from gamecert.core.formula import jitable
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array

DEPTH, FOUND, TRACED = range(3)
"""The places in a search's cursor: its depth (-1 at the end), and how full its buffers are."""

MAX_TRACE = 5_000_000

# Work is counted in table entries read.
_PLAIN_SLICE = 2**15
_COMPILED_SLICE = 2**24
_STEPS_PER_SLICE = 2**13


def runner(function: Callable[..., Any], table: Array, work: int) -> Callable[..., Any]:
    """Only whole slices count, so that many small games never wait for the compiler."""
    return sized(function, work // _PLAIN_SLICE * _STEPS_PER_SLICE, table)


class Run:
    """The buffers of one search: the profiles that it finds and, if wanted, its steps."""

    def __init__(self, players: int, actions: int, batch: int, record: bool) -> None:
        self.cursor = np.zeros(3, np.int64)
        self.found = np.empty((batch, players), np.int64)
        self.trace = np.empty(2**16 + 2 * players * actions if record else 0, np.int64)
        self.steps: list[int] = []

    def batches(
        self,
        step: Callable[..., int],
        state: tuple[Array, ...],
        first_work: int,
        watch: Watch,
        share: Callable[[], float],
    ) -> Iterator[Array]:
        """Call `step` until it is done, and yield the profiles that each call found."""
        work = first_work
        while self.cursor[DEPTH] >= 0:
            run = runner(step, state[0], work)
            budget = _PLAIN_SLICE if run is step else _COMPILED_SLICE
            self.cursor[FOUND] = self.cursor[TRACED] = 0
            work = run(state, self.cursor, self.found, self.trace, budget)
            self.steps += self.trace[: self.cursor[TRACED]].tolist()
            if len(self.steps) > MAX_TRACE:
                raise LimitReached(
                    f"the certificate would pass the limit of {MAX_TRACE:,} steps; "
                    "ask for the answer without one"
                )
            if self.cursor[FOUND]:
                yield self.found[: self.cursor[FOUND]].copy()
            watch.check(share() if self.cursor[DEPTH] >= 0 else None)


@jitable
def record_step(cursor: Array, trace: Array, step: int) -> None:
    if len(trace):
        trace[cursor[TRACED]] = step
        cursor[TRACED] += 1
