"""Chooses the terms at which to try a formula that holds for all."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations, product
from typing import NamedTuple

from gamecert.kernel.binders import BINDERS, FOLDS, body_at, substitute
from gamecert.kernel.polynomial import ZERO, Polynomial, constant
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import coefficients, symbols_of
from gamecert.prover.induction.formulas import conjuncts, subterms
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.induction.numbers import FAILURES, estimate
from gamecert.prover.induction.solver import Model
from gamecert.prover.problem import free_variables

_HOLE = "_hole"
_MAX_BRANCHES = 16


class Pattern(NamedTuple):
    """An operand of a function in the body, as a polynomial a·x + b in the bound variable."""

    place: tuple[str, int]
    slope: Polynomial
    offset: Polynomial


def operands_of(expr: Expr) -> list[tuple[tuple[str, int], Expr]]:
    """Those that are worth matching, each with its function and its position."""
    if expr[0] == "apply":
        return [((expr[1], position), operand) for position, operand in enumerate(expr[2:])]
    if expr[0] in FOLDS:  # Its end is matched with those of folds that run over the same entries.
        entries = (e for e in subterms(expr[4]) if e[0] == "apply")
        places = [
            (e[1], k) for e in entries for k, x in enumerate(e[2:]) if expr[1] in free_variables(x)
        ]
        return [((f"{expr[0]} {f}", k), expr[3]) for f, k in dict.fromkeys(places or [("", 0)])]
    return [((expr[0], -1), expr[1])] if expr[0] in ("exp", "ln", "sqrt") else []


def patterns(normal: Normal, formula: Expr) -> list[Pattern]:
    found = []
    for expr in subterms(body_at(formula, _HOLE)):
        for place, operand in operands_of(expr):
            names = free_variables(operand)
            if _HOLE in names and not any(map(is_bound, names)):
                parts = _in_hole(normal, normal.value(operand))
                slope = parts[1].value() if len(parts) == 2 else None
                if slope and (abs(slope) == 1 or len(formula) == 3):
                    found.append(Pattern(place, constant(1 / slope), parts[0]))
    return list(dict.fromkeys(found))


def critical_points(normal: Normal, formula: Expr) -> list[Expr]:
    """Where a comparison in the body changes its truth, or is nearest to doing so."""
    points: dict[Polynomial, Expr] = {}
    for expr in subterms(body_at(formula, _HOLE)):
        if expr[0] not in COMPARISONS or _HOLE not in free_variables(expr):
            continue
        # The variables of the quantifiers inside count as unknowns, and their coefficients matter.
        inner = {x: f"_inner{x}" for x in free_variables(expr) if is_bound(x)}
        gap = substitute(("-", expr[2], expr[1]), inner)
        for branch in islice(_branches(gap), _MAX_BRANCHES):
            polynomials = [normal.value(branch)]
            for name in inner.values():
                polynomials = [c for p in polynomials for c in normal.split(p, name).values()]
            for polynomial in polynomials:
                parts = _in_hole(normal, polynomial)
                if len(parts) in (2, 3):
                    top, bottom = -parts[-2], parts[-1] * constant(len(parts) - 1)
                    point = ("/", normal.expr(top), normal.expr(bottom))
                    points.setdefault(normal.value(point), point)
    return list(points.values())


def extremes(normal: Normal, formula: Expr) -> Iterator[tuple[Expr, Expr | None]]:
    """For "some x, all j: 0 ≤ a(x) + b(j)": the least b(j), and the x that just makes up for it."""
    for inner in subterms(body_at(formula, _HOLE)) if formula[0] != "all" else ():
        if inner[0] != "all" or any(map(is_bound, free_variables(inner))):
            continue
        if _HOLE in free_variables(("+", *inner[2:4])):
            continue
        for part in conjuncts(body_at(inner, "_other")):
            if part[0] in ("<", "<="):
                gap = normal.value(("-", part[2], part[1]))
                rest = normal.split(gap, "_other").get((), ZERO)
                fold = substitute(("min", "_other", *inner[2:4], normal.expr(gap - rest)), {})
                if _HOLE not in free_variables(fold) and gap != rest:
                    line = list(map(normal.expr, _in_hole(normal, -rest)))
                    linear = len(formula) == 3 and len(line) == 2
                    yield fold, ("/", ("-", fold, line[0]), line[1]) if linear else None


def violating(normal: Normal, formula: Expr, points: list[Expr], model: Model) -> list[Expr]:
    """A point at or between the given ones that tells against the model; all, if none can tell."""

    def lookup(unknown: Expr) -> object:
        if isinstance(unknown, str):
            return model.value(normal.value(unknown))
        if unknown[0] in BINDERS or not all(map(model.knows, symbols_of([normal.value(unknown)]))):
            raise LookupError
        return model.value(normal.value(unknown))

    between = [
        ("+", ("*", weight, a), ("*", rest, b))
        for weight, rest in (("1/2", "1/2"), ("3/4", "1/4"), ("9/10", "1/10"))
        for a, b in permutations(points[:6], 2)
    ]
    beyond = [("+", point, step) for point in points or ["0"] for step in ("1", "-1")]
    undecided = []
    for point in [*points, *between, *beyond]:
        with suppress(*FAILURES):
            try:
                if estimate(body_at(formula, point), lookup) != (formula[0] == "forall"):
                    return [point]
            except LookupError:
                undecided.append(point)
    return [point for point in undecided if point not in between][:8]


def _in_hole(normal: Normal, polynomial: Polynomial) -> list[Polynomial]:
    """The coefficients of the bound variable's powers, if it occurs in no other way."""
    [hole] = symbols_of([normal.value(_HOLE)])
    if any(s != hole and _HOLE in normal.free(s) for s in symbols_of([polynomial])):
        return []
    return coefficients(polynomial, hole)


def _branches(term: Expr) -> Iterator[Expr]:
    """The term with each choice of the branches that depend on the bound variable."""
    if term[0] == "if" and _HOLE in free_variables(term):
        yield from _branches(term[2])
        yield from _branches(term[3])
    elif not isinstance(term, str) and term[0] in ("+", "-", "*", "/", "^"):
        choices = (islice(_branches(operand), _MAX_BRANCHES) for operand in term[1:])
        yield from ((term[0], *operands) for operands in product(*choices))
    else:
        yield term
