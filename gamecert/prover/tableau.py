"""Searches the cases of a formula, on the kernel's own propagation, and writes down the proof.

A branch closes when its comparisons conflict. Each conflict is remembered as a lemma, and a case
split that a proof does not use is left out of it.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.logic import TRUE
from gamecert.kernel.polynomial import Polynomial
from gamecert.kernel.syntax import Expr, show
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.frontier import Frontier, Reader, assumptions, conflict_assumptions
from gamecert.prover.hints import Fact, Hint, Lemma, Split, Square
from gamecert.prover.integration import integrate
from gamecert.prover.positivity import Refuter
from gamecert.prover.problem import free_variables
from gamecert.prover.rows import Derivation, Row, Step, Writer, cases, have, row
from gamecert.prover.smt import Smt

_MAX_REFINEMENTS = 24
_FEW_VARIABLES = 4


class Proof(NamedTuple):
    """Steps that reach a contradiction, and the assumed literals that they need."""

    steps: list[Step]
    needs: set[int]


class Stuck(GaveUp):
    """A branch has a point that nothing rules out."""

    def __init__(self, point: dict[str, Fraction]) -> None:
        super().__init__("a case could not be closed")
        self.point = point


@dataclass(frozen=True)
class Branch:
    goal: tuple[int, ...] = ()  # split first
    background: tuple[int, ...] = ()
    bound: Bound = ()
    roots: tuple[Polynomial, ...] = ()  # of the squares that hints suggest
    integrals: tuple[Expr, ...] = ()  # not yet evaluated
    refinements: int = 0
    hinted: bool = False
    settled: frozenset[int] = frozenset()  # known before the first split
    lemmas: dict[int, Proof] = field(default_factory=dict)
    visit: Callable[[dict[str, Fraction]], None] | None = None  # sees each candidate point


class Tableau:
    def __init__(self, language: Language, budget: Budget, fixed: Mapping[str, Fraction]) -> None:
        self._language, self._logic = language, language.logic
        self._budget, self._fixed = budget, fixed
        self._reader, self._smt = Reader(language), Smt(budget)
        self.unproved_hints: list[str] = []

    def prove(self, whole: int, given: Expr, hints: Sequence[Hint], branch: Branch) -> list[Step]:
        """Refute the negation of `whole`. The hints may rely on what is given."""
        truth, branch = self._truth(given, branch), replace(branch, hinted=bool(hints))
        with self._logic.supposing(truth):
            steps = self.refute([-whole], hints, replace(branch, background=(truth,))).steps
        with self._logic.supposing(-whole):
            if self._logic.knows(truth):
                return steps
        # Even where the hypotheses are false, they must be defined.
        return [cases(given, steps, self.refute([-whole, -truth], (), branch).steps)]

    def refute(self, supposed: Sequence[int], hints: Sequence[Hint], outer: Branch) -> Proof:
        """Refute the supposed literals. Raises `GaveUp` if that fails."""
        fresh = {literal for literal in supposed if literal not in self._logic.known}

        def search(branch: Branch) -> Proof:
            with self._logic.supposing(*supposed):
                branch = replace(
                    branch,
                    goal=(*branch.goal, *supposed),
                    integrals=tuple(self._reader.integrals(supposed, branch.bound)),
                    settled=frozenset(self._logic.known),
                    lemmas={},
                )
                steps, needs = self._search(branch)
            for literal, lemma in reversed(branch.lemmas.items()):
                if literal in needs:
                    steps = [have(self._reader.formula(literal), lemma.steps), *steps]
                    needs = needs - {literal} | lemma.needs
            return Proof(steps, needs - fresh)

        return self._with_hints(hints, replace(outer, goal=()), search)

    def _with_hints(
        self, hints: Sequence[Hint], branch: Branch, then: Callable[[Branch], Proof]
    ) -> Proof:
        gained: list[tuple[int, Proof]] = []
        with self._logic.supposing():
            for hint in hints:
                if isinstance(hint, Square):
                    root = self._language.term(hint.root, branch.bound)[0]
                    branch = replace(branch, roots=(*branch.roots, root))
                elif isinstance(hint, Split):
                    truth = self._truth(hint.formula, branch)
                    either = self._logic.any_of((truth, -truth))
                    self._logic.assume(either)
                    branch = replace(branch, goal=(*branch.goal, either))
                else:
                    truth = self._hint_truth(hint, branch)
                    if not self._logic.knows(truth):
                        if (proof := self._establish(hint, truth, branch)) is None:
                            continue
                        gained.append((truth, proof))
                        self._logic.assume(truth)
                    branch = replace(branch, background=(truth, *branch.background))
            steps, needs = then(branch)
        for truth, proof in reversed(gained):
            if truth in needs:
                steps, needs = [*proof.steps, *steps], needs - {truth} | proof.needs
        return Proof(steps, needs)

    def _truth(self, formula: Expr, branch: Branch) -> int:
        return self._language.formula(formula, branch.bound)[0]

    def _hint_truth(self, hint: Fact | Lemma, branch: Branch) -> int:
        formula = hint.formula if isinstance(hint, Lemma) else FACTS[hint.name](*hint.arguments)
        return self._truth(formula, branch)

    def _establish(self, hint: Fact | Lemma, truth: int, branch: Branch) -> Proof | None:
        if isinstance(hint, Fact):
            return Proof([{"rule": "fact", "name": hint.name, "arguments": hint.arguments}], set())
        try:
            steps, needs = self.refute([-truth], hint.hints, replace(branch, visit=None))
        except GaveUp:
            self._budget.spend(0)
            self.unproved_hints.append(show(hint.formula))
            return None
        return Proof([have(hint.formula, steps)], needs)

    def _search(self, branch: Branch) -> Proof:
        logic = self._logic
        for literal in branch.lemmas:
            if literal not in logic.known:
                logic.assume(literal)
        if logic.conflict is not None:
            return Proof([], conflict_assumptions(logic, logic.conflict))
        frontier = self._reader.frontier((branch.goal, branch.background), branch.bound)
        self._budget.spend(len(frontier.comparisons) // 100)
        if core := self._smt.linear_core(frontier.comparisons, self._reader.constraint):
            rows = self._rows(core)
            refuter = Refuter(self._smt, self._budget, Writer(self._language))
            return self._closed(refuter.farkas(list(rows)), rows, branch)
        if frontier.split is not None and not branch.integrals:
            return self._split(self._reader.writable(frontier.split), branch)
        return self._leaf(frontier, branch)

    def _leaf(self, frontier: Frontier, branch: Branch) -> Proof:
        """Every case is decided. Try calculus, polynomials and the named facts, as suits it."""
        rows, symbols = self._rows(frontier.comparisons), self._language.symbols
        self._budget.spend(sum(len(r.polynomial.terms) for r in rows) // 30)
        writer = Writer(self._language, list(rows))
        substituted = {writer.substituted(r): literals for r, literals in rows.items()}
        live = [r for r in substituted if r.constraint.decided() is not True]
        live = [r for r in live if r.constraint.decided() is False][:1] or live
        kinds = {symbols[s].kind for s in frontier.symbols}
        analytic, first = bool(kinds & {"ln", "exp"}), not (branch.refinements or branch.integrals)
        variables = [s for s in sorted(frontier.symbols) if symbols[s].kind == "variable"]
        small = len(variables) <= (0 if branch.hinted else _FEW_VARIABLES)
        early = first and small and (analytic or self._has_surd(frontier))
        if early and (found := self._calculus(rows, branch, 1)):
            return found
        refuter = Refuter(self._smt, self._budget, writer, branch.roots)
        if not branch.hinted and (derivation := refuter.ahead_of_z3(live)):
            return self._closed(derivation, rows | substituted, branch)
        answer = self._smt.solve([r.constraint for r in live])
        late = first and analytic and not early and answer.core is None
        if late and (found := self._calculus(rows, branch, 1)):
            return found

        def by_facts(model: dict[int, Fraction]) -> Proof:
            model = self._smt.simple_model([r.cited for r in substituted], model, variables)
            if first and analytic:
                part = Tableau(self._language, self._budget.share(0.3), self._fixed)
                return part._refine(frontier, model, branch)
            return self._refine(frontier, model, branch)

        model = None if answer.model is None else writer.complete(answer.model)
        if model is not None and branch.integrals:

            def spurious() -> Proof:
                if branch.refinements and frontier.split is not None:
                    return self._split(self._reader.writable(frontier.split), branch)
                found = analytic and not branch.refinements and self._calculus(rows, branch, 1)
                return found or self._refine(frontier, model, branch)

            return self._integrate(self._point(model), branch, spurious)
        try:
            if model is None:
                return self._closed(refuter.refute(live), rows | substituted, branch)
            return by_facts(model)
        except GaveUp:
            if not branch.refinements and (model is None or analytic):
                self._budget.spend(0)
                if found := self._calculus(rows, branch, 3):
                    return found
            raise

    def _has_surd(self, frontier: Frontier) -> bool:
        """Whether the root of a number, such as √5, occurs."""
        symbols = (self._language.symbols[s] for s in frontier.symbols)
        return any(kind == "sqrt" and not free_variables(expr) for kind, expr, _ in symbols)

    def _calculus(
        self, rows: dict[Row, tuple[int, ...]], branch: Branch, width: int
    ) -> Proof | None:
        from gamecert.prover.calculus.refutation import refute

        newest = sorted(rows, key=lambda r: abs(rows[r][0]), reverse=True)
        budget = self._budget.share(0.15 if width == 1 else 0.9)
        try:
            found = refute(self._language, branch.bound, newest, budget, width)
        except GaveUp:
            self._budget.spend(0)
            return None
        return found and self._closed(found, rows, branch)

    def _rows(self, literals: Sequence[int]) -> dict[Row, tuple[int, ...]]:
        """The rows that the literals give. Two opposite weak inequalities make one equation."""
        weak = {self._reader.constraint(k).polynomial: k for k in literals if k < 0}
        rows: dict[Row, tuple[int, ...]] = {}
        for literal in literals:
            constraint = self._reader.constraint(literal)
            twin = weak.get(-constraint.polynomial) if literal < 0 else None
            if twin is None:
                rows[row(constraint)] = (literal,)
            elif twin < literal:
                rows[row(Constraint("=", constraint.polynomial))] = (literal, twin)
        return rows

    def _closed(
        self, derivation: Derivation | None, rows: dict[Row, tuple[int, ...]], branch: Branch
    ) -> Proof:
        if derivation is None:
            raise GaveUp("no certificate was found for one case")
        used = [k for r, literals in rows.items() if r in derivation.used for k in literals]
        lemma = -self._logic.all_of(k for k in used if k not in branch.settled)
        settled = assumptions(self._logic, (k for k in used if k in branch.settled))
        if lemma not in branch.settled:
            branch.lemmas.setdefault(lemma, Proof(derivation.steps, settled))
        return Proof(derivation.steps, assumptions(self._logic, used))

    def _split(self, literal: int, branch: Branch) -> Proof:
        sides = []
        for side in (literal, -literal):
            # A decided comparison may close the branch even if no root needs it.
            atom = (side,) if abs(side) in self._language.atoms else ()
            with self._logic.supposing(side):
                proof = self._search(replace(branch, background=(*branch.background, *atom)))
            if side not in proof.needs:
                return proof
            sides.append(proof)
        (first, first_needs), (second, second_needs) = sides
        needs = first_needs - {literal} | second_needs - {-literal}
        formula = self._reader.formula(literal)
        if formula is None:
            raise GaveUp("an integral could not be evaluated")
        if len(second) > 1 or (second and second[0]["rule"] == "cases"):
            # A long run of cases reads better, and nests less, as a run of lemmas.
            return Proof([have(self._reader.formula(-literal), first), *second], needs)
        return Proof([cases(formula, first, second)], needs)

    def _point(self, model: Mapping[int, Fraction]) -> dict[str, Fraction]:
        return dict(self._fixed) | {
            entry.expr: model.get(number, Fraction(0))
            for number, entry in enumerate(self._language.symbols)
            if entry.kind == "variable"
        }

    def _refine(self, frontier: Frontier, model: dict[int, Fraction], branch: Branch) -> Proof:
        """The comparisons have a solution: is it a real one?"""
        point = self._point(model)
        if branch.visit is not None:
            branch.visit(point)
        kinds = {self._language.symbols[s].kind for s in frontier.symbols}
        if branch.refinements < _MAX_REFINEMENTS and kinds & {"ln", "exp", "floor"}:
            from gamecert.prover.refinement import refinements

            for hints in refinements(self._language, frontier.symbols, model, branch.bound):
                truths = [self._hint_truth(h, branch) for h in hints if isinstance(h, Fact | Lemma)]
                if any(truth != TRUE and truth not in branch.background for truth in truths):
                    deeper = replace(branch, refinements=branch.refinements + 1)
                    return self._with_hints(hints, deeper, self._search)
        raise Stuck(point)

    def _integrate(
        self, point: dict[str, Fraction], branch: Branch, spurious: Callable[[], Proof]
    ) -> Proof:
        """Split until one plan of integration fits the whole branch, and then carry it out.

        The solver's point rests on its own values for ln and exp, so it may be `spurious`.
        """
        from gamecert.prover.integrals import plan
        from gamecert.prover.primitives import NotElementary

        integral, *later = branch.integrals
        rest = replace(branch, integrals=tuple(later))
        try:
            planned = plan(integral, point)
        except NotElementary:
            with suppress(Stuck):
                return spurious()
            return self._search(rest)
        conditions = [self._truth(condition, branch) for condition in planned.conditions]
        for condition in conditions:
            if -condition in branch.background:
                return spurious()
            if -condition in self._logic.known:  # Known by propagation, but not yet to the solver.
                return self._search(replace(branch, background=(*branch.background, -condition)))
            if condition not in self._logic.known:
                return self._split(condition, branch)
        background, needs = (*conditions, *branch.background), set[int]()

        def refute(supposed: Sequence[int], bound: Bound) -> list[Step]:
            inner = replace(branch, background=background, bound=bound, refinements=0, visit=None)
            proof = self.refute(supposed, (), inner)
            needs.update(proof.needs)
            return proof.steps

        step, gained = integrate(
            self._language, branch.bound, integral, planned.cuts, planned.pieces, refute
        )
        with self._logic.supposing(gained):
            rest = replace(rest, background=(gained, *background), refinements=0)
            steps, used = self._search(rest)
        return (
            Proof([step, *steps], used - {gained} | needs) if gained in used else Proof(steps, used)
        )
