"""Refuses a paper whose declaration and claims do not fit together."""

from collections.abc import Container, Iterable, Mapping

from gamecert.audit.assumptions import Textbook
from gamecert.audit.claim import Claim
from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError


def require_consistent(
    claims: Mapping[str, Claim], papers: Iterable[Paper], broken: Container[str]
) -> None:
    """A paper in `broken` has a file that failed to load, so some of its ids are missing."""
    named: dict[str, Textbook] = {}
    for assumption in (one for claim in claims.values() for one in claim.heading.assumes):
        if named.setdefault(assumption.label, assumption) is not assumption:
            raise InputError(f"two assumptions have the name {assumption.name}")
    for paper in papers:
        own = {id: c.heading for id, c in claims.items() if c.heading.paper == paper.key}
        for id in paper.main_results:
            if id not in own and paper.key not in broken:
                raise InputError(f"{paper.key}: the main result {id} is none of its claims")
        listed = [id for cause in paper.findings for id in cause.claims]
        for id in listed:
            if id not in own and paper.key not in broken:
                raise InputError(f"{paper.key}: a finding lists {id}, which is none of its claims")
            if id in own and own[id].expected != "refuted" and not own[id].kind:
                raise InputError(f"{paper.key}: a finding lists {id}, which declares no fault")
            if listed.count(id) > 1:
                raise InputError(f"{paper.key}: two findings list {id}")
        for id, step in ((id, step) for id, heading in own.items() for step in heading.depends_on):
            if step in claims and claims[step].heading.paper not in (paper.key, *paper.cites):
                other = claims[step].heading.paper
                raise InputError(f"{id} uses {step}, so add {other!r} to the paper's `cites`")
