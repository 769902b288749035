"""Closes a branch of the tableau that has no case left to split, or an integral to evaluate.

The methods are calculus, polynomial identities, and instances of the named facts.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING

from gamecert.kernel.language import Bound
from gamecert.kernel.logic import TRUE
from gamecert.prover.budget import GaveUp
from gamecert.prover.frontier import Frontier
from gamecert.prover.hints import Fact, Proved
from gamecert.prover.integration import integrate
from gamecert.prover.positivity import Refuter
from gamecert.prover.rows import Step, Writer
from gamecert.prover.tableau import Branch, Proof, Stuck, Tableau

if TYPE_CHECKING:
    from gamecert.prover.calculus.case import Case

_MAX_REFINEMENTS, _MAX_ROUNDINGS = 24, 12
_FEW_VARIABLES = 4
_FIRST_TRY, _FACTS, _LAST_TRY = 0.2, 0.3, 0.9  # shares of the budget

Model = dict[int, Fraction]


class Leaf:
    def __init__(self, tableau: Tableau, frontier: Frontier, branch: Branch) -> None:
        self._tableau, self._frontier, self._branch = tableau, frontier, branch
        self._language, self._budget = tableau.language, tableau.budget
        self._rows = tableau.rows(frontier.comparisons)
        self._kinds = {self._language.symbols[s].kind for s in frontier.symbols}
        self._analytic = bool(self._kinds & {"ln", "exp"})
        self._variables = [
            s for s in sorted(frontier.symbols) if self._language.symbols[s].kind == "variable"
        ]

    def close(self) -> Proof:
        tableau, branch, rows = self._tableau, self._branch, self._rows
        self._budget.spend(sum(len(r.polynomial.terms) for r in rows) // 30)
        writer = Writer(self._language, list(rows))
        substituted = {writer.substituted(r): literals for r, literals in rows.items()}
        live = [r for r in substituted if r.constraint.decided() is not True]
        live = [r for r in live if r.constraint.decided() is False][:1] or live
        first = not (branch.refinements or branch.integrals)
        early = first and self._suits_calculus()
        if early and (found := self._by_calculus(1)):
            return found
        refuter = Refuter(tableau.smt, self._budget, writer, branch.roots)
        if not branch.hinted and (derivation := refuter.ahead_of_z3(live)):
            return tableau.closed(derivation, rows | substituted, branch)
        answer = tableau.smt.solve([r.constraint for r in live])
        late = first and self._analytic and not early and answer.core is None
        if late and (found := self._by_calculus(1)):
            return found
        if answer.model is not None and branch.integrals:
            return self._integrate(writer.complete(answer.model))
        try:
            if answer.model is None:
                return tableau.closed(refuter.refute(live), rows | substituted, branch)
            constraints, model = [r.cited for r in substituted], writer.complete(answer.model)
            model = tableau.smt.simple_model(constraints, model, self._variables)
            if first and self._analytic:
                tableau = Tableau(self._language, self._budget.share(_FACTS), tableau.fixed)
            return self._by_facts(tableau, model)
        except GaveUp:
            if not branch.refinements and (answer.model is None or self._analytic):
                self._budget.spend(0)
                if found := self._by_calculus(3):
                    return found
            raise

    def _suits_calculus(self) -> bool:
        """Numbers alone, or ln and exp of a few variables. Hints are for the other methods."""
        if not self._variables:
            return self._analytic or "sqrt" in self._kinds
        return self._analytic and len(self._variables) <= _FEW_VARIABLES and not self._branch.hinted

    def _case(self, share: float) -> "Case":
        from gamecert.prover.calculus.case import Case

        newest = sorted(self._rows, key=lambda r: abs(self._rows[r][0]), reverse=True)
        return Case(self._language, self._branch.bound, newest, self._budget.share(share))

    def _by_calculus(self, width: int) -> Proof | None:
        """Raises `Stuck` if the branch turns out to have a point."""
        real = not (self._branch.integrals or "integral" in self._kinds)
        try:
            case = self._case(_FIRST_TRY if width == 1 else _LAST_TRY)
            found = case.refute(width)
            example = case.example() if real and not found else None
        except GaveUp:
            self._budget.spend(0)
            return None
        if example is not None and "floor" in self._kinds:
            return self._by_rounding(example)
        if example is not None:
            self._visit(example)
            raise Stuck(self._point(example))
        return found and self._tableau.closed(found, self._rows, self._branch)

    def _by_rounding(self, example: Model) -> Proof | None:
        """The branch has real points. Cut out the gap between two integers that one lies in."""
        tableau, branch = self._tableau, self._branch
        for s, value in example.items():
            kind, expr, _ = self._language.symbols[s]
            if kind == "floor" and value.denominator > 1 and branch.roundings < _MAX_ROUNDINGS:
                gap = Fact("floor_gap", (("-", expr, str(floor(value))),))
                deeper = replace(branch, roundings=branch.roundings + 1)
                return tableau.with_hints([gap], deeper, tableau.search)
        return None

    def _point(self, model: Mapping[int, Fraction]) -> dict[str, Fraction]:
        return dict(self._tableau.fixed) | {
            entry.expr: model.get(number, Fraction(0))
            for number, entry in enumerate(self._language.symbols)
            if entry.kind == "variable"
        }

    def _visit(self, model: Model) -> None:
        if self._branch.visit is not None:
            self._branch.visit(self._point(model))

    def _by_facts(self, tableau: Tableau, model: Model) -> Proof:
        """The comparisons have a solution. Rule it out, if its ln, exp or floor is wrong."""
        branch = self._branch
        self._visit(model)
        if branch.refinements < _MAX_REFINEMENTS and self._kinds & {"ln", "exp", "floor"}:
            from gamecert.prover.refinement import refinements

            for hints in refinements(self._language, self._frontier.symbols, model, branch.bound):
                truths = [
                    tableau.hint_truth(h, branch) for h in hints if isinstance(h, Fact | Proved)
                ]
                if any(truth != TRUE and truth not in branch.background for truth in truths):
                    deeper = replace(branch, refinements=branch.refinements + 1)
                    return tableau.with_hints(hints, deeper, tableau.search)
        raise Stuck(self._point(model))

    def _integrate(self, model: Model) -> Proof:
        """Split until one plan of integration fits the whole branch, and then carry it out."""
        from gamecert.prover.integrals import plan
        from gamecert.prover.primitives import NotElementary

        tableau, branch, logic = self._tableau, self._branch, self._language.logic
        integral, *later = branch.integrals
        rest = replace(branch, integrals=tuple(later))
        example = self._case(_FIRST_TRY).example() if self._analytic else None
        try:
            planned = plan(integral, self._point(model | (example or {})))
        except NotElementary:
            with suppress(Stuck):
                return self._spurious(model)
            return tableau.search(rest)
        conditions = [tableau.truth(condition, branch) for condition in planned.conditions]
        for condition in conditions:
            if -condition in branch.background:
                return self._spurious(model)
            if -condition in logic.known:  # Known by propagation, but not yet to the solver.
                return tableau.search(replace(branch, background=(*branch.background, -condition)))
            if condition not in logic.known:
                return tableau.split(condition, branch)
        background, needs = (*conditions, *branch.background), set[int]()

        def refute(supposed: Sequence[int], bound: Bound) -> list[Step]:
            inner = replace(branch, background=background, bound=bound, refinements=0, visit=None)
            proof = tableau.refute(supposed, (), inner)
            needs.update(proof.needs)
            return proof.steps

        step, gained = integrate(
            self._language, branch.bound, integral, planned.cuts, planned.pieces, refute
        )
        with logic.supposing(gained):
            rest = replace(rest, background=(gained, *background), refinements=0)
            steps, used = tableau.search(rest)
        if gained not in used:
            return Proof(steps, used)
        return Proof([step, *steps], used - {gained} | needs)

    def _spurious(self, model: Model) -> Proof:
        """The solver's point is not in the branch: it rests on wrong values for ln and exp."""
        tableau, branch, split = self._tableau, self._branch, self._frontier.split
        if branch.refinements and split is not None:
            return tableau.split(tableau.reader.writable(split), branch)
        found = self._analytic and not branch.refinements and self._by_calculus(1)
        return found or self._by_facts(tableau, model)
