"""The search for sums of squares, without z3. The kernel replays each proof that it finds."""

import json
from fractions import Fraction
from math import factorial
from random import Random

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.language import Language
from gamecert.parse.text import problem
from gamecert.prover import search
from gamecert.prover.algebra import Constraint
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.problem import Problem
from gamecert.prover.rows import row
from gamecert.prover.sos import orthant
from gamecert.prover.sos.refuter import Squares

POSITIVE = ["a > 0", "b > 0", "c > 0"]
WEAKLY = ["a >= 0", "b >= 0", "c >= 0"]
TRIANGLE = ["a < b + c", "b < c + a", "c < a + b"]


def refuted(comparisons, efforts=(0, 1), units=5000):
    """Whether the comparisons are found to conflict, by a proof that the kernel accepts."""
    asked = Problem(problem("0 < 0", comparisons).hypotheses, ("or",))
    language = Language(asked.variables())
    gaps = [(r, language.term(("-", b, a))[0]) for r, a, b in asked.hypotheses]
    rows = [row(Constraint(*gap)) for gap in gaps if gap[1].value() is None]
    for effort in efforts:
        if found := Squares(language, rows).refute(effort, Budget(units)):
            check(asked.certificate("forall", found.steps))
            return True
    return False


def verdict(goal, given):
    try:
        certificate = search.search(problem(goal, given), Budget(10_000))
    except GaveUp:
        return None
    return check(json.loads(json.dumps(certificate))).statement["kind"] == "forall"


def cyclic(text):
    shifts = (str.maketrans("abc", shift) for shift in ("abc", "bca", "cab"))
    return "(" + " + ".join(text.translate(shift) for shift in shifts) + ")"


# Each is a classical inequality, "larger ≥ smaller", with a point at which the sides are equal.
TIGHT = {
    "Motzkin: needs a multiplier": ([], "a**4*b**2 + a**2*b**4 + 1", "3*a**2*b**2"),
    "Schur: zeros on the boundary": (WEAKLY, cyclic("a**3") + " + 3*a*b*c", cyclic("a*b*(a + b)")),
    "Cîrtoaje: cubic irrational zeros": ([], cyclic("a**2") + "**2", "3*" + cyclic("a**3*b")),
    "a zero at (0, 1, √2)": (
        [*WEAKLY, "a**2 + b**2 + c**2 == 3"],
        "2 + a*b*c",
        cyclic("a*b**2"),
    ),
    "Ravi's substitution": (TRIANGLE, cyclic("a**3*b"), cyclic("a**2*b**2")),
    "a constraint that fixes the scale": ([*WEAKLY, "a + b + c == 1"], "4/27", cyclic("a**2*b")),
    "a product that is 1": ([*POSITIVE, "a*b*c == 1"], cyclic("1/(a**3*(b + c))"), "3/2"),
    "denominators": (POSITIVE, cyclic("1/(a + b)**2"), "9/4/" + cyclic("a*b")),
    "one root, by squaring": (POSITIVE, "a**3 + 2/(3*sqrt(3))*b**3", "b**2*a"),
    "roots, by Hölder": (POSITIVE, cyclic("a/sqrt(a**2 + 8*b*c)"), "1"),
    "roots of quotients": (POSITIVE, "3", cyclic("sqrt(2*a/(a + b))")),
    "Chebyshev's polynomial": (["-1 <= a", "a <= 1"], "1", "16*a**5 - 20*a**3 + 5*a"),
}


@pytest.mark.parametrize("given, larger, smaller", TIGHT.values(), ids=TIGHT)
def test_classical_inequalities(given, larger, smaller):
    assert verdict(f"{larger} >= {smaller}", given) is True


@pytest.mark.parametrize("given, larger, smaller", list(TIGHT.values())[:6], ids=list(TIGHT)[:6])
def test_a_slightly_false_inequality_is_not_proved(given, larger, smaller):
    assert not refuted([*given, f"{larger} < 1000001/1000000*({smaller})"], [0])


