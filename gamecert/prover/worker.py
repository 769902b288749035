"""Runs each search in a process that can be ended at any moment.

A solver deep in compiled code hears neither Ctrl-C nor a deadline. The process is kept for the
next search, since its libraries are slow to import.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread, Timer, main_thread, stack_size
from typing import Any, BinaryIO, TypeVar

from gamecert.prover.budget import LIMIT_REACHED, GaveUp

T = TypeVar("T")

_OWN = "worker"  # The name of each thread that this module starts.
_OUT_OF_TIME = 75  # An exit status.
_idle: dict[int, list["subprocess.Popen[bytes]"]] = {}  # By process id, which a fork changes.


def call(job: Callable[[], T], processor_seconds: float, timeout: float) -> T:
    """What the job returns or raises. Raises `GaveUp` at either limit."""
    idle = _idle.setdefault(os.getpid(), [])
    try:
        process = idle.pop()
    except IndexError:
        process = _start()
    assert process.stdin is not None and process.stdout is not None
    timer, answer, busy = Timer(timeout, process.kill), None, True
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
        ended = late or process.returncode == _OUT_OF_TIME
        raise GaveUp(LIMIT_REACHED if ended else "the search crashed, or ran out of memory")
    if isinstance(answer, Exception):
        raise answer
    result: T = answer[0]
    return result


def _start() -> "subprocess.Popen[bytes]":
    path = os.pathsep.join(map(str, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent to answer.
    )


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _stop_all() -> None:
    for process in _idle.pop(os.getpid(), []):
        _stop(process)


def _serve() -> None:
    """Answer each job on another thread, so that this one sees at once if the parent is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library may print.
    stack_size(64 << 20)
    try:
        while True:
            job, seconds = pickle.load(sys.stdin.buffer)
            done = Event()
            Thread(target=_watch, args=(time.process_time() + seconds, done), name=_OWN).start()
            Thread(target=_answer, args=(job, answers, done), name=_OWN).start()
    finally:
        os._exit(0)


def _watch(deadline: float, done: Event) -> None:
    while not done.wait(0.1):
        if time.process_time() > deadline:
            os._exit(_OUT_OF_TIME)


def _answer(job: Callable[[], Any], answers: BinaryIO, done: Event) -> None:
    try:
        try:
            answer: Any = [job()]
        except Exception as error:
            answer = error
        done.set()
        # A solver that is still running would take its time from the next job.
        others = [t for t in threading.enumerate() if t.name != _OWN and t is not main_thread()]
        for thread in others:
            thread.join(0.05)
        pickle.dump((answer, any(thread.is_alive() for thread in others)), answers)
        answers.flush()
    except BaseException:
        os._exit(1)


if __name__ == "__main__":
    _serve()
