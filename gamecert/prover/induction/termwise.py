"""What holds of each term holds of the sum: forwards from hypotheses, and back from the goal."""

from collections.abc import Iterator, Sequence
from functools import partial

from gamecert.kernel.binders import FALSITY, body_at, implies
from gamecert.kernel.polynomial import ONE, ZERO, Monomial, Polynomial, constant, symbol, total
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import coefficients, monomial, pseudo_divide, symbols_of
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import exceptions, pushed, replaced, subterms
from gamecert.prover.induction.identities import identities
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.induction.sums import INDEX, Sums
from gamecert.prover.induction.workspace import Effort
from gamecert.prover.problem import free_variables

_BY_RELATION = {"=": "sum of zeros", "<=": "sum not negative", "<": "sum positive"}


def summed_hypotheses(sums: Sums) -> None:
    """Add up each comparison that holds throughout a range, if its sums are of interest."""
    present = {sums.normal.value(fold) for fold in sums.present() if sums.term(fold) != ONE}
    for formula, relation, fold in _hypotheses(sums):
        enough = all if any(expr[0] == "forall" for expr in subterms(formula)) else any
        if enough(symbol(s) in present for s in symbols_of([sums.normal.value(fold)])):
            key = "summed", formula, relation, fold
            fact = sums.space.once(key, partial(_sum_of, sums, formula, relation, fold))
            sums.query.add(fact, fact.formula[-1] if fact else FALSITY)


def weighted_hypotheses(sums: Sums) -> None:
    """The same, with a weight for each term that leads only to sums which are there already."""
    normal, tried = sums.normal, set[object]()
    for _, relation, fold in _hypotheses(sums):
        present = (f for f in sums.present() if sums.range(f) == sums.range(fold))
        terms = [m for other in present for m in sums.term(other).terms]
        gap = sums.term(fold)
        own = list(normal.split(gap, INDEX))
        for weight in (_quotient(term, m) for term in terms for m in own if m):
            if not weight or relation == "<" or (gap, weight) in tried or len(tried) > 8:
                continue
            if all(tuple(sorted(m + weight)) in terms for m in own):
                tried.add((gap, weight))
                body = "*", normal.expr(monomial(weight)), body_at(fold, INDEX)
                sums.add(_BY_RELATION[relation], ("sum", INDEX, *fold[2:4], body))


def termwise(sums: Sums, goal: Expr) -> None:
    """Compare the two sides of the goal term by term."""
    normal = sums.normal
    if goal[0] not in COMPARISONS:
        return
    gap = normal.value(("-", goal[2], goal[1]))
    own = [s for s in symbols_of([gap]) if normal.symbols[s].kind == "sum"]
    for low, high in dict.fromkeys(sums.range(normal.symbols[s].expr) for s in own):
        if (low, high - ONE) in map(sums.range, sums.present()):
            continue  # This is a step of an induction.
        body, rest = _collected(sums, gap, (low, high))
        for share in _shares(sums, rest, low, high):
            term = ("+", normal.expr(body), share)
            fold = ("sum", INDEX, normal.expr(low), normal.expr(high), term)
            relations = ("<", "<=") if goal[0] == "<" else (goal[0],)
            if any(sums.add(_BY_RELATION[relation], fold) for relation in relations):
                if share[0] == "if":
                    identities(sums)
                break


def _hypotheses(sums: Sums) -> Iterator[tuple[Expr, str, Expr]]:
    arguments = (e[2:] for fold in sums.present() for e in subterms(fold) if e[0] == "apply")
    points = [*sums.effort.terms, *(a for some in arguments for a in some)]
    points = [a for a in dict.fromkeys(points) if not any(map(is_bound, free_variables(a)))][:6]
    for quantified in list(sums.query.survey.universal):
        if len(quantified) == 5:
            formula = quantified if quantified[0] == "all" else ("not", quantified)
            yield from ((formula, *found) for found in _summed(formula, points))


def _summed(formula: Expr, points: Sequence[Expr]) -> Iterator[tuple[str, Expr]]:
    """For each comparison under some `all`, its relation and the sum of its gaps at the points."""
    match pushed(formula):
        case ("all", name, low, high, body):
            for relation, gap in _summed(body, points):
                yield relation, ("sum", name, low, high, gap)
        case ("not", ("any", name, low, high, body)):
            yield from _summed(("all", name, low, high, ("not", body)), points)
        case ("forall", name, body):
            for point in points:
                yield from _summed(replaced(body, name, point), points)
        case ("and", *members):
            for member in members:
                yield from _summed(member, points)
        case ("or", exempt, member):
            for relation, gap in _summed(member, points):
                if relation != "<":
                    yield relation, ("if", pushed(("not", exempt)), gap, "0")
        case ("<" | "<=" | "=" as relation, left, right) if left != ("floor", right):
            yield relation, ("-", right, left)
            if relation == "<":
                yield "<=", ("-", right, left)


def _sum_of(sums: Sums, formula: Expr, relation: str, fold: Expr) -> Fact | None:
    given = suppose(formula)
    depth = sum(expr[0] in ("all", "any") for expr in subterms(formula)) - 1
    fact = sums.lemma(_BY_RELATION[relation], fold, [given], Effort(depth, 0))
    return fact and have(implies([formula], fact.formula), [fact], [given])


def _quotient(dividend: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(dividend)
    for factor in divisor:
        if factor not in rest:
            return None
        rest.remove(factor)
    return tuple(rest)


def _collected(sums: Sums, gap: Polynomial, ends: object) -> tuple[Polynomial, Polynomial]:
    """The gap as a sum over this range, and what is left."""
    symbols, terms, rest = sums.normal.symbols, [], []
    for factors, number in gap.terms.items():
        own = [s for s in factors if symbols[s].kind == "sum"]
        if own := [s for s in own if sums.range(symbols[s].expr) == ends]:
            others = monomial(_quotient(factors, (own[-1],)) or ())
            terms.append(constant(number) * others * sums.term(symbols[own[-1]].expr))
        else:
            rest.append(constant(number) * monomial(factors))
    return total(terms), total(rest)


def _shares(sums: Sums, rest: Polynomial, low: Polynomial, high: Polynomial) -> Iterator[Expr]:
    """Ways to spread what is left: by known weights, not at all, on one term, or evenly."""
    normal = sums.normal
    if rest != ZERO:
        for fact in sums.known:
            if fact.formula[0] == "=":
                gap = normal.value(("-", *fact.formula[1:]))
                weights, mass = _collected(sums, gap, (low, high))
                if weights != ZERO and (number := mass.value()):
                    yield normal.expr(rest * weights * constant(-1 / number))
    yield "0"
    if rest != ZERO:
        ranged = (f for f in sums.query.survey.universal if len(f) == 5)
        for m in dict.fromkeys(m for f in ranged for _, m in exceptions(f[4], f[1])):
            yield "if", ("=", INDEX, m), normal.expr(rest), "0"
        yield _each(normal, rest, high - low)


def _each(normal: Normal, amount: Polynomial, count: Polynomial) -> Expr:
    for s in symbols_of([count]):
        if coefficients(count, s)[1:] == [ONE]:
            _, quotient, remainder = pseudo_divide(amount, count, s)
            if remainder == ZERO:
                return normal.expr(quotient)
    return "/", normal.expr(amount), normal.expr(count)
