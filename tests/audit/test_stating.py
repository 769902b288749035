"""Parameters mean what they say, and no test is green on a claim that was not proved."""

import functools
import math
import operator
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from gamecert.audit.rerun import disagreement
from gamecert.audit.result import Finding
from gamecert.audit.stating import state
from gamecert.claims import (
    CannotFollow,
    Exists,
    ForAll,
    Nat,
    check,
    claim,
    for_all,
    implies,
    ln,
    real,
    sqrt,
    square,
    unit,
)
from gamecert.follow import scalars, spans
from gamecert.follow.machine import MODELS
from gamecert.follow.paths import Paths

CALLS = []


def default_is_a_constant(x, share=Fraction(1, 2)):
    return ForAll(given=[x >= 0], then=share * x <= x)


def no_integer_between(n: int):
    return ForAll(then=n * n >= n)


def natural(n: "Nat", x: float):
    return ForAll(then=n + x * x >= 0)


def negative_integers(n: int):
    return ForAll(then=n >= 0)


def half_is_no_integer(n: int):
    return Exists(such_that=[2 * n == 1])


def rational_root(x: Fraction):
    return Exists(such_that=[x * x == 2])


def either_way(wins: bool):
    return ForAll(then=(1 if wins else 2) * wins <= 1)


def two_hundred_steps(x, y):
    start = x
    for _ in range(200):
        x = x + (y - x) / 2
    return ForAll(given=[unit(start, y)], then=x <= 1)


def sixty_tests():
    values = [real(f"x{k}") for k in range(60)]
    return ForAll(then=sum(value for value in values if value > 0) >= sum(values))


@pytest.mark.parametrize(
    ("function", "verdict", "quantifiers"),
    [
        (default_is_a_constant, "holds", "for all real x"),
        (lambda p, cost=2: Exists(such_that=[unit(p), p > cost]), "refuted", "for some real p"),
        (no_integer_between, "holds", "for all integer n"),
        (natural, "holds", "for all natural n and real x"),
        (negative_integers, "refuted", "for all integer n"),
        (half_is_no_integer, "refuted", "for some integer n"),
        (rational_root, "open", "for some rational x"),
        (either_way, "holds", "for all Boolean wins"),
        (lambda x, y: ForAll(then=x / y < 1 + x / y), "open", "for all real x, y"),
        (two_hundred_steps, "holds", "for all real x, y"),
        (sixty_tests, "holds", "for all real x0, x1, x10, x11, x12, x13, … (60 in all)"),
    ],
)
def test_each_verdict_comes_with_its_quantifiers(function, verdict, quantifiers):
    checked = check(function)
    assert (checked.verdict, checked.quantifiers) == (verdict, quantifiers)
    assert quantifiers in repr(checked) and quantifiers in str(checked)


def a_list(values: list):
    return ForAll(then=values == values)


def counts_its_calls(x):
    CALLS.append(x)
    return ForAll(then=len(CALLS) * x == x)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda *bids: ForAll(then=max(bids) <= min(bids)), "any number of variables"),
        (lambda **bids: ForAll(then=True), "any number of variables"),
        (lambda: ForAll(then=sum(real("x") for _ in "ab") > 0), "two variables are named x"),
        (lambda x: ForAll(then=x == real("x")), "two variables are named x"),
        (lambda v: Exists(such_that=[real("b") > v]), "some values of the parameters too"),
        (a_list, "values is <class 'list'>"),
        (counts_its_calls, "called again"),
    ],
)
def test_it_is_refused_with_its_line(function, cause):
    with pytest.raises(CannotFollow, match=rf"test_stating.py, line \d+: .*{cause}"):
        check(function)
    assert CALLS == []


def test_a_fault_in_the_follower_is_never_a_verdict(monkeypatch):
    def bounded(x):
        return ForAll(then=(x if x > 2 else 0) - x <= 2 + abs(x) - 3 * (x > 2))

    honest = scalars.compare
    monkeypatch.setattr(scalars, "compare", lambda op, a, b: honest(op, b, a))
    checked = check(bounded)
    assert checked.verdict == "open" and "run natively" in checked.reason


@pytest.mark.parametrize(
    "build",
    [lambda x: ForAll(then=x < 1 or x > 1), lambda x, y: ForAll(then=2 * x < y or 2 * x > y)],
)
def test_a_fault_that_shows_only_at_a_tie_is_no_verdict(build, monkeypatch):
    honest = scalars.compare
    monkeypatch.setattr(
        scalars, "compare", lambda op, a, b: honest(operator.le if op is operator.lt else op, a, b)
    )
    checked = check(build)
    assert checked.verdict == "open" and "run natively" in checked.reason


def far_out(x):
    return ForAll(then=(abs(-x) if x > 5000 else 0) <= 0)


