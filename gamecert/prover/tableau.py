"""Searches the cases of a formula, on the kernel's own propagation, and writes down the proof.

A branch closes when its comparisons conflict. Each conflict is remembered as a lemma, and a case
split that a proof does not use is left out of it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from gamecert.kernel.facts import FACTS
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import Polynomial
from gamecert.kernel.syntax import Expr, show
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.frontier import Reader, assumptions, conflict_assumptions
from gamecert.prover.hints import Fact, Hint, Lemma, Proved, Split, Square
from gamecert.prover.positivity import Refuter
from gamecert.prover.rows import Derivation, Row, Step, Writer, cases, have, row
from gamecert.prover.smt import Smt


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
    roundings: int = 0  # splits of an integer at a point that is not whole
    hinted: bool = False
    settled: frozenset[int] = frozenset()  # known before the first split
    lemmas: dict[int, Proof] = field(default_factory=dict)
    visit: Callable[[dict[str, Fraction]], None] | None = None  # sees each candidate point


class Tableau:
    def __init__(self, language: Language, budget: Budget, fixed: Mapping[str, Fraction]) -> None:
        self.language, self._logic = language, language.logic
        self.budget, self.fixed = budget, fixed
        self.reader, self.smt = Reader(language), Smt(budget)
        self.unproved_hints: list[str] = []

    def prove(self, whole: int, given: Expr, hints: Sequence[Hint], branch: Branch) -> list[Step]:
        """Refute the negation of `whole`. The hints may rely on what is given."""
        truth, branch = self.truth(given, branch), replace(branch, hinted=bool(hints))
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

        def within(branch: Branch) -> Proof:
            with self._logic.supposing(*supposed):
                branch = replace(
                    branch,
                    goal=(*branch.goal, *supposed),
                    integrals=tuple(self.reader.integrals(supposed, branch.bound)),
                    settled=frozenset(self._logic.known),
                    lemmas={},
                )
                steps, needs = self.search(branch)
            for literal, lemma in reversed(branch.lemmas.items()):
                if literal in needs:
                    steps = [have(self.reader.formula(literal), lemma.steps), *steps]
                    needs = needs - {literal} | lemma.needs
            return Proof(steps, needs - fresh)

        return self.with_hints(hints, replace(outer, goal=()), within)

    def with_hints(
        self, hints: Sequence[Hint], branch: Branch, then: Callable[[Branch], Proof]
    ) -> Proof:
        gained: list[tuple[int, Proof]] = []
        with self._logic.supposing():
            for hint in hints:
                if isinstance(hint, Square):
                    root = self.language.term(hint.root, branch.bound)[0]
                    branch = replace(branch, roots=(*branch.roots, root))
                elif isinstance(hint, Split):
                    truth = self.truth(hint.formula, branch)
                    either = self._logic.any_of((truth, -truth))
                    self._logic.assume(either)
                    branch = replace(branch, goal=(*branch.goal, either))
                elif isinstance(hint, Fact | Lemma | Proved):
                    truth = self.hint_truth(hint, branch)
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

    def truth(self, formula: Expr, branch: Branch) -> int:
        return self.language.formula(formula, branch.bound)[0]

    def hint_truth(self, hint: Fact | Lemma | Proved, branch: Branch) -> int:
        formula = FACTS[hint.name](*hint.arguments) if isinstance(hint, Fact) else hint.formula
        return self.truth(formula, branch)

    def _establish(self, hint: Fact | Lemma | Proved, truth: int, branch: Branch) -> Proof | None:
        if isinstance(hint, Fact):
            return Proof([{"rule": "fact", "name": hint.name, "arguments": hint.arguments}], set())
        if isinstance(hint, Proved):
            return Proof(hint.steps, set())
        try:
            steps, needs = self.refute([-truth], hint.hints, replace(branch, visit=None))
        except GaveUp:
            self.budget.spend(0)
            self.unproved_hints.append(show(hint.formula))
            return None
        return Proof([have(hint.formula, steps)], needs)

    def search(self, branch: Branch) -> Proof:
        logic = self._logic
        for literal in branch.lemmas:
            if literal not in logic.known:
                logic.assume(literal)
        if logic.conflict is not None:
            return Proof([], conflict_assumptions(logic, logic.conflict))
        frontier = self.reader.frontier((branch.goal, branch.background), branch.bound)
        self.budget.spend(len(frontier.comparisons) // 100)
        if core := self.smt.linear_core(frontier.comparisons, self.reader.constraint):
            rows = self.rows(core)
            refuter = Refuter(self.smt, self.budget, Writer(self.language))
            return self.closed(refuter.farkas(list(rows)), rows, branch)
        if frontier.split is not None and not branch.integrals:
            return self.split(self.reader.writable(frontier.split), branch)
        from gamecert.prover.leaf import Leaf

        return Leaf(self, frontier, branch).close()

    def rows(self, literals: Sequence[int]) -> dict[Row, tuple[int, ...]]:
        """The rows that the literals give. Two opposite weak inequalities make one equation."""
        weak = {self.reader.constraint(k).polynomial: k for k in literals if k < 0}
        rows: dict[Row, tuple[int, ...]] = {}
        for literal in literals:
            constraint = self.reader.constraint(literal)
            twin = weak.get(-constraint.polynomial) if literal < 0 else None
            if twin is None:
                rows[row(constraint)] = (literal,)
            elif twin < literal:
                rows[row(Constraint("=", constraint.polynomial))] = (literal, twin)
        return rows

    def closed(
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

    def split(self, literal: int, branch: Branch) -> Proof:
        sides = []
        for side in (literal, -literal):
            # A decided comparison may close the branch even if no root needs it.
            atom = (side,) if abs(side) in self.language.atoms else ()
            with self._logic.supposing(side):
                proof = self.search(replace(branch, background=(*branch.background, *atom)))
            if side not in proof.needs:
                return proof
            sides.append(proof)
        (first, first_needs), (second, second_needs) = sides
        needs = first_needs - {literal} | second_needs - {-literal}
        formula = self.reader.formula(literal)
        if formula is None:
            raise GaveUp("an integral could not be evaluated")
        if len(second) > 1 or (second and second[0]["rule"] == "cases"):
            # A long run of cases reads better, and nests less, as a run of lemmas.
            return Proof([have(self.reader.formula(-literal), first), *second], needs)
        return Proof([cases(formula, first, second)], needs)
