"""What every benchmark shares: a row of the table, and how a time is taken."""

import resource
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One job, timed beside its peer after their answers were checked equal."""

    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None  # None where there is no peer or it is not installed
    goal: float | None = None  # the ratio to reach
    peer_unfinished: bool = False  # the peer was stopped, so the ratio is a lower bound
    note: str = ""


def timed(job: Callable[[], T], repeats: int = 3) -> tuple[T, float]:
    """The job's answer and its least processor time, child processes included."""
    best = float("inf")
    for _ in range(repeats):
        start = _processor_time()
        answer = job()
        best = min(best, _processor_time() - start)
    return answer, best


def timed_command(command: Sequence[str], repeats: int = 3) -> tuple[str, float]:
    """A whole process: its output and its least processor time."""
    return timed(lambda: subprocess.check_output(command, text=True), repeats)


def _processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
