"""The entry point: Coq checks a list of results, and says which it accepts."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from algorithms.errors import InputError
from verify.audit.assumptions import Assumption
from verify.audit.result import Result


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


def require_coq() -> None:
    if shutil.which("coqc") is None:
        raise InputError("--coq needs Coq and Coquelicot: apt install coq libcoq-coquelicot")


def check_results(
    results: Sequence[Result],
    progress: Callable[[float, float], None] = lambda done, total: None,
) -> CoqRun:
    """Put each result of evidence `certificate` to Coq."""
    require_coq()
    refusal = Outcome(False, "", "", reason="this kind of statement has no export to Coq")
    return CoqRun({}, {r.id: refusal for r in results if r.evidence == "certificate"})
