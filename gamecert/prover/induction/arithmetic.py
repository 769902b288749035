"""Facts about the numbers that a query mentions, so that linear reasoning goes further."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, permutations

from gamecert.kernel.binders import implies
from gamecert.kernel.deduction import Abstraction
from gamecert.kernel.polynomial import ZERO, Monomial, Polynomial, constant, symbol, total
from gamecert.kernel.schemas import integer_parts
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import coefficients, monomial, monomial_quotient, symbols_of
from gamecert.prover.budget import Budget
from gamecert.prover.induction.facts import Fact, have
from gamecert.prover.induction.normal import Normal
from gamecert.prover.induction.numbers import estimate
from gamecert.prover.induction.survey import Survey
from gamecert.prover.induction.workspace import Workspace
from gamecert.prover.rows import Step, cases

_MAX_CLEARED, _MAX_SIGNS = 6, 40


def on_integers(space: Workspace, survey: Survey) -> Iterator[Fact]:
    normal = space.normal
    integers = {normal.value(term) for term in survey.integers}
    gaps = [("-", right, left) for _, left, right in survey.comparisons]
    gaps += [("-", left, right) for relation, left, right in survey.comparisons if relation != "<"]
    for relation, left, right in survey.comparisons:  # What equals an integer is one.
        for term, other in ((left, right), (right, left)) if relation == "=" else ():
            if term in survey.integers and normal.value(other).value() is not None:
                gaps.append(("-", other, ("floor", term)))
    for term in [*survey.integers, *gaps]:
        term, parts = space.once(("parts", term), partial(_parts, normal, term))
        if parts is not None and parts <= integers:
            yield space.axioms.integer(term)


def routine_facts(
    space: Workspace, survey: Survey, values: Mapping[Polynomial, Iterable[Expr]]
) -> list[Fact]:
    """Those that the prover for real numbers finds by itself. `values` are equations for folds."""
    found = (space.once(("cleared", c), partial(_cleared, space, c)) for c in survey.comparisons)
    cleared = list(islice(filter(None, found), _MAX_CLEARED))
    facts = [*_transcendental(space, survey), *(fact for fact, _ in cleared)]
    gaps = (space.normal.value(("-", right, left)) for _, left, right in survey.comparisons)
    for gap in [*gaps, *(gap for _, gap in cleared)] if values else ():
        for factors in gap.terms:
            for k, factor in enumerate(factors if len(factors) > 1 else ()):
                for equation in values.get(symbol(factor), ()):
                    rest = space.normal.expr(monomial(factors[:k] + factors[k + 1 :]))
                    facts.append(space.once((equation, rest), partial(_times, equation, rest)))
    return facts


def divided(space: Workspace, survey: Survey, goal: Expr) -> Iterator[Fact]:
    """The goal over each divisor that the hypotheses have, where it has been multiplied through."""
    normal = space.normal
    gap = normal.value(("-", goal[2], goal[1])) if goal[0] in COMPARISONS else ZERO
    for s in survey.closed("inverse")[:_MAX_CLEARED]:
        match list(normal.value(normal.symbols[s].expr[2]).terms.items()):
            case [(factors, number)] if s not in symbols_of([gap]):
                quotients = {m: monomial_quotient(m, factors) for m in gap.terms}
                quotient = total(
                    constant(gap.terms[m]) * monomial(m) * symbol(s)
                    if rest is None
                    else constant(gap.terms[m] / number) * monomial(rest)
                    for m, rest in quotients.items()
                )
                if any(rest is not None for rest in quotients.values()):
                    over = goal[0], "0", normal.expr(quotient)
                    found = space.once(("cleared", over), partial(_cleared, space, over))
                    yield from found[:1] if found else ()


def signs_of_products(space: Workspace, products: Iterable[Monomial]) -> Iterator[Fact]:
    """A positive parameter or reciprocal keeps the sign of what it multiplies."""
    normal = space.normal
    pairs = (
        (("c", normal.symbols[s].expr), ("x", normal.expr(monomial(m[:k] + m[k + 1 :]))))
        for m in products
        for k, s in enumerate(m)
        if normal.symbols[s].kind in ("variable", "inverse") and all(map(normal.is_closed, m))
    )
    for pair in islice(dict.fromkeys(pairs), _MAX_SIGNS):
        yield from filter(None, [space.once(pair, partial(space.lemma, "scaling", dict(pair), {}))])


def enclosures(space: Workspace) -> Iterator[Fact]:
    """Close bounds on each irrational number, where nothing is unknown."""

    def lookup(fold: Expr) -> float:
        return float(estimate(space.normal.simplified(fold), lookup))

    for _, expr, _ in list(space.normal.symbols):
        value = Fraction(f"{estimate(expr, lookup):.9e}")
        low, high = (str(value + side * abs(value) / 10**8) for side in (-1, 1))
        yield space.rewriter.have(("and", ("<", low, expr), ("<", expr, high)), [])


def _parts(normal: Normal, term: Expr) -> tuple[Expr, set[Polynomial] | None]:
    if normal.value(term).value() is not None:
        return term, None
    term = normal.simplified(term)
    return term, {normal.value(part) for part in integer_parts(term)}


def _times(equation: Expr, factor: Expr) -> Fact:
    left, right = (("*", factor, side) for side in equation[1:])

    def leaf(abstraction: Abstraction, _: Budget) -> list[Step]:
        def refuted(smaller: Expr, larger: Expr, sign: str) -> list[Step]:
            strict = {"weight": "1", "factors": [own(("<", smaller, larger))], "squares": []}
            multiple = {"multiplier": own(("*", sign, factor)), "equation": own(equation)}
            return [{"rule": "combine", "products": [strict], "equations": [multiple]}]

        own = abstraction.abstract
        return [
            cases(own(("<", left, right)), refuted(left, right, "-1"), refuted(right, left, "1"))
        ]

    return have(implies([equation], ("=", left, right)), [], leaf=leaf)


def _cleared(space: Workspace, comparison: Expr) -> tuple[Fact, Polynomial] | None:
    """A comparison with one positive divisor says the same when it is multiplied through."""
    normal, (relation, left, right) = space.normal, comparison
    gap = normal.value(("-", right, left))
    inverses = [s for s in symbols_of([gap]) if normal.symbols[s].kind == "inverse"]
    if len(inverses) != 1 or len(gap.terms) > 12 or left == ("floor", right):
        return None
    divisor, parts = normal.symbols[inverses[0]].expr[2], coefficients(gap, inverses[0])
    scale, degree = normal.value(divisor), len(parts) - 1
    one = scale * symbol(inverses[0])
    parts = [part * scale ** (degree - k) for k, part in enumerate(parts)]
    factor = total(part * one**j for k, part in enumerate(parts) for j in range(k))
    facts = [_times(("=", normal.expr(one), "1"), normal.expr(factor))]
    for k in range(degree):
        values = {"c": divisor, "x": normal.expr(gap * scale**k)}
        if (scaled := space.lemma("scaling", values, {})) is None:
            return None
        facts.append(scaled)
    other = relation, "0", normal.expr(total(parts))
    same = "and", implies([comparison], other), implies([other], comparison)
    return space.rewriter.have(implies([("<", "0", divisor)], same), facts), total(parts)


def _transcendental(space: Workspace, survey: Survey) -> list[Fact]:
    """The simplest facts on ln and exp, which z3 takes for unknowns."""
    normal, named = space.normal, space.named
    exps, logs = ([normal.symbols[s].expr[1] for s in survey.closed(f)] for f in ("exp", "ln"))
    facts = [named("exp_inverse", a) for a in exps]
    facts += [named("exp_tangent", a, "0") for a in exps]
    facts += [named("ln_tangent", a, "1") for a in logs]
    for kind, arguments in (("exp", ["0", *exps[:6]]), ("ln", ["1", *logs[:6]])):
        facts += [named(f"{kind}_increasing", *pair) for pair in permutations(arguments, 2)]
    facts += [named("exp_tangent", *pair) for pair in permutations(exps[:3], 2)]
    facts += [named("ln_tangent", *pair) for pair in permutations(logs[:4], 2)]
    values = {normal.value(a): a for a in exps}
    for (x, a), (y, b) in combinations(list(values.items())[:8], 2):
        facts += [named("exp_sum", a, b)] if x + y in values else []
    values = {normal.value(a): a for a in [*logs, *(("exp", a) for a in exps)]}
    for (x, a), (y, b) in combinations(list(values.items())[:8], 2):
        facts += [named("ln_product", a, b)] if x * y in values else []
    return facts
