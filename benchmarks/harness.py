"""What every benchmark shares: a row of the table, and how a time is taken."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import json, os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True)
output = child.stdout.read()
_, status, usage = os.wait4(child.pid, 0)
print(json.dumps([status, output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss]))
"""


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


def measured(*command: str, repeats: int = 1) -> tuple[Any, float, str]:
    """A whole process: its JSON output, its least processor time and a note of its peak memory."""
    launch = [sys.executable, "-c", _MEASURE, *command]
    runs = [json.loads(subprocess.check_output(launch)) for _ in range(repeats)]
    if failed := [status for status, *_ in runs if status]:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(failed[0]), command)
    _, output, seconds, peak = min(runs, key=lambda run: run[2])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(output), seconds, f"peak {megabytes:,.0f} MB"


def check_close(ours: Any, theirs: Any) -> None:
    """Stop unless two simulated answers, numbers or lists of them, agree."""
    from numpy.testing import assert_allclose

    assert_allclose(ours, theirs, rtol=1e-8, equal_nan=False)


def _processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
