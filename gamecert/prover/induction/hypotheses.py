"""Adds up what the hypotheses say of each term."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product

from gamecert.kernel.binders import FALSITY, body_at, implies, substitute, whole
from gamecert.kernel.polynomial import ONE, ZERO, constant, symbol
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import monomial, monomial_quotient, symbols_of
from gamecert.prover.induction.facts import Fact, have, suppose
from gamecert.prover.induction.formulas import pushed, replaced, subterms
from gamecert.prover.induction.normal import is_bound
from gamecert.prover.induction.sums import BY_RELATION, INDEX, Sums
from gamecert.prover.induction.workspace import Effort
from gamecert.prover.problem import free_variables

_MAX_TRIES = 8


def summed_hypotheses(sums: Sums) -> None:
    """Add up each comparison that holds throughout a range, if its sums are of interest."""
    present = {sums.normal.value(fold) for fold in sums.present() if sums.term(fold) != ONE}
    for formula, relation, fold in _hypotheses(sums):
        enough = all if any(expr[0] == "forall" for expr in subterms(formula)) else any
        if enough(symbol(s) in present for s in symbols_of([sums.normal.value(fold)])):
            key = "summed", formula, relation, fold
            fact = sums.space.once(key, partial(_sum_of, sums, formula, relation, fold))
            sums.query.add(fact, fact.formula[-1] if fact else FALSITY)


def weighted_hypotheses(sums: Sums, enough: Callable[..., bool] = all) -> None:
    """The same with a weight on each term, if `enough` of the sums are then there already."""
    normal, tried = sums.normal, set[object]()
    for _, relation, fold in list(_hypotheses(sums)):
        present = (f for f in sums.present() if sums.range(f) == sums.range(fold))
        terms = [m for other in present for m in sums.term(other).terms]
        gap = sums.term(fold)
        own = list(normal.split(gap, INDEX))
        for weight in (monomial_quotient(term, m) for term in terms for m in own if m):
            if not weight or (gap, weight) in tried or len(tried) > _MAX_TRIES:
                continue
            if enough(tuple(sorted(m + weight)) in terms for m in own):
                tried.add((gap, weight))
                body = "*", normal.expr(monomial(weight)), body_at(fold, INDEX)
                name = "sum bounds its terms" if relation == "<" else BY_RELATION[relation]
                sums.add(name, ("sum", INDEX, *fold[2:4], body))


def at_entries(sums: Sums) -> None:
    """Add up what holds at every real number, taken at the arguments that a sum's terms have."""
    normal, tried = sums.normal, set[Expr]()
    known = [fact.formula for fact in sums.known]
    for fold in sums.present():
        entries = (e for e in subterms(body_at(fold, INDEX)) if e[0] == "apply")
        for entry, formula in product(dict.fromkeys(entries), known):
            ranged = formula[0] == "all" and sums.range(formula) == sums.range(fold)
            general = body_at(formula, INDEX) if ranged else formula
            for instance in _matching(general, entry):
                for relation, gap in _summed(instance, ()):
                    summed = "sum", INDEX, *fold[2:4], gap
                    if normal.value(gap) != ZERO and summed not in tried:
                        tried.add(summed)
                        sums.add(BY_RELATION[relation], summed)
            if len(tried) > _MAX_TRIES:
                return


def _matching(formula: Expr, entry: Expr) -> Iterator[Expr]:
    """The instances of a formula for all reals that mention this entry."""
    names: list[str] = []
    while formula[0] == "forall":
        names.append(f"_any{len(names)}")
        formula = body_at(formula, names[-1])
    if not names or set(filter(is_bound, free_variables(entry))) != {INDEX}:
        return
    for other in dict.fromkeys(e for e in subterms(formula) if e[:2] == entry[:2]):
        values = {x: at for x, at in zip(other[2:], entry[2:], strict=True) if x in names}
        if len(values) == len(names) and INDEX in free_variables(("+", *values.values())):
            yield substitute(formula, values)


def at_bounds(sums: Sums) -> None:
    """Compare a sum with that in which each entry is at a bound that a hypothesis gives it."""
    normal, bounds = sums.normal, dict[int, dict[Expr, None]]()
    for _, _, fold in _hypotheses(sums):
        parts = normal.split(sums.term(fold), INDEX)
        rest = parts.pop((), ZERO)
        for symbols, factor in parts.items() if len(parts) == 1 and rest != ZERO else ():
            entries = {e for e in subterms(normal.expr(monomial(symbols))) if e[0] == "apply"}
            if len(symbols) == len(entries) == 1 and (number := factor.value()):
                for s in symbols_of(map(normal.value, entries)):
                    bounds.setdefault(s, {})[normal.expr(rest * constant(-1 / number))] = None
    for fold in sums.present()[:_MAX_TRIES]:
        for side in (0, -1):
            body = extreme = body_at(fold, INDEX)
            for s, values in bounds.items():
                extreme = replaced(extreme, normal.symbols[s].expr, list(values)[side])
            if extreme != body and sums.term(fold) not in map(symbol, bounds):
                _compare(sums, fold, body, extreme)


def in_pairs(sums: Sums) -> None:
    """Compare two sums of one function."""
    plain = [fold for fold in sums.present() if fold[4][0] == "apply"]
    alike = (p for p in combinations(plain, 2) if len({(f[2:4], f[4][1]) for f in p}) == 1)
    for a, b in islice(alike, _MAX_TRIES):
        _compare(sums, a, body_at(a, INDEX), body_at(b, INDEX))


def _compare(sums: Sums, fold: Expr, a: Expr, b: Expr) -> None:
    for gap in ("-", b, a), ("-", a, b):
        if sums.add("sum not negative", ("sum", INDEX, *fold[2:4], gap)):
            return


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
        case ("<" | "<=" as relation, ("if", ("<", x, "0"), negated, other), right) if x == other:
            for side in x, negated:  # of |x|
                yield from _summed((relation, side, right), points)
            yield "<=", ("-", right, pushed(formula)[1])
        case ("<" | "<=" | "=" as relation, left, right) if left != ("floor", right):
            yield relation, ("-", right, left)
            if relation == "<":
                yield "<=", ("-", right, left)


def _sum_of(sums: Sums, formula: Expr, relation: str, fold: Expr) -> Fact | None:
    """It rests on nothing else that is known, so it serves everywhere."""
    inner = [expr for expr in subterms(formula) if expr[0] in ("all", "any")][1:]
    ends = (end for expr in inner for end in expr[2:4] if free_variables(end))
    integers = [whole(end) for end in ends if not any(map(is_bound, free_variables(end)))]
    conditions = [formula, *dict.fromkeys(integers)]
    given = list(map(suppose, conditions))
    effort = Effort(min(len(inner), sums.effort.depth + 1), 0)
    fact = sums.lemma(BY_RELATION[relation], fold, given, effort)
    return fact and have(implies(conditions, fact.formula), [fact], given)
