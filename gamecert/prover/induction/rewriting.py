"""Justifies normal forms to the kernel, which compares applications and folds as written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from gamecert.kernel.binders import QUANTIFIERS, implies, substitute
from gamecert.kernel.deduction import is_unknown
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.facts import Axioms, Fact, Leaf, Theorem, by_tableau, have
from gamecert.prover.induction.normal import Normal


class Rewriter:
    def __init__(
        self, normal: Normal, axioms: Axioms, first: list[Fact], library: Mapping[str, Theorem]
    ) -> None:
        self._normal, self._axioms, self._library = normal, axioms, library
        self._first = {fact.formula: fact for fact in first}
        self._reasons: dict[Expr, list[Fact]] = {}

    def have(
        self,
        formula: Expr,
        facts: Sequence[Fact],
        dropping: Iterable[Fact] = (),
        leaf: Leaf = by_tableau,
    ) -> Fact:
        """A consequence of the facts once all is in normal form."""
        equations = self.support([formula, *(fact.formula for fact in facts)])
        return have(formula, [*equations, *facts], dropping, leaf)

    def support(self, exprs: Iterable[Expr], naming: Sequence[Fact] = ()) -> list[Fact]:
        """The equations that put expressions in normal form, each after those that it mentions.

        The kernel takes them as names for their right sides, and so it does those in `naming`.
        """
        named = {fact.formula[1]: [fact] for fact in naming}
        seen: set[Expr] = set()
        equations: list[Fact] = []
        others: list[Fact] = []

        def visit(expr: Expr) -> None:
            for unknown in unknowns(expr):
                if unknown in seen:
                    continue
                seen.add(unknown)
                reasons = self._reason(unknown) or named.get(unknown, [])
                if reasons and is_formula(unknown):
                    others.extend(reasons)
                    visit(reasons[0].formula)
                elif reasons:
                    visit(reasons[0].formula[2])
                    equations.extend(reasons)

        for expr in exprs:
            visit(expr)
        return [*equations, *others]

    def unrolled(self, application: Expr, before: Expr | None) -> tuple[Expr, list[Fact]]:
        """A recursion's equation for the step from `before`, or for 0, and its sources."""
        formulas = self._normal.unrolled(application, before)
        terms = application[3:] if before is None else [before, *application[3:]]
        instances = map(self._axioms.instance, formulas, terms)
        return formulas[-1], [self._first[formulas[0]], *instances]

    def throughout(self, formula: Expr) -> Fact:
        """An `all` whose body is true by its normal form."""
        witness = self._axioms.witness(formula)[1]
        return have(formula, [*self.support([witness.formula[2]]), witness])

    def _reason(self, expr: Expr) -> list[Fact]:
        if expr not in self._reasons:
            (self._normal.literal if is_formula(expr) else self._normal.value)(expr)
            self._reasons[expr] = self._derived(expr) if expr in self._normal.rewrites else []
        return self._reasons[expr]

    def _derived(self, expr: Expr) -> list[Fact]:
        normal, axioms = self._normal, self._axioms
        reason, result = normal.rewrites[expr]
        if reason == "same":
            return [(self._equivalent if is_formula(expr) else self._same)(expr, result)]
        if reason == "recursion":
            steps = normal.value(expr[2]).value()
            equation, facts = self.unrolled(expr, str(steps - 1) if steps else None)
            equation = equation[-1] if steps else equation
            found = have(equation, facts)
            return [found] if equation[1] == expr else [found, self._same(expr, equation[1])]
        if reason == "linear":
            _, (_, a, f), (_, b, g) = result
            values = {"low": expr[2], "high": expr[3], "a": a, "b": b}
            bodies = {x: ((s[1],), s[4]) for x, s in (("h", expr), ("f", f), ("g", g))}
            linearity = self._library["linearity"]
            use = linearity.use(values, bodies)
            premise = substitute(linearity.sentence.hypotheses[0], values, bodies)
            return [have(("=", expr, result), [use, self.throughout(premise)])]
        axiom = axioms.unfold(expr, normal.simplified(("-", expr[3], "1")))
        if is_formula(expr) and reason == "last":
            return [axiom]
        # What an `unfold` says of an empty range is the consequence of its first half.
        formula = axiom.formula[1][-1] if reason == "empty" else ("=", expr, result)
        return [have(formula, [*self.support(expr[2:4]), axiom])]

    def _equivalent(self, formula: Expr, other: Expr) -> Fact:
        """Each holds at the point where the other would fail."""
        pair, facts = (formula, other[1] if other[0] == "not" else other), []
        for one, another in pair, pair[::-1]:
            name, axiom = self._axioms.witness(one)
            facts += [axiom, self._axioms.instance(another, name)]
        parts = [part for expr in pair for part in expr[2:-1]]
        parts += [part for fact in facts for part in fact.formula[2:]]
        both = "and", implies([formula], other), implies([other], formula)
        return have(both, [*self.support(parts), *facts])

    def _same(self, left: Expr, right: Expr) -> Fact:
        axiom = self._axioms.congruence(left, right)
        conditions = [negated[1] for negated in axiom.formula[1:-1]]
        bodies = [] if left[0] == "apply" else [self.throughout(conditions.pop())]
        return have(("=", left, right), [*self.support(conditions), axiom, *bodies])


def is_formula(unknown: Expr) -> bool:
    return not isinstance(unknown, str) and unknown[0] in QUANTIFIERS


def unknowns(expr: Expr) -> Iterator[Expr]:
    """The outermost variables, applications, folds and quantified formulas."""
    if is_unknown(expr):
        yield expr
    elif not isinstance(expr, str):
        for operand in expr[1:]:
            yield from unknowns(operand)
