"""Checks a set of claims. A result is only as strong as the weakest of its steps."""

import os
from collections.abc import Callable, Iterable, Mapping
from graphlib import TopologicalSorter

from gamecert.audit.assumptions import Assumption
from gamecert.audit.catalogue import PAPERS, describe, load, with_steps
from gamecert.audit.claim import Claim, Heading
from gamecert.audit.examine import examine
from gamecert.audit.result import Evidence, Finding, Result, weakest
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt

_WORTH_A_POOL = 40
_MAX_WORKERS = 4


def audit(
    source: str = PAPERS,
    ids: list[str] | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> list[Result]:
    """The results for `ids` and their steps, or for every claim, in the catalogue's order."""
    claims = load(source)
    for id in ids or ():
        if id not in claims:
            raise InputError(f"there is no claim {excerpt(id)}")
    chosen = list(claims) if ids is None else with_steps(claims, ids)
    if jobs is None:
        jobs = min(os.cpu_count() or 1, _MAX_WORKERS) if len(chosen) >= _WORTH_A_POOL else 1
    found: Iterable[tuple[str, Finding]] = (_examine(source, id, seed) for id in chosen)
    if jobs > 1:
        from joblib import Parallel, delayed

        pool = Parallel(jobs, return_as="generator_unordered", batch_size=1)
        found = pool(delayed(_examine)(source, id, seed) for id in chosen)
    findings: dict[str, Finding] = {}
    for id, finding in found:
        findings[id] = finding
        progress(len(findings), len(chosen))
    return conclude({id: claims[id] for id in chosen}, findings)


def _examine(source: str, id: str, seed: int) -> tuple[str, Finding]:
    try:
        return id, examine(load(source)[id], seed)
    except (Exception, SystemExit) as error:  # One broken claim must not hide the others.
        return id, Finding("open", reason=describe(error), crashed=True)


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
    assumes = tuple(assumption for assumption in Assumption if assumption in assumed)
    return Result(heading, finding.verdict, evidence, assumes, finding.reason, finding)
