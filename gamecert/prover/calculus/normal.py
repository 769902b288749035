"""The normal form of a term: a polynomial over a positive denominator.

Logarithms and roots are of irreducible polynomials, and exponentials are of monomials. So equal
terms nearly always get equal forms, and an identity is proved by reducing it to 0.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from typing import NamedTuple

from flint import fmpz

from gamecert.kernel.polynomial import ONE, ZERO, Monomial, Polynomial, constant, product, symbol
from gamecert.prover.algebra import coefficients, pseudo_divide, symbols_of
from gamecert.prover.budget import GaveUp
from gamecert.prover.calculus.factoring import divided, factored, lowest_terms
from gamecert.prover.calculus.known import Known, Multiples, times
from gamecert.prover.calculus.laws import (
    cofactor,
    equal_roots,
    exp_of_ln,
    exp_of_multiple,
    exp_of_sum,
)
from gamecert.prover.calculus.scope import Rule, Scope
from gamecert.prover.calculus.terms import number_of

_MAX_REWRITES = 150
_MAX_POWER = 24
_MAX_TERMS = 3000


class Normal(NamedTuple):
    """scale·term = numerator + multiples of equations, where each factor of `scale` is positive."""

    term: Polynomial
    numerator: Polynomial
    scale: list[Known]
    rewrites: list[tuple[Polynomial, Known, list[Known]]]

    @property
    def denominator(self) -> Polynomial:
        return product(known.polynomial for known in self.scale)

    def multiples(self, by: Polynomial = ONE) -> Multiples:
        found = []
        for quotient, equation, scale in reversed(self.rewrites):
            found.append((quotient * by, equation))
            by = product([by, *(known.polynomial for known in scale)])
        return found

    def of_term(self, scope: Scope, numerator: Known) -> Known:
        """The term has the sign of its numerator."""
        if not self.rewrites:
            return numerator
        relation, parts = (
            numerator.relation,
            [] if numerator.relation == "=" else [times(numerator)],
        )
        return scope.later(
            relation,
            self.term,
            lambda: scope.derive(relation, self.term, parts, self.multiples(), self.scale),
        )

    def of_numerator(self, scope: Scope, term: Known) -> Known:
        """And the other way."""
        if not self.rewrites:
            return term

        def prove() -> Known:
            multiples = self.multiples(-ONE)
            if term.relation == "=":
                return scope.sum(equal=[(self.denominator, term), *multiples])
            return scope.sum(times(term, *self.scale), equal=multiples)

        return scope.later(term.relation, self.numerator, prove)


def normal(scope: Scope, term: Polynomial) -> Normal:
    numerator, rewrites = term, list[tuple[Polynomial, Known, list[Known]]]()
    while found := _next_rule(scope, numerator):
        if len(rewrites) > _MAX_REWRITES or len(numerator.terms) > _MAX_TERMS:
            raise GaveUp("a term is too large to be put in normal form")
        s, (equation, value, order, scale) = found
        if scale is None:
            quotient, numerator = _reduced(numerator, s, order, value)
            rewrites.append((quotient, equation, []))
        else:
            power, quotient, numerator = pseudo_divide(numerator, equation.polynomial, s)
            rewrites.append((quotient, equation, [scale] * power))
    return Normal(term, numerator, [known for *_, scale in rewrites for known in scale], rewrites)


def vanishes(scope: Scope, term: Polynomial) -> Known | None:
    """The equation term = 0, if it is an identity."""
    form = normal(scope, term)
    return None if form.numerator.terms else form.of_term(scope, scope.follows("=", ZERO))


def simplified(scope: Scope, term: Polynomial) -> Polynomial:
    """An equal term: a polynomial in normal form, and a proper fraction in lowest terms."""
    form = normal(scope, term)
    if not form.scale:
        return form.numerator
    top, bottom = lowest_terms(form.numerator, form.denominator)
    for s in symbols_of([bottom]):  # 1/√y is written √y/y.
        rule, power = scope.rules.get(s), min(m.count(s) for m in bottom.terms)
        if rule and 0 < power < rule.order:
            parts = [
                normal(scope, part * symbol(s) ** (rule.order - power)) for part in (top, bottom)
            ]
            top, bottom = lowest_terms(
                parts[0].numerator * parts[1].denominator, parts[1].numerator * parts[0].denominator
            )
    whole, rest = divided(top, bottom)
    return whole + scope.terms.quotient(rest, bottom) if rest.terms else whole


def _reduced(
    polynomial: Polynomial, s: int, order: int, value: Polynomial
) -> tuple[Polynomial, Polynomial]:
    """The quotient and remainder on division by s^order − value."""
    parts, x = coefficients(polynomial, s), symbol(s)
    quotient = ZERO
    while len(parts) > order:
        top = parts.pop()
        quotient = quotient * x + top
        parts[-order] += top * value
    return quotient, reduce(lambda rest, part: rest * x + part, reversed(parts))


def _next_rule(scope: Scope, polynomial: Polynomial) -> tuple[int, Rule] | None:
    symbols = symbols_of([polynomial])
    rules = ((s, _rule(scope, s)) for s in reversed(symbols))
    usable = [
        (s, rule)
        for s, rule in rules
        if rule and any(m.count(s) >= rule.order for m in polynomial.terms)
    ]
    # Denominators go last, when all that can cancel has cancelled.
    first = min(usable, key=lambda entry: entry[1].scale is not None, default=None)
    return first or _common_base(scope, symbols)


def _rule(scope: Scope, s: int) -> Rule | None:
    kind, rule = scope.terms.kind(s), scope.rules.get(s)
    if kind != "variable" and s not in scope.irreducible and (rule is None or rule.order > 1):
        scope.irreducible.add(s)
        build = {"inverse": _inverse, "exp": _exp, "ln": _ln, "sqrt": _sqrt}[kind]
        if rule := build(scope, s, scope.terms.argument(s)) or rule:
            scope.rules[s] = rule
    return rule


def rewriting(s: int, equation: Known, order: int = 1) -> Rule:
    """The rule of an equation s^order − value = 0."""
    return Rule(equation, symbol(s) ** order - equation.polynomial, order)


def _inverse(scope: Scope, s: int, argument: Polynomial) -> Rule | None:
    form = normal(scope, argument)
    if (size := scope.nonzero(form.numerator)) is None:
        return None
    way = ONE if size.polynomial == form.numerator else -ONE
    value = way * form.denominator

    def prove() -> Known:
        sign = scope.derive("<", way * argument, [times(size)], form.multiples(way), form.scale)
        law = scope.reciprocal(s, sign)
        return scope.sum(equal=[(value, law), *form.multiples(-way * symbol(s))])

    return Rule(scope.later("=", size.polynomial * symbol(s) - value, prove), value, 1, size)


def _exp(scope: Scope, s: int, argument: Polynomial) -> Rule | None:
    terms, simple = scope.terms, simplified(scope, argument)
    if simple != argument and (same := vanishes(scope, argument - simple)):
        return rewriting(s, scope.increasing("exp", simple, argument, same))
    (m, c), *others = argument.terms.items()
    if others:
        return rewriting(s, exp_of_sum(scope, Polynomial([(m, c)]), Polynomial(others)))
    if c < 0:
        size = scope.exp_positive(-argument)
        law = exp_of_sum(scope, argument, -argument)
        return Rule(scope.sum(equal=[(-ONE, law)]), ONE, 1, size)
    if len(m) != 1 or terms.kind(m[0]) != "ln" or max(c.as_integer_ratio()) > _MAX_POWER:
        return None
    if (positive := scope.prove(terms.argument(m[0]))) is None:
        return None
    if c.numerator > 1:
        unit = Polynomial([(m, Fraction(1, c.denominator))])
        return rewriting(s, exp_of_multiple(scope, unit, c.numerator))
    chain = exp_of_multiple(scope, argument, c.denominator)
    law = scope.sum(equal=[(ONE, exp_of_ln(scope, positive)), (-ONE, chain)])
    if c.denominator != 2:
        return rewriting(s, law, c.denominator)
    root = terms.apply("sqrt", positive.polynomial)
    sign, square = scope.root(number_of(root), positive)
    squares = scope.sum(equal=[(ONE, law), (-ONE, square)])
    return rewriting(s, equal_roots(scope, scope.exp_positive(argument), sign, squares))


def _common_base(scope: Scope, symbols: Sequence[int]) -> tuple[int, Rule] | None:
    """exp(x/2) and exp(x/3) are both powers of exp(x/6)."""
    rates: dict[Monomial, dict[Fraction, int]] = {}
    for s in symbols:
        if scope.terms.kind(s) == "exp":
            [(m, c)] = scope.terms.argument(s).terms.items()
            rates.setdefault(m, {})[c] = s
    for m, found in rates.items():
        unit = Fraction(gcd(*(c.numerator for c in found)), lcm(*(c.denominator for c in found)))
        if len(found) > 1 and (count := int(max(found) / unit)) <= _MAX_POWER:
            s = found[max(found)]
            return s, rewriting(s, exp_of_multiple(scope, Polynomial([(m, unit)]), count))
    return None


def _first_factor(scope: Scope, whole: Polynomial) -> Known | None:
    """A positive factor other than the whole: a prime, a number or an irreducible polynomial."""
    content, factors = factored(whole)
    if not factors:
        top, bottom = content.as_integer_ratio()
        if top * bottom > 10**8 or content <= 0 or (bottom == 1 and fmpz(top).is_prime()):
            return None
        if bottom > 1:
            return scope.recall(constant(Fraction(1, bottom)), True) if top > 1 else None
        return scope.recall(constant(int(fmpz(top).factor()[0][0])), True)
    if abs(content) != 1:
        return scope.recall(constant(abs(content)), True)
    if sum(power for _, power in factors) == 1:
        return None
    for factor, power in factors:
        if sign := scope.nonzero(factor):
            return scope.sum(times(*[sign] * max(power // 2, 1)))
    return None


def _inside(scope: Scope, kind: str, term: Polynomial) -> Polynomial | None:
    """The argument, if the term is nothing but an application of this function."""
    lone = [s for s in symbols_of([term]) if scope.terms.kind(s) == kind and term == symbol(s)]
    return scope.terms.argument(lone[0]) if lone else None


def _ln(scope: Scope, s: int, argument: Polynomial) -> Rule | None:
    form = normal(scope, argument)
    if (exponent := _inside(scope, "exp", argument)) is not None:
        return rewriting(s, scope.ln_of_exp(exponent))
    square = _inside(scope, "sqrt", argument)
    number = argument.value()
    if number and number.numerator == 1:
        law = scope.ln_product(*(scope.follows("<", constant(c)) for c in (number, 1 / number)))
        return rewriting(s, scope.sum(equal=[(-ONE, law)]))
    factor = None if form.rewrites else _first_factor(scope, argument)
    if not (form.rewrites or factor or square) or not (positive := scope.prove(argument)):
        return None
    if factor:
        return rewriting(s, scope.ln_product(factor, cofactor(scope, positive, [factor])))
    if form.rewrites:
        top, bottom = form.of_numerator(scope, positive), scope.sum(times(*form.scale))
        scaled = scope.sum(times(positive, bottom))
    else:  # 2·ln √y = ln y
        if square is None or (radicand := scope.prove(square)) is None:
            return None
        top, bottom, scaled = radicand, positive, scope.sum(times(positive, positive))
    if (same := vanishes(scope, scaled.polynomial - top.polynomial)) is None:
        return None
    equal = scope.increasing("ln", top.polynomial, scaled.polynomial, same, (top, scaled))
    share = ONE if form.rewrites else constant(Fraction(1, 2))
    law = scope.ln_product(positive, bottom)
    return rewriting(s, scope.sum(equal=[(share, equal), (-share, law)]))


def _sqrt(scope: Scope, s: int, argument: Polynomial) -> Rule | None:
    if (radicand := scope.prove(argument, False)) is None:
        return None
    sign, square = scope.root(s, radicand)
    value = _simpler_root(scope, argument)
    positive = value and scope.prove(value, False)
    if value and positive and (same := vanishes(scope, argument - value * value)):
        squares = scope.sum(equal=[(ONE, square), (ONE, same)])
        return rewriting(s, equal_roots(scope, sign, positive, squares))
    return rewriting(s, square, 2)


def _simpler_root(scope: Scope, argument: Polynomial) -> Polynomial | None:
    terms, form = scope.terms, normal(scope, argument)
    if form.rewrites:
        return terms.quotient(*(terms.apply("sqrt", p) for p in (form.numerator, form.denominator)))
    content, factors = factored(argument)
    if not factors and content.denominator > 1:
        whole = terms.apply("sqrt", constant(content.numerator * content.denominator))
        return whole * constant(Fraction(1, content.denominator))
    if (exponent := _inside(scope, "exp", argument)) is not None:
        return terms.apply("exp", exponent * constant(Fraction(1, 2)))
    factor = _first_factor(scope, argument)
    if factor is None and sum(power for _, power in factors) > 1:
        factor = next(filter(None, (scope.nonzero(f, False) for f, _ in factors)), None)
    if factor is None:
        return None
    part = factor.polynomial
    rest, remainder = divided(argument, part * part)
    if part.value() is not None:
        remainder = ONE if factors else constant((rest.value() or 0) % 1)
    if remainder.terms:
        part, rest = terms.apply("sqrt", part), divided(argument, part)[0]
    return part * terms.apply("sqrt", rest)
