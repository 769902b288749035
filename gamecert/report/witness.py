"""A counterexample in words: the point, and the comparison that is false there."""

import re
from decimal import Context
from fractions import Fraction

from gamecert.audit.result import Finding
from gamecert.follow.term import negate
from gamecert.kernel.language import Language
from gamecert.kernel.real import definitions, task
from gamecert.kernel.syntax import Expr, expression
from gamecert.prover.coordinates import Point
from gamecert.prover.counterexample.balls import (
    Undefined,
    Unknown,
    Values,
    as_fraction,
    balls_of,
    fraction,
    precision,
)
from gamecert.report.wording import number_text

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


def point_text(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def counterexample_text(finding: Finding) -> str:
    """Such as "x = 1/2, where the goal reads 3/4 < 3/4". Empty if there is no counterexample."""
    if finding.counterexample is None or finding.certificate is None:
        return ""
    point, statement = finding.counterexample, finding.certificate["statement"]
    variables, named, *_ = task(statement, finding.certificate["proof"])
    language = Language(variables, None, named)
    with precision():
        values = Values(balls_of(finding.certificate), definitions(statement))
        try:
            reading = _false_comparison(language, values, negate(expression(statement["goal"])))
        except (Undefined, Unknown):
            reading = ""
    if not point:
        return "with its numbers put in, it " + (f"would need {reading}" if reading else "is false")
    return point_text(point) + f", where it would need {reading}" * bool(reading)


def in_symbols(text: str) -> str:
    """With a paper's letters and signs: "alpha = -1" as "α = −1"."""
    return re.sub(r"[A-Za-z]+|(?<!e)-", lambda word: _SYMBOLS.get(word[0], word[0]), text)


def _false_comparison(language: Language, values: Values, goal: Expr) -> str:
    """The comparison that makes a false goal false, with its two sides worked out."""
    match goal:
        case ("<" | "<=" | "=" as relation, left, right):
            return _compared(language, values, relation, left, right)
        case ("not", ("=", left, right)):
            return _compared(language, values, "!=", left, right)
        case ("and", *members):
            false = (member for member in members if not values.holds(member))
            return next((_false_comparison(language, values, member) for member in false), "")
        case ("or", *members) if 0 < len(members) <= 3:
            readings = [_false_comparison(language, values, member) for member in members]
            return " or ".join(readings) if all(readings) else ""
    return ""


def _compared(language: Language, values: Values, relation: str, left: Expr, right: Expr) -> str:
    sides = [_value(language, values, side) for side in (left, right)]
    for digits in (7, 14, 28):
        texts = [
            number_text(value) if exact and digits == 7 else _rounded(value, digits)
            for value, exact in sides
        ]
        if texts[0] != texts[1] or values.holds(("=", left, right)):
            return f" {_SIGNS[relation]} ".join(texts)
    return ""


def _value(language: Language, values: Values, term: Expr) -> tuple[Fraction, bool]:
    """A term's value at the point, and whether that is exact."""
    exact = language.term(term)[0].value()
    if exact is None:
        exact = as_fraction(values.term(term))
    return (fraction(values.term(term)), False) if exact is None else (exact, True)


def _rounded(value: Fraction, digits: int) -> str:
    rounded = Context(prec=digits).divide(value.numerator, value.denominator)
    return f"{rounded:g}" if Fraction(rounded) == value else f"≈{rounded:g}"
