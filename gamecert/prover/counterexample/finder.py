"""Tries points as counterexamples, and writes the certificate for the first that is one."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from gamecert.kernel.language import Language
from gamecert.kernel.reading import Rejected
from gamecert.kernel.real import Obligation, obligations
from gamecert.kernel.witness import Root, Witness
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.balls import BITS, Undefined, Unknown, Values, ball, precision
from gamecert.prover.counterexample.rounding import Coordinates, exact_points
from gamecert.prover.problem import Certificate, Problem
from gamecert.prover.tableau import Branch, Tableau

_ROUNDS = 100, 600  # of each numerical search
_MAX_CONFIRMATIONS = 8

_MAX_VARIABLES = 100  # With more, random points find nothing, and take long.


class Found(Exception):
    """Ends the search with a counterexample."""

    def __init__(self, certificate: Certificate) -> None:
        self.certificate = certificate


class NotDefined(Exception):
    """Ends the search for a proof: the statement has no truth value at this point."""

    def __init__(self, point: dict[str, Fraction]) -> None:
        self.point = point


class Finder:
    """Each public method raises `Found`, or returns having found nothing."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._problem, self._budget = problem, budget
        self._variables, self._failure = problem.variables(), problem.failure()
        self._tried: list[Coordinates] = []
        self._unconfirmed = 0
        self._rounds = list(_ROUNDS)
        self._undefined: dict[str, Fraction] | None = None
        self.nearest: dict[str, Fraction] | None = None  # where the goal came closest to failing

    def visit(self, point: Mapping[str, Fraction]) -> None:
        """Try a point that a solver suggests. A long fraction there stands for an irrational."""
        values = {name: point.get(name, Fraction(0)) for name in self._variables}
        fails = self._seems_to_fail(values)
        longest = max((value.denominator for value in values.values()), default=1)
        if point is not self._problem.guess and longest > (10**4 if fails else 10**15):
            self._try_near(values)
        if fails:
            self._confirm({name: str(value) for name, value in values.items()})

    def survey(self) -> None:
        """The next numerical search. It also raises `NotDefined` if no proof can exist."""
        self._sample(self._rounds.pop(0))
        if self._undefined is not None:
            raise NotDefined(self._undefined)

    def _sample(self, rounds: int) -> None:
        if not self._variables:
            self.visit({})
            return
        if len(self._variables) > _MAX_VARIABLES:
            return
        import numpy as np

        from gamecert.prover.counterexample.sampling import Sampler

        with np.errstate(all="ignore"), suppress(GaveUp, Unknown, Rejected, OverflowError):
            closest, budget = list[dict[str, Fraction]](), self._budget.share(rounds / 1000)
            sampler = Sampler(self._problem, seed=rounds)
            self._undefined = next(filter(self._is_undefined, sampler.doubtful()), None)
            for point, fails in sampler.samples(rounds, budget):
                if fails or not closest:
                    self._try_near(point)
                closest.append(point)
                self.nearest = closest[0]

    def last_try(self, stuck: Mapping[str, Fraction] | None) -> None:
        """Spend what a failed proof has left."""
        with suppress(GaveUp):
            if stuck is not None:
                self._try_near({name: stuck.get(name, Fraction(0)) for name in self._variables})
            while self._rounds:
                self._sample(self._rounds.pop(0))

    def _seems_to_fail(self, values: Mapping[str, Fraction]) -> bool:
        digits = sum(len(str(value)) for value in values.values())
        with precision(BITS + 30 * min(digits, 1000)):
            point = {name: ball(value) for name, value in values.items()}
            try:
                return Values(point, self._problem.definitions).holds(self._failure)
            except (Undefined, Unknown) as failure:
                return isinstance(failure, Unknown)

    def _is_undefined(self, values: Mapping[str, Fraction]) -> bool:
        with precision():
            point = {name: ball(value) for name, value in values.items()}
            try:
                Values(point, self._problem.definitions).holds(self._failure)
            except (Undefined, Unknown) as failure:
                return isinstance(failure, Undefined)
        return False

    def _try_near(self, near: Mapping[str, Fraction]) -> None:
        with precision():
            found = [*exact_points(self._failure, self._problem.definitions, near, self._budget)]
        for point in found:
            if self._unconfirmed < _MAX_CONFIRMATIONS and point not in self._tried:
                self._confirm(point)
                self._unconfirmed += 1

    def _confirm(self, point: Coordinates) -> None:
        if point in self._tried:
            return
        self._tried.append(point)
        roots = [value for value in point.values() if isinstance(value, Root)]
        terms = [(name, value) for name, value in point.items() if not isinstance(value, Root)]
        numbers = {n: Fraction(x) for n, x in terms if isinstance(x, str) and not x.isidentifier()}
        try:
            names = [root.name for root in roots]
            language = Language(names, None, [*terms, *self._problem.definitions])
            owed = obligations(Witness(roots, terms), self._failure, None)
            *proofs, steps = (self._steps(language, one, numbers) for one in owed)
        except (GaveUp, Rejected):
            self._budget.spend(0)
            return
        written = dict(point)
        for (name, function, *ends, _), proof in zip(roots, proofs, strict=True):
            written[name] = {"root": function, "between": ends, "proof": proof}
        witness: Any = list(written.items())
        if len(numbers) == len(point):
            witness = {name: point[name] for name in self._variables}
        raise Found(self._problem.certificate("exists", {"witness": witness, "steps": steps}))

    def _steps(
        self, language: Language, obligation: Obligation, numbers: Mapping[str, Fraction]
    ) -> list[Any]:
        supposed = obligation.failure(language)
        if abs(supposed[-1]) == 1:  # Only roots, logarithms and integrals need steps.
            if supposed[-1] > 0:
                raise GaveUp
            return []
        tableau = Tableau(language, self._budget.share(0.5), numbers)
        return tableau.refute(supposed, (), Branch()).steps
