"""One search for every n: small counterexamples, then a proof, then larger counterexamples."""

from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Found
from gamecert.prover.induction.finite import at_guess, attempts
from gamecert.prover.induction.proofs import prove
from gamecert.prover.problem import Certificate, Problem

_HEAD_STARTS = (150, 0.7), (2000, 3.0)
"""The units and seconds after which the search for a counterexample gets a turn."""

_CASES_IN_A_TURN = 4
_PROOF_SHARE = 0.75


def search_for_every_n(problem: Problem, budget: Budget) -> Certificate:
    """A certificate that is yet to be replayed. Raises `GaveUp`, with advice, if there is none."""
    spare = Budget(problem.effort, budget.seconds_left())
    if suggested := at_guess(problem, spare.share(0.8)):
        return suggested
    cases = attempts(problem, spare)

    def look(number: float = _CASES_IN_A_TURN) -> None:
        while number and spare.seconds_left() and (found := next(cases, False)) is not False:
            if isinstance(found, dict):
                raise Found(found)
            number -= 1

    try:
        try:
            share = budget.share(_PROOF_SHARE)
            for units, seconds in _HEAD_STARTS:
                share.pause_after(Budget(units, seconds), look)
            return problem.certificate("forall", prove(problem, share).proof(budget))
        except GaveUp:
            look(60)
            raise
    except Found as found:
        return found.certificate
