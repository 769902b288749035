"""One search for every n: small counterexamples, then a proof, then larger counterexamples."""

from functools import partial

from gamecert.kernel.sentence import read_sentence
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Found
from gamecert.prover.induction.finite import Cases, at_guess
from gamecert.prover.induction.library import LIBRARY
from gamecert.prover.induction.proofs import prove
from gamecert.prover.problem import Certificate, Problem

_TURNS = (150, 0.5, 4), (2000, 2.0, 6)
"""After so many units or seconds, so many more cases get a glance. A claim with hints, or one
that is cited, is likely to be true, and is spared the first."""

_PROOF_SHARE = 0.75


def search_for_every_n(problem: Problem, budget: Budget) -> Certificate:
    """A certificate that is yet to be replayed. Raises `GaveUp`, with advice, if there is none."""
    if problem in LIBRARY.values():
        return problem.certificate("forall", prove(problem, budget).proof(budget))
    spare = budget.beside(problem.effort)
    if suggested := at_guess(problem, spare.share(0.8)):
        return suggested
    cases = Cases(problem, read_sentence(problem.statement("exists")), {})

    def glance(number: int) -> None:
        if found := cases.glance(number, spare):
            raise Found(found)

    if problem.doubted and (found := cases.glance(6, spare) or cases.study(6, spare.share(0.6))):
        return found
    try:
        share = budget.share(_PROOF_SHARE)
        for units, seconds, number in _TURNS[bool(problem.hints or problem.as_lemma) :]:
            share.pause_after(Budget(units, seconds), partial(glance, number))
        return problem.certificate("forall", prove(problem, share).proof(budget))
    except Found as early:
        return early.certificate
    except GaveUp:
        if refutation := cases.study(60, spare):
            return refutation
        raise
