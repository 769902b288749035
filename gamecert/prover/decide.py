"""Decides "for all reals, the hypotheses imply the goal", and has the kernel confirm the answer."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from math import inf
from pathlib import Path

from gamecert.core.cache import cache_folder
from gamecert.core.errors import InputError
from gamecert.core.files import write_file
from gamecert.kernel.certificate import check, load
from gamecert.kernel.reading import Rejected, compact
from gamecert.kernel.syntax import show
from gamecert.prover import worker
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.citations import completed, without
from gamecert.prover.coordinates import Point, point_of
from gamecert.prover.hints import Use
from gamecert.prover.induction.library import LIBRARY
from gamecert.prover.problem import EFFORT, Certificate, Problem, free_variables

__all__ = ["EFFORT", "Certificate", "Decision", "Problem", "decide", "free_variables", "time_limit"]

SECONDS = 9
"""The processor time that goes with the default effort, and with any less."""

TIMED_OUT = "the search stopped at the timeout"

_LONGEST_TIMEOUT = 10**6
_standard: dict[Problem, Certificate] = {}  # the library's proofs, which most others hold
_deadline: ContextVar[float] = ContextVar("deadline", default=inf)


@dataclass(frozen=True)
class Decision:
    """`certificate` has been replayed, and its statement is that of the problem or its negation."""

    holds: bool | None
    certificate: Certificate | None = None
    reason: str = ""

    @property
    def witness(self) -> Point:
        return point_of(self.certificate) if self.certificate and not self.holds else {}


def check_timeout(timeout: float | None) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r:.40}")


@contextmanager
def time_limit(timeout: float | None) -> Iterator[None]:
    """The searches inside have this many seconds in all, in place of their default limit."""
    check_timeout(timeout)
    end = _deadline.get() if timeout is None else time.monotonic() + min(timeout, _LONGEST_TIMEOUT)
    token = _deadline.set(end)
    try:
        yield
    finally:
        _deadline.reset(token)


def decide(problem: Problem, seconds: float = SECONDS) -> Decision:
    """A proof, a counterexample or neither. A stored answer is replayed like a new one."""
    folder = _store()
    entry = folder and folder / f"{hashlib.sha256(repr(problem).encode()).hexdigest()}.json"
    with suppress(OSError, Rejected):
        if entry:
            return _confirmed(problem, load(entry))
    try:
        certificate = completed(problem, json.loads(_search(problem, seconds)), _lemma)
        decision = _confirmed(problem, certificate)
    except _Unproved as failure:
        rest = replace(problem, hints=without(problem.hints, failure.cited))
        decision = decide(rest, seconds) if rest != problem else Decision(None, reason="no proof")
        if decision.holds is None:
            return replace(decision, reason=f"{decision.reason}; {failure}")
    except GaveUp as failure:
        return Decision(None, reason=str(failure))
    except RecursionError:
        return Decision(None, reason="the cases nest too deeply")
    except Rejected as rejection:
        return Decision(None, reason=f"the kernel rejected what the search found: {rejection}")
    with suppress(InputError):
        if entry:
            write_file(entry, compact(decision.certificate))
    return decision


class _Unproved(Exception):
    def __init__(self, cited: Problem, why: str) -> None:
        super().__init__(f"it cites the claim that {show(cited.goal):.200}, which {why}")
        self.cited = cited


def _lemma(use: Use) -> Certificate:
    """It has a limit of its own, so that a verdict does not turn on what was stored before."""
    if use.problem in LIBRARY.values() and use.problem in _standard:
        return _standard[use.problem]
    for problem in use.attempts() if use.attempts else [use.problem]:
        found = decide(problem if problem.needs_deduction() else replace(problem, as_lemma=True))
        if found.holds and found.certificate:
            if problem in LIBRARY.values():
                _standard[problem] = found.certificate
            return found.certificate
        if found.holds is False:
            raise _Unproved(use.problem, "is false")
    raise _Unproved(use.problem, f"was not proved ({found.reason})")


def _confirmed(problem: Problem, certificate: Certificate) -> Decision:
    proved = check(certificate).statement
    for kind in ("forall", "exists"):
        if proved == problem.statement(kind):
            return Decision(kind == "forall", certificate)
    raise Rejected("it proves another statement")


@cache
def _store() -> Path | None:
    package = Path(__file__).parents[1]
    folders = (package / name for name in ("kernel", "prover", "follow"))
    return cache_folder("proofs", [file for folder in folders for file in folder.rglob("*.py")])


def _search(problem: Problem, seconds: float) -> str:
    units, timeout = problem.effort, _deadline.get() - time.monotonic()
    seconds *= max(units / EFFORT, 1)
    if timeout < inf:
        # Some time is kept to say where the search stuck.
        units, seconds = max(units, int(units * timeout / SECONDS)), 0.9 * timeout
    try:
        if timeout <= 0:
            raise GaveUp
        job = partial(_job, problem, units, seconds, time.time() + 0.9 * timeout)
        return worker.call(job, seconds / 0.9, timeout)
    except GaveUp as failure:
        if timeout == inf or _deadline.get() - time.monotonic() > 0.1 * timeout:
            raise
        _, stop, advice = str(failure).partition("; ")
        raise GaveUp(TIMED_OUT + stop + advice) from None


def _job(problem: Problem, units: int, seconds: float, end: float) -> str:
    """Only the worker imports the solvers."""
    budget = Budget(units, seconds, end=end)
    from gamecert.prover.search import cause_of, search

    try:
        if problem.as_lemma or problem.needs_deduction():
            from gamecert.prover.induction.search import search_for_every_n

            return compact(search_for_every_n(problem, budget))
        return compact(search(problem, budget))
    except Exception as error:
        raise GaveUp(cause_of(error)) from None
