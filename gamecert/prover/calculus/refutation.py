"""Refutes the rows of one case, by proving that one of them is false where the others hold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count, islice

from flint import ctx

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import ONE, symbol
from gamecert.kernel.reading import Rejected
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.hypotheses import eliminate, resolved, restated
from gamecert.prover.calculus.known import Block, Known
from gamecert.prover.calculus.samples import PRECISION
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.signs import search
from gamecert.prover.calculus.terms import Terms
from gamecert.prover.rows import Derivation, Row

_DEPTH, _SIDE_DEPTH = 10, 3
_MAX_TARGETS = 5


def refute(
    language: Language, bound: Bound, rows: Sequence[Row], budget: Budget, width: int
) -> Derivation | None:
    """The rows that are likeliest to be the negated goal come first."""
    terms = Terms(language, (*bound, *_unused_names(language, bound)))
    effort = Effort(search, budget, width, _DEPTH)
    axioms, outside = _axioms(terms, rows), Block(terms, -1)
    originals = {outside.suppose(*row.cited): row for row in rows if row.cited not in axioms}
    root = Scope(terms, 0, [], None, replace(effort, width=1, depth=_SIDE_DEPTH).prove)
    equations = eliminate(root, [known for known in originals if known.relation == "="])
    given = [*(known for known in originals if known.relation != "="), *equations]

    def interest(known: Known) -> int:
        kinds = {
            terms.kind(s) for s in terms.symbols(known.polynomial, resolved(root, known.polynomial))
        }
        return 2 if kinds & {"exp", "ln"} else 1 if kinds - {"variable"} else 0

    targets = sorted(filter(interest, given), key=interest, reverse=True) or given[:1]
    with ctx.workprec(PRECISION):
        for target in targets[:_MAX_TARGETS]:
            try:
                scope = restated(root, [known for known in given if known is not target])
                found = _contrary(effort, scope, target)
            except GaveUp:
                budget.spend(0)
                continue
            if found:
                steps, used = root.written(found, target)
                return Derivation(steps, frozenset(originals[k] for k in originals if k in used))
    return None


def _axioms(terms: Terms, rows: Sequence[Row]) -> set[Constraint]:
    """Those of roots and inverses, which the normal form brings in by itself."""
    found = []
    for s in terms.symbols(*(row.cited.polynomial for row in rows)):
        if terms.kind(s) in ("sqrt", "inverse"):
            x, argument = symbol(s), terms.argument(s)
            law = x * x - argument if terms.kind(s) == "sqrt" else x * argument - ONE
            found += [("=", law.scaled()), ("=", -law.scaled())]
            found += [("<=", x)] if terms.kind(s) == "sqrt" else []
    return {Constraint(*entry) for entry in found}


def _contrary(effort: Effort, scope: Scope, target: Known) -> Known | None:
    if target.relation == "=":
        sides = (effort.prove(scope, p, True) for p in (target.polynomial, -target.polynomial))
        return next(filter(None, sides), None)
    relation, polynomial = target.constraint.negated()
    found = effort.prove(scope, polynomial, relation == "<")
    return found and scope.weak(found, relation)


def _unused_names(language: Language, bound: Bound) -> list[str]:
    """For the variables of nested derivatives."""
    taken = {s.expr[1] for s in language.symbols if s.kind == "integral"}

    def free(name: str) -> bool:
        try:
            language.binding(name, bound)
        except Rejected:
            return False
        return name not in taken

    names = chain("uvwzs", (f"u{k}" for k in count(1)))
    *nested, spare = islice(filter(free, names), 4 * _DEPTH)
    return [*reversed(nested), spare]
