"""The suprema, against closed forms, z3 on a plain encoding, and brute force on the markets."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.market.guarantees import scope
from benchmarks.extremal import z3_reaches
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.watch import Watch
from gamecert.extremal import extremal
from tests.algorithms.market.oracle import equilibria, optimum

ALPHAS = st.fractions(0, 1, max_denominator=60)
KINDS = st.sampled_from(["independent", "symmetric", "joint"])
ENDS = st.sampled_from(["best", "worst"])
SHAPES = [(2, 1), (2, 2), (3, 1), (3, 2)]


def answer(*question):
    found = extremal(*question)
    return found.supremum, found.attained


@pytest.mark.parametrize(("n", "k"), SHAPES)
@pytest.mark.parametrize("alpha", [F(0), F(2, 7), F(1)])
def test_independent(n, k, alpha):
    assert answer("independent", n, k, alpha, "worst") == (n * (1 - alpha), True)
    assert answer("independent", n, k, alpha, "best") == (n * (1 - alpha), alpha == 1)


@pytest.mark.parametrize(("n", "k"), SHAPES)
@pytest.mark.parametrize(
    ("kind", "alpha"), [("symmetric", 0), ("symmetric", "1/3"), ("joint", 0.5)]
)
def test_markets_with_a_shared_loss(n, k, kind, alpha):
    assert answer(kind, n, k, alpha, "worst") == (n, True)
    assert answer(kind, n, k, alpha, "best") == (F(n, 2), False)


@given(ALPHAS)
def test_two_joint_buyers(alpha):
    assert answer("joint", 2, 1, alpha, "best") == (2 * max(alpha, 1 - alpha), False)
    assert answer("joint", 2, 2, alpha, "best") == (1 if alpha == F(1, 2) else 2, False)


def test_one_buyer_loses_nothing():
    assert answer("joint", 1, 3, 0, "best") == answer("joint", 1, 1, 1, "worst") == (0, True)


@pytest.mark.parametrize(
    "question",
    [
        ("independent", 2, 2, F(1, 3), "best"),
        ("independent", 2, 1, F(3, 4), "worst"),
        ("symmetric", 2, 1, F(0), "best"),
        ("joint", 2, 1, F(7, 10), "best"),
        ("joint", 2, 1, F(1, 5), "worst"),
        ("joint", 3, 1, F(3, 4), "best"),
    ],
)
def test_z3_agrees(question):
    value, attained = answer(*question)
    assert z3_reaches(*question, value, strictly=attained) is False
    assert z3_reaches(*question, value if attained else value - F(1, 10**6), strictly=False)


@given(KINDS, st.sampled_from(SHAPES[:3]), ALPHAS, ENDS, st.sampled_from([5, "1/7", "1e-30"]))
def test_the_market_is_as_near_as_asked(kind, shape, alpha, end, epsilon):
    found = extremal(kind, *shape, alpha, end, epsilon)
    market, standing = found.market, scope(found.market)
    pick = max if end == "best" else min
    lost = optimum(market)[1] - pick(value for _, value in equilibria(market))
    assert lost == found.market_wrae >= found.supremum - F(epsilon)
    assert (lost == found.supremum) == found.attained
    assert not standing.violations and market.alpha == alpha
    assert kind == "joint" or getattr(standing, kind)


def test_the_collapse_needs_no_more_than_a_hair():
    found = extremal("joint", 2, 2, F(1, 2) + F(1, 10**60), "best")
    assert found.supremum == 2 and found.market_wrae >= F(1999, 1000)


@pytest.mark.parametrize(
    "question",
    [
        ("mixed", 2, 1, 0, "best"),
        ("joint", 2.5, 1, 0, "best"),
        ("joint", True, 1, 0, "best"),
        ("joint", 2, 0, 0, "best"),
        ("joint", 2, 1, float("nan"), "best"),
        ("joint", 2, 1, 0, "mean"),
        ("joint", 2, 1, 0, "best", 0),
    ],
)
def test_bad_questions(question):
    with pytest.raises(InputError):
        extremal(*question)


def test_no_answer_past_the_limit_on_programs(monkeypatch):
    monkeypatch.setattr("verify.market.extremal.cases.MAX_PROGRAMS", 5)
    with pytest.raises(LimitReached, match="no answer is claimed"):
        extremal("joint", 2, 2, 0, "best", watch=Watch())
