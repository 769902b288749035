"""The kernel's checker: its forms are the model's, and it rejects each kind of forgery."""

import json
import random
from fractions import Fraction as F
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.market.guarantees import scope
from algorithms.market.model import utility, welfare
from gamecert.extremal import extremal
from gamecert.kernel.certificate import check
from gamecert.kernel.checkers.shape import EXTERNALITIES, Shape, along
from gamecert.kernel.reading import Rejected
from instances.market.unknown import unknown_market
from tests.algorithms.market.oracle import equilibria

SPLIT = ("joint", 2, 1, "3/4", "best")
POTENTIAL = ("symmetric", 2, 2, "0", "best")
WORST = ("independent", 2, 1, "1/3", "worst")


@cache
def _text(question):
    return json.dumps(extremal(*question).certificate)


def certificate(question, **statement):
    fresh = json.loads(_text(question))
    fresh["statement"] |= statement
    return fresh


def nodes(trees):
    for tree in trees:
        yield tree
        yield from nodes(tree.get("branches", []))


def rejected(forged, reason=None):
    with pytest.raises(Rejected, match=reason):
        check(forged)


@given(
    st.sampled_from(EXTERNALITIES),
    st.sampled_from([(1, 2), (2, 2), (2, 4), (3, 2)]),
    st.fractions(0, 1, max_denominator=4),
    st.integers(0, 2**32),
)
def test_the_forms_are_the_model(kind, size, alpha, seed):
    shape, draw = Shape(kind, *size, alpha), random.Random(seed)
    entries = {name: F(draw.randint(0, 2), 4) for name in shape.names}
    entries[draw.choice(list(entries))] = F(draw.randint(-5, 5), 4)
    market = unknown_market(entries.__getitem__, *size, kind, alpha)
    path = [(value, 0) for value in entries.values()]
    for s in market.profiles():
        assert along(shape.welfare[s], path)[0] == welfare(market, s)
        for i in market.buyers:
            assert along(shape.utility[s][i], path)[0] == shape.scale * utility(market, i, s)
    assert list(shape.equilibria(path)) == [s for s, _ in equilibria(market)]
    in_range = all(along(r.form, path)[0] + r.constant >= 0 for r in shape.ranges().values())
    assert in_range == (not scope(market).violations)


@pytest.mark.parametrize("size", [(2, 2), (2, 4), (3, 2), (3, 4)])
def test_the_pairs_are_one_from_each_orbit(size):
    def orbit(first, second):
        return tuple(sorted((a == 0, b == 0, a == b) for a, b in zip(first, second, strict=True)))

    shape = Shape("joint", *size, F(0))
    everything = {orbit(*pair) for pair in product(shape.profiles, repeat=2)}
    assert sorted(orbit(*pair) for pair in shape.pairs()) == sorted(everything)


def test_it_says_what_is_proved():
    assert str(check(certificate(SPLIT))) == (
        "for all joint markets of 2 buyers and 1 seller at α = 3/4 that keep the model's ranges "
        "and have a pure equilibrium: the best WRaE is less than 3/2, and they come arbitrarily "
        "close to that"
    )


@pytest.mark.parametrize("question", [SPLIT, POTENTIAL, WORST])
def test_no_other_answer_passes(question):
    true = certificate(question)["statement"]
    for change in (F(-1, 1000), F(1, 1000)):
        rejected(certificate(question, supremum=str(F(true["supremum"]) + change)))
    rejected(certificate(question, attained=not true["attained"]))
    rejected(certificate(question, wrae="best" if true["wrae"] == "worst" else "worst"))
    rejected(certificate(question, buyers=3))
    rejected(certificate(question, sellers=3))


def test_a_proof_for_one_alpha_fails_for_another():
    rejected(certificate(SPLIT, alpha="4/5"), "do not cancel")
    rejected(certificate(WORST, alpha="1/4"), "do not cancel")


def test_the_potential_must_hold_for_every_market():
    rejected(certificate(("joint", 2, 2, "1/2", "best"), alpha="49/100"), "not a potential")


def test_the_worst_equilibrium_allows_neither_potential_nor_split():
    rejected(certificate(POTENTIAL, wrae="worst"), "says nothing about the worst")
    rejected(certificate(SPLIT, wrae="worst"), "only the best")


def test_zero_cannot_be_approached_from_below():
    rejected(certificate(("independent", 2, 1, "1", "best"), attained=False), "below 0")


def test_a_missing_case_or_branch():
    forged = certificate(SPLIT)
    forged["proof"]["cases"].pop()
    rejected(forged, "expected a list of 10")
    forged = certificate(SPLIT)
    next(node for node in nodes(forged["proof"]["cases"]) if "split" in node)["branches"].pop()
    rejected(forged, "expected a list of 3")


def test_a_row_from_another_branch_is_not_known():
    forged = certificate(SPLIT)
    split = next(node for node in nodes(forged["proof"]["cases"]) if "split" in node)
    split["branches"].reverse()
    rejected(forged, "not known")
    forged = certificate(POTENTIAL)
    forged["proof"]["potential"] = None
    rejected(forged, "not known")


@pytest.mark.parametrize(
    ("weights", "reason"),
    [
        ({}, "no contradiction"),
        ({"low g_0_1": "1", "high g_0_1": "1"}, "no contradiction"),
        ({"low g_0_1": "-1", "high g_0_1": "-1"}, "must be positive"),
        ({"loses 0,0": "0"}, "must be positive"),
        ({"loses 0,0": 1.0}, "exact number"),
        ({"loses 0,0": "1", "low g_0_1": "1/9"}, "do not cancel"),
    ],
)
def test_forged_sums(weights, reason):
    forged = certificate(SPLIT)
    forged["proof"]["cases"][0] = {"sum": weights}
    rejected(forged, reason)


@pytest.mark.parametrize("entry", [["2", "0"], ["1", "1"], ["0", "-1"]])
def test_a_path_out_of_range(entry):
    forged = certificate(SPLIT)
    forged["proof"]["path"]["e_0_1_0_0"] = entry
    rejected(forged, "out of range")


def test_a_path_that_misses_the_supremum_or_has_no_equilibrium():
    forged = certificate(SPLIT)
    path = forged["proof"]["path"]
    path |= {name: ["0", "0"] for name in path}
    rejected(forged, "does not tend")
    path |= {name: ["1", "0"] for name in ("e_0_1_0_0", "e_0_1_1_1", "e_1_0_0_1", "e_1_0_1_0")}
    rejected(forged, "no pure equilibrium")


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 99) | st.sampled_from(["1", "-1/2", "1/0", "sum"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["sum", "split", "branches"]), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(st.data())
def test_damage_is_rejected_or_harmless(data):
    forged = certificate(SPLIT)
    holder, key = forged, data.draw(st.sampled_from(["statement", "proof"]))
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 4)):
        holder = holder[key]
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = data.draw(st.sampled_from(keys))
    holder[key] = data.draw(JUNK)
    try:
        proved = check(forged).statement
    except Rejected:
        return
    assert proved == certificate(SPLIT)["statement"]
