"""Removes variables: by equations, which clears denominators, and between their bounds."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

from gamecert.prover.sos.proofs import (
    Fact,
    Multiple,
    Proof,
    Term,
    consequence,
    either,
    once,
    summed,
    surely,
)
from gamecert.prover.sos.ring import (
    Poly,
    content,
    divide,
    in_powers,
    variables_of,
)
from gamecert.prover.sos.signs import Signs

Roots: TypeAlias = dict[int, tuple[Fact, Poly]]


def tidy(facts: Sequence[Fact]) -> list[Fact]:
    """The facts without repeats and without true statements about constants."""
    kept: dict[tuple[bool, str], Fact] = {}
    for fact in sorted(facts, key=lambda fact: not fact.strict):
        p = fact.polynomial
        if p.is_zero():
            true = not fact.strict
        else:
            true = p.is_constant() and fact.relation != "=" and p.leading_coefficient() > 0
        if not true:
            scale = p.leading_coefficient() if fact.relation == "=" else content(p)
            kept.setdefault((fact.relation == "=", str(p / scale)), fact)
    return sorted(kept.values(), key=lambda fact: fact.serial)


def solved(
    facts: Sequence[Fact],
    variables: Collection[int],
    constant_slopes: bool = False,
    sparing: Collection[Fact] = (),
) -> list[Fact] | None:
    """The facts with as many of the variables substituted away as equations allow, if any."""
    signs, rest = Signs(facts), list(facts)
    steps: list[tuple[int, Fact, Term]] = []
    for variable in sorted(variables):
        equations = [f for f in rest if f.relation == "=" and f.polynomial.degrees()[variable] == 1]
        for equation in sorted(equations, key=lambda fact: len(fact.polynomial)):
            slope = equation.polynomial.derivative(variable)
            if equation in sparing or (constant_slopes and not slope.is_constant()):
                continue
            if any(v in variables_of(equation.polynomial) for v, *_ in steps):
                continue
            if size := signs.nonzero(slope, equation, variable):
                steps.append((variable, equation, size))
                rest.remove(equation)
                break
    if not steps:
        return None
    sizes = [fact for *_, size in steps for fact, _ in size.factors if fact not in rest]
    return [_substituted(fact, steps) for fact in (*rest, *sizes)]


def _substituted(fact: Fact, steps: Sequence[tuple[int, Fact, Term]]) -> Fact:
    """Each step has a variable, an equation that is linear in it, and the size of the slope."""
    p, scale = fact.polynomial, Term(1)
    multiples: list[Multiple] = []
    for variable, equation, size in steps:
        if (power := int(p.degrees()[variable])) > 0:
            x, slope = p.context().gen(variable), equation.polynomial.derivative(variable)
            sign = 1 if slope == size.value() else -1
            numerator = sign * (slope * x - equation.polynomial)
            factor = (sign * slope) ** power
            parts = enumerate(in_powers(p, variable))
            new = sum(c * numerator**k * (sign * slope) ** (power - k) for k, c in parts)
            multiples = [(q * factor, used) for q, used in multiples]
            multiples.append(((new - p * factor) / equation.polynomial, equation))
            p, scale = new, scale.times(size.power(power))
    return restated(fact, p, scale, multiples) if multiples else fact


def restated(fact: Fact, new: Poly, scale: Term, multiples: Sequence[Multiple]) -> Fact:
    """new = scale·old + multiples."""
    size = content(new)
    scale = scale.times(Term(1 / size))
    multiples = [(q / size, equation) for q, equation in multiples]
    if fact.relation == "=":
        return consequence("=", new / size, [], [(scale.value() * new**0, fact), *multiples])
    return consequence(fact.relation, new / size, [scale.times(once(fact))], multiples)


def radicands(facts: Sequence[Fact], candidates: Collection[int]) -> Roots:
    """For each variable r with an equation r² = A, in later variables: that equation, and A."""
    found: Roots = {}
    for fact in facts:
        p = fact.polynomial
        if fact.relation == "=" and (lead := variables_of(p)[0]) in candidates:
            parts = in_powers(p, lead)
            if len(parts) == 3 and parts[1].is_zero() and parts[2].is_constant():
                found.setdefault(lead, (fact, -parts[0] / parts[2]))
    return found


def reduced(fact: Fact, definitions: Sequence[Fact]) -> Fact:
    """The inequality with the square of each root replaced by its radicand."""
    if fact.relation == "=":
        return fact
    quotients, rest = divide(fact.polynomial, [equation.polynomial for equation in definitions])
    multiples = [(-q, equation) for q, equation in zip(quotients, definitions, strict=True)]
    return fact if rest == fact.polynomial else restated(fact, rest, Term(1), multiples)


def open_sign(facts: Sequence[Fact], signs: Signs, variables: Collection[int]) -> Fact | None:
    """A case to decide before one of the variables can be solved for: the sign of its slope."""
    for fact in facts:
        if fact.relation == "=" and (lead := variables_of(fact.polynomial)[0]) in variables:
            slope = fact.polynomial.derivative(lead)
            if lead not in variables_of(slope) and not signs.size(slope) and not signs.zero(slope):
                return Fact("<", slope)
    return None


def without_unused(facts: Sequence[Fact], defined: Collection[int]) -> list[Fact]:
    """Drop each defined variable of which nothing is said but its definition and its sign."""
    uses = {fact: variables_of(fact.polynomial) for fact in facts}
    for variable in sorted(defined):
        own = [fact for fact, used in uses.items() if variable in used]
        rest = [
            f
            for f in own
            if f.relation == "=" or f.polynomial.total_degree() * len(f.polynomial) > 1
        ]
        if len(rest) == 1 and rest[0].relation == "=" and uses[rest[0]][0] == variable:
            uses = {fact: used for fact, used in uses.items() if fact not in own}
    return list(uses)


def linear_variables(facts: Sequence[Fact]) -> list[tuple[int, list[Fact]]]:
    """Those in which all facts are linear, with the facts that mention each: the fewest first."""
    found = []
    for variable in variables_of(*(fact.polynomial for fact in facts)):
        own = [fact for fact in facts if fact.polynomial.degrees()[variable] > 0]
        if all(f.relation != "=" and f.polynomial.degrees()[variable] == 1 for f in own):
            found.append((variable, own))
    return sorted(found, key=lambda entry: sum(len(fact.polynomial) for fact in entry[1]))


def is_bound(fact: Fact) -> bool:
    """Whether it compares one variable with a number."""
    p = fact.polynomial
    return fact.relation != "=" and p.total_degree() == 1 and len(variables_of(p)) == 1


def _tightest(facts: Sequence[Fact]) -> list[Fact]:
    """The facts, with only the best bound on each side of their variable."""

    def slack(bound: Fact) -> tuple[Any, bool]:
        slope, *offset = bound.polynomial.coeffs()
        return sum(offset) / abs(slope), not bound.strict

    best = {
        f.polynomial.coeffs()[0] > 0: f for f in sorted(filter(is_bound, facts), key=slack)[::-1]
    }
    return [fact for fact in facts if not is_bound(fact)] + list(best.values())


def projected(
    facts: Sequence[Fact], signs: Signs, variable: int, own: Sequence[Fact]
) -> list[Fact] | Fact | None:
    """A step of Fourier–Motzkin elimination, or a case to decide first. None if it adds facts."""
    lower: list[tuple[Fact, Term]] = []
    upper: list[tuple[Fact, Term]] = []
    for fact in _tightest(own):
        slope = fact.polynomial.derivative(variable)
        size = signs.size(slope)
        if size is None or not size.strict:
            return None if signs.zero(slope) else Fact("<", size.value() if size else slope)
        (lower if size.value() == slope else upper).append((fact, size))
    if len(lower) * len(upper) > len(own):
        return None
    sums = [[a.times(once(high)), b.times(once(low))] for low, a in lower for high, b in upper]
    return [fact for fact in facts if fact not in own] + list(map(summed, sums))


def at_ends(facts: Sequence[Fact], refute: Callable[[list[Fact]], Proof | None]) -> Proof | None:
    """What is linear in a variable, and positive on an interval, is positive at one of its ends."""
    for _, own in linear_variables(facts):
        target, *bounds = _tightest(own)
        if target.strict and not is_bound(target) and list(map(is_bound, bounds)) == [True] * 2:
            return _at_ends(target, bounds, [fact for fact in facts if fact not in own], refute)
    return None


def _at_ends(
    target: Fact,
    bounds: Sequence[Fact],
    rest: list[Fact],
    refute: Callable[[list[Fact]], Proof | None],
) -> Proof | None:
    # The distances to the two ends add up to the interval's length.
    distances = [once(bound, weight=1 / abs(bound.polynomial.coeffs()[0])) for bound in bounds]
    length = (distances[0].value() + distances[1].value()).coeffs()
    if not length or length[0] < 0:
        return None
    first, second = (target.polynomial % bound.polynomial for bound in bounds)

    def side(fact: Fact) -> Proof | None:
        def elsewhere(denial: Fact) -> Proof:
            parts = distances[1].times(once(fact)), distances[0].times(once(denial))
            return Proof([once(target, weight=length[0]), *parts])

        return refute([*rest, fact if fact.strict else surely("<", second, elsewhere)])

    return either(Fact("<", first), side)
