"""Looks for a counterexample with n = 0, 1, 2, ..., and everything written out."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product, takewhile
from typing import Any

from gamecert.kernel.binders import BINDERS, Lambda, substitute, whole
from gamecert.kernel.reading import Rejected
from gamecert.kernel.sentence import Sentence, read_sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.counterexample.finder import Finder, Found, NotDefined
from gamecert.prover.induction.formulas import conjuncts, subterms
from gamecert.prover.induction.normal import LONGEST
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.proofs import confirm
from gamecert.prover.induction.runs import MOST_STEPS, Run
from gamecert.prover.induction.workspace import equations_of
from gamecert.prover.induction.written_out import WrittenOut
from gamecert.prover.problem import Certificate, Problem, free_variables
from gamecert.prover.search import search

_QUICK, _SLOW = 0.15, 1.2
"""The seconds for one choice of the integers."""

_PLAINEST = ("1", "1"), ("1/2", "1/2"), ("1/10", "1"), ("1", "i1"), ("2", "-1")
"""A value for every real variable, and one for every entry."""

_SQUARE = "^", "x", "2"
_FORMULAS: list[Expr] = ["0", "x", ("*", "-1", _SQUARE), ("*", "1/2", _SQUARE), ("*", "-1", "x")]
_FORMULAS += [("if", ("<", "0", "x"), "1", "0"), ("if", ("<", "0", "x"), "x", "0"), _SQUARE]
_FORMULAS += [("-", ("*", "2", "x", "y"), _SQUARE), ("*", "x", "y"), ("-", "y", _SQUARE)]
"""In the argument x that ranges over all numbers, and the sum y of the others."""

_MOST_WORK, _TERMS_A_SECOND, _CONFIRMING = 20_000, 50_000, 2000


class Cases:
    """Each choice of the integers, the smallest first. `fixed` is the rest of the point."""

    def __init__(self, problem: Problem, sentence: Sentence, fixed: dict[str, Any]) -> None:
        self._problem, self._sentence, self._fixed = problem, sentence, fixed
        self._new, self._unsettled = _sizes(sentence), list[dict[str, str]]()
        self._formulas = _formulas(sentence)
        self._quantified = any(e[0] == "forall" for e in subterms(("and", *sentence.hypotheses)))
        self._failing = _long_failures(sentence)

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
            rest, fixed = _specialised(self._sentence, {}, functions), _point_of({}, functions)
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
                    Budget(int(_CONFIRMING * seconds), 2 * seconds, budget)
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
    fixed = _point_of(values, functions)
    if len(fixed) == len(sentence.variables) + len(sentence.functions):
        rest = _specialised(sentence, values, functions)
        with suppress(*FAILURES):
            if not problem.doubted and not Run(equations_of(rest.equations)).value(rest.goal, {}):
                return None  # It is meant for the false variant.
        with suppress(GaveUp, Rejected, RecursionError):
            return _confirmed(problem, fixed, budget, hinted=True)
        return None

    cases = Cases(problem, _specialised(sentence, values, functions), fixed)
    return cases.study(4, budget) if problem.doubted else cases.glance(2, budget)


def _specialised(
    sentence: Sentence, values: Mapping[str, Expr], functions: Mapping[str, Lambda]
) -> Sentence:
    def there(formula: Expr) -> Expr:
        return substitute(formula, values, functions)

    return sentence._replace(
        variables=[x for x in sentence.variables if x not in values],
        functions={f: arity for f, arity in sentence.functions.items() if f not in functions},
        equations=list(map(there, sentence.equations)),
        hypotheses=list(map(there, sentence.hypotheses)),
        goal=there(sentence.goal),
    )


def _formulas(sentence: Sentence) -> Iterator[dict[str, Lambda]]:
    """For the functions of which the hypotheses speak at every real number."""
    options: dict[str, list[Lambda]] = {}
    for formula in subterms(("and", *sentence.hypotheses)):
        for _, f, *arguments in (e for e in subterms(formula) if e[0] == "apply"):
            places = [k for k, a in enumerate(arguments) if formula[1] in free_variables(a)]
            if formula[0] == "forall" and places and f in sentence.functions:
                names = tuple(f"i{k + 1}" for k in range(len(arguments)))
                at = {
                    "x": names[places[0]],
                    "y": ("+", *(x for x in names if x != names[places[0]])),
                }
                bodies = (substitute(body, at) for body in _FORMULAS[: None if names[1:] else -3])
                options.setdefault(f, [(names, body) for body in bodies])
    choices = product(*map(enumerate, list(options.values())[:3])) if options else ()
    for choice in sorted(choices, key=lambda c: sum(k for k, _ in c)):
        yield {f: body for f, (_, body) in zip(options, choice, strict=False)}


def _confirmed(
    problem: Problem, witness: dict[str, Any], budget: Budget, **options: Any
) -> Certificate | None:
    if derivation := confirm(problem, witness, budget.share(0.6), **options):
        return problem.certificate("exists", derivation.proof(budget) | {"witness": witness})
    return None


def _long_failures(sentence: Sentence) -> Iterator[dict[str, Any]]:
    """Where it seems false at a size that may be large, with the plainest values for the rest."""
    names = _counting(sentence)
    plain = len(sentence.variables) == 1 and not sentence.functions
    for number, entry in (_PLAINEST[:1] if plain else _PLAINEST) if len(names) == 1 else ():
        values = {x: number for x in sentence.variables if x not in names}
        functions = {
            f: (tuple(f"i{k + 1}" for k in range(arity)), entry)
            for f, arity in sentence.functions.items()
        }
        rest = _specialised(sentence, values, functions)
        run, failure = Run(equations_of(rest.equations)), ("and", *rest.hypotheses, rest.goal)
        for size in takewhile(lambda _: run.work < _MOST_WORK, range(MOST_STEPS + 1)):  # noqa: B023
            with suppress(*FAILURES):
                if run.value(failure, {names[0]: Fraction(size)}):
                    yield _point_of(values | {names[0]: str(size)}, functions)
                    break


def _point_of(values: Mapping[str, Expr], functions: Mapping[str, Lambda]) -> dict[str, Any]:
    return {**values, **{f: {"parameters": list(p), "body": b} for f, (p, b) in functions.items()}}


def _counting(sentence: Sentence) -> list[str]:
    """The integers that stand in the ends of ranges, or in arguments."""
    given = conjuncts(("and", *sentence.hypotheses))
    exprs = list(subterms(("and", *sentence.equations, *given, sentence.goal)))
    places = [e[2:] if e[0] == "apply" else e[2:-1] for e in exprs if e[0] in ("apply", *BINDERS)]
    counting = free_variables(("+", *(term for place in places for term in place)))
    return [n for n in sentence.variables if whole(n) in given and n in counting]


def _sizes(sentence: Sentence) -> Iterator[dict[str, str]]:
    given, names = conjuncts(("and", *sentence.hypotheses)), _counting(sentence)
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
