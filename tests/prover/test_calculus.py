"""Statements with exp, ln and roots. What is true of them comes from the oracle or a textbook."""

import json
from collections import Counter
from fractions import Fraction
from math import factorial
from pathlib import Path
from random import Random

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.derivatives import Function
from gamecert.parse.text import problem
from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.calculus.case import Case
from gamecert.prover.problem import Problem
from gamecert.prover.search import search
from tests.kernel.oracle import evaluate

LEMMAS = Path(__file__).parents[2] / "benchmarks" / "lemmas.jsonl"
ROWS = {row["name"]: row for row in map(json.loads, LEMMAS.read_text().splitlines())}

BY_METHOD = {
    "a derivative, twice": "chernoff-lower",
    "an irrational tight point": "ucb-log-sqrt",
    "concavity": "weighted-majority",
    "logarithms of both sides": "uniform-mgf",
    "the exponential of both sides": "softmax-upper",
    "tangents": "kl-gibbs-three",
    "cuts at the tight points": "kl-upper-square",
    "subdivision": "exp-near-limit",
    "a limit at infinity": "stirling-step",
    "a product as the variable": "freedman-step",
    "cube roots": "power-sum-step",
    "real exponents": "young-inequality",
    "a hypothesis with ln": "discount-horizon",
    "small integers": "square-below-power-gap",
    "residues": "halves",
    "a surd": "silver-smoothness",
}


def verdict(asked, units=20_000):
    """True or False only if the kernel accepts the certificate, which it must."""
    try:
        certificate = search(asked, Budget(units))
    except GaveUp as failure:
        assert "of its own" not in str(failure), asked
        return None
    return check(json.loads(json.dumps(certificate))).statement["kind"] == "forall"


@pytest.mark.parametrize("method", BY_METHOD)
def test_a_textbook_lemma_is_proved(method):
    row = ROWS[BY_METHOD[method]]
    assert verdict(problem(row["then"], row["given"])) is True


@pytest.mark.parametrize("order", [1, 2, 3, 6, 7])
def test_a_taylor_polynomial_is_below_exp_everywhere_only_if_its_order_is_odd(order):
    taylor = " + ".join(f"x**{k}/{factorial(k)}" for k in range(order + 1))
    assert verdict(problem(f"exp(x) >= {taylor}")) is bool(order % 2)


@pytest.mark.parametrize("goal", ["1/(1 - exp(-1)) < 1.582", "ln(10) < 2.3026", "ln(x) < x/2.7"])
def test_the_named_facts_do_without_calculus(goal, monkeypatch):
    monkeypatch.setattr(Case, "refute", lambda *_: None)
    assert verdict(problem(goal, ["x > 0"])) is True


@pytest.mark.parametrize(
    ("goal", "given"),
    [
        ("10**434 < exp(1000) < 10**435", []),
        ("0.69314718055994530941 < ln(2) < 0.69314718055994530942", []),
        ("sqrt(2) + sqrt(3) == sqrt(5 + 2*sqrt(6))", []),
        ("(1 - p)**1000 <= exp(-1000*p)", ["0 <= p <= 1"]),
        ("x**60 <= exp(x)", ["x >= 400"]),
        ("x + y >= 2*exp(1)", ["x > 0", "y > 0", "ln(x) + ln(y) >= 2"]),
    ],
)
def test_long_numbers_high_powers_and_tight_hypotheses(goal, given):
    assert verdict(problem(goal, given)) is True


def positive_term(random, depth, leaves):
    if not depth:
        return random.choice(leaves)
    a, b = (positive_term(random, random.randrange(depth), leaves) for _ in range(2))
    power = ("pow", a, random.choice(["1/3", "-3/2", b]))
    functions = [("sqrt", a), ("ln", ("+", "1", a)), ("exp", ("-", b, a)), power]
    return random.choice([("+", a, b), ("*", a, b), ("/", a, b), *functions])


def test_a_closed_term_is_decided_within_a_millionth():
    random = Random(0)
    for _ in range(12):
        term = positive_term(random, 3, ["2", "3", "1/7", "5/4"])
        value = Fraction(float(evaluate(term, {})))
        below, above = (str(value * (1 + Fraction(way, 10**6))) for way in (-1, 1))
        assert verdict(Problem((), ("and", ("<", below, term), ("<", term, above)))) is True, term
        assert verdict(Problem((), ("<=", term, below))) is False, term


def law(random, a, b):
    return random.choice(
        [
            (("ln", ("*", a, b)), ("+", ("ln", a), ("ln", b))),
            (("ln", ("/", a, ("sqrt", b))), ("-", ("ln", a), ("/", ("ln", b), "2"))),
            (("exp", ("-", a, b)), ("/", ("exp", a), ("exp", b))),
            (("exp", ("*", "3", ("ln", a))), ("^", a, "3")),
            (("*", ("pow", a, b), ("pow", a, "1/3")), ("pow", a, ("+", b, "1/3"))),
            (("sqrt", ("*", a, a, b)), ("*", a, ("sqrt", b))),
        ]
    )


def test_the_laws_of_exp_and_ln_hold_of_any_positive_terms():
    random, given = Random(0), (("<", "0", "x"), ("<", "0", "y"))
    laws = [
        law(random, *(positive_term(random, 1, ["x", "y", "2"]) for _ in range(2)))
        for _ in range(15)
    ]
    assert [sides for sides in laws if verdict(Problem(given, ("=", *sides))) is not True] == []


def tangent_claim(random):
    """A function against its tangent at 1. That is tight there, and may be true or false."""
    while True:
        term = positive_term(random, 2, ["x", "x", "2"])
        if "pow" not in str(term) and "'x'" in str(term):
            f = Function("x", term)
            slope = Function("x", f.derivative).at("1")
            sides = [term, ("+", f.at("1"), ("*", slope, ("-", "x", "1")))]
            return Problem((("<", "0", "x"),), ("<=", *random.sample(sides, 2)))


def test_a_function_is_compared_with_its_tangent():
    random = Random(1)
    claims = [tangent_claim(random) for _ in range(15)]
    verdicts = [verdict(claim, 2000) for claim in claims]
    assert Counter(verdicts)[True] >= 4 and Counter(verdicts)[None] <= 1
    for claim, holds in zip(claims, verdicts, strict=True):
        for x in (Fraction(1, 9), Fraction(4, 5), Fraction(3, 2), Fraction(20)) if holds else ():
            assert evaluate(claim.goal, {"x": x}) is True
