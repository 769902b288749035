"""Any number of players, against routes that share nothing with the search or the kernel."""

import json
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from gamecert import games
from gamecert.kernel.reading import Rejected
from gamecert.normal_form import (
    Interval,
    LimitReached,
    NormalForm,
    Watch,
    check,
    make_game,
    mixed_equilibria,
    one_equilibrium,
    pure_equilibria,
    read_nfg,
)
from tests.algorithms.market.oracle import random_market
from tests.finite import oracle


def random_payoffs(seed, shape, top):
    return np.random.default_rng(seed).integers(0, top, (len(shape), *shape))


def earnings(payoffs, mixtures, player):
    table = np.moveaxis(payoffs[player], player, 0).astype(object)
    for mixture in reversed(mixtures[:player] + mixtures[player + 1 :]):
        table = table @ np.array(mixture, object)
    return list(table)


def regret(payoffs, equilibrium):
    mixtures = [[p.low if isinstance(p, Interval) else p for p in own] for own in equilibrium]
    replies = [earnings(payoffs, mixtures, player) for player in range(len(payoffs))]
    return max(max(r) - np.dot(r, x) for r, x in zip(replies, mixtures, strict=True))


def has_another(payoffs, listed):
    """By z3's cylindrical decomposition."""
    x = [z3.RealVector(f"x{i}", count) for i, count in enumerate(payoffs.shape[1:])]
    solver = z3.SolverFor("QF_NRA")
    for player, own in enumerate(x):
        replies = earnings(np.array(payoffs.tolist(), object), x, player)
        solver.add(sum(own) == 1, *(p >= 0 for p in own))
        for p, payoff in zip(own, replies, strict=True):
            solver.add(z3.Or(p == 0, z3.And([payoff >= other for other in replies])))
    for found in listed:
        pairs = [pair for own in zip(x, found, strict=True) for pair in zip(*own, strict=True)]
        outside = (
            z3.Or(p < v.low, p > v.high) if isinstance(v, Interval) else p != v for p, v in pairs
        )
        solver.add(z3.Or(*outside))
    return solver.check() == z3.sat


@pytest.mark.parametrize("top", [2, 3, 6, 100])
def test_against_z3_with_and_without_ties(top):
    for seed in range(12):
        payoffs = random_payoffs(seed, (2, 2, 2), top)
        found = mixed_equilibria(make_game(payoffs), certify=True)
        assert all(abs(regret(payoffs, e)) < 1e-15 for e in found.equilibria)
        assert found.completeness_certified == (found.isolated is True)
        assert found.isolated is (not has_another(payoffs, found.equilibria))


@pytest.mark.parametrize("shape", [(3, 3, 3), (2, 2, 2, 2), (4, 3, 2)])
def test_generic_games_have_an_odd_number(shape):
    for seed in range(4):
        payoffs = random_payoffs(seed, shape, 10**6)
        found = mixed_equilibria(make_game(payoffs), certify=True)
        assert found.completeness_certified and len(found.equilibria) % 2
        assert all(abs(regret(payoffs, e)) < 1e-10 for e in found.equilibria)


@settings(max_examples=40)
@given(oracle.payoff_arrays((2, 2), 3))
def test_a_player_with_no_choice_changes_nothing(payoffs):
    pairs = oracle.extreme_equilibria(*payoffs)
    padded = np.array([*payoffs, payoffs[0]])[..., None]
    found = mixed_equilibria(make_game(padded, cells=False), certify=True)
    assert all(regret(padded, e) == 0 for e in found.equilibria)
    segment = any(a[0] == b[0] or a[1] == b[1] for a, b in combinations(pairs, 2))
    assert found.isolated in (not segment, None)
    if found.completeness_certified:
        assert [e[:2] for e in found.equilibria] == pairs


def threshold_game():
    """Entering pays 1 if both others enter and −1 if not, so a mixer needs pq = 1/2."""
    return NormalForm.from_function((2, 2, 2), lambda i, s: s[i] * (2 * all(s) - 1))


def test_an_irrational_equilibrium_and_its_wrae():
    found = mixed_equilibria(threshold_game(), certify=True)
    assert [e[0][1] for e in found.equilibria[::2]] == [1, 0]
    for _, chance in found.equilibria[1]:
        assert chance.low**2 < Fraction(1, 2) < chance.high**2 and chance.high - chance.low < 1e-12
    assert found.best_wrae == 0 and found.price_of_stability == 1 and not found.price_of_anarchy
    assert found.worst_wrae.low <= 3 <= found.worst_wrae.high


def test_a_rational_probability_among_irrational_ones_is_exact():
    # Two more players match pennies, at odds of 1 to 2, and ignore the first three.
    def payoff(i, s):
        return s[i] * (2 * all(s[:3]) - 1) if i < 3 else (-1) ** i * (s[3] == s[4]) * (1 + s[3])

    found = mixed_equilibria(NormalForm.from_function((2,) * 5, payoff), certify=True)
    assert {e[3] for e in found.equilibria} == {(Fraction(2, 3), Fraction(1, 3))}
    assert len(found.equilibria) == 3 and found.completeness_certified


def test_a_continuum_is_named_and_never_complete():
    found = mixed_equilibria(make_game(np.zeros((3, 2, 2, 2), int)), certify=True)
    assert (found.isolated, found.completeness_certified, found.components) == (False, False, None)
    assert "infinitely many" in str(check(found.certificate))


