"""Hands the case that a model is in to the prover for real numbers, which knows ln and exp."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gamecert.kernel.binders import FALSITY, QUANTIFIERS, implies, whole
from gamecert.kernel.deduction import Abstraction, is_unknown
from gamecert.kernel.reading import Rejected
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import coefficients, symbols_of
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.hints import Square
from gamecert.prover.induction.facts import Fact, Leaf, have, refutation, suppose
from gamecert.prover.induction.formulas import pushed, replaced, subterms
from gamecert.prover.induction.query import Query
from gamecert.prover.induction.rewriting import is_formula, unknowns
from gamecert.prover.induction.solver import Model
from gamecert.prover.rows import Step

_MAX_CASES = 8
_SHARE = 0.4


class Case:
    """The comparisons that make a query's facts true in a model."""

    def __init__(self, query: Query, model: Model, denied: Fact) -> None:
        self._space, self._normal, self._model = query.space, query.space.normal, model
        self._goal = list(self._comparisons(denied.formula, 1))
        facts = (fact for fact in query.facts if not query.is_routine(fact))
        found = [
            c
            for fact in facts
            for c in self._comparisons(fact.formula, 1)
            if not _is_incidental(c, fact.step.get("rule"))
        ]
        others = {self._normal.literal(c): c for c in reversed(found) if c not in self._goal}
        self._names: dict[Expr, Expr] = {}
        self._others = []
        for literal, comparison in reversed(others.items()):
            if self._is_definition(comparison):
                self._names[comparison[1]] = comparison[2]
            elif abs(literal) != 1:
                self._others.append(comparison)

    def refutation(self, squares: Sequence[Expr]) -> Fact | None:
        """Try with only what speaks of the goal's own unknowns, and then of those nearby."""
        near = set().union(*map(self._unknowns, self._goal))
        tried = None
        for narrowly in True, False, False:
            chosen = [c for c in self._others if self._unknowns(c) <= near]
            chosen = self._opposed(chosen, narrowly)
            if chosen != tried and (fact := self._refuted(chosen, squares)):
                return fact
            tried = chosen
            linked = (self._unknowns(c) for c in self._others if not self._about_indices(c))
            near = near.union(*(names for names in linked if names & near))
        return None

    def _opposed(self, chosen: list[Expr], narrowly: bool) -> list[Expr]:
        """Less the bounds that nothing opposes and, narrowly, those on the goal's own side."""
        goal = [self._sides(comparison) for comparison in self._goal]
        sides = {comparison: self._sides(comparison) for comparison in chosen}
        while True:
            every = Counter(side for some in (*goal, *sides.values()) for side in some)
            idle = {(s, sign) for s, sign in every if not (every[s, -sign] or every[s, 0])}
            idle |= {(s, 0) for s, _ in every if sum(every[s, k] for k in (-1, 0, 1)) == 1}
            if narrowly:
                idle |= {(s, k) for some in goal for s, k in some if k and not every[s, 0]}
            kept = {c: some for c, some in sides.items() if not some & idle}
            if len(kept) == len(sides):
                return list(kept)
            sides = kept

    def _sides(self, comparison: Expr) -> set[tuple[int, int]]:
        """Each symbol in it, with 1 if it is bounded below, -1 if above, and otherwise 0."""
        normal, form = self._normal, pushed(comparison)
        for name, term in self._names.items():
            form = replaced(form, name, term)
        relation, left, right = form[1] if form[0] == "not" else form
        gap, sides = normal.value(("-", right, left)), set[tuple[int, int]]()
        for s in symbols_of([gap]):
            expr, parts = normal.symbols[s].expr, coefficients(gap, s)
            slope = (parts[1].value() if len(parts) == 2 and relation != "=" else None) or 0
            if is_unknown(expr) and expr not in self._names:
                sides.add((s, (slope > 0) - (slope < 0)))
            else:
                within = unknowns(self._names.get(expr, expr))
                inner = (normal.value(x) for x in within if not is_formula(x))
                sides |= {(x, 0) for x in symbols_of(inner)}
        return {(s, 0 if (s, 0) in sides else sign) for s, sign in sides}

    def _refuted(self, chosen: list[Expr], squares: Sequence[Expr]) -> Fact | None:
        """It is proved again from what it needed, so that it rules out the like cases too."""
        idle: list[Expr] = []

        def leaf(abstraction: Abstraction, budget: Budget) -> list[Step]:
            usable = (r for r in squares if all(x in abstraction.unknowns for x in unknowns(r)))
            hints = [Square(abstraction.abstract(root)) for root in usable]
            steps, unused = refutation(abstraction, budget, hints)
            idle[:] = (c for c in chosen if abstraction.abstract(c) in unused)
            return steps

        fact = self._proved(chosen, leaf)
        needed = [comparison for comparison in chosen if comparison not in idle]
        return (fact and idle and self._proved(needed, leaf)) or fact

    def _proved(self, chosen: list[Expr], leaf: Leaf) -> Fact | None:
        cases = [suppose(comparison) for comparison in [*chosen, *self._goal[:-1]]]
        naming = [suppose(("=", name, term)) for name, term in self._names.items()]
        formulas = [*chosen, *self._goal]
        equations = self._space.rewriter.support(formulas, naming)
        fact = have(
            ("not", self._goal[-1]) if self._goal else FALSITY, [*equations, *cases], leaf=leaf
        )
        try:
            fact.find_steps(self._space.budget.share(_SHARE))
        except (GaveUp, Rejected, RecursionError):
            self._space.budget.spend(0)
            return None
        return have(implies(list(fact.supposed), fact.formula), [fact], map(suppose, fact.supposed))

    def _about_indices(self, comparison: Expr) -> bool:
        return all(name in self._space.axioms.witnesses for name in self._unknowns(comparison))

    def _is_definition(self, comparison: Expr) -> bool:
        if comparison[0] != "=" or not is_unknown(name := comparison[1]):
            return False
        fresh = name not in self._names and name not in self._normal.rewrites
        return fresh and name not in self._unknowns(comparison[2])

    def _unknowns(self, expr: Expr) -> set[Expr]:
        found: set[Expr] = set()
        for unknown in unknowns(expr):
            rewrite = self._normal.rewrites.get(unknown)
            stands_for = rewrite.result if rewrite else self._names.get(unknown)
            found |= {unknown} if stands_for is None else self._unknowns(stands_for)
        return found

    def _comparisons(self, formula: Expr, sign: int) -> Iterator[Expr]:
        operator, *operands = formula
        if operator == "not":
            yield from self._comparisons(operands[0], -sign)
        elif operator in ("and", "or"):
            if (operator == "and") != (sign > 0):
                true = (f for f in operands if self._model.holds(sign * self._normal.literal(f)))
                operands = list(true)[-1:]
            for operand in operands:
                yield from self._comparisons(operand, sign)
        elif operator in QUANTIFIERS:
            if rewrite := self._normal.rewrites.get(formula):
                yield from self._comparisons(rewrite.result, sign)
        elif formula != whole(formula[2]):
            yield formula if sign > 0 else ("not", formula)


def _is_incidental(comparison: Expr, rule: str | None) -> bool:
    """Whether it is just the way in which a model meets an axiom."""
    if rule == "integer":
        return any(expr[0] == "floor" for expr in subterms(comparison))
    return rule == "congruence" and comparison[0] == "not"


def refute_cases(query: Query, denied: Fact, squares: Sequence[Expr]) -> None:
    """Raises `Conflict` if every case is ruled out."""
    for _ in range(_MAX_CASES):
        model = query.model
        fact = model and Case(query, model, denied).refutation(squares)
        if not fact:
            return
        query.facts[fact] = None
        query.check()
        query.check("smt")
