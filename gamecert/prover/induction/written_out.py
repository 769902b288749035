"""A statement at given sizes, with every sum, loop and quantifier written out."""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from gamecert.kernel.binders import BINDERS, body_at, substitute
from gamecert.kernel.sentence import Sentence
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.budget import GaveUp
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.instances import critical_points
from gamecert.prover.induction.normal import LONGEST, Normal
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.workspace import equations_of
from gamecert.prover.problem import Problem, free_variables

_ELSEWHERE = "1009/97"  # It stands for every place that a table does not list.
_SAMPLES = ("0", "1", "-1", "2", "1/2", _ELSEWHERE)
_MOST_POINTS = 3  # at which a comparison is nearest to failing, as at a best response
_NEUTRAL = {"sum": "0", "product": "1"}
_JOINS = {"sum": "+", "product": "*", "all": "and", "any": "or", "forall": "and", "exists": "or"}


class WrittenOut:
    """A statement about real numbers alone, with a variable for each entry of a sequence.

    What must hold for all reals is asked at a few only, so an answer still has to be confirmed.
    """

    def __init__(self, sentence: Sentence, sizes: Mapping[str, str], room: int) -> None:
        """Raises `GaveUp` if it takes more than `room` terms."""
        self._sentence, self._sizes, self._room = sentence, sizes, room
        self._chosen: list[str] = []
        self._deep = False
        self._normal = Normal(equations_of(sentence.equations))
        self._entries: dict[str, dict[tuple[Expr, ...], str]] = {f: {} for f in sentence.functions}
        self._varying: set[tuple[Expr, ...]] = set()  # arguments that are not all numbers
        self._states: dict[Expr, str] = {}
        self._named: list[tuple[str, Expr]] = []
        self._names = (f"_entry{k}" for k in count())
        self._defaults = {f: next(self._names) for f in sentence.functions}

    def problem(self) -> Problem:
        formulas = (*self._sentence.hypotheses, self._sentence.goal)
        *hypotheses, goal = map(self._formula, formulas)
        return Problem(tuple(hypotheses), ("not", goal), definitions=tuple(self._named))

    def witness(self, point: Mapping[str, Expr]) -> tuple[dict[str, Any], list[Expr]]:
        """The counterexample, and the numbers that its quantifiers need."""
        values = {name: "0" for f in self._entries.values() for name in f.values()}
        values |= dict.fromkeys([*self._defaults.values(), *self._chosen], "0")
        values |= dict.fromkeys(self._sentence.variables, "0") | dict(point) | dict(self._sizes)
        for name, term in self._named:
            values[name] = self._folded(substitute(term, values))
        witness: dict[str, Any] = {name: values[name] for name in self._sentence.variables}
        for f, arity in self._sentence.functions.items():
            parameters = [f"i{k + 1}" for k in range(arity)]
            body: Expr = values[self._defaults[f]]
            for arguments, name in reversed(self._entries[f].items()):
                at = [self._folded(substitute(argument, values)) for argument in arguments]
                body = ("if", _equal(parameters, at), values[name], body)
            witness[f] = {"parameters": parameters, "body": body}
        return witness, list(dict.fromkeys(values[name] for name in self._chosen))[:4]

    def _formula(self, formula: Expr) -> Expr:
        self._deep = _depth(formula) > 2
        return self._write(formula, 1)

    def _write(self, expr: Expr, sign: int = 0) -> Expr:
        if isinstance(expr, str):
            return self._sizes.get(expr, expr)
        if (room := self._room) < 0:
            raise GaveUp
        self._room, (operator, *operands) = room - 1, expr
        if operator == "apply":
            return self._entry(expr[1], tuple(self._folded(self._write(a)) for a in expr[2:]))
        if operator in _NEUTRAL and free_variables(self._write(("+", *expr[2:4]))):
            return self._write(self._guarded(expr), sign)
        if operator in BINDERS:
            terms = [self._write(body_at(expr, at), sign) for at in self._range(expr, sign)]
            return (_JOINS[operator], *terms) if operator in _JOINS else self._best(operator, terms)
        if operator == "if":
            test = self._folded(self._write(expr[1]))
            if test in (("and",), ("or",)):
                return self._write(expr[2] if test == ("and",) else expr[3])
        sign = {"and": sign, "or": sign, "not": -sign}.get(operator, 0)
        return (operator, *(self._write(operand, sign) for operand in operands))

    def _guarded(self, binder: Expr) -> Expr:
        """One whose ends turn on the entries, as a count does. They are taken to be small."""
        operator, name, low, high, body = binder
        within, neutral = ("and", ("<=", low, name), ("<", name, high)), _NEUTRAL[operator]
        end = max(map(int, self._sizes.values()), default=2) + 1
        return operator, name, "0", str(end), ("if", within, body, neutral)

    def _range(self, binder: Expr, sign: int) -> list[Expr]:
        if len(binder) == 3:
            if sign == (1 if binder[0] == "exists" else -1):
                self._chosen.append(next(self._names))
                return self._chosen[-1:]
            if self._deep:  # The number of samples is raised to a high power.
                return list(_SAMPLES[:2])
            points = critical_points(self._normal, substitute(binder, self._sizes))[:_MOST_POINTS]
            guarded = (("if", ("=", point[2], "0"), "0", point) for point in points)
            return [*_SAMPLES, *self._sentence.variables, *guarded]
        low, high = (math.ceil(estimate(self._write(end), {}.__getitem__)) for end in binder[2:4])
        if high - low > LONGEST:
            raise GaveUp
        return list(map(str, range(low, high)))

    def _best(self, operator: str, terms: list[Expr]) -> Expr:
        best = self._name(terms[0])
        for term in map(self._name, terms[1:]):
            pair = (term, best) if operator == "max" else (best, term)
            best = self._name(("if", ("<", *pair), best, term))
        return best

    def _entry(self, f: str, arguments: tuple[Expr, ...]) -> Expr:
        if (key := ("apply", f, *arguments)) not in self._states:
            if f in self._entries:
                term = self._looked_up(f, arguments)
            else:
                steps = range(LONGEST + 1).index(int(arguments[0]))
                equation = self._normal.unrolled(key, str(steps - 1) if steps else None)[-1]
                term = self._write((equation[-1] if steps else equation)[2])
            self._states[key] = self._name(term)
        return self._states[key]

    def _looked_up(self, f: str, arguments: tuple[Expr, ...]) -> Expr:
        """A new entry, unless its arguments turn out to be those of an earlier one."""
        if _ELSEWHERE in arguments:
            return self._defaults[f]
        earlier = [a for a in self._entries[f] if a in self._varying or not _are_numbers(arguments)]
        if not _are_numbers(arguments):
            self._varying.add(arguments)
        self._room -= 5 * len(earlier)
        value: Expr = self._entries[f].setdefault(arguments, next(self._names))
        for other in reversed(earlier):
            if (test := self._folded(_equal(arguments, other))) != ("or",):
                value = ("if", test, self._entries[f][other], value)
        return value

    def _name(self, term: Expr) -> str:
        if isinstance(term := self._folded(term), str):
            return term
        self._named.append((name := next(self._names), term))
        return name

    def _folded(self, expr: Expr) -> Expr:
        """Its value, if that is known and rational."""
        if isinstance(expr, str):
            return expr
        with suppress(*FAILURES):
            if not any(e[0] in ("exp", "ln", "pow", "sqrt") for e in subterms(expr)):
                value = estimate(expr, {}.__getitem__)
                if expr[0] in ("and", "or", "not", *COMPARISONS):
                    return ("and",) if value else ("or",)
                return str(value)
        return expr


def _depth(expr: Expr) -> int:
    """That of its quantifiers over the reals."""
    if isinstance(expr, str):
        return 0
    return (expr[0] in ("forall", "exists")) + max(map(_depth, expr[1:]), default=0)


def _are_numbers(terms: tuple[Expr, ...]) -> bool:
    return all(isinstance(term, str) and not term.isidentifier() for term in terms)


def _equal(these: Any, those: Any) -> Expr:
    return "and", *(("=", a, b) for a, b in zip(these, those, strict=True))
