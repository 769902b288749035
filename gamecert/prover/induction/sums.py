"""Adds to a query those instances of the library whose hypotheses on the terms can be proved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from gamecert.kernel.binders import FOLDS, QUANTIFIERS, body_at, substitute
from gamecert.kernel.polynomial import ONE, Polynomial
from gamecert.kernel.schemas import integer_parts
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.facts import Fact
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.query import Query
from gamecert.prover.induction.survey import Survey
from gamecert.prover.induction.workspace import Effort, Prove

INDEX = "_index0"  # what `Normal.opened` calls the index of a closed fold
BY_RELATION = {"=": "sum of zeros", "<=": "sum not negative", "<": "sum positive"}
_SLIGHT = Effort(0, 0)


class Sums:
    def __init__(self, query: Query, known: Sequence[Fact], effort: Effort, prove: Prove) -> None:
        self.query, self.space, self.normal = query, query.space, query.space.normal
        self.known, self._prove = list(known), prove
        self.effort = replace(effort, depth=effort.depth - 1, inductions=0, guessing=False)

    def present(self) -> list[Expr]:
        """The sums of the query, in normal form."""
        symbols = self.normal.symbols
        return [substitute(symbols[s].expr, {}) for s in self.query.survey.closed("sum")]

    def term(self, fold: Expr, at: Expr = INDEX) -> Polynomial:
        return self.normal.value(body_at(fold, at))

    def range(self, fold: Expr) -> tuple[Polynomial, Polynomial]:
        return self.normal.value(fold[2]), self.normal.value(fold[3])

    def integers(self) -> None:
        """A count is an integer, and so may be any sum of which that is asked."""
        asked = (part for term in self.query.survey.integers for part in integer_parts(term))
        values = {self.normal.value(part) for part in asked}
        floors = (self.normal.symbols[s].expr[1] for s in self.query.survey.closed("floor"))
        rounded = any(self.normal.value(term) not in values for term in floors)
        for fold in list(self.query.survey.folds):
            parts = set(integer_parts(fold[4])) - ({fold[1]} if rounded else set())
            wanted = not parts or self.normal.value(fold) in values
            if wanted and fold[0] == "sum" and self.term(fold) != ONE:
                self.add("sum of integers", fold, quickly=True)

    def signs(self, folds: Sequence[Expr], goal: Expr) -> None:
        """Inner folds come first, since the sign of an outer one may turn on theirs."""
        normal = self.normal
        guarded = (normal.symbols[s] for s in self.query.survey.symbols)
        divisors = {normal.value(e[-1]) for kind, e, _ in guarded if kind in ("inverse", "ln")}
        folds = [*folds, *(f for f in self.query.survey.folds if normal.value(f) in divisors)]
        distinct = {normal.value(fold): fold for fold in folds if fold[0] in ("sum", "product")}
        for fold in sorted(distinct.values(), key=lambda fold: len(list(subterms(fold))))[:16]:
            weak = "sum bounds its terms" if fold[0] == "sum" else "product not negative"
            if fold[0] == "sum" and self.term(fold) == ONE:
                continue
            strict = goal[0] in ("<", "not") or normal.value(fold) in divisors
            for name in [weak, f"{fold[0]} positive"][: 1 + strict]:
                if not (fact := self.add(name, fold, quickly=True)):
                    break
                self.known.append(fact)
                if name == "product not negative":
                    self.add("product at most 1", fold, quickly=True)

    def nonzero_terms(self) -> None:
        """A sum that is not 0 has a term of its own sign, and what holds of all holds of that."""
        for fold in self.present()[:6]:
            if self.term(fold) != ONE:
                self.query.add(self.lemma("positive term", fold))
                self.query.add(
                    self.lemma("positive term", fold, f=("-", "0", body_at(fold, INDEX)))
                )

    def add(self, name: str, fold: Expr, quickly: bool = False, **more: Expr) -> Fact | None:
        """A lemma on this fold, if its hypotheses on the terms can be proved here."""
        nested = any(expr[0] in FOLDS for expr in subterms(fold[4]))
        effort = self.effort if nested else replace(self.effort, depth=0)
        effort = replace(effort, rounds=1) if quickly else effort
        supposed = {formula for fact in self.known for formula in fact.supposed}
        key = name, substitute(fold, {}), tuple(more.items())
        found: list[Fact] = self.space.once(key, list)
        fact = next((fact for fact in found if supposed.issuperset(fact.supposed)), None)
        if fact is None:
            known = self._relevant(("+", *fold[2:4], body_at(fold, INDEX), *more.values()))
            fact = self.space.once(
                (key, effort, frozenset(one.formula for one in known)),
                lambda: self.lemma(name, fold, known, effort, **more),
            )
            found += [fact] if fact else []
        self.query.add(fact)
        if fact and name in ("telescoping", "splitting", "shifting", "reversing"):
            self.query.equate(fold, fact.formula[-1])
        return fact

    def _relevant(self, term: Expr) -> list[Fact]:
        """What is known, less what has folds that are in neither the term nor a quantifier."""

        def folds(expr: Expr) -> set[int]:
            survey = Survey(self.normal)
            survey.add(expr, 0)
            return set(survey.closed(*FOLDS))

        own = {f: self.space.once(("folds", f), partial(folds, f.formula)) for f in self.known}
        general = [f for f in own if any(e[0] in QUANTIFIERS for e in subterms(f.formula))]
        near = folds(term).union(*(own[fact] for fact in general))
        return [f for f in own if f in general or own[f] <= near]

    def lemma(
        self,
        name: str,
        fold: Expr,
        known: Sequence[Fact] = (),
        effort: Effort = _SLIGHT,
        **more: Expr,
    ) -> Fact | None:
        values = {"low": fold[2], "high": fold[3], "f": body_at(fold, INDEX)} | more
        functions = {f: ((INDEX,), values.pop(f)) for f in "fghuv" if f in values}
        return self.space.lemma(name, values, functions, lambda h: self._prove(h, known, effort))
