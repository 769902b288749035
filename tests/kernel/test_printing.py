"""What is printed is what was proved."""

import ast
import re
from fractions import Fraction
from random import Random

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.syntax import show
from tests.kernel.oracle import GRID, evaluate
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import e, exists, forall
from tests.prover.formulas import formula


@pytest.mark.parametrize(
    ("prefix", "infix"),
    [
        ("(^ -1 2)", "(-1)^2"),
        ("(^ 1/2 2)", "(1/2)^2"),
        ("(^ x 4/2)", "x^(4/2)"),
        ("(^ (^ x 2) 3)", "(x^2)^3"),
        ("(- x (- y -1))", "x − (y − (-1))"),
        ("(/ x (* 2 y))", "x/(2·y)"),
        ("(/ x 1/2)", "x/(1/2)"),
        ("(* (+ (+ x y)) 2)", "(x + y)·2"),
        ("(+ (if (< x 0) 1 2) 3)", "(if x < 0 then 1 else 2) + 3"),
        ("(and (or (< x 0) (or)) (not (and)))", "(x < 0 or false) and not(true)"),
        ("(integral u 0 (+ x 1) (* u u))", "integral(u·u, u from 0 to x + 1)"),
    ],
)
def test_brackets(prefix, infix):
    assert show(e(prefix)) == infix


def as_python(text):
    """The same text, to be read with Python's rules of precedence."""
    for sign, python in {"·": "*", "−": "-", "^": "**", " = ": " == ", "≤": "<="}.items():
        text = text.replace(sign, python)
    return ast.parse(re.sub(r"\d+", r"Fraction(\g<0>)", text), mode="eval")


def test_another_parser_reads_the_same_formula():
    random = Random(0)
    for _ in range(400):
        written = formula(random, 3, ["+", "-", "*", "/", "^"])
        code = compile(as_python(show(written)), "shown", "eval")
        for _ in range(4):
            point = {"x": random.choice(GRID), "y": random.choice(GRID)}
            try:
                read = eval(code, {"Fraction": Fraction}, point)
            except ZeroDivisionError:
                read = None
            assert read == evaluate(written, point), show(written)


def test_the_summary_has_the_quantifier_and_every_hypothesis():
    assert str(check(PROOFS["all"])).splitlines() == [
        "for all real x, y, if x ≤ y and y < 1: x < 1",
        "at x = -3/2: x < 0 and x·x = 9/4",
    ]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("ε_1", "ε_1"),
        ("x·x", r"'x\xb7x'"),
        ("\N{CYRILLIC SMALL LETTER HA}", r"'\u0445'"),
        ("\N{GREEK SMALL LETTER OMICRON}", r"'\u03bf'"),
        ("x\N{HANGUL FILLER}", r"'x\u3164'"),
        ("false", "'false'"),
    ],
)
def test_a_name_cannot_pass_for_something_else(name, printed):
    assert str(check(exists({name: "-1"}, f"(< {name} 0)"))) == f"at {printed} = -1: {printed} < 0"
    same = forall(name, [], f"(= {name} {name})")
    assert str(check(same)) == f"for all real {printed}: {printed} = {printed}"
