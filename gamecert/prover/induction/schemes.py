"""Chooses an induction: on which integer, from where, and with what formula."""

from collections.abc import Iterator, Sequence

from gamecert.kernel.binders import BINDERS, FOLDS, substitute, whole
from gamecert.kernel.polynomial import ONE, Polynomial
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import symbols_of
from gamecert.prover.induction.facts import Fact
from gamecert.prover.induction.formulas import pushed, replaced, subterms
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.problem import free_variables

COUNTER = "_counter"


def counters(normal: Normal, goal: Expr, known: Sequence[Fact]) -> list[str]:
    """The integer variables in the ends of ranges and in counters, or else in any argument."""
    integers = [
        fact.formula[2] for fact in known if fact.formula[1:] == whole(fact.formula[-1])[1:]
    ]
    ends = [end for expr in subterms(goal) if (end := normal.end_of(expr))]
    ends += [expr[3] for expr in subterms(goal) if expr[0] == "any"]
    if not ends:
        ends = [a for expr in subterms(goal) if expr[0] == "apply" for a in expr[2:]]
    names = free_variables(("+", *ends))
    return [n for n in dict.fromkeys(names) if n in integers and n in free_variables(goal)][:2]


def bases(normal: Normal, goal: Expr, n: str, known: Sequence[Fact]) -> list[Expr]:
    """The greatest known lower bounds, and where a range is empty."""
    counter = normal.value(n)
    bounds: list[Polynomial] = []
    for form in (pushed(fact.formula) for fact in known):
        if form[0] in ("<", "<="):
            gap = normal.value(("-", form[2], form[1]))
            bounds.append(counter - gap + ONE if form[0] == "<" else counter - gap)
    empties = [
        counter - normal.value(("-", end, expr[2] if expr[0] in FOLDS else "0"))
        for expr in subterms(goal)
        if (end := normal.end_of(expr))
        and not any(map(is_bound, free_variables(("+", *expr[2:4]))))
    ]
    usable = [
        b
        for b in [*bounds, *empties]
        if all(n not in normal.free(s) for s in symbols_of([b]))
        and all(c.denominator == 1 for c in b.terms.values())
    ]
    numbers = [b for b in usable if b.value() is not None]
    greatest = [max(numbers, key=lambda b: b.value() or 0)] if numbers else []
    lowest = list(dict.fromkeys([*(b for b in usable if b not in numbers), *greatest]))[:2]
    return [normal.expr(base) for base in [*lowest, *(b + ONE for b in greatest)]]


def generalised(normal: Normal, goal: Expr, n: str) -> Iterator[Expr]:
    """The goal with a counter for n: outside the bodies of folds, everywhere, or in ends."""

    def counted(expr: Expr, outside: bool) -> Expr:
        if isinstance(expr, str):
            return COUNTER if outside and expr == n else expr
        end = normal.end_of(expr)
        head = 2 if expr[0] == "apply" or expr[0] in BINDERS else 1
        operands = (
            [
                substitute(operand, {n: COUNTER}) if operand is end else counted(operand, outside)
                for operand in expr[head:]
            ]
            if expr[0] not in FOLDS
            else [expr[2], substitute(expr[3], {n: COUNTER}), counted(expr[4], False)]
        )
        return (*expr[:head], *operands)

    forms = [counted(goal, True), substitute(goal, {n: COUNTER}), counted(goal, False)]
    for fold in (expr for expr in subterms(goal) if expr[0] in FOLDS):
        for factor in (e for e in subterms(fold[4]) if e[0] == "ln"):
            if not any(map(is_bound, free_variables(substitute(factor, {fold[1]: "_0"})))):
                # What is the same in every term, as ln T is, stays so in the bound.
                forms[0] = replaced(forms[0], substitute(factor, {n: COUNTER}), factor)
    return (
        form
        for form in dict.fromkeys(substitute(f, {}) for f in forms)
        if COUNTER in free_variables(form)
    )
