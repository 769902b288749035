"""A counterexample in words: the point, and the comparison that is false there."""

import re
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from typing import Any, NamedTuple, cast

from gamecert.audit.result import Finding
from gamecert.follow.expression import negate
from gamecert.kernel.deduction import is_deduction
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
from gamecert.prover.counterexample.unrolled import Unrolled
from gamecert.report.wording import number_text

_SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠"}
_NEEDS = {
    "<": "the first should be less than the second",
    "≤": "the first should be at most the second",
    "=": "they should be equal",
    "≠": "they should differ",
}
_LETTERS = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|chi|"
    "psi|omega|ell|Gamma|Delta|Theta|Lambda|Sigma|Phi|Omega"
)
_NAME = re.compile(r"([A-Za-z]+)_?(\d+|(?<=_)(?:[a-z]|star))?")


class Reading(NamedTuple):
    """A comparison that is false, with its two sides worked out."""

    left: str
    sign: str
    right: str


def point_text(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def counterexample_text(finding: Finding) -> str:
    """Such as "x = 1/2, where it would need 3/4 < 3/4". Empty if there is no counterexample."""
    if finding.counterexample is None or finding.certificate is None:
        return ""
    reading = " or ".join(map(" ".join, _readings(finding.certificate)))
    if not finding.counterexample:
        return "with its numbers put in, it " + (f"would need {reading}" if reading else "is false")
    return point_text(finding.counterexample) + f", where it would need {reading}" * bool(reading)


def counterexample_prose(finding: Finding, sides: Sequence[str]) -> str:
    """The same as a sentence with `$LaTeX$`, in a paper's letters and with each side named."""
    if finding.counterexample is None or finding.certificate is None:
        return ""
    values = (f"{_symbol(name)} = {_signed(str(x))}" for name, x in finding.counterexample.items())
    place = f"At {', '.join(values)}" if finding.counterexample else "Here"
    readings = [Reading(*map(_signed, one)) for one in _readings(finding.certificate)]
    if not readings:
        return f"{place}, it is false." * bool(finding.counterexample)
    if not sides:
        return f"{place}, it would need {' or '.join(map(' '.join, readings))}."
    lefts, signs, rights = (dict.fromkeys(column) for column in zip(*readings, strict=True))
    return (
        f"{place}, {sides[0]} is {' or '.join(lefts)}, and {sides[1]} is {' or '.join(rights)}. "
        f"But {' or '.join(_NEEDS[sign] for sign in signs)}."
    )


def _symbol(name: str) -> str:
    """Such as $\\alpha$ or $g^*$. A name that is a word stays one."""
    parts = _NAME.fullmatch(name)
    letter = parts and {"eps": "varepsilon"}.get(parts[1], parts[1])
    if not (
        parts and letter and (len(letter) == 1 or _LETTERS.fullmatch(letter.removeprefix("var")))
    ):
        return name
    index = {None: "", "star": "^*"}.get(parts[2], f"_{{{parts[2]}}}")
    return "$" + "\\" * (len(letter) > 1) + letter + index + "$"


def _signed(number: str) -> str:
    return re.sub(r"(?<!\de)-", "−", number)


def _readings(certificate: dict[str, Any]) -> list[Reading]:
    statement = certificate["statement"]
    with precision():
        if is_deduction(certificate["proof"]):
            language, values = None, cast(Values, Unrolled(certificate))
        else:
            variables, named, *_ = task(statement, certificate["proof"])
            language = Language(variables, None, named)
            values = Values(balls_of(certificate), definitions(statement))
        try:
            return _false_comparisons(language, values, negate(expression(statement["goal"])))
        except (Undefined, Unknown, RecursionError):
            return []


def _false_comparisons(language: Language | None, values: Values, goal: Expr) -> list[Reading]:
    """What makes a false goal false: one comparison, or each of a few alternatives."""
    match goal:
        case ("<" | "<=" | "=" as relation, left, right):
            return _compared(language, values, relation, left, right)
        case ("not", ("=", left, right)):
            return _compared(language, values, "!=", left, right)
        case ("all" | "any" as kind, *_) if isinstance(values, Unrolled):
            joined = ("and" if kind == "all" else "or", *values.members(goal))
            return _false_comparisons(language, values, joined)
        case ("and", *members):
            false = (member for member in members if not values.holds(member))
            return next((_false_comparisons(language, values, member) for member in false), [])
        case ("or", *members) if 0 < len(members) <= 3:
            each = [_false_comparisons(language, values, member) for member in members]
            return [reading for one in each for reading in one] if all(each) else []
    return []


def _compared(
    language: Language | None, values: Values, relation: str, left: Expr, right: Expr
) -> list[Reading]:
    sides = [_value(language, values, side) for side in (left, right)]
    for digits in (7, 14, 28):
        texts = [
            number_text(value) if exact and digits == 7 else _rounded(value, digits)
            for value, exact in sides
        ]
        if texts[0] != texts[1] or values.holds(("=", left, right)):
            return [Reading(texts[0], _SIGNS[relation], texts[1])]
    return []


def _value(language: Language | None, values: Values, term: Expr) -> tuple[Fraction, bool]:
    """A term's value at the point, and whether that is exact."""
    exact = language.term(term)[0].value() if language else None
    if exact is None:
        exact = as_fraction(values.term(term))
    return (fraction(values.term(term)), False) if exact is None else (exact, True)


def _rounded(value: Fraction, digits: int) -> str:
    rounded = Context(prec=digits).divide(value.numerator, value.denominator)
    return f"{rounded:g}" if Fraction(rounded) == value else f"≈{rounded:g}"