@pytest.mark.parametrize(
    "comparisons",
    [
        ["x**2 == 0", "y >= 0", "y + y**3 <= x", "x**4 + y**2 > 0"],
        ["x**2 + x*y + y**2 == 0", "x >= 0", "y >= 0", "x + y > 0"],
        ["x*y > 0", "x >= 0", "x**3 + x*y**2 <= 0"],
        ["x >= 16", "x**2 - 1 <= y", "y <= x**2", "z <= x + 2", "y*z + y > x**4"],
        ["0 <= x", "x <= 1", "0 <= y", "y <= 1", "x**2 + y**2 <= 0", "x + y >= 1"],
        ["0 <= x", "x <= 1", "0 <= y", "y <= 2", "0 <= z", "z < 1", "x*y + y*z - 3*x*z > 2"],
        ["x**2 + y**2 == 1", "x + y > 3/2"],
        ["(x**3 - 300*x - 4000000)**2 <= 0", "x <= 150"],
        ["x > 0", "y >= 1/10", "z >= 0", "x == 1 - y**2", "z**2 == 1 + x", "y + z >= 2"],
    ],
)
def test_conflicts_that_turn_on_strictness_or_on_equations(comparisons):
    assert refuted(comparisons)
    assert not refuted(comparisons[:-1])


def test_a_prophet_gets_at_most_twice_what_a_gambler_does():
    """Two prizes, a and b, come in turn with chances p and q."""
    gambler, prophet = "p*max(a, q*b) + (1 - p)*q*b", "p*q*max(a, b) + p*(1 - q)*a + (1 - p)*q*b"
    given = ["a >= 0", "b >= 0", "0 <= p <= 1", "0 <= q <= 1"]
    assert verdict(f"{prophet} <= 2*({gambler})", given) is True
    assert verdict(f"{prophet} <= 19/10*({gambler})", given) is False


def test_irrational_bounds():
    """Kantorovich's inequality: where the ratios are at most 2, the product is at most 10."""
    given = [f"1/sqrt(2) <= {name} <= sqrt(2)" for name in "abc"]
    assert verdict("(a + b + c)*(1/a + 1/b + 1/c) <= 21/2", given) is True


def test_two_forms_that_vanish_together_are_combined_with_no_squares(monkeypatch):
    monkeypatch.setattr(orthant, "_UNKNOWNS", (0, 0, 0))
    # The first says that x/y > √2, and the second implies that x/y < √2.
    forms = ["x**2 > 2*y**2", "(2*y**2 - x**2)*(1 + x) > x**3*y**2"]
    assert refuted(["x >= 0", "y >= 0", *forms])


def test_roots_of_numbers_alone():
    roots = ["x >= 0", "x**2 == 2", "y >= 0", "y**2 == 3"]
    assert refuted([*roots, "x + y > 3147/1000"]) and not refuted([*roots, "x + y > 3146/1000"])


def test_a_variable_of_any_size_is_rescaled():
    even_partial_sum = " + ".join(f"(-x/10000)**{k}/{factorial(k)}" for k in range(9))
    assert refuted([f"{even_partial_sum} <= 0"])


def value_at(text, point):
    return eval(text.replace("/", "*one/"), {"one": Fraction(1), **point})


def random_polynomial(random, point, value):
    """One that takes the value at the point."""
    monomials = [
        random.choices("xyz1", k=random.randint(1, 3)) for _ in range(random.randint(1, 3))
    ]
    text = " + ".join(f"{random.choice([1, -1, 2, -3])}*{'*'.join(m)}" for m in monomials)
    return f"({text} + {value - value_at(text, point)})"


def planted(random):
    """Constraints that hold at a point, and a polynomial that they keep from being negative."""
    point = {name: Fraction(random.randint(-2, 4), 2) for name in "xyz"}
    known = [random_polynomial(random, point, random.choice([0, 0, 1])) for _ in range(3)]
    known += [f"({name} - {min(value, 0)})" for name, value in point.items()][: random.randrange(4)]
    zero, root = (random_polynomial(random, point, 0) for _ in range(2))
    given = [f"{p} >= 0" for p in known]
    pieces = [f"{root}**2", *known, "*".join(random.sample(known, 2))]
    if random.random() < 0.3:
        given.append(f"{zero} == 0")
        pieces.append(f"{zero}*x")
    return given, " + ".join(random.sample(pieces, 2)), point


def test_planted_problems_are_refuted_only_if_they_have_no_solution():
    random, found = Random(0), 0
    for _ in range(15):
        given, total, point = planted(random)
        found += refuted([*given, f"{total} < 0"], [0])
        assert not refuted([*given, f"{total} <= {value_at(total, point)}"], [0], 500)
    assert found >= 13
