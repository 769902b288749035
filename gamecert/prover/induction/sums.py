"""Chooses the instances of the library that bear on the sums and products of a query."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations

from gamecert.kernel.binders import FALSITY, body_at, implies, substitute, whole
from gamecert.kernel.polynomial import ONE, ZERO, Polynomial, constant, symbol, total
from gamecert.kernel.schemas import integer_parts, unfold
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import monomial, symbols_of
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import replaced, subterms
from gamecert.prover.induction.normal import is_bound, step_of
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.query import Query
from gamecert.prover.induction.workspace import Effort, Prove
from gamecert.prover.problem import free_variables

_INDEX = "_index0"  # what `Normal.opened` calls the index of a closed fold
_SLIGHT = Effort(0, 0)
_BY_RELATION = {"=": "sum of zeros", "<=": "sum not negative", "<": "sum positive"}


class Sums:
    def __init__(self, query: Query, known: Sequence[Fact], effort: Effort, prove: Prove) -> None:
        self._query, self._space, self._normal = query, query.space, query.space.normal
        self._known, self._prove = list(known), prove
        self._effort = replace(effort, depth=effort.depth - 1, inductions=0)

    def integers(self) -> None:
        """A count is an integer, and so may be any sum of which that is asked."""
        asked = (part for term in self._query.survey.integers for part in integer_parts(term))
        values = {self._normal.value(part) for part in asked}
        for fold in list(self._query.survey.folds):
            wanted = not integer_parts(fold[4]) or self._normal.value(fold) in values
            if wanted and fold[0] == "sum" and self._at(fold, _INDEX) != ONE:
                self._add("sum of integers", fold, quickly=True)

    def identities(self) -> None:
        """Equations that hold for the form of a sum, whatever its terms."""
        sums = self._sums()
        for fold in sums:
            for rule in (self._swapped, self._single_term, self._unrolled):
                self._query.add(self._space.once((rule.__name__, fold), lambda: rule(fold)))  # noqa: B023
            self._query.add(self._geometric(fold))
        for a, b in permutations(sums[:12], 2):
            low, high = (self._normal.value(("-", a[k], b[k])) for k in (2, 3))
            if self._at(a, _INDEX) == self._at(b, _INDEX) != ONE:
                if low == ZERO and high.value() is None:
                    self._add("splitting", a, m=b[3])
                elif high == ZERO:
                    self._add("splitting", a, m=b[2])
            elif low == high == ZERO and self._at(a, ("+", _INDEX, "1")) == self._at(b, _INDEX):
                self._add("telescoping", a)
            elif low != ZERO and self._normal.value(a[2]) != ZERO:
                shifted = self._at(a, ("+", _INDEX, a[2])), self._at(b, ("+", _INDEX, b[2]))
                if set(shifted[0].terms) & set(shifted[1].terms) - {()}:
                    self._add("shifting", a)

    def summed_hypotheses(self) -> None:
        """Add up each comparison that holds throughout a range, if its sums are of interest."""
        present = {
            self._normal.value(fold) for fold in self._sums() if self._at(fold, _INDEX) != ONE
        }
        arguments = (e[2:] for fold in self._sums() for e in subterms(fold) if e[0] == "apply")
        points = [*self._effort.terms, *(a for some in arguments for a in some)]
        points = [a for a in dict.fromkeys(points) if not any(map(is_bound, free_variables(a)))][:6]
        for formula in list(self._query.survey.universal):
            for relation, fold in _summed(formula, points) if formula[0] == "all" else ():
                enough = all if any(expr[0] == "forall" for expr in subterms(formula)) else any
                if enough(symbol(s) in present for s in symbols_of([self._normal.value(fold)])):
                    key = "summed", formula, relation, fold
                    fact = self._space.once(key, lambda: self._sum_of(formula, relation, fold))  # noqa: B023
                    self._query.add(fact, fact.formula[-1] if fact else FALSITY)

    def termwise(self, goal: Expr) -> None:
        """Compare the two sides of the goal term by term."""
        normal = self._normal
        if goal[0] not in COMPARISONS:
            return
        gap = normal.value(("-", goal[2], goal[1]))
        sums = [s for s in symbols_of([gap]) if normal.symbols[s].kind == "sum"]
        for low, high in dict.fromkeys(self._range(normal.symbols[s].expr) for s in sums):
            if (low, high - ONE) in map(self._range, self._sums()):
                continue  # This is a step of an induction.
            body, rest = self._collected(gap, (low, high))
            for share in self._shares(rest, low, high):
                term = ("+", normal.expr(body), share)
                fold = ("sum", _INDEX, normal.expr(low), normal.expr(high), term)
                relations = ("<", "<=") if goal[0] == "<" else (goal[0],)
                if any(self._add(_BY_RELATION[relation], fold) for relation in relations):
                    break

    def signs(self, folds: Sequence[Expr], goal: Expr) -> None:
        """Inner folds come first, since the sign of an outer one may turn on theirs."""
        normal = self._normal
        guarded = (normal.symbols[s] for s in self._query.survey.symbols)
        divisors = {normal.value(e[-1]) for kind, e, _ in guarded if kind in ("inverse", "ln")}
        distinct = {normal.value(fold): fold for fold in folds if fold[0] in ("sum", "product")}
        for fold in sorted(distinct.values(), key=lambda fold: len(list(subterms(fold))))[:16]:
            weak = "sum bounds its terms" if fold[0] == "sum" else "product not negative"
            if fold[0] == "sum" and self._at(fold, _INDEX) == ONE:
                continue
            strict = goal[0] in ("<", "not") or normal.value(fold) in divisors
            names = [weak, f"{fold[0]} positive"][: 1 + strict]
            for name in names:
                if not (fact := self._add(name, fold, quickly=True)):
                    break
                self._known.append(fact)

    def cauchy_schwarz(self) -> None:
        """Wherever the square of one sum's term looks like the product of two others."""
        sums = self._sums()[:12]
        for low, high in dict.fromkeys(fold[2:4] for fold in sums):
            bodies = [body_at(fold, _INDEX) for fold in sums if fold[2:4] == (low, high)]
            sizes = {body: self._sample(body) for body in [*bodies, "1"]}
            for f, g in combinations(sizes, 2):
                for h in sizes:
                    if h not in (f, g) and math.isclose(sizes[h] ** 2, sizes[f] * sizes[g]):
                        self._add("Cauchy-Schwarz", ("sum", _INDEX, low, high, f), g=g, h=h)

    def _sample(self, body: Expr) -> float:
        def lookup(unknown: Expr) -> float:
            return random.Random(repr(self._normal.simplified(unknown))).uniform(1, 2)

        with suppress(*FAILURES):
            return float(estimate(body, lookup))
        return math.nan

    def _sums(self) -> list[Expr]:
        return [
            substitute(self._normal.symbols[s].expr, {}) for s in self._query.survey.closed("sum")
        ]

    def _at(self, fold: Expr, term: Expr) -> Polynomial:
        return self._normal.value(body_at(fold, term))

    def _range(self, fold: Expr) -> tuple[Polynomial, Polynomial]:
        return self._normal.value(fold[2]), self._normal.value(fold[3])

    def _add(self, name: str, fold: Expr, quickly: bool = False, **more: Expr) -> Fact | None:
        """A lemma on this fold, if its hypotheses on the terms can be proved here."""
        effort = replace(self._effort, rounds=1) if quickly else self._effort
        supposed = {formula for fact in self._known for formula in fact.supposed}
        key = name, substitute(fold, {}), tuple(more.items())
        found: list[Fact] = self._space.once(key, list)
        fact = next((fact for fact in found if supposed.issuperset(fact.supposed)), None)
        if fact is None:
            fact = self._space.once(
                (key, effort, frozenset(known.formula for known in self._known)),
                lambda: self._lemma(name, fold, self._known, effort, **more),
            )
            found += [fact] if fact else []
        self._query.add(fact)
        return fact

    def _lemma(
        self,
        name: str,
        fold: Expr,
        known: Sequence[Fact] = (),
        effort: Effort = _SLIGHT,
        **more: Expr,
    ) -> Fact | None:
        values = {"low": fold[2], "high": fold[3], "f": body_at(fold, _INDEX)} | more
        functions = {f: ((_INDEX,), values.pop(f)) for f in "fgh" if f in values}
        return self._space.lemma(name, values, functions, lambda h: self._prove(h, known, effort))

    def _sum_of(self, formula: Expr, relation: str, fold: Expr) -> Fact | None:
        given = suppose(formula)
        depth = sum(expr[0] == "all" for expr in subterms(formula)) - 1
        fact = self._lemma(_BY_RELATION[relation], fold, [given], Effort(depth, 0))
        return fact and have(implies([formula], fact.formula), [fact], [given])

    def _swapped(self, fold: Expr) -> Fact | None:
        normal = self._normal
        [factors] = self._at(fold, _INDEX).terms
        for inner in factors:
            expr = normal.symbols[inner].expr
            if expr[0] == "sum" and _INDEX not in free_variables(("+", *expr[2:4])):
                others = list(factors)
                others.remove(inner)
                entry = ("*", normal.expr(monomial(tuple(others))), body_at(expr, "_other"))
                values = {"low": fold[2], "high": fold[3], "start": expr[2], "end": expr[3]}
                return self._space.lemma("swapping", values, {"f": ((_INDEX, "_other"), entry)})
        return None

    def _single_term(self, fold: Expr) -> Fact | None:
        """A sum whose terms ask whether the index is m differs in one term from a simpler one."""
        body = body_at(fold, _INDEX)
        for test in subterms(body):
            if test[0] == "=" and _INDEX in test[1:]:
                m = test[1] if test[2] == _INDEX else test[2]
                if not any(map(is_bound, free_variables(m))):
                    change = ("-", body, replaced(body, test, FALSITY))
                    return self._lemma("single term", fold, f=change, m=m)
        return None

    def _unrolled(self, fold: Expr) -> Fact | None:
        """A sum over the state of a loop, or over inner sums, in terms of the step before."""
        normal = self._normal
        body = later = body_at(fold, _INDEX)
        conditions = []
        for expr in dict.fromkeys(subterms(body)):
            end = normal.end_of(expr)
            if end is None or set(filter(is_bound, free_variables(expr))) != {_INDEX}:
                continue
            if _INDEX in free_variables(end) or normal.value(end).terms.get((), 0) <= 0:
                continue
            last = normal.simplified(("-", end, "1"))
            if expr[0] == "apply":
                low, equation = "0", normal.unrolled(expr, last)[-1][-1]
            elif _INDEX not in free_variables(expr[2]) and self._is_counter(last):
                low, equation = expr[2], step_of(unfold(expr, last))
            else:
                continue
            conditions += [suppose(whole(last)), suppose(("<=", low, last))]
            later = replaced(later, expr, equation[2])
        if not conditions:
            return None
        fact = self._lemma("sum of zeros", fold, conditions, f=("-", later, body))
        guards = [condition.formula for condition in conditions]
        return fact and have(implies(guards, fact.formula), [fact], conditions)

    def _is_counter(self, term: Expr) -> bool:
        return any(name in self._space.axioms.witnesses for name in free_variables(term))

    def _geometric(self, fold: Expr) -> Fact | None:
        [factors] = self._at(fold, _INDEX).terms
        power = self._normal.expr(monomial(factors))
        inverted = power[:2] == ("/", "1")
        match power[2] if inverted else power:
            case ("product", name, _, _, ratio) if name not in free_variables(ratio):
                pass
            case ("if", _, ("exp", ("*", _, ("ln", ratio))), _):
                pass
            case ("exp", exponent):
                later = substitute(exponent, {_INDEX: ("+", _INDEX, "1")})
                ratio = ("exp", self._normal.simplified(("-", later, exponent)))
            case _:
                return None
        if any(map(is_bound, free_variables(ratio))):
            return None
        return self._add("geometric", fold, r=("/", "1", ratio) if inverted else ratio)

    def _collected(self, gap: Polynomial, ends: object) -> tuple[Polynomial, Polynomial]:
        """The gap as a sum over this range, and what is left."""
        normal, terms, rest = self._normal, [], []
        for factors, number in gap.terms.items():
            folds = ((s, normal.symbols[s]) for s in factors)
            sums = [
                s for s, (kind, expr, _) in folds if kind == "sum" and self._range(expr) == ends
            ]
            others = list(factors)
            if sums:
                others.remove(sums[-1])
                body = self._at(normal.symbols[sums[-1]].expr, _INDEX)
                terms.append(constant(number) * monomial(tuple(others)) * body)
            else:
                rest.append(constant(number) * monomial(factors))
        return total(terms), total(rest)

    def _shares(self, rest: Polynomial, low: Polynomial, high: Polynomial) -> Iterator[Expr]:
        """Ways to spread what is left over the terms: not at all, by known weights, or evenly."""
        normal = self._normal
        if rest != ZERO:
            for fact in self._known:
                if fact.formula[0] == "=":
                    weights, mass = self._collected(
                        normal.value(("-", *fact.formula[1:])), (low, high)
                    )
                    if weights != ZERO and (number := mass.value()):
                        yield normal.expr(rest * weights * constant(-1 / number))
        yield "0"
        if rest != ZERO:
            yield "/", normal.expr(rest), normal.expr(high - low)


def _summed(formula: Expr, points: Sequence[Expr]) -> Iterator[tuple[str, Expr]]:
    """For each comparison under some `all`, its relation and the sum of its gaps at the points."""
    match formula:
        case ("all", name, low, high, body):
            for relation, gap in _summed(body, points):
                yield relation, ("sum", name, low, high, gap)
        case ("forall", name, body):
            for point in points:
                yield from _summed(replaced(body, name, point), points)
        case ("and", *members):
            for member in members:
                yield from _summed(member, points)
        case ("<" | "<=" | "=" as relation, left, right) if left != ("floor", right):
            yield relation, ("-", right, left)
            if relation == "<":
                yield "<=", ("-", right, left)
