"""Compares the two sides of a goal term by term."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from operator import mul

from gamecert.kernel.binders import body_at, substitute
from gamecert.kernel.polynomial import ONE, ZERO, Polynomial, constant, total
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import (
    coefficients,
    monomial,
    monomial_quotient,
    pseudo_divide,
    symbols_of,
)
from gamecert.prover.induction.formulas import exceptions, pushed, replaced, subterms
from gamecert.prover.induction.identities import identities
from gamecert.prover.induction.normal import Normal, is_closed
from gamecert.prover.induction.runs import sample
from gamecert.prover.induction.sums import BY_RELATION, INDEX, Sums

_MULTIPLIERS = tuple(map(Fraction, ("0", "1", "-1", "1/2", "-1/2", "2", "-2")))


def termwise(sums: Sums, goal: Expr) -> None:
    normal = sums.normal
    if goal[0] not in COMPARISONS:
        return
    gap = normal.value(("-", goal[2], goal[1]))
    divisors = [s for s in symbols_of([gap]) if normal.symbols[s].kind == "inverse"]
    if len(divisors) == 1 and len(parts := coefficients(gap, divisors[0])) == 2:
        divisor = normal.symbols[divisors[0]].expr[2]
        if any(expr[0] == "sum" for expr in subterms(divisor)):  # A weighted mean, cleared.
            gap = parts[0] * normal.value(divisor) + parts[1]
    own = [s for s in symbols_of([gap]) if normal.symbols[s].kind == "sum"]
    for low, high in dict.fromkeys(sums.range(normal.symbols[s].expr) for s in own):
        if (low, high - ONE) in map(sums.range, sums.present()):
            continue  # This is a step of an induction.
        body, rest = _collected(sums, gap, (low, high))
        for share in _shares(sums, body, rest, low, high):
            term = ("+", normal.expr(body), share)
            fold = ("sum", INDEX, normal.expr(low), normal.expr(high), term)
            relations = ("<", "<=") if goal[0] == "<" else (goal[0],)
            if any(sums.add(BY_RELATION[relation], fold) for relation in relations):
                if share[0] == "if":
                    identities(sums)
                break


def symmetrised(sums: Sums, goal: Expr) -> None:
    """A double sum over a square is half the sum of each term and its mirror image."""
    match goal:
        case (relation, left, right) if relation in BY_RELATION and relation != "<":
            gap = "-", right, left
        case _:
            return
    for fold in dict.fromkeys(e for e in subterms(gap) if e[0] == "sum"):
        inner = body_at(fold, INDEX)
        if inner[0] != "sum" or inner[2:4] != fold[2:4] or not is_closed(fold):
            continue
        sign = sums.normal.value(("-", replaced(gap, fold, "1"), replaced(gap, fold, "0"))).value()
        if sign and sums.normal.value(replaced(gap, fold, "0")) == ZERO:
            term = body_at(inner, "_other")
            both = "+", term, substitute(term, {INDEX: "_other", "_other": INDEX})
            row = "sum", "_other", *fold[2:4], ("*", str(sign), both)
            sums.add(BY_RELATION[relation], ("sum", INDEX, *fold[2:4], row))


def _collected(sums: Sums, gap: Polynomial, ends: object) -> tuple[Polynomial, Polynomial]:
    """The gap as a sum over this range, and what is left."""
    symbols, terms, rest = sums.normal.symbols, [], []
    for factors, number in gap.terms.items():
        own = [s for s in factors if symbols[s].kind == "sum"]
        if own := [s for s in own if sums.range(symbols[s].expr) == ends]:
            others = monomial(monomial_quotient(factors, (own[-1],)) or ())
            terms.append(constant(number) * others * sums.term(symbols[own[-1]].expr))
        else:
            rest.append(constant(number) * monomial(factors))
    return total(terms), total(rest)


def _shares(
    sums: Sums, body: Polynomial, rest: Polynomial, low: Polynomial, high: Polynomial
) -> Iterator[Expr]:
    """Ways to spread what is left: by known weights, not at all, on one term, or evenly."""
    normal = sums.normal
    if rest != ZERO:
        for fact in sums.known:
            if fact.formula[0] == "=":
                gap = normal.value(("-", *fact.formula[1:]))
                weights, mass = _collected(sums, gap, (low, high))
                if weights != ZERO and (number := mass.value()):
                    yield normal.expr(rest * weights * constant(-1 / number))
    yield from islice(_by_multipliers(sums, body, rest, (low, high)), 2)
    yield "0"
    if rest != ZERO:
        ranged = (f for f in sums.query.survey.universal if len(f) == 5)
        for m in dict.fromkeys(m for f in ranged for _, m in exceptions(f[4], f[1])):
            yield "if", ("=", INDEX, m), normal.expr(rest), "0"
        yield _each(normal, rest, high - low)


def _by_multipliers(sums: Sums, body: Polynomial, rest: Polynomial, ends: object) -> Iterator[Expr]:
    """Lagrange's: multiples of what is known of other sums, if random terms then stay positive."""
    normal = sums.normal
    forms = (form for fact in sums.known if (form := pushed(fact.formula))[0] in COMPARISONS)
    gaps = ((*_collected(sums, normal.value(("-", f[2], f[1])), ends), f[0]) for f in forms)
    known = [gap for gap in gaps if gap[0] != ZERO][:3]
    options = [[c for c in _MULTIPLIERS if c >= 0 or relation == "="] for *_, relation in known]
    terms = [normal.expr(term) for term in (body, *(weights for weights, *_ in known))]
    rows = [[sample(normal, t, seed, 0) for t in terms] for seed in range(12 if known else 0)]
    for chosen in product(*options) if known else ():
        weights, mass = (
            total(constant(c) * pair[k] for c, pair in zip(chosen, known, strict=True))
            for k in (0, 1)
        )
        left = (rest - mass).value()
        slack = (own - sum(map(mul, chosen, others)) for own, *others in rows)
        if left is not None and left >= 0 and all(value > -1e-9 for value in slack):
            if not any(chosen):
                return
            yield normal.expr(-weights)


def _each(normal: Normal, amount: Polynomial, count: Polynomial) -> Expr:
    for s in symbols_of([count]):
        if coefficients(count, s)[1:] == [ONE]:
            _, quotient, remainder = pseudo_divide(amount, count, s)
            if remainder == ZERO:
                return normal.expr(quotient)
    return "/", normal.expr(amount), normal.expr(count)
