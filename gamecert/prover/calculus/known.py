"""Constraints that are known, each with its reason. Only those that a proof uses are written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

from gamecert.kernel.polynomial import ONE, Polynomial, constant, symbol
from gamecert.prover.algebra import Constraint
from gamecert.prover.calculus.terms import Terms
from gamecert.prover.rows import Derivation, Product, Row, Step, Writer, cases, have, row

Multiples = Sequence[tuple[Polynomial, Row]]

_serial = count()


@dataclass(frozen=True, eq=False)
class Known(Row):
    """`reason` gives the steps that make it known, and their premises. A supposition has none."""

    depth: int
    reason: Callable[[], Derivation] | None
    serial: int = field(default_factory=_serial.__next__)

    @property
    def relation(self) -> str:
        return self.constraint.relation

    @property
    def strict(self) -> bool:
        return self.relation == "<"


def times(*factors: Row, by: Fraction | int = 1) -> Product:
    return Product(Fraction(by), factors)


class Block:
    """One list of steps in a certificate, nested `depth` deep."""

    def __init__(self, terms: Terms, depth: int) -> None:
        self.terms, self.depth = terms, depth
        self.writer = Writer(terms.language)

    def known(
        self, relation: str, polynomial: Polynomial, reason: Callable[[], Derivation] | None
    ) -> Known:
        constraint = Constraint(relation, polynomial)
        return Known(constraint, constraint, self.depth, reason)

    def suppose(self, relation: str, polynomial: Polynomial) -> Known:
        return self.known(relation, polynomial, None)

    def follows(
        self,
        relation: str,
        polynomial: Polynomial,
        premises: Iterable[Row] = (),
        steps: Sequence[Step] = (),
    ) -> Known:
        """What the kernel finds by propagation, once the premises are known and the steps taken."""
        return self.known(relation, polynomial, lambda: Derivation([*steps], frozenset(premises)))

    def later(self, relation: str, polynomial: Polynomial, prove: Callable[[], Known]) -> Known:
        """Leave the work of a proof, which cannot fail, until it is needed."""
        return self.known(
            relation, polynomial, lambda: Derivation([], frozenset([self.weak(prove(), relation)]))
        )

    def weak(self, known: Known, relation: str = "<=") -> Known:
        """To the kernel 0 < p and 0 ≤ p are unrelated atoms."""
        if known.strict and relation == "<=":
            return self.derive("<=", known.polynomial, [times(known)])
        return known

    def fact(self, name: str, *arguments: Polynomial) -> Step:
        return {"rule": "fact", "name": name, "arguments": [*map(self.terms.write, arguments)]}

    def refuted(self, goal: Constraint, refute: Callable[[Row], Derivation]) -> Known:
        """An inequality, from a refutation of its negation."""

        def reason() -> Derivation:
            negation = row(goal.negated())
            steps, used = refute(negation)
            return Derivation([have(self.writer.formula(row(goal)), steps)], used - {negation})

        return self.known(*goal, reason)

    def derive(
        self,
        relation: str,
        polynomial: Polynomial,
        products: Sequence[Product] = (),
        multiples: Multiples = (),
        scale: Sequence[Known] = (),
    ) -> Known:
        """The polynomial, times the positive ones in `scale`, is the given sum."""
        if Constraint(relation, polynomial).decided():
            return self.follows(relation, polynomial)
        if relation == "=":
            flipped = [(-multiplier, equation) for multiplier, equation in multiples]
            above = self.derive("<=", polynomial, (), multiples, scale)
            below = self.derive("<=", -polynomial, (), flipped, scale)
            return self.follows("=", polynomial, (above, below))
        if len(products) == 1 and not (multiples or scale or products[0].squares):
            [first, *others] = products[0].factors
            if not others and first.constraint.relation == relation:
                return self.follows(relation, polynomial, [first])  # The atom is the same.

        def refute(negation: Row) -> Derivation:
            summands = map(_without_numbers, (times(negation, *scale), *products))
            needed = [(m, equation) for m, equation in multiples if equation.polynomial.terms]
            return self.writer.combine([p for p in summands if p.weight], needed)

        return self.refuted(Constraint(relation, polynomial), refute)

    def sum(self, *parts: Known | Product, equal: Multiples = ()) -> Known:
        """The sum of some inequalities and of multiples of equations."""
        products = [times(part) if isinstance(part, Known) else part for part in parts]
        polynomial = Polynomial()
        for weight, factors, _ in products:
            term = constant(weight)
            for factor in factors:
                term *= factor.polynomial
            polynomial += term
        for multiplier, equation in equal:
            polynomial += multiplier * equation.polynomial
        relation = "=" if not parts else "<" if any(map(is_strict, products)) else "<="
        return self.derive(relation, polynomial, products, equal)

    def either(self, question: Known, first: Known, second: Known) -> Known:
        """One inequality, known both where `question` is supposed and where its negation is."""
        relation = "<" if first.strict and second.strict else "<="
        goal = Constraint(relation, first.polynomial)
        inner, formula = Block(self.terms, self.depth + 1), self.writer.formula(row(goal))

        def side(known: Known) -> Derivation:
            steps, used = inner.written(inner.weak(known, relation))
            if steps and steps[-1].get("formula") == formula and steps[-1]["rule"] == "have":
                steps[-1:] = steps[-1]["proof"]
            return Derivation(steps, used)

        def refute(_: Row) -> Derivation:
            (if_true, a), (if_false, b) = side(first), side(second)
            return Derivation([cases(self.writer.formula(question), if_true, if_false)], a | b)

        return self.refuted(goal, refute)

    def written(self, *goals: Known) -> Derivation:
        """The steps that make the goals known, and what they need from outside this block."""
        steps: list[Step] = []
        seen: set[Row] = set()
        outside: set[Row] = set()

        def visit(known: Known) -> None:
            seen.add(known)
            if known.depth < self.depth:
                outside.add(known)
            elif known.reason is not None:
                own, used = known.reason()
                premises = (premise for premise in used if isinstance(premise, Known))
                for premise in sorted(premises, key=lambda premise: premise.serial):
                    if premise not in seen:
                        visit(premise)
                steps.extend(step for step in own if step not in steps)

        for goal in goals:
            visit(goal)
        return Derivation(steps, frozenset(outside))

    def exp_positive(self, argument: Polynomial) -> Known:
        step = self.fact("exp_inverse", argument)
        return self.follows("<", self.terms.apply("exp", argument), steps=[step])

    def ln_of_exp(self, argument: Polynomial) -> Known:
        logarithm = self.terms.apply("ln", self.terms.apply("exp", argument))
        return self.follows("=", logarithm - argument, steps=[self.fact("exp_inverse", argument)])

    def ln_product(self, a: Known, b: Known) -> Known:
        """ln(a·b) − ln a − ln b = 0, for positive a and b."""
        x, y = a.polynomial, b.polynomial
        whole, first, second = (self.terms.apply("ln", part) for part in (x * y, x, y))
        return self.follows("=", whole - first - second, (a, b), [self.fact("ln_product", x, y)])

    def increasing(
        self,
        kind: str,
        a: Polynomial,
        b: Polynomial,
        gap: Known,
        positive: Sequence[Known] = (),
        converse: bool = False,
    ) -> Known:
        """From b − a to f(b) − f(a), where f is exp or ln, or with `converse` the other way."""
        orders = {"<": [(a, b)], "<=": [(b, a)], "=": [(a, b), (b, a)]}[gap.relation]
        rise = b - a if converse else self.terms.apply(kind, b) - self.terms.apply(kind, a)
        steps = [self.fact(f"{kind}_increasing", *pair) for pair in orders]
        return self.follows(gap.relation, rise, (gap, *positive), steps)

    def reciprocal(self, number: int, sign: Known) -> Known:
        """b·(1/b) − 1 = 0, given that b or −b is positive."""
        return self.follows("=", symbol(number) * self.terms.argument(number) - ONE, [sign])

    def root(self, number: int, radicand: Known) -> tuple[Known, Known]:
        """0 ≤ √a and (√a)² − a = 0, given that a is not negative."""
        premises, value = [self.weak(radicand)], symbol(number)
        square = self.follows("=", value * value - radicand.polynomial, premises)
        return self.follows("<=", value, premises), square


def is_strict(term: Product) -> bool:
    return not term.squares and all(f.constraint.relation == "<" for f in term.factors)


def _without_numbers(term: Product) -> Product:
    weight, factors = term.weight, []
    for factor in term.factors:
        if factor.constraint.decided():
            weight *= factor.polynomial.value() or 0
        else:
            factors.append(factor)
    return Product(weight, factors, term.squares)