def on_a_branch(x):
    if x > 0:
        return ForAll(then=abs(-x) <= 0)
    return ForAll(given=[x < 0, x > -1], then=x < 1)


@pytest.mark.parametrize("build", [far_out, on_a_branch])
def test_a_fault_far_out_or_on_a_branch_is_no_verdict(build, monkeypatch):
    assert check(build).verdict == "refuted"
    monkeypatch.setitem(MODELS, abs, lambda m, value: value)
    checked = check(build)
    assert checked.verdict == "open" and "run natively" in checked.reason


def test_no_long_loop_is_run_natively():
    def spends(budget):
        spent = sum(1 for _ in range(int(budget)))
        return ForAll(given=[0 <= budget <= 10**12], then=spent <= budget)

    def lasts(rounds: Nat):
        return ForAll(given=[rounds >= 10**12], then=sum(1 for _ in range(rounds)) == rounds)

    assert check(spends).verdict == check(lasts).verdict == "holds"


def test_a_fault_that_shows_only_in_an_empty_loop_is_no_verdict(monkeypatch):
    def length(m: Nat, n: Nat, k: Nat):
        return ForAll(then=len(range(1, m + n + k)) == m + n + k - 1)

    monkeypatch.setattr(spans, "clamped", lambda count: count)
    checked = check(length)
    assert checked.verdict == "open" and "run natively" in checked.reason


def test_an_error_that_the_follower_loses_is_no_verdict(monkeypatch):
    def lossy(x):
        return ForAll(given=[x <= 0], then=math.sqrt(x) is not None)

    monkeypatch.setattr(Paths, "require", lambda *_: None)
    checked = check(lossy)
    assert checked.verdict == "open" and "the code raises ValueError" in checked.reason


def asserted(x):
    assert 0.1 * x + 0.2 * x == 0.3 * x
    return ForAll(then=x == x)


ROOT = sqrt(2)


@pytest.mark.parametrize(
    "build",
    [
        asserted,
        lambda x: ForAll(then=implies(x > 0, 1 / x > 0)),
        lambda x: ForAll(then=implies(x > 1, ln(x) > 0)),
        lambda x: ForAll(then=x * x >= 0, but_not=1 / x > 0, using=[square(1 / x)]),
        lambda x: ForAll(given=[x == 1], then=len(range(x)) == 1),
        lambda x: ForAll(then=math.exp(1000 + x) > 0),
        lambda x: ForAll(then=np.exp(ROOT * x) > 0),
    ],
)
def test_an_error_that_is_followed_or_is_the_guards_own_is_no_disagreement(build):
    assert disagreement(build, state(build), Finding("holds")) == ""


def halved(n):
    x = 1
    for _ in range(n):
        x = x * x / 2
    return x


def test_a_loop_at_the_top_of_a_module_is_not_the_claims_own():
    outside = for_all(lambda k: halved(k) >= 0, over=Nat)

    def both(n: Nat):
        return ForAll(given=[outside, n == 0], then=halved(n) == 1)

    assert "is not new" not in check(both).reason


def test_rounding_at_a_tie_is_no_disagreement():
    assert check(lambda x: ForAll(then=(0.7 + 0.2 + 0.1) * x == x)).verdict == "holds"
    assert check(lambda x: ForAll(then=0.1 * x + 0.2 * x == 0.3 * x)).verdict == "holds"


def price_and_fee(x):
    return 1 / x, 5


def wasteful(x):
    1 / x
    return 5


def capped(x, price):
    return 0 if x == 0 else min(price, 0)


def one_statement_guards_a_result(x):
    price, fee = price_and_fee(x)
    return [ForAll(given=[x > 0], then=price > 0), ForAll(then=fee + x * x >= 5)]


def a_false_variant_guards_a_result(x):
    price, fee = price_and_fee(x)
    return ForAll(then=fee + x * x >= 5, but_not=ForAll(given=[x > 0], then=price > 1))


def a_connective_guards_the_same_quotient(x):
    return ForAll(then=(wasteful(x) == 5) & implies(x > 0, 1 / x > 0))


def an_argument_is_dropped(x):
    price = 1 / x
    return [ForAll(given=[x > 0], then=price > 0), ForAll(then=capped(x, price) <= 0)]


def yields_both(x):
    price = 1 / x
    yield price
    yield 5


def a_generator_has_two_results(x):
    price, fee = yields_both(x)
    return ForAll(then=implies(x > 0, price > 0) & (fee + x * x >= 5))


def a_cache_keeps_the_result(x):
    both = functools.cache(price_and_fee)
    return [ForAll(given=[x > 0], then=both(x)[0] > 0), ForAll(then=both(x)[1] + x * x >= 5)]


def a_call_has_an_effect(x):
    def price(x):
        quotient = 1 / x
        calls.append(x)
        return quotient

    calls = []
    return [ForAll(given=[x > 0], then=price(x) > 0), ForAll(then=len(calls) + x * x >= 1)]


