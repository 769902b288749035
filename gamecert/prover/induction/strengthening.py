"""Statements that give a goal and may be easier to prove."""

from collections.abc import Iterator, Sequence

from gamecert.kernel.binders import BINDERS, body_at, implies, substitute
from gamecert.kernel.polynomial import Polynomial, constant, total
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import monomial, symbols_of
from gamecert.prover.induction.formulas import conjuncts, pushed, replaced, subterms
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.induction.series import with_tails
from gamecert.prover.problem import free_variables


def reductions(normal: Normal, goal: Expr) -> Iterator[Expr]:
    """An upper bound on a maximum, or on |·|, ln or √ of a sum, as a bound on what is inside."""
    if goal[0] not in ("<", "<="):
        return
    match goal[1]:
        case ("if", ("<" | "<=", *_), a, b) if any(e[0] == "sum" for e in subterms(goal[1])):
            yield "and", (goal[0], a, goal[2]), (goal[0], b, goal[2])
    gap = normal.value(("-", goal[2], goal[1]))
    for factors, number in gap.terms.items():
        expr = normal.expr(monomial(factors))
        if isinstance(expr, str) or not any(e[0] in BINDERS for e in subterms(("+", *expr[1:]))):
            continue
        bound = monomial(factors) - gap * constant(1 / number)
        if number < 0 and expr[0] in ("ln", "sqrt"):
            other = _exp(normal, bound) if expr[0] == "ln" else ("^", normal.expr(bound), "2")
            yield goal[0], expr[1], other
        elif expr[0] == ("max" if number < 0 else "min"):
            sides = body_at(expr, "_member"), normal.expr(bound)
            each = goal[0], *(sides if number < 0 else reversed(sides))
            yield substitute(("all", "_member", *expr[2:4], each), {})


def unrolled(normal: Normal, goal: Expr) -> Iterator[Expr]:
    """The goal after a turn of a loop, in terms of the sums and inner loops of that turn."""
    later = goal
    for expr in dict.fromkeys(e for e in subterms(goal) if e[0] == "apply"):
        end = normal.end_of(expr)
        if (
            end
            and not any(map(is_bound, free_variables(expr)))
            and normal.value(end).terms.get(()) == 1
        ):
            last = normal.simplified(("-", end, "1"))
            step = normal.unrolled(expr, last)[-1][-1][2]
            ends = filter(None, map(normal.end_of, subterms(step)))
            if any(normal.value(other) != normal.value(last) for other in ends):
                later = replaced(later, expr, step)
    if later != goal:
        yield later


def for_induction(normal: Normal, goal: Expr, n: str, known: Sequence[Expr]) -> Iterator[Expr]:
    """The goal under its hypotheses on n, and with room for the terms that are still to come."""
    own = [
        formula
        for formula in map(pushed, known)
        if formula[0] in COMPARISONS and n in free_variables(formula)
        if any(expr[0] == "apply" for expr in subterms(formula))
    ]
    if own:
        yield implies(own, goal)
    if goal[0] not in ("<", "<="):
        return
    gap = normal.value(("-", goal[2], goal[1]))
    for bound in (f for f in known if f[0] == "all"):
        for relation, left, right in (c for c in conjuncts(body_at(bound, n)) if len(c) == 3):
            entries = [e for e in subterms(goal[1]) if e[0] == "apply" and e == left]
            if relation in ("<", "<=") and entries and any(map(normal.end_of, subterms(right))):
                yield replaced(goal, left, right)  # as in Grönwall's lemma
    for weight, fold in _sums(normal, gap, n) if len(gap.terms) <= 2 else ():
        if not _entries(fold) and max(weight.terms.values()) < 0:
            yield from with_tails(fold, normal.expr(-weight), normal.expr(gap), n)


def by_parts(normal: Normal, goal: Expr, n: str) -> Expr | None:
    """The goal with room for the terms that summation by parts leaves at the end."""
    if goal[0] not in ("<", "<="):
        return None
    gap = normal.value(("-", goal[2], goal[1]))
    ahead = [
        weight * normal.value(last)
        for weight, fold in _sums(normal, gap, n)
        for last in [body_at(fold, ("-", fold[3], "1"))]
        if any(normal.value(entry[-1]) == normal.value(n) for entry in _entries(last))
    ]
    return ("<=", normal.expr(total(ahead)), normal.expr(gap)) if ahead else None


def _sums(normal: Normal, gap: Polynomial, n: str) -> Iterator[tuple[Polynomial, Expr]]:
    """Those up to n, each with its factor."""
    for factors, number in gap.terms.items():
        folds = [s for s in factors if normal.symbols[s].kind == "sum"]
        if len(folds) == 1 and n in free_variables((fold := normal.symbols[folds[0]].expr)[3]):
            weight = constant(number) * monomial(tuple(s for s in factors if s not in folds))
            yield weight, fold


def _entries(term: Expr) -> list[Expr]:
    return [expr for expr in subterms(term) if expr[0] == "apply"]


def _exp(normal: Normal, exponent: Polynomial) -> Expr:
    factors = []
    for s in symbols_of([exponent]):
        if normal.symbols[s].kind == "ln" and exponent.terms.get((s,)) == 1:
            factors.append(normal.symbols[s].expr[1])
            exponent -= monomial((s,))
    return "*", *factors, ("exp", normal.expr(exponent))
