"""What is printed must mean what was checked: the text is read back as Python, and evaluated."""

import re
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from gamecert.claims import Exists, ForAll, check, exact, if_else, integral, ln, real, run, unit
from gamecert.kernel.language import Language
from gamecert.kernel.logic import TRUE
from gamecert.report.notation import Notation, opposite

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


def sums(proof):
    """The definitions, and the left sides of each "add these up"."""
    defined = re.findall(r"^  ([τφ]\S+ [=⇔] .*)$", proof, re.MULTILINE)
    blocks = re.findall(r"Add these up:\n(.*?)\n *The left sides", proof, re.DOTALL)
    rows = [
        [re.match(r" *(.*?) [>≥=] 0(   \[|$)", row)[1] for row in b.split("\n")] for b in blocks
    ]
    return defined, rows


STATEMENTS = [
    lambda x, y: ForAll(then=2 * x * y <= x * x + y * y),
    lambda x, y: ForAll(given=[x > 0], then=x + 1 / x >= 2),
    lambda x, y: ForAll(given=[x * 10007 <= 1, y == x], then=y * 20011 < 2),
    lambda x, y: ForAll(then=run(max, x, y) + run(min, x, y) <= abs(x) + abs(y)),
]


@settings(max_examples=10)
@given(st.sampled_from(STATEMENTS), POINTS.filter(lambda point: point["x"]))
def test_the_left_sides_do_add_up_to_zero(statement, point):
    defined, blocks = sums(check(statement).proof)
    names = definitions(defined, point)
    assert blocks
    assert {sum(read(left, names) for left in rows) for rows in blocks} == {0}


def test_each_row_names_the_line_that_it_comes_from():
    proof = check(lambda x, y: ForAll(given=[x <= y, y < 1], then=x < 1)).proof
    lines = {" ".join(line.split()) for line in proof.split("\n")}
    assert lines >= {"(1) x ≤ y [given]", "(2) y < 1 [given]", "(3) 1 ≤ x [the goal fails]"}
    assert lines >= {"y − x ≥ 0 [by (1)]", "1 − y > 0 [by (2)]", "x − 1 ≥ 0 [by (3)]"}


def test_integrals_facts_witnesses_and_parts_are_told():
    def area(p):
        return ForAll(given=[unit(p)], then=integral(lambda u: 2 * u if u < p else 0) == p * p)

    proof = check(area).proof
    assert "For 0 < u₁ < p the integrand is 2·u₁" in proof and "= p². For, piece by piece" in proof
    assert "[the fact ln_" in check(lambda x: ForAll(given=[x > 0], then=ln(x) <= x - 1)).proof
    proof = check(lambda x: [Exists(such_that=[2 * x == 1]), ForAll(then=x * x >= 0)]).proof
    assert "Take x = 1/2." in proof and "Part 2 of 2." in proof


def test_a_hypothesis_that_may_be_undefined_is_not_taken_as_given():
    proof = check(lambda x: ForAll(given=[1 / (x * x + 1) > x * x], then=x * x >= 0)).proof
    assert "A hypothesis is undefined, or" in proof and "[given]" not in proof


def test_a_counterexample_shows_the_comparison_that_fails():
    def reason(goal):
        return check(lambda x: ForAll(then=goal(x), counterexample={"x": 2})).reason

    assert reason(lambda x: (x > 0) & (x * x < 3)).endswith("x = 2, where it would need 4 < 3")
    assert reason(lambda x: (x < 1) | (x != 2)).endswith("2 < 1 or 2 ≠ 2")
    assert reason(lambda x: ln(x) > Fraction(7, 10)).endswith("7/10 < ≈0.6931472")
    assert reason(lambda x: (x * 10**3000) ** 2 < 1).endswith("4.00000e+6000 < 1")