@pytest.mark.parametrize(
    "build",
    [
        a_generator_has_two_results,
        a_cache_keeps_the_result,
        a_call_has_an_effect,
        one_statement_guards_a_result,
        a_false_variant_guards_a_result,
        a_connective_guards_the_same_quotient,
        an_argument_is_dropped,
    ],
)
def test_nothing_is_proved_of_a_call_where_it_raises(build):
    with pytest.raises(ZeroDivisionError):
        build(0)
    assert check(build).verdict == "open"


def test_each_statement_has_its_own_calls():
    def both(x, y):
        return [
            ForAll(given=[x > 0], then=price_and_fee(x)[0] > 0),
            ForAll(given=[y < 0], then=price_and_fee(y)[0] < 0),
        ]

    assert check(both).verdict == "holds"


def test_neither_a_statement_nor_a_claim_has_a_truth_value():
    for value in (ForAll(then=real("x") > 0), claim("c")(lambda x: ForAll(then=x > 0))):
        with pytest.raises(TypeError, match="no truth value"):
            bool(value)


def test_a_notebook_shows_the_statement_the_verdict_and_the_proof():
    page = check(lambda x: ForAll(given=[x > 0], then=x + 1 / x >= 2))._repr_html_()
    assert all(part in page for part in ("For all real", "<mfrac>", "holds, certificate", "Proof."))
    page = check(claim("c")(lambda x: ForAll(then=x < 1)))._repr_html_()
    assert "For all real" in page and "&lt;" in page and "counterexample" in page


TESTS = """
from gamecert.claims import *

@claim()
def true(x):
    return ForAll(then=x * x >= 0)

@claim()
def false(x):
    return ForAll(then=x > 0)

@claim(expected="refuted")
def known_to_be_false(x):
    return ForAll(then=x > 0)

@theorem("in.prose", steps=["true"])
def prose():
    "Every game has a pure equilibrium."

import pytest

@pytest.mark.parametrize("reserve", [1, 5])
@pytest.mark.filterwarnings("ignore")
@claim()
def marked_above(reserve):
    return Exists(such_that=[reserve <= 2])

@claim()
@pytest.mark.parametrize("reserve", [1, 5])
def marked_below(reserve):
    return Exists(such_that=[reserve <= 2])

def test_returns_a_statement():
    return ForAll(then=real("x") > 0)

def both():
    return [ForAll(then=real("x") > 0)] * 2

def test_returns_a_list():
    return both()

def test_returns_a_result():
    return check(false)

def test_declares_a_claim():
    @claim()
    def inner(x):
        return ForAll(then=x > 0)

def test_asserts_inside():
    def half(x):
        assert x >= 0
        return x / 2
    assert_holds(lambda x: ForAll(given=[x >= 0], then=half(x) <= x))
"""


def test_pytest_checks_each_claim_of_a_test_file(tmp_path):
    (tmp_path / "test_mine.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split("\n")
    outcomes = dict(line.split()[:2] for line in lines if line.startswith("test_mine.py::"))
    assert {name.partition("::")[2]: outcome for name, outcome in outcomes.items()} == {
        "true": "PASSED",
        "false": "FAILED",
        "known_to_be_false": "PASSED",
        "in.prose": "SKIPPED",
        "test_returns_a_statement": "FAILED",
        "test_returns_a_list": "FAILED",
        "test_returns_a_result": "FAILED",
        "test_declares_a_claim": "FAILED",
        "marked_above": "FAILED",
        "marked_below": "FAILED",
        "test_asserts_inside": "PASSED",
    }


@pytest.mark.parametrize(
    "build",
    [
        lambda x: ForAll(given=[ForAll(then=x > 0)], then=x > 0),
        lambda x: ForAll(then=Exists(such_that=[x > 0])),
    ],
)
def test_a_nested_statement_is_pointed_to_the_quantifiers(build):
    with pytest.raises(CannotFollow, match="write for_all or for_some"):
        check(build)


def entropy(p):
    term = -p * ln(p)
    return 0 if p == 0 else term


def root_or_zero(x):
    try:
        return sqrt(x)
    except ValueError:
        return 0


def test_a_word_raises_the_errors_of_math():
    assert check(lambda p: ForAll(given=[unit(p)], then=entropy(p) >= 0)).verdict == "open"
    assert check(lambda p: ForAll(given=[0 < p <= 1], then=entropy(p) >= 0)).verdict == "holds"
    assert check(lambda x: ForAll(then=root_or_zero(x) >= 0)).verdict == "holds"


def test_a_words_error_that_the_follower_loses_is_no_verdict(monkeypatch):
    monkeypatch.setattr(Paths, "require", lambda *_: None)
    assert "raises ValueError" in check(lambda x: ForAll(then=[sqrt(x), x][1] == x)).reason