@pytest.mark.parametrize("seed", range(4))
def test_a_markets_equilibria_are_exact(seed):
    game = games.normal_form(random_market(seed, 3, 4))
    payoffs = np.array([game.payoffs(i) for i in game.players]).reshape(3, 4, 4, 4)
    found = mixed_equilibria(game, certify=True)
    assert found.completeness_certified
    for e in (*found.equilibria, one_equilibrium(game).equilibrium):
        assert all(type(p) is Fraction for own in e for p in own) and regret(payoffs, e) == 0


def test_an_equilibrium_that_only_ties_hold_in_place():
    payoffs = random_payoffs(22, (2, 2, 2), 3)
    found = mixed_equilibria(make_game(payoffs), certify=True)
    assert found.completeness_certified and not has_another(payoffs, found.equilibria)
    steps = found.certificate["proof"]["steps"]
    k = [step[0] for step in steps].index("unique")
    for terms in ([], steps[k][1][:1]):
        with pytest.raises(Rejected):
            check(oracle.edited(found.certificate, ("proof", "steps", k, 1), lambda _, t=terms: t))
    with pytest.raises(Rejected, match="no such support"):
        check(oracle.edited(found.certificate, ("statement", "equilibria"), lambda all_: all_[1:]))


def test_one_equilibrium_of_a_game_too_large_to_list():
    games_ = (random_payoffs(seed, (14, 14, 14), 1000) for seed in range(9))
    payoffs = next(payoffs for payoffs in games_ if not pure_equilibria(make_game(payoffs)))
    assert regret(payoffs, one_equilibrium(make_game(payoffs)).equilibrium) == 0


def test_a_timeout():
    with pytest.raises(LimitReached, match="timeout"):
        mixed_equilibria(make_game(random_payoffs(0, (7, 7, 7), 1000)), watch=Watch(0.05))


@pytest.mark.skipif(not oracle.GAMES.is_dir(), reason="the public .nfg files are absent")
def test_public_games():
    expected = json.loads((oracle.GAMES / "many-players" / "expected.json").read_text())
    for path in oracle.GAMES.rglob("*.nfg"):
        check(one_equilibrium(game := read_nfg(path)).certificate)
        if path.name in expected:
            found = mixed_equilibria(game, certify=True)
            ours = sorted([round(float(p), 8) for own in e for p in own] for e in found.equilibria)
            theirs = sorted([round(p, 8) for own in e for p in own] for e in expected[path.name])
            assert found.completeness_certified and np.allclose(ours, theirs)


def test_forgeries():
    honest = mixed_equilibria(threshold_game(), certify=True).certificate
    listed, steps = ("statement", "equilibria"), ("proof", "steps")
    shifted = [[{"between": ["29/100", "291/1000"]}, {"between": ["709/1000", "71/100"]}]] * 3
    forgeries = [
        *((listed, lambda all_, k=k: all_[:k] + all_[k + 1 :]) for k in range(3)),
        (listed, lambda all_: [*all_, all_[1]]),
        (listed, lambda all_: [*all_, shifted]),
        (listed, lambda all_: [*all_, [["1/2", "1/2"]] * 3]),
        (listed, lambda all_: [*all_, [["2", "-1"], ["1", "0"], ["1", "0"]]]),
        (steps, lambda all_: all_[:-1]),
        (steps, lambda all_: [["root", 0]]),
        (steps, lambda all_: [["exclude", []]]),
        (steps, lambda all_: [["exclude", [[0, 0, 0, 0, "1"]]]]),
        (steps, lambda all_: [["exclude", [[0, 0, 1, 0, "1"], [0, 1, 1, 0, "1"]]]]),
        (("statement", "continuum"), lambda _: True),
        (("statement", "game", "payoffs", 0), lambda table: ["0"] * len(table)),
    ]
    for path, change in forgeries:
        with pytest.raises(Rejected):
            check(oracle.edited(honest, path, change))
    statement = honest["statement"] | {"complete": False, "continuum": True}
    with pytest.raises(Rejected, match="no continuum"):
        check(honest | {"statement": statement, "proof": {"continuum": statement["equilibria"][1]}})


def test_a_neighbourhood_may_not_hold_two_roots():
    # Entering is worth (p − 1/4)(q − 3/4) + (q − 1/4)(p − 3/4), which is 0 at 1/4 and at 3/4.
    def payoff(i, s):
        p, q = (4 * own for j, own in enumerate(s) if j != i)
        return s[i] * ((p - 1) * (q - 3) + (q - 1) * (p - 3))

    honest = mixed_equilibria(NormalForm.from_function((2, 2, 2), payoff), certify=True).certificate
    k = next(
        k for k, root in enumerate(honest["proof"]["roots"]) if root["at"] == [["1/4", "3/4"]] * 3
    )
    with pytest.raises(Rejected, match="does not contract"):
        check(oracle.edited(honest, ("proof", "roots", k, "around"), lambda _: [["0", "1/10"]] * 3))


@given(st.integers())
def test_damage_never_proves_a_falsehood(seed):
    honest = mixed_equilibria(threshold_game(), certify=True).certificate
    forged = oracle.damaged(honest, random.Random(seed))
    try:
        statement = check(forged).statement
    except Rejected:
        return
    table = np.array([list(map(Fraction, own)) for own in statement["game"]["payoffs"]])
    assert statement["equilibria"] == honest["statement"]["equilibria"]
    if statement["game"] != honest["statement"]["game"]:
        listed = mixed_equilibria(threshold_game()).equilibria
        assert not has_another(table.reshape(3, 2, 2, 2), listed)
