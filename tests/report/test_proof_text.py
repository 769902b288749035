"""What is printed must mean what was checked: the text is read back as Python, and evaluated."""

import re
import shutil
import subprocess
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamecert.claims import (
    Exists,
    ForAll,
    check,
    exact,
    if_else,
    integral,
    ln,
    prove,
    real,
    run,
    unit,
)
from gamecert.kernel.derivatives import Function
from gamecert.kernel.language import Language
from gamecert.kernel.logic import TRUE
from gamecert.report.argument import argument
from gamecert.report.notation import Notation, opposite
from gamecert.report.proof_latex import proof_latex
from gamecert.report.proof_text import proof_text
from tests.kernel.deductions import PROOFS as DEDUCTIONS
from tests.kernel.oracle import evaluate

NUMBERS = st.fractions(-2, 2, max_denominator=3)
POINTS = st.fixed_dictionaries({"x": NUMBERS, "y": NUMBERS})
OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    lambda a, b: a / (b * b + 1),
    lambda a, b: -a + -b,
    lambda a, b: a + Fraction(-2, 3) * b,
    lambda a, b: (a / 2) ** 2 - (-b) ** 3,
    lambda a, b: abs(a) * abs(a + b),
    lambda a, b: run(max, a, b) - run(min, b, a),
    lambda a, b: if_else(a <= b, a, b) + if_else(a <= b, b, a),
]
TERMS = st.recursive(
    st.sampled_from([real("x"), real("y")]) | NUMBERS.map(exact),
    lambda inner: st.builds(lambda f, a, b: f(a, b), st.sampled_from(OPERATIONS), inner, inner),
    max_leaves=4,
)
CONDITIONS = [
    lambda a, b, c: (a <= b) & (b < c),
    lambda a, b, c: ~((a < b) & (b <= c)) & ((a != c) | (b == c)),
    lambda a, b, c: (a < b) | (c <= b),
]


def read(text, names):
    """The value of printed text. `names` has the variables and the definitions so far."""
    text = text.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉·−", "0123456789*-"))
    for sign, python in {" = ": " == ", "≤": "<=", "≠": "!=", "²": "**2", "³": "**3"}.items():
        text = text.replace(sign, python)
    text = re.sub(r"(?<![\w])(?<!\*\*)\d+", r"F(\g<0>)", text)
    return eval(text, {"F": Fraction}, names)


def definitions(lines, point):
    names = dict(point)
    for line in lines:
        name, _, text = line.split(" ", 2)
        names[name.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))] = read(text, names)
    return names


@given(TERMS, TERMS, TERMS, st.sampled_from(CONDITIONS), POINTS)
def test_the_notation_keeps_the_meaning(a, b, c, condition, point):
    formula, kernel = condition(a, b, c).expr, Language(list(point), point)
    notation = Notation([formula])
    texts = notation(formula), notation(opposite(formula)), notation(a.expr)
    names = definitions(notation.definitions, point)
    truth = kernel.formula(formula)[0] == TRUE
    expected = [truth, not truth, kernel.term(a.expr)[0].value()]
    assert [read(text, names) for text in texts] == expected


STATEMENTS = [
    ("2*x*y <= x*x + y*y",),
    ("x + 1/x >= 2", "x > 0"),
    ("x**3 + y**3 >= x*y*(x + y)", "x >= 0", "y >= 0"),
    ("max(x, y) + min(x, y) <= abs(x) + abs(y)",),
    ("exp(x) <= 1 + x + x**2", "x <= 1"),
    ("x*ln(x/y) >= x - y", "x > 0", "y > 0"),
    ("ln(1 + x) >= x - x**2", "x >= -1/2"),
]


