"""The sizes, sequences and functions that are worth trying as a counterexample."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any

from gamecert.kernel.binders import BINDERS, Lambda, substitute, whole
from gamecert.kernel.sentence import Sentence
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.formulas import conjuncts, pushed, subterms
from gamecert.prover.induction.normal import LONGEST
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.runs import MOST_STEPS, Run
from gamecert.prover.induction.workspace import equations_of
from gamecert.prover.problem import free_variables

_PLAINEST = ("1", "1"), ("1/2", "1/2"), ("1/10", "1"), ("1", "i1"), ("2", "-1")
"""A value for every real variable, and one for every entry."""

_SQUARE = "^", "x", "2"
_FORMULAS: list[Expr] = ["0", "x", ("*", "-1", _SQUARE), ("*", "1/2", _SQUARE), ("*", "-1", "x")]
_FORMULAS += [("if", ("<", "0", "x"), "1", "0"), ("if", ("<", "0", "x"), "x", "0"), _SQUARE]
_FORMULAS += [("-", ("*", "2", "x", "y"), _SQUARE), ("*", "x", "y"), ("-", "y", _SQUARE)]
"""In the argument x that ranges over all numbers, and the sum y of the others."""

_MOST_WORK = 20_000


def specialised(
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


def simple_functions(sentence: Sentence) -> Iterator[dict[str, Lambda]]:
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


def long_failures(sentence: Sentence) -> Iterator[dict[str, Any]]:
    """Where it seems false at a size that may be large, with the plainest values for the rest."""
    names = _counting(sentence)
    plain = len(sentence.variables) == 1 and not sentence.functions
    for number, entry in (_PLAINEST[:1] if plain else _PLAINEST) if len(names) == 1 else ():
        values = {x: number for x in sentence.variables if x not in names}
        functions = {
            f: (tuple(f"i{k + 1}" for k in range(arity)), entry)
            for f, arity in sentence.functions.items()
        }
        rest = specialised(sentence, values, functions)
        run, failure = Run(equations_of(rest.equations)), ("and", *rest.hypotheses, rest.goal)
        for size in range(MOST_STEPS + 1):
            if run.work > _MOST_WORK:
                break
            with suppress(*FAILURES):
                at = {names[0]: Fraction(size)}
                if run.value(failure, at) and not _is_rounding(run, rest.goal, at):
                    yield instance_of(values | {names[0]: str(size)}, functions)
                    break


def _is_rounding(run: Run, goal: Expr, at: Mapping[str, Fraction]) -> bool:
    """A bound that is tight in the limit seems to fail once floats cannot tell its sides apart."""
    relation, *sides = pushed(goal)
    return relation in ("<", "<=") and math.isclose(*(run.value(side, at) for side in sides))


def instance_of(values: Mapping[str, Expr], functions: Mapping[str, Lambda]) -> dict[str, Any]:
    return {**values, **{f: {"parameters": list(p), "body": b} for f, (p, b) in functions.items()}}


def _counting(sentence: Sentence) -> list[str]:
    """The integers that stand in the ends of ranges, or in arguments."""
    given = conjuncts(("and", *sentence.hypotheses))
    exprs = list(subterms(("and", *sentence.equations, *given, sentence.goal)))
    places = [e[2:] if e[0] == "apply" else e[2:-1] for e in exprs if e[0] in ("apply", *BINDERS)]
    counting = free_variables(("+", *(term for place in places for term in place)))
    return [n for n in sentence.variables if whole(n) in given and n in counting]


def small_sizes(sentence: Sentence) -> Iterator[dict[str, str]]:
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
