"""Signs that can be read off a polynomial's terms or factors, with no search."""

from collections.abc import Sequence

from gamecert.prover.sos.proofs import Fact, Proof, Term, lemma, once, squeezed, summed, surely
from gamecert.prover.sos.ring import Poly, content, primitive, variables_of

_MAX_BOUND = 12
"""The most terms of an inequality that is read as a bound on a variable."""


class Signs:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._facts = facts
        inequalities = sorted((f for f in facts if f.relation != "="), key=lambda f: f.strict)
        self._known = {str(primitive(f.polynomial)): f for f in inequalities}
        self.of_variable = {
            variables_of(f.polynomial)[0]: f
            for f in inequalities
            if len(f.polynomial) == 1 and f.polynomial.total_degree() == 1
        }

    def contradiction(self) -> Proof | None:
        """A fact whose terms all have the wrong sign."""
        for fact in self._facts:
            for sign in (1, -1) if fact.relation == "=" else (1,):
                parts = self.termwise(-sign * fact.polynomial)
                if parts is not None and (fact.strict or any(part.strict for part in parts)):
                    if fact.relation == "=":
                        return Proof(parts, [(fact.polynomial.context().constant(sign), fact)])
                    return Proof([once(fact), *parts])
        return None

    def implied(self) -> list[Fact]:
        """New signs of variables, each from a bound such as 1 ≤ x, or x² ≤ y."""
        found: dict[int, Fact] = {}
        for fact in self._facts:
            p = fact.polynomial
            if fact.relation != "=" and 1 < len(p) <= _MAX_BOUND:
                for variable in set(variables_of(p)) - self.of_variable.keys() - found.keys():
                    term = p.derivative(variable) * p.context().gen(variable)
                    if term.total_degree() == 1 and (parts := self.termwise(term - p)):
                        found[variable] = summed([once(fact), *parts])
        return list(found.values())

    def termwise(self, polynomial: Poly) -> list[Term] | None:
        """The polynomial's terms, if none can be negative."""
        found, gens = [], polynomial.context().gens()
        for powers, weight in zip(polynomial.monoms(), polynomial.coeffs(), strict=True):
            factors, roots = [], []
            for variable, power in enumerate(map(int, powers)):
                if power and (sign := self.of_variable.get(variable)):
                    factors.append((sign, power))
                    weight /= sign.polynomial.leading_coefficient() ** power
                elif power % 2:
                    return None
                elif power:
                    roots.append(gens[variable] ** (power // 2))
            if weight < 0:
                return None
            found.append(Term(weight, factors, roots))
        return found

    def nonnegative(self, polynomial: Poly) -> Term | None:
        """The polynomial as a product that cannot be negative; a strict one, if that is plain."""
        if polynomial.is_constant():
            return Term(polynomial.leading_coefficient()) if _positive(polynomial) else None
        whole = self._single(polynomial)
        if whole and whole.strict:
            return whole
        weight, factors = polynomial.factor()
        product = Term(weight)
        for factor, power in factors:
            if part := self._single(factor) or self._single(-factor):
                weight = (part.weight if part.value() == factor else -part.weight) ** power
                product = product.times(Term(weight, [(f, k * power) for f, k in part.factors]))
            elif power % 2:
                return whole
            else:
                product = product.times(Term(1, (), [factor ** (power // 2)]))
        return product if product.weight > 0 and (product.strict or not whole) else whole

    def size(self, polynomial: Poly) -> Term | None:
        """The polynomial's absolute value, if its sign is plain."""
        return self.nonnegative(polynomial) or self.nonnegative(-polynomial)

    def zero(self, polynomial: Poly) -> bool:
        equations = (fact.polynomial for fact in self._facts if fact.relation == "=")
        return any((polynomial % equation).is_zero() for equation in equations)

    def squeezed(self) -> list[Fact] | None:
        """The facts with an equation in place of two opposite inequalities, if there are such."""
        for fact in self._facts:
            other = fact.relation == "<=" and self._known.get(str(-primitive(fact.polynomial)))
            if other and other in self._facts and not other.strict:
                rest = [known for known in self._facts if known not in (fact, other)]
                return [*rest, squeezed(fact, other)]
        return None

    def nonzero(self, slope: Poly, equation: Fact, variable: int) -> Term | None:
        """The size of an equation's slope, if its sign is known and it cannot be zero."""
        size = self.size(slope)
        if size is None or size.strict:
            return size
        x = slope.context().gen(variable)
        rest = equation.polynomial - slope * x
        if rest.is_zero() or not rest.is_constant():
            return None
        # (slope·x)² = rest², which is positive.
        parts = [Term(rest.leading_coefficient() ** 2)]
        multiples = [(slope * x - rest, equation)]
        fact = lemma(
            "<",
            size.value(),
            lambda no: Proof([*parts, size.times(Term(1, [(no, 1)], [x]))], multiples),
        )
        return once(fact) if fact else None

    def _single(self, polynomial: Poly) -> Term | None:
        """A multiple of one fact, known or derived."""
        key = str(primitive(polynomial))
        fact = self._known.get(key)
        parts = None if fact and fact.strict else self.termwise(polynomial)
        if parts and (not fact or any(part.strict for part in parts)):
            fact = self._known[key] = summed(parts)
        return once(fact, weight=content(polynomial) / content(fact.polynomial)) if fact else None

    def without_factors(self, fact: Fact) -> list[Fact]:
        """The fact without the factors whose signs are known, and that those are not zero."""
        if fact.polynomial.total_degree() < 2:
            return [fact]
        known, rest = Term(1), fact.polynomial
        factors = [(factor, int(power)) for factor, power in fact.polynomial.factor()[1]]
        if len(factors) == 1 and factors[0][1] == 1:
            return [fact]
        if len(factors) == 1 and fact.relation == "=":
            return [_base(fact, *factors[0])]
        if len(factors) == 1 and fact.relation == "<=" and factors[0][1] % 2 == 0:
            weight = (-fact.polynomial / factors[0][0] ** factors[0][1]).leading_coefficient()
            if weight > 0:
                square = Term(weight, (), [factors[0][0] ** (factors[0][1] // 2)])
                return [squeezed(summed([square]), fact)]
        for factor, power in factors:
            size = self.size(factor)
            part = (
                size.power(power) if size else Term(1, (), [factor ** (power // 2)] * (power > 1))
            )
            if part.strict or fact.strict:
                known, rest = known.times(part), rest / part.value()
        if rest == fact.polynomial or (rest.is_constant() and _positive(rest) and known.roots):
            return [fact]
        scale = content(rest)
        sharpened = [_nonzero(fact, factor) for factor, _ in known.factors if not factor.strict]
        return [_quotient(fact, known.times(Term(scale)), rest / scale), *sharpened]


def _base(equation: Fact, base: Poly, power: int) -> Fact:
    """What has a power that is zero is zero."""

    def refute(nonzero: Fact) -> Proof:
        positive = once(nonzero).power(power)
        return Proof([positive], [(-positive.value() / equation.polynomial, equation)])

    return surely("=", base, refute)


def _nonzero(fact: Fact, factor: Fact) -> Fact:
    """A factor of what is positive is not zero."""
    p = factor.polynomial
    denial = Fact("<=", -p)
    proof = Proof([once(fact)], [(-fact.polynomial / p, squeezed(factor, denial))])
    return Fact("<", p, proof, frozenset([denial]))


def _quotient(fact: Fact, divisor: Term, quotient: Poly) -> Fact:
    def refute(denial: Fact) -> Proof:
        product = divisor.times(once(denial))
        if fact.relation != "=":
            return Proof([once(fact), product])
        sign = -1 if denial.polynomial == quotient else 1
        return Proof([product], [(quotient.context().constant(sign), fact)])

    return surely(fact.relation, quotient, refute)


def _positive(constant: Poly) -> bool:
    return not constant.is_zero() and constant.leading_coefficient() > 0
