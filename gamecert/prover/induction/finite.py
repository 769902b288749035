"""Looks for a counterexample with n = 0, 1, 2, ..., and everything written out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product, takewhile
from typing import Any

from gamecert.kernel.binders import BINDERS, substitute, whole
from gamecert.kernel.reading import Rejected
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Finder, Found, NotDefined
from gamecert.prover.induction.formulas import conjuncts, subterms
from gamecert.prover.induction.normal import LONGEST
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.proofs import confirm
from gamecert.prover.induction.written_out import WrittenOut
from gamecert.prover.problem import Certificate, Problem, free_variables
from gamecert.prover.search import search

_QUICK, _SLOW = 0.15, 1.2
"""The seconds for one choice of the integers."""


class Cases:
    """Each choice of the integers, the smallest first. `fixed` is the rest of the point."""

    def __init__(self, problem: Problem, sentence: Sentence, fixed: dict[str, Any]) -> None:
        self._problem, self._sentence, self._fixed = problem, sentence, fixed
        self._new, self._unsettled = _sizes(sentence), list[dict[str, str]]()

    def glance(self, number: int, budget: Budget) -> Certificate | None:
        return self._look(islice(self._new, number), _QUICK, budget)

    def study(self, number: int, budget: Budget) -> Certificate | None:
        """Those that a glance did not settle come first."""
        again, self._unsettled = self._unsettled, []
        return self._look(islice(chain(again, self._new), number), _SLOW, budget)

    def _look(
        self, choices: Iterable[dict[str, str]], seconds: float, budget: Budget
    ) -> Certificate | None:
        for sizes in takewhile(lambda _: budget.seconds_left(), choices):
            try:
                case = WrittenOut(self._sentence, sizes)
                if (point := _point(case.problem(), budget, seconds)) is None:
                    continue
                for witness in _witnesses(self._sentence, case.witness(point)):
                    if found := _confirmed(self._problem, witness | self._fixed, budget):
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
    fixed = values | {f: {"parameters": list(p), "body": b} for f, (p, b) in functions.items()}
    if len(fixed) == len(sentence.variables) + len(sentence.functions):
        with suppress(GaveUp, Rejected, RecursionError):
            return _confirmed(problem, fixed, budget, hinted=True)
        return None

    def there(formula: Expr) -> Expr:
        return substitute(formula, values, functions)

    rest = sentence._replace(
        variables=[x for x in sentence.variables if x not in fixed],
        functions={f: arity for f, arity in sentence.functions.items() if f not in fixed},
        equations=list(map(there, sentence.equations)),
        hypotheses=list(map(there, sentence.hypotheses)),
        goal=there(sentence.goal),
    )
    return Cases(problem, rest, fixed).study(4, budget)


def _confirmed(
    problem: Problem, witness: dict[str, Any], budget: Budget, hinted: bool = False
) -> Certificate | None:
    if derivation := confirm(problem, witness, budget.share(0.6), hinted):
        return problem.certificate("exists", derivation.proof(budget) | {"witness": witness})
    return None


def _witnesses(sentence: Sentence, tables: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """No table meets a hypothesis such as f(x) ≥ x for all x, so the identity is tried too."""
    yield tables
    if sentence.functions and any(
        e[0] == "forall" for e in subterms(("and", *sentence.hypotheses))
    ):
        yield tables | {
            f: tables[f] | {"body": tables[f]["parameters"][-1]} for f in sentence.functions
        }


def _sizes(sentence: Sentence) -> Iterator[dict[str, str]]:
    given = conjuncts(("and", *sentence.hypotheses))
    exprs = list(subterms(("and", *sentence.equations, *given, sentence.goal)))
    places = [e[2:] if e[0] == "apply" else e[2:-1] for e in exprs if e[0] in ("apply", *BINDERS)]
    counting = free_variables(("+", *(term for place in places for term in place)))
    names = [n for n in sentence.variables if whole(n) in given and n in counting]
    conditions = [c for c in given if not any(e[0] in ("apply", *BINDERS) for e in subterms(c))]
    conditions = [c for c in conditions if set(free_variables(c)) <= set(names)]
    for largest in range(LONGEST + 1 if names else 1):
        choices = islice(product(range(-min(largest, 2), largest + 1), repeat=len(names)), 5000)
        for choice in sorted(choices, key=lambda c: (sum(map(abs, c)), -sum(c))):
            values = dict(zip(names, map(Fraction, choice), strict=True))
            with suppress(*FAILURES):
                new = max(map(abs, choice), default=0) == largest
                if new and estimate(("and", *conditions), values.__getitem__):
                    yield {name: str(value) for name, value in values.items()}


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
