"""One search: for a proof and, alongside it, for a counterexample."""

from gamecert.kernel.language import Language
from gamecert.kernel.reading import Rejected
from gamecert.prover.branch_bounds import branch_bounds
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Finder, Found, NotDefined
from gamecert.prover.problem import Certificate, Problem
from gamecert.prover.stuck import why_open
from gamecert.prover.tableau import Branch, Stuck, Tableau

_HEAD_STARTS = (300, 1.0), (3000, 3.5)
"""The units and seconds after which each numerical search gets its turn. Most proofs need less."""

_FEW_VARIABLES = 10  # With more, a proof takes longer and sampling finds less, so it waits.


def search(problem: Problem, budget: Budget) -> Certificate:
    """A certificate that is yet to be replayed. Raises `GaveUp`, with advice, if there is none."""
    language = Language(problem.variables(), None, problem.definitions)
    given = ("and", *problem.hypotheses)
    # It counts its own work, so that it costs the proof nothing but time.
    finder = Finder(problem, budget.beside(problem.effort))
    large = len(problem.variables()) > _FEW_VARIABLES and not problem.doubted
    for units, seconds in _HEAD_STARTS[large:]:
        budget.pause_after(Budget(units, seconds), finder.survey)
    tableau = Tableau(language, budget, {})
    try:
        try:
            if problem.guess is not None or not problem.variables():
                finder.visit(problem.guess or {})
            whole = language.logic.all_of(language.formula(("or", ("not", given), problem.goal)))
            advice = problem.hints or branch_bounds(problem)
            steps = tableau.prove(whole, given, advice, Branch(visit=finder.visit))
        except Found:
            raise
        except Exception as error:  # A method that breaks must not cost a counterexample.
            stuck = error.point if isinstance(error, Stuck | NotDefined) else None
            finder.last_try(stuck)
            hints = tableau.unproved_hints
            raise GaveUp(why_open(problem, cause_of(error), stuck, finder.nearest, hints)) from None
    except Found as found:
        return found.certificate
    return problem.certificate("forall", steps)


def cause_of(error: Exception) -> str:
    if isinstance(error, GaveUp | NotDefined):
        return str(error)
    if isinstance(error, Rejected):
        return f"it is beyond the kernel's limits: {error}"
    if isinstance(error, RecursionError):
        return "the cases nest too deeply"
    return f"the search met an error of its own ({error!r:.100})"