def claims(lines, point, functions):
    """What a proof says at a point, with each function written out."""

    def plain(expr):
        if isinstance(expr, str):
            return expr
        if expr[0].rstrip("′") in functions:
            f = functions[expr[0].rstrip("′")]
            return f.derivative if expr[0].endswith("′") else f.at(expr[1])
        return (expr[0], *map(plain, expr[1:]))

    for line in lines:
        template, parts = line.words
        if template.startswith("Let"):
            _, (letter, name), term = parts[0]
            functions[letter] = Function(name, term)
            point = point | {name: point["t"]}
        elif template.startswith(("Case", "For")):
            if evaluate(parts[0], point):
                yield from claims(line.inner, point, functions)
        elif template.startswith("This is impossible"):
            yield ("or",), point
        elif template.startswith("${} = {}"):
            yield ("and", ("=", plain(parts[0]), parts[1]), ("<=", "0", parts[1])), point
        elif parts:
            *conditions, last = map(plain, parts)
            yield ("or", ("not", ("and", *conditions)), last), point
        if line.identity and line.identity.left:
            yield ("=", line.identity.left, ("+", *line.identity.terms)), point
            yield from ((("<=", "0", term), point) for term in line.identity.terms)


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement[0])
@pytest.mark.parametrize("every_step", [False, True])
def test_each_line_of_a_proof_is_true(statement, every_step):
    certificate, random, checked = prove(statement[0], statement[1:]).certificate, Random(0), 0
    lines = argument(certificate, every_step=every_step)
    for _ in range(60):
        point = {name: Fraction(random.randint(-20, 20), 13) for name in "xyt"}
        if evaluate(["and", *certificate["statement"]["hypotheses"]], point):
            for claim, at in claims(lines, point, {}):
                assert evaluate(claim, at) is not False, (claim, at)
                checked += 1
    assert checked or every_step or "max" in statement[0]


def told(goal, *given):
    return [" ".join(line.split()) for line in prove(goal, given).proof.split("\n")]


def test_a_conclusion_names_the_lines_that_it_comes_from():
    assert told("x < 1", "x <= y", "z > 0", "y < 1")[-4:] == [
        "(1) x ≤ y [given]",
        "(2) 0 < z [given]",
        "(3) y < 1 [given]",
        "Hence x < 1 [by (1), (3)] ∎",
    ]


def test_a_proof_by_derivatives_fits_on_a_page():
    proof = told("p*ln(p/q) + (1-p)*ln((1-p)/(1-q)) >= 2*(p-q)**2", "0 < p < 1", "0 < q < 1")
    assert len(proof) < 40
    assert any("(2·u − 1)²/(u·(1 − u)) ≥ 0" in line for line in proof)
    assert any("the mean value theorem" in line for line in proof)


def test_integrals_facts_witnesses_and_parts_are_told():
    def area(p):
        return ForAll(given=[unit(p)], then=integral(lambda u: 2 * u if u < p else 0) == p * p)

    assert "For 0 < u₁ < p the integrand is 2·u₁, the derivative of u₁²" in check(area).proof
    assert "concavity" in prove("ln(x) <= x - 1", "x > 0", using="fact('ln_tangent', x, 1)").proof
    assert "changes sign" in prove("x < 1", "x**3 - x == 1").proof
    proof = check(lambda x: [Exists(such_that=[2 * x == 1]), ForAll(then=x * x >= 0)]).proof
    assert "Take x = 1/2." in proof and "Part 2 of 2." in proof


def test_a_proof_for_every_n_names_its_choices_and_its_lemmas():
    text = "\n".join(map(proof_text, DEDUCTIONS.values()))
    assert "be the least integer with" in text and "Lemma. If" in text
    assert not re.search(r"\b_[u\d]", text)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(tmp_path):
    others = [
        ("α1 + x_1 + x1 + __ + é + eps_max >= abs(α1) + floor(x1) + 2**x1",),
        ("integral(lambda u: u if u < p else 0) <= 1/2", "0 <= p <= 1"),
        ("x < 1", "x**3 - x == 1"),
        ("False", "x < 0 or x > 2", "x*x < 0"),
    ]
    proofs = [prove(goal, given).latex for goal, *given in [*STATEMENTS, *others]]
    proofs += [proof_latex(one, every_step=True) for one in DEDUCTIONS.values()]
    assert all(proofs) and r"\exp(x) \le 1 + x + x^{2}" in proofs[4]
    head = r"\documentclass{article}\usepackage{amsmath,amsthm}\begin{document}"
    (tmp_path / "proofs.tex").write_text("\n".join([head, *proofs, r"\end{document}"]), "ascii")
    command = ["pdflatex", "-halt-on-error", "proofs.tex"]
    run = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
    assert run.returncode == 0, run.stdout[-500:]


def test_a_counterexample_shows_the_comparison_that_fails():
    def reason(goal):
        return check(lambda x: ForAll(then=goal(x), counterexample={"x": 2})).reason

    assert reason(lambda x: (x > 0) & (x * x < 3)).endswith("x = 2, where it would need 4 < 3")
    assert reason(lambda x: (x < 1) | (x != 2)).endswith("2 < 1 or 2 ≠ 2")
    assert reason(lambda x: ln(x) > Fraction(7, 10)).endswith("7/10 < ≈0.6931472")
    assert reason(lambda x: (x * 10**3000) ** 2 < 1).endswith("4.00000e+6000 < 1")
