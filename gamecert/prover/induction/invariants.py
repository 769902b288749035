"""Guesses what holds at each step of a loop, or of a sequence with a recurrence as hypothesis."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from gamecert.kernel.binders import FOLDS, Lambda, body_at, substitute, whole
from gamecert.kernel.polynomial import ZERO, constant, total
from gamecert.kernel.schemas import integer_parts
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import coefficients, monomial, symbols_of
from gamecert.prover.induction.formulas import conjuncts, subterms
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.induction.workspace import Workspace
from gamecert.prover.problem import free_variables

_T = "_t"

Instance: TypeAlias = tuple[str, dict[str, Expr], dict[str, Lambda]]
"""A lemma of the library, with its values and its functions."""


def signs_of_loops(space: Workspace) -> Iterator[list[Expr]]:
    """For each number or list in a loop: its sign, or else that it is a probability; or whole."""
    exprs = [expr for fact in space.first for expr in subterms(substitute(fact.formula, {}))]
    ranged = (e for e in exprs if len(e) == 5 and e[0] in (*FOLDS, "all"))
    ranges = list(dict.fromkeys(e[2:4] for e in ranged if _is_closed(("+", *e[2:4]))))[:3]
    for name in space.normal.equations:
        counts = [
            e[2]
            for e in exprs
            if e[:2] == ("apply", name) and free_variables(e[2]) and _is_closed(e[2])
        ]
        counts += [("-", high, low) for low, high in ranges]
        arity = space.scope.functions[name] - 1
        if not counts or arity > 1:
            continue
        signs = _signs(("apply", name, _T, *["_p"] * arity))
        if arity:
            others = [ends for ends in ranges if ends[1] != counts[0]]
            signs = [("all", "_p", *ends, sign) for sign in signs for ends in others]
        else:
            signs += [("and", sign, (sign[0], sign[2], "1")) for sign in signs]
        yield [_throughout("0", counts[0], sign) for sign in signs]
        if not arity and _is_count(space.normal, name):
            yield [_throughout("0", counts[0], whole(("apply", name, _T)))]
        elif not arity and (chosen := _argmax(space.normal, name)):
            yield [_throughout("0", counts[0], guess) for guess in chosen]


def _argmax(normal: Normal, name: str) -> list[Expr]:
    """If it keeps the index of a turn that passes a test: where it lies, and that it is best."""
    kept: Expr = "apply", name, _T
    match normal.unrolled(kept, _T)[-1][-1][2]:
        case ("if", test, new, old) if old == kept:
            lead = normal.value(("-", new, _T)).value()
        case _:
            return []
    if lead is None:
        return []
    within = "and", whole(kept), ("<=", kept, ("+", _T, str(max(lead - 1, 0))))
    turn = {_T: ("-", kept, str(lead))}
    pairs = (test[1:], test[:0:-1]) if test[0] in ("<", "<=") else ()
    best = (
        ("=", substitute(own, turn), rival)
        for own, rival in pairs
        if any(map(normal.end_of, subterms(rival)))
    )
    return [*(("and", within, equation) for equation in best), within]


def _is_count(normal: Normal, name: str) -> bool:
    """Whether it starts at an integer, and changes by integers."""
    start, step = (normal.unrolled(("apply", name, _T), last)[-1] for last in (None, _T))
    return all(part[:2] == ("apply", name) for part in integer_parts(("+", start[2], step[-1][2])))


def jointly(guesses: list[list[Expr]]) -> list[Expr]:
    """The signs of a loop's numbers may each rest on the others'."""
    plain = [options[:2] for options in guesses if len(options) > 1]
    alike = [options for options in plain if options[0][:4] == plain[0][0][:4]]
    together = zip(*alike, strict=True) if len(alike) > 1 else ()
    return [(*signs[0][:4], ("and", *(sign[4] for sign in signs))) for signs in together]


def signs_of_sequences(normal: Normal, known: Sequence[Expr]) -> Iterator[list[Expr]]:
    """The same for each sequence of which a hypothesis mentions two entries in a row."""
    for low, high, formula in _steps(known):
        entries = [e for e in subterms(formula) if e[0] == "apply" and _is_closed(e)]
        values = set(map(normal.value, entries))
        for entry in dict.fromkeys(entries):
            later = substitute(entry, {_T: ("+", _T, "1")})
            if _T in free_variables(entry) and normal.value(later) in values:
                yield [_throughout(low, high, sign) for sign in _signs(entry)]


def decays(normal: Normal, goal: Expr, known: Sequence[Expr]) -> Iterator[Instance]:
    """The library's lemma for each hypothesis that an entry is at most a multiple of the last."""
    exponential = any(expr[0] == "exp" for expr in subterms(goal))
    for low, high, (_, left, right) in _steps(known):
        before, ends = substitute(left, {_T: ("-", _T, "1")}), {"low": low, "high": high}
        for s in symbols_of([normal.value(before)]) if left[0] == "apply" else ():
            rest, *ratios = map(normal.expr, coefficients(normal.value(right), s))
            if rest != "0" or len(ratios) != 1 or ratios == ["1"]:
                continue
            if exponential and _T not in free_variables(ratios[0]):
                yield "decay", ends | {"c": ratios[0]}, {"f": ((_T,), before)}
            else:
                yield "Gronwall", ends, {"f": ((_T,), before), "g": ((_T,), ratios[0])}


def chains(normal: Normal, known: Sequence[Expr]) -> Iterator[Instance]:
    """The library's lemma for each hypothesis that something rises, or falls, at every step."""
    for low, high, (relation, left, right) in _steps(known):
        gap = normal.value(("-", right, left))
        parts = normal.split(gap, _T)
        rising = []
        for symbols, factor in parts.items():
            later = substitute(normal.expr(monomial(symbols)), {_T: ("+", _T, "1")})
            shifted = normal.value(later).terms
            if symbols and [parts.get(m) for m in shifted] == [-factor]:
                rising.append(-factor * monomial(symbols))
        f, drift = normal.expr(total(rising)), parts.get((), ZERO)
        if rising and normal.value(("-", substitute(f, {_T: ("+", _T, "1")}), f)) + drift == gap:
            for sign in (1, -1)[: 1 + (relation == "=")]:
                values = {"low": low, "high": high, "c": normal.expr(drift * constant(-sign))}
                name = "strictly increasing" if relation == "<" else "increasing"
                yield name, values, {"f": ((_T,), ("*", str(sign), f))}


def _steps(known: Sequence[Expr]) -> Iterator[tuple[Expr, Expr, Expr]]:
    for formula in known:
        for part in conjuncts(body_at(formula, _T)) if formula[0] == "all" else ():
            if part[0] in COMPARISONS:
                yield formula[2], formula[3], part


def _signs(term: Expr) -> list[Expr]:
    return [("<", "0", term), ("<=", "0", term)]


def _throughout(low: Expr, high: Expr, formula: Expr) -> Expr:
    return substitute(("all", _T, low, ("+", high, "1"), formula), {})


def _is_closed(expr: Expr) -> bool:
    return not any(map(is_bound, free_variables(expr)))
