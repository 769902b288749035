"""Chooses the instances of the inequalities of Cauchy and Schwarz, of Jensen, and of means."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, permutations

from gamecert.kernel.binders import body_at, substitute
from gamecert.kernel.polynomial import ONE, Polynomial, constant, symbol
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import monomial
from gamecert.prover.induction.normal import Normal
from gamecert.prover.induction.runs import sample
from gamecert.prover.induction.sums import INDEX, Sums
from gamecert.prover.problem import free_variables


def cauchy_schwarz(sums: Sums) -> None:
    """Wherever the square of one sum's term looks like the product of two others."""
    present = sums.present()[:12]
    for low, high in dict.fromkeys(fold[2:4] for fold in present):
        bodies = [body_at(fold, INDEX) for fold in present if fold[2:4] == (low, high)]
        sizes = {body: sample(sums.normal, body) for body in [*bodies, "1"]}
        for f, g in combinations(sizes, 2):
            for h in sizes:
                if h not in (f, g) and math.isclose(sizes[h] ** 2, sizes[f] * sizes[g]):
                    sums.add("Cauchy-Schwarz", ("sum", INDEX, low, high, f), g=g, h=h)


def products_below_exp(sums: Sums) -> None:
    """Wherever a product stands beside the sums of its factors' parts."""
    normal = sums.normal
    present = {sums.term(fold) for fold in sums.present()} | {ONE}
    for s in sums.query.survey.closed("product")[:4]:
        fold = substitute(normal.symbols[s].expr, {})
        parts = {monomial(m) for m in normal.split(sums.term(fold), INDEX)}
        if parts != {ONE} and parts <= present:
            sums.add("product below exp", fold)


def products_as_exp(sums: Sums) -> None:
    """A product of exponentials; and a power, where it meets another, or exp or ln."""
    normal, survey = sums.normal, sums.query.survey
    products = [substitute(normal.symbols[s].expr, {}) for s in survey.closed("product")]
    mixed = len(products) > 1 or survey.closed("exp", "ln")
    for fold in products[:4]:
        term = normal.expr(sums.term(fold))
        if term[0] == "exp":
            sums.add("product of exp", fold, g=term[1])
        elif mixed and INDEX not in free_variables(term):
            sums.add("ln of a product", fold)


def jensen(sums: Sums) -> None:
    """For a weighted sum of exp or ln, wherever that leads to a sum which is there already."""
    normal = sums.normal
    present = {(fold[2:4], sample(normal, body_at(fold, INDEX))) for fold in sums.present()}

    def is_there(weights: Expr, body: Expr) -> bool:
        size = sample(normal, body)
        others = (other for ends, other in present if ends == weights[2:4])
        return any(math.isclose(size, other) for other in (1, *others))

    for weights, g in _weighted(sums, "exp"):
        varying = [monomial(m) for m in normal.split(normal.value(g), INDEX)]
        if all(is_there(weights, ("*", weights[4], normal.expr(m))) for m in varying):
            sums.add("sum positive", weights, quickly=True)
            sums.add("Jensen", weights, g=g)
    logarithms = list(_weighted(sums, "ln"))
    ratios = [(w, u, v) for (w, u), (other, v) in permutations(logarithms, 2) if w == other]
    ratios += [(w, *pair) for w, u in logarithms for pair in ((u, "1"), ("1", u))]
    for weights, u, v in ratios[:8]:
        h = _cancelled(normal, weights[4], u, v)
        if is_there(weights, h):
            for fold in weights, (*weights[:4], h):
                sums.add("sum positive", fold, quickly=True)
            sums.add("log sum", weights, u=u, v=v, h=h)


def _weighted(sums: Sums, function: str) -> Iterator[tuple[Expr, Expr]]:
    """For each sum of w·function(x), the sum of w, and x."""
    normal = sums.normal
    for fold in sums.present()[:12]:
        [factors] = sums.term(fold).terms
        if len(own := [s for s in factors if normal.symbols[s].kind == function]) == 1:
            weight = normal.expr(monomial(tuple(s for s in factors if s != own[0])))
            yield ("sum", INDEX, *fold[2:4], weight), normal.symbols[own[0]].expr[1]


def _cancelled(normal: Normal, weight: Expr, top: Expr, bottom: Expr) -> Expr:
    """weight·top/bottom, with no factor both above and below."""
    powers: Counter[Polynomial] = Counter()

    def multiply(polynomial: Polynomial, power: int) -> None:
        if len(polynomial.terms) != 1:
            powers[polynomial] += power
            return
        [(factors, number)] = polynomial.terms.items()
        powers[constant(number)] += power
        for s in factors:
            if normal.symbols[s].kind == "inverse":
                multiply(normal.value(normal.symbols[s].expr[2]), -power)
            else:
                powers[symbol(s)] += power

    for term, power in (weight, 1), (top, 1), (bottom, -1):
        multiply(normal.value(term), power)
    above = map(normal.expr, (+powers).elements())
    below = (("/", "1", normal.expr(factor)) for factor in (-powers).elements())
    return normal.simplified(("*", *above, *below))
