"""A name stands for its term: the same value, and defined at the same points."""

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from gamecert.prover.decide import Problem, decide


def doubling(steps):
    """t_k = t_(k-1) + t_(k-1), which written out has 2^k leaves."""
    return (("t0", "x"), *((f"t{k + 1}", ("+", f"t{k}", f"t{k}")) for k in range(steps)))


@pytest.mark.parametrize(("factor", "holds"), [(2**300, True), (2**300 + 1, False)])
def test_a_shared_term_is_read_once(factor, holds):
    goal = ("=", "t300", ("*", str(factor), "x"))
    assert decide(Problem((), goal, definitions=doubling(300))).holds is holds


def certificate(definitions, goal):
    statement = {"kind": "forall", "variables": ["x"], "hypotheses": [], "goal": goal}
    return {"format": 1, "statement": statement | {"definitions": definitions}, "proof": []}


def test_the_summary_says_what_each_name_means():
    proved = check(certificate([["t", ["*", "x", "x"]]], ["=", "t", ["^", "x", "2"]]))
    assert str(proved) == "for all real x: t = x^2, where t = x·x"


@pytest.mark.parametrize(
    ("definitions", "goal", "reason"),
    [
        ([["x", "0"]], ["=", "x", "0"], "no new name"),
        ([["t", "x"], ["t", "0"]], ["=", "t", "0"], "no new name"),
        ([["1", "0"]], ["=", "1", "0"], "no new name"),
        ([["t", ["+", "t", "1"]]], ["=", "0", "1"], "not declared"),
        ([["t", "s"], ["s", "0"]], ["=", "t", "0"], "not declared"),
        ([["t", ["/", "1", "x"]]], ["=", "t", "t"], "left open"),
        ([["t", "1"]], ["=", ["integral", "t", "0", "1", "t"], "1"], "bound twice"),
    ],
)
def test_a_forged_definition_is_rejected(definitions, goal, reason):
    with pytest.raises(Rejected, match=reason):
        check(certificate(definitions, goal))
