"""Proofs as trees of facts, and the kernel's steps for them.

A derived fact carries its own proof. It is written only if it is used, and as early as it can be.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import sum_expr
from gamecert.prover.rows import Step, cases, have
from gamecert.prover.sos.ring import Poly, Powers, content, terms

_serial = count()


@dataclass(frozen=True, eq=False)
class Fact:
    """0 < polynomial, 0 ≤ polynomial or 0 = polynomial. One without a proof is assumed."""

    relation: str
    polynomial: Poly
    proof: "Proof | None" = None
    denial: frozenset["Fact"] = frozenset()  # what the proof supposes for a contradiction
    serial: int = field(default_factory=_serial.__next__)

    @property
    def strict(self) -> bool:
        return self.relation == "<"

    def negated(self) -> "Fact":
        return Fact("<=" if self.strict else "<", -self.polynomial)

    def premises(self) -> frozenset["Fact"]:
        return frozenset([self]) if self.proof is None else self.proof.premises - self.denial


class Term(NamedTuple):
    """A positive weight, times powers of inequalities, times squares."""

    weight: Any
    factors: Sequence[tuple[Fact, int]] = ()
    roots: Sequence[Poly] = ()

    @property
    def strict(self) -> bool:
        return not self.roots and all(fact.strict for fact, _ in self.factors)

    def times(self, other: "Term") -> "Term":
        return Term(
            self.weight * other.weight, (*self.factors, *other.factors), (*self.roots, *other.roots)
        )

    def power(self, exponent: int) -> "Term":
        factors = [(fact, power * exponent) for fact, power in self.factors if exponent]
        return Term(self.weight**exponent, factors, [*self.roots] * exponent)

    def value(self) -> Poly:
        result = self.weight
        for fact, power in self.factors:
            result *= fact.polynomial**power
        for root in self.roots:
            result *= root**2
        return result


Multiple: TypeAlias = tuple[Poly, Fact]
"""Any polynomial times an equation."""


class Proof:
    """A contradiction: a sum that is both zero and positive, or two cases."""

    def __init__(
        self,
        terms: Sequence[Term] = (),
        multiples: Sequence[Multiple] = (),
        sides: Sequence[tuple[Fact, "Proof"]] = (),
    ) -> None:
        self.terms, self.sides = terms, sides
        self.multiples = [(q, equation) for q, equation in multiples if q != 0]
        cited = {fact for term in terms for fact, _ in term.factors}
        cited.update(equation for _, equation in self.multiples)
        self.premises: frozenset[Fact] = frozenset().union(
            *(fact.premises() for fact in cited), *(p.premises - {fact} for fact, p in sides)
        )
        self.lemmas: frozenset[Fact] = frozenset().union(
            *({fact} | fact.proof.lemmas for fact in cited if fact.proof),
            *(proof.lemmas for _, proof in sides),
        )


def once(*facts: Fact, weight: Any = 1) -> Term:
    return Term(weight, [(fact, 1) for fact in facts])


def either(question: Fact, refute: Callable[[Fact], Proof | None]) -> Proof | None:
    """Refute both the fact and its negation. A side that is not needed is dropped."""
    sides = []
    for supposed in (question, question.negated()):
        proof = refute(supposed)
        if proof is None or supposed not in proof.premises:
            return proof
        sides.append((supposed, proof))
    return Proof(sides=sides)


def lemma(relation: str, polynomial: Poly, refute: Callable[[Fact], Proof | None]) -> Fact | None:
    """The fact, if `refute` can refute each way in which it may be false."""
    if relation != "=":
        denial = Fact(relation, polynomial).negated()
        proof = refute(denial)
        return Fact(relation, polynomial, proof, frozenset([denial])) if proof else None
    above, below = Fact("<", polynomial), Fact("<", -polynomial)
    if not (first := refute(above)) or not (second := refute(below)):
        return None
    both = Proof(sides=[(above, first), (below, second)])
    return Fact("=", polynomial, both)


def surely(relation: str, polynomial: Poly, refute: Callable[[Fact], Proof]) -> Fact:
    """A lemma whose proof cannot fail."""
    fact = lemma(relation, polynomial, refute)
    assert fact is not None
    return fact


def consequence(
    relation: str, polynomial: Poly, terms: Sequence[Term], multiples: Sequence[Multiple] = ()
) -> Fact:
    """The fact whose polynomial is this sum. If it is strict, so must one of the terms be."""

    def refute(denial: Fact) -> Proof:
        sign = -1 if relation == "=" and denial.polynomial == polynomial else 1
        return Proof([once(denial), *terms], [(sign * q, equation) for q, equation in multiples])

    return surely(relation, polynomial, refute)


def squeezed(above: Fact, below: Fact) -> Fact:
    """The equation that two opposite inequalities make."""

    def refute(nonzero: Fact) -> Proof:
        bound = below if nonzero.polynomial == above.polynomial else above
        return Proof(
            [
                once(nonzero),
                once(bound, weight=content(above.polynomial) / content(bound.polynomial)),
            ]
        )

    return surely("=", above.polynomial, refute)


def summed(parts: Sequence[Term], total: Poly | None = None) -> Fact:
    relation = "<" if any(part.strict for part in parts) else "<="
    total = sum(part.value() for part in parts) if total is None else total
    return consequence(relation, total, parts)


class Scribe:
    """Writes a proof as the kernel's steps. Variable k of the ring stands for `names[k]`."""

    def __init__(self, names: Sequence[Expr]) -> None:
        self._names = names
        self._formulas: dict[Fact, Expr] = {}
        self._exprs: dict[str, Expr] = {}

    def steps(self, proof: Proof, assumed: Iterable[Fact]) -> list[Step]:
        known, steps = set(assumed), []
        for fact in sorted(proof.lemmas - known, key=lambda fact: fact.serial):
            if fact.proof and fact.premises() <= known:
                steps.append(have(self._formula(fact), self.steps(fact.proof, known | fact.denial)))
                known.add(fact)
        if not proof.sides:
            return [*steps, self._combine(proof)]
        branches = [self.steps(side, known | {fact}) for fact, side in proof.sides]
        return [*steps, cases(self._formula(proof.sides[0][0]), *branches)]

    def _combine(self, proof: Proof) -> Step:
        strict = next(term for term in proof.terms if term.strict)
        return {
            "rule": "combine",
            "products": [self._product(term, term is strict) for term in proof.terms],
            "equations": [
                {"multiplier": self.expr(multiplier), "equation": self._formula(equation)}
                for multiplier, equation in proof.multiples
            ],
        }

    def _product(self, term: Term, strict: bool) -> Step:
        """Powers are shorter as squares, but the kernel takes no square for positive."""
        factors, squares = [], [self.expr(root) for root in term.roots]
        for fact, power in sorted(term.factors, key=lambda factor: len(factor[0].polynomial)):
            half = 0 if strict else power // 2
            factors += [self._formula(fact)] * (power - 2 * half)
            if half:
                root = self.expr(fact.polynomial)
                squares.append(root if half == 1 else ("^", root, str(half)))
        return {"weight": str(term.weight), "factors": factors, "squares": squares}

    def expr(self, polynomial: Poly) -> Expr:
        if (key := str(polynomial)) not in self._exprs:
            self._exprs[key] = self._sum(terms(polynomial))
        return self._exprs[key]

    def _sum(self, summands: Iterable[tuple[Powers, Any]]) -> Expr:
        return sum_expr(
            (value, [(self._names[v], n) for v, n in enumerate(powers) if n][::-1])
            for powers, value in reversed(list(summands))
        )

    def _formula(self, fact: Fact) -> Expr:
        """As a person would write it, with no negative coefficient."""
        if fact not in self._formulas:
            summands = terms(fact.polynomial)
            left = self._sum((m, -c) for m, c in summands if c < 0)
            right = self._sum((m, c) for m, c in summands if c > 0)
            self._formulas[fact] = fact.relation, left, right
        return self._formulas[fact]
