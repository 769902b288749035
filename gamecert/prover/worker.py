"""Runs each search in a process that can be ended at any moment.

A solver deep in compiled code hears neither Ctrl-C nor a deadline. The process is kept for the
next search, since its libraries are slow to import.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from gamecert.core.memory import collect_rarely, with_stack
from gamecert.prover.budget import LIMIT_REACHED, GaveUp

T = TypeVar("T")

# It takes this very package, and lets no file in a folder of claims stand in for a library.
_START = """
import sys
sys.path += sys.argv[2:]
sys.path.insert(0, sys.argv[1])
import gamecert
del sys.path[0]
from gamecert.prover.worker import serve
serve()
"""
_OWN = "job"  # The name of each thread that this module starts.
_HAS_TIMER = hasattr(signal, "setitimer")  # Windows has none.
_SLOWEST = 20  # However busy the machine, a job has had its time after this many times as long.
_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}  # By process id, which a fork changes.


def call(job: Callable[[], T], processor_seconds: float, timeout: float = inf) -> T:
    """What the job returns or raises. Raises `GaveUp` at either limit."""
    timeout = min(timeout, processor_seconds * (_SLOWEST if _HAS_TIMER else 1.5))
    idle = _idle.setdefault(os.getpid(), [])
    try:
        process = idle.pop()
    except IndexError:
        process = _start()
    assert process.stdin is not None and process.stdout is not None
    timer, answer, busy = threading.Timer(timeout, process.kill), None, True
    try:
        timer.start()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            pickle.dump((job, processor_seconds), process.stdin)
            process.stdin.flush()
            answer, busy = pickle.load(process.stdout)
    finally:
        late = timer.finished.is_set()
        timer.cancel()
        if busy or late:
            _stop(process)
        else:
            idle.append(process)
    if answer is None:
        ended = late or (_HAS_TIMER and process.returncode == -signal.SIGPROF)
        raise GaveUp(LIMIT_REACHED if ended else "the search crashed, or ran out of memory")
    if isinstance(answer, Exception):
        raise answer
    result: T = answer[0]
    return result


def _start() -> "subprocess.Popen[bytes]":
    root = Path(__file__).parents[2]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, root, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent to answer.
    )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _stop_all() -> None:
    for process in _idle.pop(os.getpid(), []):
        _stop(process)


def serve() -> None:
    """Answer each job on another thread, so that this one sees at once if the parent is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library may print.
    collect_rarely()
    threading.stack_size(64 << 20)
    sys.setrecursionlimit(8000)  # A sum that is written out nests once for each term.
    try:
        while True:
            job, seconds = pickle.load(sys.stdin.buffer)
            threading.Thread(target=_answer, args=(job, seconds, answers), name=_OWN).start()
    finally:
        os._exit(0)


def _answer(job: Callable[[], Any], seconds: float, answers: BinaryIO) -> None:
    try:
        _end_after(seconds)
        try:
            answer: Any = [with_stack(job)]
        except Exception as error:
            answer = error
        _end_after(0)
        # A solver that is still running would take its time from the next job.
        others = [t for t in threading.enumerate() if t.name not in (_OWN, "MainThread")]
        for thread in others:
            thread.join(0.05)
        pickle.dump((answer, any(thread.is_alive() for thread in others)), answers)
        answers.flush()
    except BaseException:
        os._exit(1)


def _end_after(processor_seconds: float) -> None:
    """The system ends the process then, whatever it is doing. 0 means never."""
    if _HAS_TIMER:
        signal.setitimer(signal.ITIMER_PROF, processor_seconds)
