"""Equations that hold for the form of a sum, whatever its terms."""

from functools import partial
from itertools import permutations

from flint import fmpq_poly

from gamecert.kernel.binders import FALSITY, TRUTH, body_at, implies, substitute, whole
from gamecert.kernel.polynomial import ONE, ZERO
from gamecert.kernel.schemas import unfold
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import monomial
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import exceptions, replaced, subterms
from gamecert.prover.induction.normal import is_bound, step_of
from gamecert.prover.induction.sums import INDEX, Sums
from gamecert.prover.problem import free_variables


def identities(sums: Sums) -> None:
    present, normal, term = sums.present(), sums.normal, sums.term
    for fold in present:
        for rule in (_swapped, _single_term, _unrolled, _closed_form):
            sums.query.add(sums.space.once((rule, fold), partial(rule, sums, fold)))
        _geometric(sums, fold)
        _single_inner_term(sums, fold)
        _lagged(sums, fold)
    for a, b in permutations(present[:12], 2):
        low, high = (normal.value(("-", a[k], b[k])) for k in (2, 3))
        mirror = "-", ("+", a[2], a[3], "-1"), INDEX
        if term(a) == term(b) != ONE:
            if low == ZERO and high.value() is None:
                sums.add("splitting", a, m=b[3])
            elif high == ZERO:
                sums.add("splitting", a, m=b[2])
        elif low == high == ZERO and term(a, ("+", INDEX, "1")) == term(b):
            sums.add("telescoping", a)
        elif low == high == ZERO and normal.value(mirror) != ZERO and term(a, mirror) == term(b):
            sums.add("reversing", a, m=mirror[1])
        elif low != ZERO and normal.value(a[2]) != ZERO:
            shifted = term(a, ("+", INDEX, a[2])), term(b, ("+", INDEX, b[2]))
            if set(shifted[0].terms) & set(shifted[1].terms) - {()}:
                sums.add("shifting", a)


def _swapped(sums: Sums, fold: Expr) -> Fact | None:
    normal = sums.normal
    [factors] = sums.term(fold).terms
    for inner in factors:
        expr = normal.symbols[inner].expr
        if expr[0] == "sum" and INDEX not in free_variables(("+", *expr[2:4])):
            others = list(factors)
            others.remove(inner)
            entry = ("*", normal.expr(monomial(tuple(others))), body_at(expr, "_other"))
            values = {"low": fold[2], "high": fold[3], "start": expr[2], "end": expr[3]}
            return sums.space.lemma("swapping", values, {"f": ((INDEX, "_other"), entry)})
    return None


def _single_term(sums: Sums, fold: Expr) -> Fact | None:
    """A sum whose terms ask whether the index is m differs in one term from a simpler one."""
    body = body_at(fold, INDEX)
    for test, m in exceptions(body, INDEX):
        change = ("-", body, replaced(body, test, FALSITY))
        return sums.lemma("single term", fold, f=change, m=m)
    return None


def _single_inner_term(sums: Sums, fold: Expr) -> None:
    """The same for a sum inside, where m turns on the outer index and is taken to be in range."""
    body = body_at(fold, INDEX)
    for inner in dict.fromkeys(e for e in subterms(body) if e[0] == "sum"):
        term = body_at(inner, "_other")
        for test, m in exceptions(term, "_other", INDEX):
            if INDEX in free_variables(m) and sums.effort.depth > 0:
                usual = replaced(term, test, FALSITY)
                change = substitute(("-", replaced(term, test, TRUTH), usual), {"_other": m})
                simpler = "+", ("sum", "_other", *inner[2:4], usual), change
                gap = substitute(("-", body, replaced(body, inner, simpler)), {})
                sums.add("sum of zeros", ("sum", INDEX, *fold[2:4], gap))
                return


def _lagged(sums: Sums, fold: Expr) -> None:
    """A loop's previous value is its first one, and then the terms of another sum."""
    body, test = body_at(fold, INDEX), ("<", fold[2], INDEX)
    if test in subterms(body):
        later = {INDEX: ("+", INDEX, "1")}
        own, other = (substitute(term, later) for term in (body, replaced(body, test, TRUTH)))
        if sums.normal.value(other) in map(sums.term, sums.present()):
            sums.add("sum of zeros", ("sum", INDEX, *fold[2:4], ("-", own, other)))
            sums.add("telescoping", fold)


def _unrolled(sums: Sums, fold: Expr) -> Fact | None:
    """A sum over the state of a loop, or over inner sums, in terms of the step before."""
    normal = sums.normal
    body = later = body_at(fold, INDEX)
    conditions = []
    for expr in dict.fromkeys(subterms(body)):
        end = normal.end_of(expr)
        if end is None or set(filter(is_bound, free_variables(expr))) != {INDEX}:
            continue
        if INDEX in free_variables(end) or normal.value(end).terms.get((), 0) <= 0:
            continue
        last = normal.simplified(("-", end, "1"))
        if expr[0] == "apply":
            low, equation = "0", normal.unrolled(expr, last)[-1][-1]
        elif any(name in sums.space.axioms.witnesses for name in free_variables(last)):
            # An inner range that starts at the index is shortest in the last term.
            low = substitute(expr[2], {INDEX: ("-", fold[3], "1")})
            equation = step_of(unfold(expr, last))
        else:
            continue
        conditions += [suppose(whole(last)), suppose(("<=", low, last))]
        later = replaced(later, expr, equation[2])
    if not conditions:
        return None
    fact = sums.lemma("sum of zeros", fold, conditions, f=("-", later, body))
    guards = [condition.formula for condition in conditions]
    return fact and have(implies(guards, fact.formula), [fact], conditions)


def _closed_form(sums: Sums, fold: Expr) -> Fact | None:
    """A sum of powers of the index telescopes."""
    [factors] = sums.term(fold).terms
    if not 0 < len(factors) <= 8 or {sums.normal.symbols[s].expr for s in factors} != {INDEX}:
        return None
    power = fmpq_poly.bernoulli_poly(len(factors) + 1) / (len(factors) + 1)
    terms = (("*", str(c), ("^", INDEX, str(k))) for k, c in enumerate(power.coeffs()) if k and c)
    return sums.lemma("telescoping", fold, f=("+", *terms))


def _geometric(sums: Sums, fold: Expr) -> None:
    [factors] = sums.term(fold).terms
    power = sums.normal.expr(monomial(factors))
    inverted = power[:2] == ("/", "1")
    match power[2] if inverted else power:
        case ("product", name, _, _, ratio) if name not in free_variables(ratio):
            pass
        case ("if", _, ("exp", ("*", _, ("ln", ratio))), _):
            pass
        case ("exp", exponent):
            later = substitute(exponent, {INDEX: ("+", INDEX, "1")})
            ratio = ("exp", sums.normal.simplified(("-", later, exponent)))
        case _:
            return
    if not any(map(is_bound, free_variables(ratio))):
        sums.add("geometric", fold, r=("/", "1", ratio) if inverted else ratio)
