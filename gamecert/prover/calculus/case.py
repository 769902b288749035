"""Where the tableau hands a case over to calculus."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count, islice

from flint import arb, ctx

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import ONE, Polynomial, symbol
from gamecert.kernel.reading import Rejected
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.calculus import samples
from gamecert.prover.calculus.effort import Effort
from gamecert.prover.calculus.enclosures import rounded
from gamecert.prover.calculus.hypotheses import eliminate, resolved, restated
from gamecert.prover.calculus.known import Block, Known
from gamecert.prover.calculus.scope import Scope
from gamecert.prover.calculus.signs import search
from gamecert.prover.calculus.terms import Terms
from gamecert.prover.rows import Derivation, Row

_DEPTH, _SIDE_DEPTH = 10, 3
_MAX_TARGETS = 5
_FALSE = 3
_SHARE = 0.7


class Case:
    """Rows that are supposed together. Those likeliest to be the negated goal come first."""

    def __init__(
        self, language: Language, bound: Bound, rows: Sequence[Row], budget: Budget
    ) -> None:
        self._terms = terms = Terms(language, (*bound, *_unused_names(language, bound)))
        self._budget, axioms, outside = budget, _axioms(terms, rows), Block(terms, -1)
        self._rows = {outside.suppose(*row.cited): row for row in rows if row.cited not in axioms}
        self._nesting = 0
        self._root = Scope(terms, 0, [], None, self._on_the_side)
        self._given = eliminate(self._root, list(self._rows))

    def _on_the_side(self, scope: Scope, term: Polynomial, strict: bool) -> Known | None:
        """A condition such as the sign of a divisor. Those that it needs in turn get less."""
        effort = Effort(search, self._budget, 1, max(_SIDE_DEPTH - self._nesting, 0))
        self._nesting += 1
        try:
            return effort.prove(scope, term, strict)
        finally:
            self._nesting -= 1

    def refute(self, width: int) -> Derivation | None:
        """Prove that one row is false where the others hold."""
        with ctx.workprec(samples.PRECISION):
            interest = {known: self._interest(known) for known in self._given}
            given = [known for known in self._given if interest[known] >= 0]
            targets = sorted(filter(interest.get, given), key=interest.__getitem__, reverse=True)
            for target in (targets := targets[:_MAX_TARGETS] or given[:1]):
                budget = self._budget.share(1 if target is targets[-1] else _SHARE)
                effort = Effort(search, budget, width, _DEPTH)
                others = [k for k in given if k is not target and interest[target] < _FALSE]
                try:
                    scope = restated(self._root, others)
                    if not scope.points(resolved(scope, target.polynomial)):
                        # Some other row has no value here, as a root of a negative has none.
                        scope = restated(self._root, [k for k in others if not interest[k]])
                    found = _contrary(effort, scope, target)
                except GaveUp:
                    self._budget.spend(0)
                    continue
                if found:
                    steps, used = self._root.written(found, target)
                    return Derivation(
                        steps, frozenset(r for k, r in self._rows.items() if k in used)
                    )
        return None

    def _interest(self, known: Known) -> int:
        """How likely the row is to be the false one. Below 0, it is true and says nothing."""
        terms, term = self._terms, resolved(self._root, known.polynomial)
        if not terms.variables(term) and (sign := samples.sign(samples.value(terms, term, {}))):
            return -1 if sign > 0 and known.relation != "=" else _FALSE
        kinds = {terms.kind(s) for s in terms.symbols(known.polynomial, term)}
        return 2 if kinds & {"exp", "ln", "sqrt"} else 1 if kinds - {"variable"} else 0

    def example(self) -> dict[int, Fraction] | None:
        """Nearly a point at which the rows are true of the real exp, ln and roots."""
        terms = self._terms
        with ctx.workprec(samples.PRECISION):
            plain = [
                self._root.suppose(known.relation, resolved(self._root, known.polynomial))
                for known in self._given
            ]
            plain = [k for k in plain if k.constraint.decided() is not True]
            polynomials = [known.polynomial for known in plain]
            points = self._root.view(plain).points(*polynomials)
            for point in sorted(points, key=lambda p: sum(abs(float(v)) for v in p.values())):
                found = (samples.value(terms, polynomial, point) for polynomial in polynomials)
                if all(v > 0 for v in found) and all(k.relation != "=" for k in plain):
                    variables = terms.variables(*(known.polynomial for known in self._rows))
                    at = (resolved(self._root, symbol(x)) for x in variables)
                    values = [samples.value(terms, term, point) for term in at]
                    if all(v.is_finite() for v in values):
                        return dict(zip(variables, map(_short, values), strict=True))
        return None


def _short(value: arb) -> Fraction:
    return rounded(samples.fraction(value), 1, 12)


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
