"""Refutes the forms of a chart: by their coefficients, by sums of squares, or case by case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from math import gcd

from gamecert.prover.sos import subdivision
from gamecert.prover.sos.blocks import TooLarge
from gamecert.prover.sos.charts import Chart, Summand, even_where_free
from gamecert.prover.sos.degenerate import concluded
from gamecert.prover.sos.programs import Programs
from gamecert.prover.sos.proofs import Fact, Multiple, Proof, Term, lemma, once

_UNKNOWNS = (300, 1500, 7000)
"""How many entries the Gram matrices may have, at each effort."""
_TERMS = (1000, 4000, 12000)
"""How many terms the sums for all the cases of a subdivision may have."""
_COLUMNS = 400
_MAX_DEPTH, _MAX_FAILED_FACES = 60, 2


class Orthant:
    def __init__(
        self,
        programs: Programs,
        effort: int,
        on_face: Callable[[Sequence[Fact], Sequence[Fact]], Proof | None],
    ) -> None:
        """`on_face` refutes facts under further linear equations."""
        self._programs, self._effort, self._on_face = programs, effort, on_face
        self._terms_left, self._faces_left = 0, _MAX_FAILED_FACES
        self.lacks_strictness = False  # The target is not positive, but it may be zero.

    def refute(self, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
        effort = self._effort
        return (
            self._by_coefficients(chart, facts)
            or (self._by_combination(chart, facts) if effort else None)
            or self._by_squares(chart, facts, 1, _UNKNOWNS[effort])
            or (None if chart.system.radicals else self._by_subdivision(chart, facts))
            or self._by_squares(chart, facts, 4 + effort, _UNKNOWNS[effort])
            or (self._by_chambers(chart, facts) if effort else None)
        )

    def concluded(
        self, facts: Sequence[Fact], parts: Sequence[Term], multiples: Sequence[Multiple] = ()
    ) -> Proof | None:

        def on_face(equations: Sequence[Fact]) -> Proof | None:
            # A face is a part of the problem. If it is too hard, another sum will seldom help.
            proof = self._on_face(facts, equations) if self._faces_left else None
            self._faces_left -= bool(self._faces_left and not proof)
            return proof

        return concluded(parts, multiples, on_face)

    def _by_coefficients(self, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
        """A form, or either sign of an equation, with no positive term."""
        system = chart.system
        sides = [(p, f, 1) for p, f in zip(system.forms, chart.inequalities, strict=True)]
        sides += [
            (sign * p, fact, sign)
            for p, fact in zip(system.equations, chart.equations, strict=True)
            for sign in (1, -1)
        ]
        for form, fact, sign in sides:
            if max(form.coeffs()) < 0 and even_where_free(form, system.signed):
                parts = chart.terms_of(-form, nested=fact.strict)
                if fact.relation == "=":
                    proof = self.concluded(facts, parts, [(sign * fact.polynomial**0, fact)])
                else:
                    proof = self.concluded(facts, [once(fact), *parts])
                if proof:
                    return proof
        return None

    def _by_squares(
        self, chart: Chart, facts: Sequence[Fact], multipliers: int, limit: int
    ) -> Proof | None:
        if not chart.inequalities or not self._faces_left:
            return None
        step = gcd(*chart.system.weights) or 1
        for extra in range(0, multipliers * step, step):
            try:
                summands = self._programs.vanishing_sum(chart.system, extra, limit)
            except TooLarge:
                break
            if summands and (proof := self._from_sum(chart, summands, facts)):
                return proof
            if summands and not chart.inequalities[0].strict:
                self._faces_left, self.lacks_strictness = 0, True
                break
        return None

    def _by_combination(self, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
        """Several forms that vanish at one corner never part there, however finely it is cut."""
        system = chart.system
        if len(system.forms) > 1 and all(system.signed) and not system.equations:
            with suppress(TooLarge):
                for degree in (0, 2 * self._effort):
                    extra, limit = degree * system.weights[-1], _COLUMNS * self._effort
                    summands = self._programs.combination(system, extra, limit)
                    if summands and (proof := self._from_sum(chart, summands, facts)):
                        return proof
        return None

    def _from_sum(
        self, chart: Chart, summands: Sequence[Summand], facts: Sequence[Fact]
    ) -> Proof | None:
        """The target's multiplier is shown positive apart, so that it is multiplied out once."""
        multiples, target = chart.multiples(summands), chart.inequalities[0]
        own = [chart.term(s._replace(forms=s.forms[1:])) for s in summands if 0 in s.forms]
        rest = [chart.term(summand) for summand in summands if 0 not in summand.forms]
        own, rest = ([term for term in part if term.weight] for part in (own, rest))
        if len(own) < 2 or not target.strict:
            return self.concluded(facts, [t.times(once(target)) for t in own] + rest, multiples)
        multiplier = sum(term.value() for term in own) * target.polynomial**0
        positive = lemma("<", multiplier, lambda no: self.concluded(facts, [once(no), *own]))
        return Proof([once(positive, target), *rest], multiples) if positive else None

    def _by_subdivision(self, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
        """Cut the orthant until, in each part, some form has no positive coefficient."""

        def part(depth: int, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
            form = max(
                (*chart.system.forms, *chart.system.equations, chart.system.ring.gen(0)), key=len
            )
            self._programs.budget.spend(1 + len(form) // 30)
            self._terms_left -= 5 + len(form) // 2
            if chart.outermost(form) is None:
                self._terms_left -= len(form) ** 2 // 200  # The kernel multiplies out each in full.
            if self._terms_left < 0 or not self._faces_left or depth > _MAX_DEPTH:
                return None
            return self._by_coefficients(chart, facts) or cut(depth, chart, facts)

        def cut(depth: int, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
            split = subdivision.preparing(chart)
            if split is None:
                ordering = not depth and chart.unit is None and subdivision.ordering(chart)
                split, depth = ordering or subdivision.halving(chart), depth + 1
            return split(facts, partial(part, depth)) if split else None

        failed, attempt = self._programs.record(chart.system).failed, ("subdivision", self._effort)
        self._terms_left = _TERMS[self._effort]
        if attempt not in failed and (proof := cut(0, chart, facts)):
            return proof
        failed.add(attempt)
        return None

    def _by_chambers(self, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
        """Seek a sum of squares for each order of the coordinates."""

        def part(ordered: bool, chart: Chart, facts: Sequence[Fact]) -> Proof | None:
            limit = _UNKNOWNS[self._effort] // 2
            proof = self._by_coefficients(chart, facts) or self._by_squares(chart, facts, 2, limit)
            return proof or (None if ordered else cut(chart, facts))

        def cut(chart: Chart, facts: Sequence[Fact]) -> Proof | None:
            if split := subdivision.preparing(chart):
                return split(facts, partial(part, False))
            split = subdivision.ordering(chart)
            return split(facts, partial(part, True)) if split else None

        return cut(chart, facts)
