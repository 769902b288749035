"""A counterexample in words: the point, and the comparison that is false there."""

import re
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction
from math import prod

from gamecert.audit.result import Finding
from gamecert.follow.term import negate
from gamecert.kernel.language import Language
from gamecert.kernel.logic import FALSE, TRUE
from gamecert.kernel.reading import Rejected
from gamecert.kernel.real import definitions
from gamecert.kernel.syntax import Expr, expression

# Decimal's ln, exp and sqrt are correctly rounded, so every machine prints the same digits.
_WORKING = Context(prec=60, Emax=999, Emin=-999)
_SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠"}
_SYMBOLS = {
    "alpha": "α",
    "delta": "δ",
    "Delta": "Δ",
    "eps": "ε",
    "epsilon": "ε",
    "eta": "η",
    "-": "−",
}
_LONGEST_BITS = 130


def point_text(point: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def counterexample_text(finding: Finding) -> str:
    """Such as "x = 1/2, where the goal reads 3/4 < 3/4". Empty if there is no counterexample."""
    if finding.counterexample is None or finding.certificate is None:
        return ""
    point = finding.counterexample
    goal = negate(expression(finding.certificate["statement"]["goal"]))
    named = definitions(finding.certificate["statement"])
    reading = _false_comparison(Language(list(point), point, named), goal)
    if not point:
        return "with its numbers put in, it " + (f"would need {reading}" if reading else "is false")
    return point_text(point) + f", where it would need {reading}" * bool(reading)


def in_symbols(text: str) -> str:
    """With a paper's letters and signs: "alpha = -1" as "α = −1"."""
    return re.sub(r"[A-Za-z]+|(?<!e)-", lambda word: _SYMBOLS.get(word[0], word[0]), text)


def number_text(value: Fraction) -> str:
    """Exact, unless that is too long to read."""
    short = value.numerator.bit_length() + value.denominator.bit_length() <= _LONGEST_BITS
    return str(value) if short else _rounded(value, 7)


def _false_comparison(language: Language, goal: Expr) -> str:
    """The comparison that makes a false goal false, with its two sides worked out."""
    match goal:
        case ("<" | "<=" | "=" as relation, left, right):
            return _compared(language, relation, left, right)
        case ("not", ("=", left, right)):
            return _compared(language, "!=", left, right)
        case ("and", *members):
            failed = [member for member in members if language.formula(member)[0] != TRUE]
            # With a logarithm in it, a member may be undecided here, and not the false one.
            false = [member for member in failed if language.formula(member)[0] == FALSE]
            if false or len(failed) == 1:
                return _false_comparison(language, (false or failed)[0])
        case ("or", *members) if 0 < len(members) <= 3:
            readings = [_false_comparison(language, member) for member in members]
            return " or ".join(readings) if all(readings) else ""
    return ""


def _compared(language: Language, relation: str, left: Expr, right: Expr) -> str:
    try:
        sides = [_value(language, side) for side in (left, right)]
    except (ArithmeticError, Rejected):
        return ""
    for digits in (7, 14, 28):
        texts = [
            number_text(value) if exact and digits == 7 else _rounded(value, digits)
            for value, exact in sides
        ]
        if texts[0] != texts[1] or sides[0] == sides[1]:
            return f" {_SIGNS[relation]} ".join(texts)
    return ""


def _value(language: Language, term: Expr) -> tuple[Fraction, bool]:
    """A closed term's value, and whether that is exact."""
    polynomial = language.term(term)[0]
    summands = (
        weight * prod(_symbol_value(language, symbol) for symbol in monomial)
        for monomial, weight in polynomial.terms.items()
    )
    return sum(summands, Fraction(0)), polynomial.value() is not None


def _symbol_value(language: Language, number: int) -> Fraction:
    kind, expr, _ = language.symbols[number]
    if kind == "inverse":
        return 1 / _value(language, expr[2])[0]
    if kind not in ("ln", "exp", "sqrt"):
        raise Rejected(f"{kind} is not evaluated")
    return Fraction(getattr(_WORKING, kind)(_decimal(_value(language, expr[1])[0], _WORKING)))


def _decimal(value: Fraction, context: Context) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def _rounded(value: Fraction, digits: int) -> str:
    rounded = _decimal(value, Context(prec=digits))
    return f"{rounded:g}" if Fraction(rounded) == value else f"≈{rounded:g}"
