"""One search: for a proof and, alongside it, for a counterexample."""

from gamecert.kernel.language import Language
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Finder, Found
from gamecert.prover.problem import Certificate, Problem
from gamecert.prover.stuck import why_open
from gamecert.prover.tableau import Branch, Stuck, Tableau

_HEAD_START = 300, 1.5
"""The units and seconds after which numerical search gets its turn. Most proofs need less."""


def search(problem: Problem, budget: Budget) -> Certificate:
    """A certificate that is yet to be replayed. Raises `GaveUp`, with advice, if there is none."""
    language = Language(problem.variables(), None, problem.definitions)
    given = ("and", *problem.hypotheses)
    # It counts its own work, so that it costs the proof nothing but time.
    finder = Finder(problem, Budget(problem.effort, budget.seconds_left()))
    budget.pause_after(Budget(*_HEAD_START), finder.sample)
    tableau = Tableau(language, budget, {})
    try:
        try:
            if problem.guess is not None:
                finder.visit(problem.guess)
            whole = language.logic.all_of(language.formula(("or", ("not", given), problem.goal)))
            steps = tableau.prove(whole, given, problem.hints, Branch(visit=finder.visit))
        except GaveUp as failure:
            stuck = failure.point if isinstance(failure, Stuck) else None
            finder.last_try(stuck)
            reason = why_open(problem, str(failure), stuck, finder.nearest, tableau.unproved_hints)
            raise GaveUp(reason) from None
    except Found as found:
        return found.certificate
    return problem.certificate("forall", steps)
