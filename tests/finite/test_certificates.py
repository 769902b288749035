import random
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from gamecert.normal_form import (
    correlated_range,
    make_game,
    mixed_equilibria,
    pure_certificate,
    solve,
)
from tests.finite import oracle
from tests.finite.oracle import damaged, edited

PAYOFFS = np.array([[[3, 3], [2, 5], [0, 6]], [[3, 3], [2, 6], [3, 1]]])
GAME = make_game(PAYOFFS)
PURE = pure_certificate(GAME, solve(GAME))
MIXED = mixed_equilibria(GAME, certify=True).certificate
LISTED = mixed_equilibria(GAME).certificate
CORRELATED = correlated_range(GAME).certificate


def nudged(text):
    return str(Fraction(text) + Fraction(1, 10**40))


@pytest.mark.parametrize(
    ("certificate", "path", "change"),
    [
        (PURE, ["count"], lambda count: count + 1),
        (PURE, ["equilibria"], lambda found: found * 2),
        (PURE, ["equilibria"], lambda _: [{"profile": [1, 1], "welfare": "11"}]),
        (PURE, ["equilibria", 0, "welfare"], nudged),
        (PURE, ["optimum"], lambda _: {"profile": [2, 1], "welfare": "7"}),
        (PURE, ["wrae", "best"], nudged),
        (PURE, ["wrae", "worst"], nudged),
        (PURE, ["wrae"], lambda _: None),
        (PURE, ["objective"], lambda _: "egalitarian"),
        (LISTED, ["complete"], lambda _: True),
        (LISTED, ["equilibria", 0, 0, 0], nudged),
        (LISTED, ["equilibria", 0], lambda _: [["0", "1", "0"], ["1", "0"]]),
        (LISTED, ["equilibria", 1], lambda _: [["1", "0", "0"], ["5/6", "1/6"]]),  # not extreme
        (LISTED, ["equilibria", 0], lambda _: [["2/2", "0", "0"], ["1", "0"]]),  # a repeat
        (LISTED, ["equilibria", 2], lambda _: [["2", "0", "0"], ["1", "0"]]),
        (MIXED, ["components"], lambda _: [[0, 1, 2]]),
        (MIXED, ["components"], lambda _: [[0], [1], [2]]),
        (CORRELATED, ["min_welfare"], nudged),
        (CORRELATED, ["max_welfare"], nudged),
    ],
)
def test_a_false_statement_is_rejected(certificate, path, change):
    with pytest.raises(Rejected):
        check(edited(certificate, ["statement", *path], change))


def test_a_worse_equilibrium_does_not_pass_as_the_best():
    forged = edited(CORRELATED, ["statement"], lambda s: s | {"max_welfare": s["min_welfare"]})
    forged["proof"]["max"]["distribution"] = forged["proof"]["min"]["distribution"]
    with pytest.raises(Rejected, match="do not bound"):
        check(forged)


def test_the_optimum_does_not_pass_as_an_equilibrium():
    forged = edited(CORRELATED, ["statement", "max_welfare"], lambda _: "11")
    forged["proof"]["max"] = {"distribution": list("000100"), "multipliers": ["0"] * 8}
    with pytest.raises(Rejected, match="gains by leaving"):
        check(forged)


@pytest.mark.parametrize("top", [2, 3, 9, 100])
def test_no_proof_hides_an_equilibrium(top):
    chance, tried = random.Random(0), 0
    for seed in range(10):
        game = make_game(np.random.default_rng(seed).integers(0, top, (2, 4, 4)))
        whole = mixed_equilibria(game, certify=True).certificate
        listed = whole["statement"]["equilibria"]
        for left_out in range(len(listed) if len(listed) > 1 else 0):
            rest = listed[:left_out] + listed[left_out + 1 :]
            claim = whole["statement"] | {"equilibria": rest, "components": connected(rest)}
            check({"format": 1, "statement": claim | {"complete": False}, "proof": {}})
            proofs = [whole["proof"], {"steps": [["listed"]]}, {"steps": [["empty", 0]]}]
            for proof in [*proofs, *(damaged(whole["proof"], chance) for _ in range(8))]:
                tried += 1
                with pytest.raises(Rejected):
                    check({"format": 1, "statement": claim, "proof": proof})
    assert tried > 50


def connected(pairs):
    groups = []
    for k, (x, y) in enumerate(pairs):
        near = [g for g in groups if any(pairs[j][0] == x or pairs[j][1] == y for j in g)]
        groups = [g for g in groups if g not in near] + [[k, *(j for g in near for j in g)]]
    return groups


@pytest.mark.parametrize("weights", [["1", "1"], ["1", "-1"], ["-1", "1"], ["1"]])
def test_an_exclusion_needs_its_signs(weights):
    steps = [["exclude", 0, weights], ["listed"]]
    with pytest.raises(Rejected):
        check(MIXED | {"proof": {"steps": steps}})


@pytest.mark.parametrize("certificate", [PURE, MIXED, CORRELATED])
def test_whatever_survives_damage_is_true(certificate):
    chance, survivors = random.Random(0), []
    for _ in range(1000):
        with suppress(Rejected):
            survivors.append(check(damaged(certificate, chance)).statement)
    assert 0 < len(survivors) < 400
    for statement in survivors:
        exact = np.vectorize(Fraction, otypes=[object])
        payoffs = exact(statement["game"]["payoffs"]).reshape(2, *statement["game"]["shape"])
        if certificate is PURE:
            assert statement["count"] == len(oracle.stable(payoffs))
            assert Fraction(statement["optimum"]["welfare"]) == payoffs.sum(axis=0).max()
        elif certificate is MIXED:
            listed = [(tuple(exact(x)), tuple(exact(y))) for x, y in statement["equilibria"]]
            assert sorted(listed) == oracle.extreme_equilibria(*payoffs)
        else:
            truth = correlated_range(make_game(payoffs), coarse=statement["coarse"])
            assert Fraction(statement["min_welfare"]) == truth.min_welfare
            assert Fraction(statement["max_welfare"]) == truth.max_welfare
