"""False statements are refuted at short points, and open ones say where they stuck."""

import re
from fractions import Fraction
from math import exp, log, sqrt
from random import Random

import pytest

from gamecert.claims import Irrational, prove
from gamecert.parse.text import problem
from gamecert.prover import search
from gamecert.prover.budget import LIMIT_REACHED, Budget, GaveUp
from gamecert.prover.decide import decide
from gamecert.prover.stuck import why_open
from tests.kernel.oracle import confirm

OMEGA = 0.5671432904097838  # x·exp(x) = 1


def refuted(goal, *given):
    decision = decide(problem(goal, given))
    assert decision.holds is False, decision.reason
    confirm(decision.certificate, Random(0))
    return decision


@pytest.mark.parametrize(
    ("statement", "point"),
    [
        (["(x**2 - 2)**2 > 0", "x > 0"], {"x": sqrt(2)}),
        (["False", "x**3 == x + 1"], {"x": 1.324717957244746}),
        (["False", "exp(x) == 2"], {"x": log(2)}),
        (["x < 1/2", "x*exp(x) == 1"], {"x": OMEGA}),
        (["x*ln(x) > -exp(-1)", "x > 0"], {"x": exp(-1)}),
        (["False", "x > 0", "x + ln(x) == 0", "y == 2*x"], {"x": OMEGA, "y": 2 * OMEGA}),
        (["a + b < sqrt(2)", "a*a + b*b == 1"], {"a": sqrt(0.5), "b": sqrt(0.5)}),
        (["x < y", "x*x + y*y == 3", "x*x - y*y == 1", "y > 0"], {"x": sqrt(2), "y": 1}),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_only_counterexample_may_be_irrational(statement, point):
    decision = refuted(*statement)
    assert {name: float(x) for name, x in decision.witness.items()} == pytest.approx(point, 1e-12)
    assert decision.certificate["format"] == 2
    for x in decision.witness.values():
        assert not isinstance(x, Irrational) or 0 < x.high - x.low <= Fraction(1, 10**12)


@pytest.mark.parametrize(
    "statement",
    [
        ["ln(x) <= 20", "x > 0"],
        ["exp(x) < x**10 + 1000", "x > 0"],
        ["p*ln(p/q) + (1-p)*ln((1-p)/(1-q)) >= 2.001*(p-q)**2", "0 < p < 1", "0 < q < 1"],
        ["1 - p + p*exp(t) <= exp(p*t + t**2/8.01)", "0 <= p <= 1"],
    ],
    ids=lambda statement: statement[0][:30],
)
def test_a_far_or_thin_region_yields_a_short_rational_point(statement):
    assert all(len(str(Fraction(x))) <= 12 for x in refuted(*statement).witness.values())


def test_a_proof_is_kept_when_the_only_example_is_irrational():
    answer = prove("x > 1/2", "x*exp(x) == 1")
    assert answer and float(answer.example["x"]) == pytest.approx(OMEGA)


def test_format_1_is_written_where_it_will_do():
    assert refuted("x*x < 2", "x > 1").certificate["format"] == 1
    assert prove("x*x >= 2*x - 1").certificate["format"] == 1
    assert prove("2**x > 0").certificate["format"] == 2


def test_an_open_statement_names_no_point_outside_its_hypotheses():
    asked = problem("exp(n) >= n", ["integer(n)", "n >= -30", "n*n >= 5"])
    for stuck in (Fraction(-43, 2), Fraction(1), Fraction(-100), Fraction(7)):
        reason = why_open(asked, "", {"n": stuck}, None, [])
        assert "try the hint lemma(...) to bound exp(n)" in reason
        for n in map(Fraction, re.findall(r"near n = ([^;]+)", reason)):
            assert n.denominator == 1 and n >= -30 and n * n >= 5
    assert "near n = 7;" in reason


@pytest.mark.parametrize("error", [GaveUp(LIMIT_REACHED), KeyError("a fault")])
def test_a_failed_proof_leaves_a_counterexample_or_the_tightest_point(error, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(search.Tableau, "prove", fail)
    found = search.search(problem("x*(2 - x) < 0.999"), Budget(20_000))
    assert found["proof"]["witness"] == {"x": "1"}
    with pytest.raises(GaveUp, match=r"(limit|error of its own).*near x = 1; try the hint square"):
        search.search(problem("x*(2 - x) <= 1"), Budget(20_000))


def test_an_undefined_goal_says_which_hypothesis_is_missing():
    assert re.search(r"logarithm .*; put x > 0 first", prove("ln(x) < x").reason)
