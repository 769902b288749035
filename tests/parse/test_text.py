"""Typed text means what Python makes of it, and nothing in it is run."""

import math
import re
from fractions import Fraction
from random import Random

import pytest

from gamecert.core.errors import InputError
from gamecert.kernel.language import Language
from gamecert.kernel.logic import FALSE, TRUE
from gamecert.parse.text import problem
from tests.kernel.oracle import GRID, evaluate

TERMS = [
    "{} + {}", "{} - {}", "{} * {}", "{} / {}", "({} - {})", "-{}", "+{}", "({})**2", "({})**-1",
    "{} // {}", "{} % {}", "abs({})", "min({}, {})", "max({}, {}, 1)", "floor({})", "math.ceil({})",
    "({} if {} < 1 else 2)",
]  # fmt: skip
FORMULAS = ["{} < {} <= {}", "not {} == {} or {} > 0", "{} != {} and not ({} >= 1)"]


def random_term(random, depth):
    if not depth:
        return random.choice(["x", "y", "x", "2", "0", "0.1", "25e-2", "1_0"])
    form = random.choice(TERMS)
    return form.format(*(random_term(random, random.randrange(depth)) for _ in range(2)))


def by_python(text, point):
    exact = re.sub(r"\d[\d_.]*(e-\d)?", r"F('\g<0>')", text)
    names = {"F": Fraction, "floor": lambda x: Fraction(math.floor(x)), "math": math}
    try:
        return eval(exact, names, point)
    except ZeroDivisionError:
        return None


def test_random_text_means_what_it_does_in_python():
    random, decided = Random(0), 0
    for _ in range(400):
        text = random.choice(FORMULAS).format(*(random_term(random, 3) for _ in range(3)))
        asked, point = problem(text), {name: random.choice(GRID) for name in "xy"}
        truth, defined = Language([*point], point, asked.definitions).formula(asked.goal)
        assert (None if defined == FALSE else truth == TRUE) == by_python(text, point), text
        decided += defined == TRUE
    assert decided > 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x**0.5", math.sqrt(2.5)),
        ("x**(-3/2)", 2.5**-1.5),
        ("x**(2/3)", 2.5 ** (2 / 3)),
        ("2**x", 2**2.5),
        ("pow(x, x)", 2.5**2.5),
        ("0.999**2000", 0.999**2000),
        ("(1.499 - x)**2001", (-1.001) ** 2001),
        ("sum(x**k / math.prod(j for j in range(1, k + 1)) for k in range(3))", 6.625),
        (
            "max(x*i - j for i in range(3) for j in range(i, 4)) + sum(k for k in range(5) if k>2)",
            10,
        ),
        ("-2**2", -4),
        ("math.e**x + np.exp(1)", math.exp(2.5) + math.e),
        ("log(x) + log(x, 3) + log2(x)", math.log(2.5) + math.log(2.5, 3) + math.log2(2.5)),
        ("log10(x) + log1p(x) + expm1(x)", math.log10(2.5) + math.log(3.5) + math.expm1(2.5)),
        ("cosh(x) + 2*sinh(x) + tanh(x)", math.cosh(2.5) + 2 * math.sinh(2.5) + math.tanh(2.5)),
        ("x + integral(lambda x: x*x, 0, 3) + x", 14),
    ],
)
def test_functions_have_their_usual_values(text, expected):
    _, term, _ = problem(f"{text} < 0").goal
    assert float(evaluate(term, {"x": "5/2"})) == pytest.approx(expected, rel=1e-12)


def test_a_range_with_a_variable_end_makes_it_an_integer():
    asked = problem("sum(x[i, 0] * r**i for i in range(1, n + 1)) <= r**n", ["n >= 0"])
    assert asked.hypotheses == (("=", ("floor", "n"), "n"), ("<=", "0", "n"))
    assert asked.functions == (("x", 2),)
    _, (_, i, low, high, body), right = asked.goal
    assert (low, high, body[1]) == ("1", ("+", "n", "1"), ("apply", "x", i, "0"))
    # The base may be negative, so each power is a product.
    assert [(power[0], *power[2:]) for power in (body[2], right)] == [
        ("product", "0", i, "r"),
        ("product", "0", "n", "r"),
    ]


def test_a_hint_adds_no_hypothesis():
    assert not problem("x*x >= x", using=["lemma(sum(1 for i in range(x)) >= 0)"]).hypotheses


def test_two_spellings_are_noticed_across_formulas():
    assert problem("ϕ > 0", ["ϕ > 1"]).variables() == ["φ"]
    with pytest.raises(InputError, match="one name"):
        problem("ϕ > 0", ["φ > 1"])


def test_a_formula_may_go_on_in_the_next_line():
    assert problem("x < y\n - 1 and\n y < 2").goal == problem("x < y - 1 and y < 2").goal


def test_a_decimal_is_exact_and_e_is_a_variable():
    assert problem("e ≤ 0.30000000000000000001").goal == ("<=", "e", f"{3 * 10**19 + 1}/{10**20}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x + 1", "not a comparison"),
        ("x^2 >= 0", r"write \*\*"),
        ("x² >= 0", r"x\*\*2"),
        ("2x >= 0", r"write \*"),
        ("(x+1)(x-1) >= 0", r"write \*"),
        ("x = 1", "write =="),
        ("x > 1 => x > 0", "implies"),
        ("|x| >= 0", "abs"),
        ("x, y > 0", "`and`"),
        ("x > 0 & y > 0", "`and`"),
        ("x > 0 # and y > 0", "comment"),
        ("sin(x) <= 1", "no function 'sin'"),
        ("sqrt(x, y) > 0", "does not take 2"),
        ("math.pi > 3", "not a real number"),
        ("1j < x", "not a real number"),
        ("sum(k for k in range(1/2)) > 0", "whole numbers"),
        ("sum(k for k in range(0, 9, 2)) > 0", "range"),
        ("max(k for k in range(0)) > 0", "empty range"),
        ("sum(1 for i in range(999) for j in range(999)) > 0", "over 20,000"),
        ("eˣ >= 1 + x", "superscript"),
        ("ϵ <= ε", "one name"),
        ("for_all(lambda ℓ: ℓ == l)", "one name"),
        ("x > 1\n\n  -2 < y", "each line"),
        ("for_some(lambda x: x[0] > 0)", "as a number and as a sequence"),
        ("integral(lambda u: sum(1 for i in range(u))) > 0", "whole numbers"),
        ("x is x", "not a comparison"),
        ("1e999999 > x", "exponent"),
        ("__import__('os').getcwd() > 0", "not a real number"),
        ("(" * 300 + "x" + ")" * 300 + "> 0", "nested"),
        ("-" * 50_000 + "x > 0", "nested"),
        ("x + " * 30_000 + "1 > 0", "at most 100,000"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^the goal, .*{cause}"):
        problem(text)
