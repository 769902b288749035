"""Proves one statement that is typed as text, built in SymPy or read from SMT-LIB."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from gamecert.audit.claim import Heading
from gamecert.audit.result import Finding, Result
from gamecert.audit.typed import CONTRADICTORY, examine_problem
from gamecert.prover.decide import Problem, time_limit
from gamecert.report.entry import Entry
from gamecert.report.witness import point_text

_CONSTANTS = {
    "e": "e is a variable here, and Euler's number is exp(1)",
    "E": "E is a variable here, and Euler's number is exp(1)",
    "pi": "pi is a variable here, so give bounds on it",
}


class Proved:
    """What became of a statement. It is true only if the statement holds, and prints in a line."""

    def __init__(self, problem: Problem, finding: Finding, *, smtlib: bool = False) -> None:
        heading = Heading("goal", "goal", "", ())
        result = Result(heading, finding.verdict, finding.evidence, (), finding.reason, finding)
        self._problem, self._smtlib, self._entry = problem, smtlib, Entry(result, "goal")
        self.verdict, self.evidence, self.reason = finding.verdict, finding.evidence, finding.reason
        self.counterexample, self.example = finding.counterexample, finding.example
        self.certificate = finding.certificate
        self.contradictory = finding.reason == CONTRADICTORY
        self.result = result

    @property
    def proof(self) -> str:
        """The certificate as steps to read; empty if there is none."""
        return self.written()

    @property
    def latex(self) -> str:
        """The statement and its proof, for a document that loads amsmath and amsthm."""
        return self.written(latex=True)

    def written(self, *, latex: bool = False, every_step: bool = False) -> str:
        """The proof, with its routine steps too if `every_step`."""
        from gamecert.report.proof_latex import proof_latex
        from gamecert.report.proof_text import proof_text

        write = proof_latex if latex else proof_text
        try:
            return write(self.certificate, every_step=every_step) if self.certificate else ""
        except RecursionError:
            return (
                "% " * latex + "The proof is nested too deeply to write out; see the certificate."
            )

    def as_json(self) -> dict[str, Any]:
        """The keys of a claim in report.json, and two more."""
        from gamecert.report.data import entry_json

        more = {
            "contradictory": self.contradictory,
            "smtlib": self._answer if self._smtlib else None,
        }
        return entry_json(self._entry) | {"certificate": None} | more

    @property
    def _answer(self) -> str:
        return {"holds": "unsat", "refuted": "sat", "open": "unknown"}[self.verdict]

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __str__(self) -> str:
        if self._smtlib:
            model = point_text(self.counterexample or {}) or "every assertion is true"
            texts = {"holds": "the assertions contradict each other", "refuted": model}
            evidence = ", by certificate" * bool(self.certificate)
            return f"{self._answer}{evidence}: {texts.get(self.verdict, self.reason)}"
        if self:
            return "holds, by certificate" + f"; {self.reason}" * bool(self.reason)
        if self.contradictory:
            return f"vacuous, by certificate: {self.reason}"
        free = [_CONSTANTS[name] for name in self._problem.variables() if name in _CONSTANTS]
        why = "; ".join([self._entry.counterexample or self.reason, *free])
        return f"{self.verdict}{', by certificate' * bool(self.certificate)}: {why}"

    def __repr__(self) -> str:
        return f"<{self}>"


def prove(
    goal: object,
    given: Iterable[object] | object = (),
    *,
    using: Iterable[str] | str = (),
    timeout: float | None = None,
) -> Proved:
    """Decide whether the hypotheses imply the goal, for all real values of the variables.

    Each is text in Python's syntax, which is never executed, or a SymPy relation.
    """
    from gamecert.parse.text import problem

    asked = problem(goal, _listed(given), _listed(using))
    with time_limit(timeout):
        return Proved(asked, examine_problem(asked))


def prove_smtlib(path: str | PathLike[str], *, timeout: float | None = None) -> Proved:
    """Decide a script of QF_NRA. It holds if it is unsatisfiable; a counterexample is a model."""
    from gamecert.parse.smtlib import read_smtlib

    asked = read_smtlib(Path(path))
    with time_limit(timeout):
        return Proved(asked, examine_problem(asked), smtlib=True)


def _listed(several: Any) -> list[Any]:
    return (
        list(several) if isinstance(several, Iterable) and type(several) is not str else [several]
    )
