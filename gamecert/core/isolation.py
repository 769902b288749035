"""Runs users' code in a copy of this process, so that whatever it changes is gone afterwards.

Python has too many places for state to reset them all: classes, modules, closures, defaults,
caches, iterators, libraries written in C. A fork resets every one, in a few milliseconds. Where
there is no fork, the job is pickled and sent to a new interpreter.
"""

import contextvars
import gc
import io
import os
import random
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np

from gamecert.core.errors import InputError

R = TypeVar("R")

CAN_FORK = hasattr(os, "fork")

_FILES = io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom

_forking = threading.Lock()
"""A lock that another thread holds at a fork stays held in the child, and a flush takes locks."""


class Isolation:
    """Starts any number of jobs from the present state of this process."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Isolation, ()  # Another process has other files and generators.

    def run(self, job: Callable[[], R], seed: int) -> R:
        """The result of `job()`, with every random generator that exists now reseeded."""
        seeded = partial(self._seeded, job, seed)
        if CAN_FORK:
            (result,) = self.forks([seeded], 1)
            return result
        from joblib.externals.loky import ProcessPoolExecutor

        with ProcessPoolExecutor(1) as interpreter:
            return cast(R, interpreter.submit(seeded).result())

    def forks(self, jobs: Iterable[Callable[[], R]], count: int) -> Iterator[R]:
        """The jobs' results in order, from `count` forks at a time."""
        running: deque[_Fork] = deque()
        try:
            for job in jobs:
                if len(running) == count:
                    yield running.popleft().result()
                running.append(_Fork(job, self._flush))
            while running:
                yield running.popleft().result()
        finally:
            for fork in running:
                fork.close()

    @cached_property
    def _shared(self) -> list[Any]:
        kinds = (random.Random, np.random.BitGenerator, *_FILES)
        gc.unfreeze()  # Else a fork's own forks would find nothing.
        return [thing for thing in gc.get_objects() if issubclass(type(thing), kinds)]

    def _flush(self) -> None:
        """Else a fork would write pending text a second time, and lose its own when it ends."""
        for file in (sys.stdout, sys.stderr, *(f for f in self._shared if isinstance(f, _FILES))):
            with suppress(AttributeError, OSError, ValueError):  # None, closed or broken
                file.flush()

    def _seeded(self, job: Callable[[], R], seed: int) -> R:
        # A generator that a learner brings along would otherwise repeat itself in every run.
        for thing in self._shared:
            if isinstance(thing, np.random.BitGenerator):
                if thing.lock.acquire(blocking=False):  # Else it was another thread's.
                    thing.lock.release()
                    with suppress(NotImplementedError, TypeError):
                        thing.state = type(thing)([seed, int(thing.random_raw())]).state
            elif isinstance(thing, random.Random):
                thing.seed(seed << 64 | random.Random.getrandbits(thing, 64))
        random.seed(seed)
        # Another thread may have held the old one's lock.
        np.random.set_bit_generator(np.random.MT19937())  # type: ignore[attr-defined]
        np.random.seed(seed)
        return job()


class _Fork:
    """One job in a child process, which reports over a socket and ends when that closes."""

    def __init__(self, job: Callable[[], Any], flush: Callable[[], None]) -> None:
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing import Pipe

        self._socket, theirs = Pipe()
        # OpenMP hangs in the fork of a thread that has used it, and a new thread has not.
        with _forking, theirs, ThreadPoolExecutor(1) as thread:
            flush()
            context = contextvars.copy_context()
            self._pid = thread.submit(context.run, self._start, job, flush, theirs).result()

    def result(self) -> Any:
        with closing(self):
            try:
                while (message := self._socket.recv())[0] in ("stdout", "stderr"):
                    print(message[1], end="", file=getattr(sys, message[0]), flush=True)
            except EOFError:
                raise InputError("its process ended in the middle of a run") from None
        if message[0] == "error":
            raise message[1]
        return message[1]

    def close(self) -> None:
        self._socket.close()
        with suppress(ChildProcessError, ProcessLookupError):  # The caller may ignore SIGCHLD.
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)

    def _start(self, job: Callable[[], Any], flush: Callable[[], None], socket: Any) -> int:
        if pid := os.fork():
            return pid
        try:
            gc.freeze()  # Collecting what it inherited would copy the parent's memory.
            _forking.release()
            self._socket.close()
            threading.Thread(target=_end_with_parent, args=[socket], daemon=True).start()
            for name in ("stdout", "stderr"):
                if getattr(sys, name) not in (sys.__stdout__, sys.__stderr__):
                    setattr(sys, name, _Relay(name, socket))
            try:
                outcome = "result", job()
            except BaseException as error:
                error.add_note("".join(traceback.format_exception(error.__cause__ or error)))
                outcome = "error", error
            gc.collect()  # This closes the files that the job left open.
            flushing = threading.Thread(target=flush, daemon=True)
            flushing.start()
            flushing.join(5)  # Some other thread may have been writing at the fork.
            socket.send(outcome)
        finally:
            os._exit(0)


def _end_with_parent(socket: Any) -> None:
    socket.poll(None)  # The parent never writes, so this waits until its end is closed.
    os._exit(0)


class _Relay(io.TextIOBase):
    """Stands in for a stream that works in the parent alone, such as a notebook's."""

    def __init__(self, name: str, socket: Any) -> None:
        self._name, self._socket = name, socket

    def write(self, text: str) -> int:
        self._socket.send((self._name, text))
        return len(text)
