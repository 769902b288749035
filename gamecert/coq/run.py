"""The entry point: Coq checks results or certificates, and says which it accepts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import PurePath
from typing import Any, TypeAlias

from gamecert.audit.assumptions import Assumption
from gamecert.audit.catalogue import describe
from gamecert.audit.result import Result
from gamecert.coq.export import export
from gamecert.coq.library import general_theorems, library, module_name
from gamecert.coq.part import NotExported
from gamecert.coq.workspace import THEOREM, require_coq, with_imports, workspace

__all__ = ["CoqRun", "Outcome", "check_certificates", "check_results", "require_coq"]

Progress: TypeAlias = Callable[[float, float], None]


@dataclass(frozen=True)
class Outcome:
    """What Coq made of one statement. Only `accepted` earns the mark."""

    accepted: bool
    file: str  # a key of `CoqRun.files`, or "" if the statement could not be exported
    theorem: str
    discharged: tuple[Assumption, ...] = ()  # assumed in prose, and proved here
    reason: str = ""  # why it is not accepted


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
    results: Sequence[Result], progress: Progress = lambda done, total: None
) -> CoqRun:
    """Put to Coq each result of evidence `certificate`, and each that has a general theorem."""
    job = _Job()
    general = general_theorems(job.sources)
    for result in results:
        if result.id in general:
            job.add_general(result, *general[result.id])
        if result.evidence == "certificate":
            job.add(result.id, result.finding.certificate)
    run = job.run(progress)
    for result in results:
        if result.id in general and run.outcomes[result.id].accepted:
            run.outcomes[result.id] = replace(run.outcomes[result.id], discharged=result.assumes)
    return run


def check_certificates(
    certificates: Mapping[str, Any], progress: Progress = lambda done, total: None
) -> CoqRun:
    """Put to Coq certificates that the kernel has accepted, each under a name."""
    job = _Job()
    for name, certificate in certificates.items():
        job.add(name, certificate)
    return job.run(progress)


class _Job:
    """A claim is accepted if every module of it is. It is shown by its first."""

    def __init__(self) -> None:
        require_coq()
        self.sources = library()
        self._modules: dict[str, list[str]] = {}
        self._refused: dict[str, str] = {}

    def add_general(self, result: Result, module: str, wording: str) -> None:
        """An id alone must not earn the mark: anyone can write a claim with that id."""
        self._modules.setdefault(result.id, []).append(module)
        if result.heading.statement != wording:
            self._refused[result.id] = (
                f"the claim's statement is not the one that {module}.v quotes"
            )

    def add(self, id: str, certificate: Any) -> None:
        modules = self._modules.setdefault(id, [])
        try:
            source = export(certificate)
        except NotExported as refusal:
            self._refused[id] = str(refusal)
        except Exception as error:  # One statement must not hide the others.
            self._refused[id] = f"it could not be exported: {describe(error)}"
        else:
            stem = "claim_" + module_name(PurePath(id).name.removesuffix(".json"))[:120]
            taken = set(map(str.lower, self.sources))  # Some disks ignore case.
            names = chain([stem], (f"{stem}_{number}" for number in count(2)))
            module = next(name for name in names if name.lower() not in taken)
            self.sources[module] = source
            modules.append(module)

    def run(self, progress: Progress) -> CoqRun:
        every = [module for modules in self._modules.values() for module in modules]
        with workspace() as space:
            verdicts = space.check(self.sources, every, progress)
        outcomes = {}
        for id, modules in self._modules.items():
            reasons = [self._refused.get(id), *(verdicts[module] for module in modules)]
            problems = [reason for reason in reasons if reason is not None]
            shown = (f"{modules[0]}.v", THEOREM) if modules else ("", "")
            outcomes[id] = Outcome(not problems, *shown, reason="; ".join(problems))
        files = {
            f"{module}.v": self.sources[module] for module in with_imports(self.sources, every)
        }
        return CoqRun(files, outcomes)
