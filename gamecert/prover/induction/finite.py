"""Looks for a counterexample with n = 0, 1, 2, ..., and everything written out."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from gamecert.kernel.binders import substitute
from gamecert.kernel.reading import Rejected
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Finder, Found, NotDefined
from gamecert.prover.induction.candidates import (
    instance_of,
    long_failures,
    simple_functions,
    small_sizes,
    specialised,
)
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.numbers import FAILURES
from gamecert.prover.induction.proofs import confirm
from gamecert.prover.induction.runs import MOST_STEPS, Run
from gamecert.prover.induction.workspace import equations_of
from gamecert.prover.induction.written_out import WrittenOut
from gamecert.prover.problem import Certificate, Problem
from gamecert.prover.search import search

_QUICK, _SLOW = 0.15, 1.2
"""The seconds for one choice of the integers."""

_TERMS_A_SECOND, _UNITS_A_SECOND = 50_000, 2000


class Cases:
    """Each choice of the integers, the smallest first. `fixed` is the rest of the point."""

    def __init__(self, problem: Problem, sentence: Sentence, fixed: dict[str, Any]) -> None:
        self._problem, self._sentence, self._fixed = problem, sentence, fixed
        self._new, self._unsettled = small_sizes(sentence), list[dict[str, str]]()
        self._formulas = simple_functions(sentence)
        self._quantified = any(e[0] == "forall" for e in subterms(("and", *sentence.hypotheses)))
        self._failing = long_failures(sentence)

    def glance(self, number: int, budget: Budget) -> Certificate | None:
        if not self._sentence.functions and (found := self._far_out(budget)):
            return found
        if self._problem.doubted and (found := self._by_formulas(budget, 6)):
            return found
        return self._look(islice(self._new, number), _QUICK, budget.share(number / 50))

    def study(self, number: int, budget: Budget) -> Certificate | None:
        """Those that a glance did not settle come first."""
        again, self._unsettled = self._unsettled, []
        return (
            self._by_formulas(budget.share(0.6))
            or self._look(iter(again), _SLOW, budget.share(0.5))
            or self._far_out(budget)
            or self.glance(12, budget)
            or self._look(islice(chain(self._unsettled[:], self._new), number), _SLOW, budget)
        )

    def _far_out(self, budget: Budget) -> Certificate | None:
        for point in self._failing:
            with suppress(GaveUp, Rejected, RecursionError):
                if found := _confirmed(
                    self._problem, point | self._fixed, budget, longest=MOST_STEPS
                ):
                    return found
        return None

    def _by_formulas(self, budget: Budget, number: int = 40) -> Certificate | None:
        """No table is monotone or convex at every real number, so simple formulas are tried."""
        for functions in islice(self._formulas, number):
            rest, fixed = specialised(self._sentence, {}, functions), instance_of({}, functions)
            cases = Cases(self._problem, rest, self._fixed | fixed)
            if found := cases._look(islice(cases._new, 3), _QUICK, budget):
                return found
            if not budget.seconds_left():
                break
        return None

    def _look(
        self, choices: Iterator[dict[str, str]], seconds: float, budget: Budget
    ) -> Certificate | None:
        while budget.seconds_left() and (sizes := next(choices, None)) is not None:
            try:
                case = WrittenOut(self._sentence, sizes, int(_TERMS_A_SECOND * seconds))
                if (point := _point(case.problem(), budget, seconds)) is None:
                    continue
                witness, terms = case.witness(point)
                share = (
                    Budget(int(_UNITS_A_SECOND * seconds), 2 * seconds, budget)
                    if self._quantified
                    else budget
                )
                if found := _confirmed(self._problem, witness | self._fixed, share, terms=terms):
                    return found
            except GaveUp:
                self._unsettled.append(sizes)
            except (Rejected, RecursionError, *FAILURES):
                continue
        return None


def at_guess(problem: Problem, budget: Budget) -> Certificate | None:
    """The counterexample that the problem suggests, with a search for what it leaves open."""
    sentence = read_sentence(problem.statement("exists"))
    values = {x: str(v) for x, v in (problem.guess or {}).items() if x in sentence.variables}
    functions = dict(problem.guessed_functions)
    if not (values or functions):
        return None
    fixed = instance_of(values, functions)
    if len(fixed) == len(sentence.variables) + len(sentence.functions):
        rest = specialised(sentence, values, functions)
        with suppress(*FAILURES):
            if not problem.doubted and not Run(equations_of(rest.equations)).value(rest.goal, {}):
                return None  # It is meant for the false variant.
        with suppress(GaveUp, Rejected, RecursionError):
            return _confirmed(problem, fixed, budget, hinted=True)
        return None

    cases = Cases(problem, specialised(sentence, values, functions), fixed)
    return cases.study(4, budget) if problem.doubted else cases.glance(2, budget)


def _confirmed(
    problem: Problem, witness: dict[str, Any], budget: Budget, **options: Any
) -> Certificate | None:
    if derivation := confirm(problem, witness, budget.share(0.6), **options):
        return problem.certificate("exists", derivation.proof(budget) | {"witness": witness})
    return None


def _point(problem: Problem, budget: Budget, seconds: float) -> dict[str, Expr] | None:
    whole_problem = ("and", problem.failure(), *dict(problem.definitions).values())
    seconds = min(budget.seconds_left(), seconds)
    try:
        if problem.variables() and any(
            e[0] in ("exp", "ln", "pow") for e in subterms(whole_problem)
        ):
            Finder(problem, Budget(problem.effort, 1.5 * seconds)).survey()
            return None
        certificate = search(problem, Budget(600, seconds, budget))
    except Found as found:
        certificate = found.certificate
    except NotDefined:
        return None
    if certificate["statement"]["kind"] == "forall":
        return None
    point: dict[str, Expr] = {}
    for name, term in dict(certificate["proof"]["witness"]).items():
        if isinstance(term, dict):
            return None
        point[name] = substitute(term, point)
    return point
