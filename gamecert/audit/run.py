"""Checks a set of claims. A result is only as strong as the weakest of its steps."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from functools import lru_cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from gamecert.audit.assumptions import in_order
from gamecert.audit.catalogue import Catalogue, catalogue, with_steps
from gamecert.audit.claim import Claim, Heading
from gamecert.audit.examine import examine
from gamecert.audit.result import Evidence, Finding, Result, weakest
from gamecert.audit.stating import Stated
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.core.imports import describe
from gamecert.core.memory import collect_rarely, set_aside
from gamecert.kernel.sharing import Sharing
from gamecert.prover.decide import TIMED_OUT, check_timeout, time_limit

Origin: TypeAlias = tuple[str | None, Path, str]
"""A source, the folder that it is named from, and a name for this one audit of it."""

Followed: TypeAlias = dict[object, Stated]

_WORTH_A_POOL = 40
_MAX_WORKERS = 4


class _Memory(NamedTuple):
    """What one process has followed and replayed in one audit."""

    followed: Followed
    lemmas: Sharing


def audit(
    source: Catalogue | str | None = None,
    ids: list[str] | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> list[Result]:
    """The results for `ids` and their steps, or for every claim, in the catalogue's order.

    `timeout` is the seconds that each claim may search for.
    """
    check_timeout(timeout)
    loaded = source if isinstance(source, Catalogue) else catalogue(source)
    claims = loaded.claims
    for id in ids or ():
        if id not in claims:
            raise InputError(f"there is no claim {excerpt(id)}")
    chosen = list(claims) if ids is None else with_steps(claims, ids)
    if jobs is None:
        jobs = min(os.cpu_count() or 1, _MAX_WORKERS) if len(chosen) >= _WORTH_A_POOL else 1
    memory = _Memory({}, Sharing())
    found: Iterable[tuple[str, Finding]] = (
        _examine(loaded, memory, id, seed, timeout) for id in chosen
    )
    if jobs > 1:
        from joblib import Parallel, delayed

        pool = Parallel(jobs, backend="loky", return_as="generator_unordered", batch_size=1)
        origin = loaded.source, Path.cwd(), uuid4().hex
        found = pool(delayed(_examine_in_worker)(origin, id, seed, timeout) for id in chosen)
    findings: dict[str, Finding] = {}
    for id, finding in found:
        findings[id] = finding
        progress(len(findings), len(chosen))
    return conclude({id: claims[id] for id in chosen}, findings)


def _examine(
    loaded: Catalogue, memory: _Memory, id: str, seed: int, timeout: float | None
) -> tuple[str, Finding]:
    with loaded.imports(id), time_limit(timeout), memory.lemmas():
        try:
            return id, examine(loaded.claims[id], seed, loaded.claims, memory.followed)
        except (Exception, SystemExit) as error:  # One broken claim must not hide the others.
            return id, Finding("open", reason=describe(error), crashed=True)


def _examine_in_worker(
    origin: Origin, id: str, seed: int, timeout: float | None
) -> tuple[str, Finding]:
    with redirect_stdout(sys.stderr):  # A claim may print.
        loaded, memory = _reloaded(origin)
        if id not in loaded.claims:
            return id, Finding("open", reason="it is gone when its file is run again", crashed=True)
        found = _examine(loaded, memory, id, seed, timeout)
    set_aside()
    return found


@lru_cache(maxsize=1)
def _reloaded(origin: Origin) -> tuple[Catalogue, _Memory]:
    """A worker outlives an audit, so it loads the claims once for each."""
    source, folder, _ = origin
    os.chdir(folder)
    collect_rarely()
    return catalogue(source), _Memory({}, Sharing())


def exit_status(results: Iterable[Result]) -> int:
    """0 if all are as expected; 3 if the others may only have lacked time; and otherwise 1."""
    failed = [result for result in results if not result.as_expected]
    unsettled = all(r.verdict == "open" and not r.finding.crashed for r in failed)
    return 3 if unsettled and any(TIMED_OUT in r.reason for r in failed) else int(bool(failed))


def conclude(claims: Mapping[str, Claim], findings: Mapping[str, Finding]) -> list[Result]:
    results: dict[str, Result] = {}
    graph = {id: claim.heading.depends_on for id, claim in claims.items()}
    for id in TopologicalSorter(graph).static_order():
        if id in claims:
            results[id] = _result(claims[id].heading, findings[id], results)
    return [results[id] for id in claims]


def _result(heading: Heading, finding: Finding, earlier: Mapping[str, Result]) -> Result:
    if finding.verdict == "open":
        return Result(heading, "open", None, (), finding.reason, finding)
    if finding.verdict == "refuted" and finding.evidence != "conditional":
        steps: tuple[str, ...] = ()  # A counterexample needs none, but keeps what it assumes.
    else:
        steps = heading.depends_on
    for id in steps:
        if id not in earlier or earlier[id].verdict != "holds":
            state = earlier[id].verdict if id in earlier else "missing"
            return Result(heading, "open", None, (), f"its step {id} is {state}", finding)
    assumed = set(heading.assumes).union(*(earlier[id].assumes for id in steps))
    levels: list[Evidence | None] = [finding.evidence, *(earlier[id].evidence for id in steps)]
    evidence = weakest([*levels, "conditional" if assumed else None])
    return Result(heading, finding.verdict, evidence, in_order(assumed), finding.reason, finding)
