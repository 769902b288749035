"""Decides one statement that came as data, with no claim's function behind it."""

from dataclasses import replace

from gamecert.audit.result import Finding
from gamecert.follow.expression import FALSE
from gamecert.prover.decide import Problem, decide

CONTRADICTORY = "the hypotheses contradict each other, so it says nothing"
NO_EXAMPLE = "no point was found that meets the hypotheses, so there may be none"

_EXAMPLE_SECONDS = 2


def examine_problem(problem: Problem) -> Finding:
    """An open finding has a certificate if the hypotheses are shown to contradict each other."""
    found = decide(problem)
    if found.holds is None:
        return Finding("open", reason=found.reason)
    if not found.holds:
        return Finding("refuted", "certificate", "", found.certificate, found.witness)
    proved = Finding("holds", "certificate", certificate=found.certificate)
    if problem.goal == FALSE or not problem.hypotheses:
        return proved
    example = decide(replace(problem, goal=FALSE, hints=()), _EXAMPLE_SECONDS)
    if example.holds:
        return Finding("open", reason=CONTRADICTORY, certificate=example.certificate)
    if example.holds is None:
        return replace(proved, reason=NO_EXAMPLE)
    return replace(proved, example=example.witness)
