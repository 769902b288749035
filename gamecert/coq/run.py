"""The entry point: Coq checks results or certificates, and says which it accepts."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from gamecert.audit.assumptions import Textbook
from gamecert.audit.catalogue import Catalogue, catalogue
from gamecert.audit.installed import working_papers
from gamecert.audit.paper import Paper
from gamecert.audit.result import Result
from gamecert.audit.run import audit
from gamecert.coq.bundles import check_bundled
from gamecert.coq.export import export
from gamecert.coq.lemmas import MODULE, SharedLemmas
from gamecert.coq.library import library, module_name
from gamecert.coq.part import NotExported, PartlyExported
from gamecert.coq.stated import Stated, stated_by
from gamecert.coq.workspace import Goal, Progress, require_coq, with_imports, workspace
from gamecert.core.imports import describe

__all__ = ["CoqRun", "Outcome", "check_certificates", "check_results", "require_coq"]


@dataclass(frozen=True)
class Outcome:
    """What Coq made of one statement. Only `accepted` earns the mark."""

    accepted: bool
    file: str  # a key of `CoqRun.files`, or "" if the statement could not be exported
    theorem: str
    discharged: tuple[Textbook, ...] = ()  # assumed in prose, and proved here
    reason: str = ""  # why it is not accepted
    stated: Stated | None = None  # the paper's own statement of the whole claim, if it has one
    partly: bool = False  # Coq accepted the file, which states less; `reason` says what is left


@dataclass(frozen=True)
class CoqRun:
    """`outcomes` has each claim that was put to Coq, by id. `files` has the text of each source."""

    files: dict[str, str]
    outcomes: dict[str, Outcome]

    @property
    def failures(self) -> dict[str, Outcome]:
        """The run fails unless this is empty."""
        return {id: outcome for id, outcome in self.outcomes.items() if not outcome.accepted}


def check_results(
    results: Sequence[Result],
    progress: Progress = lambda done, total: None,
    loaded: Catalogue | None = None,
) -> CoqRun:
    """Put to Coq each result of evidence `certificate`, and each that its paper states in Coq."""
    loaded = loaded or catalogue()
    certificates = (r.finding.certificate for r in results if r.evidence == "certificate")
    job = _Job(filter(None, certificates), loaded.papers.values())
    general = {key: stated_by(paper) for key, paper in loaded.papers.items()}
    stated = {r.id: s for r in results if (s := general.get(r.heading.paper, {}).get(r.id))}
    for result in results:
        if result.id in stated:
            job.add_stated(result, stated[result.id])
        if result.evidence == "certificate":
            job.add(result.id, result.finding.certificate)
    _supply_lemmas(job, loaded)
    run = job.run(progress)
    for result in results:
        if result.id in stated:
            outcome = run.outcomes[result.id]
            discharged = result.assumes if outcome.accepted else ()
            run.outcomes[result.id] = replace(
                outcome, discharged=discharged, stated=stated[result.id]
            )
    return run


def _supply_lemmas(job: "_Job", loaded: Catalogue) -> None:
    """A paper's proof may import the certificate of a claim that this run has not exported."""
    missing = set(job.modules) - job.sources.keys()
    ids = [id for id in loaded.claims if _stem(id) in missing]
    for result in audit(loaded, ids, jobs=1) if ids else ():
        if result.id in ids and result.finding.certificate:
            with suppress(NotExported):  # Coq then refuses what imports it.
                job.sources[_stem(result.id)] = export(result.finding.certificate)


def _stem(id: str) -> str:
    return "claim_" + module_name(PurePath(id).name.removesuffix(".json"))[:120]


def check_certificates(
    certificates: Mapping[str, Any], progress: Progress = lambda done, total: None
) -> CoqRun:
    """Put to Coq certificates that the kernel has accepted, each under a name."""
    job = _Job(certificates.values())
    for name, certificate in certificates.items():
        job.add(name, certificate)
    return job.run(progress)


class _Job:
    """A claim is accepted if every goal of it is. It is shown by its first."""

    def __init__(self, certificates: Iterable[Any], papers: Iterable[Paper] = ()) -> None:
        require_coq()
        # The installed papers have the words in which some kinds of certificate are stated.
        self.papers = {paper.key: paper for paper in (*working_papers(), *papers)}
        self.sources = library(self.papers.values())
        self._shared = SharedLemmas(certificates)
        self._goals: dict[str, list[Goal]] = {}
        self._refused: dict[str, str] = {}
        self._exported: list[str] = []
        self._omitted: dict[str, str] = {}

    @property
    def goals(self) -> list[Goal]:
        return [goal for goals in self._goals.values() for goal in goals]

    @property
    def modules(self) -> list[str]:
        return with_imports(self.sources, [m for goal in self.goals for m in goal.modules])

    def add_stated(self, result: Result, stated: Stated) -> None:
        """An id alone must not earn the mark: the claim may have changed since."""
        goals = self._goals.setdefault(result.id, [])
        if result.heading.statement != stated.wording:
            self._refused[result.id] = (
                f"the claim's statement is not the one that {stated.module}.v quotes"
            )
        elif result.heading.expected != stated.verdict:
            self._refused[result.id] = (
                f"{stated.module}.v gives the verdict {stated.verdict}, "
                f"but the claim expects {result.heading.expected}"
            )
        else:
            theorem = f"{stated.proved_in}.{stated.theorem}"
            goals.append(Goal(theorem, f"{stated.module}.{stated.name}"))

    def add(self, id: str, certificate: Any) -> None:
        self._goals.setdefault(id, [])
        try:
            self._add_source(id, export(certificate, self._shared))
        except PartlyExported as part:
            self._omitted[id] = str(part)
            self._add_source(id, part.source)
        except NotExported as refusal:
            self._refused[id] = str(refusal)
        except Exception as error:  # One statement must not hide the others.
            self._refused[id] = f"it could not be exported: {describe(error)}"

    def _add_source(self, id: str, source: str) -> None:
        stem = _stem(id)
        taken = set(map(str.lower, self.sources))  # Some disks ignore case.
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        module = next(name for name in names if name.lower() not in taken)
        self.sources[module] = source
        self._exported.append(module)
        self._goals[id].append(Goal.of(module))

    def run(self, progress: Progress) -> CoqRun:
        self.sources[MODULE] = self._shared.source()
        with workspace() as space:
            verdicts = check_bundled(space, self.sources, self.goals, self._exported, progress)
        outcomes = {}
        for id, goals in self._goals.items():
            reasons = [self._refused.get(id), *(verdicts[goal] for goal in goals)]
            problems = [reason for reason in reasons if reason is not None]
            module, _, theorem = (goals[0].theorem if goals else "").partition(".")
            file = module and f"{module}.v"
            partly = id in self._omitted and not problems
            reason = self._omitted[id] if partly else "; ".join(problems)
            outcomes[id] = Outcome(
                not (problems or partly), file, theorem, (), reason, None, partly
            )
        files = {f"{name}.v": self.sources[name] for name in self.modules if name in self.sources}
        return CoqRun(files, outcomes)
