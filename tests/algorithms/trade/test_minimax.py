import json
import random
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from algorithms.trade.minimax.programs import by_histories
from gamecert.kernel.certificate import check_file
from gamecert.kernel.reading import Rejected
from gamecert.minimax import InputError, LimitReached, Watch, check, minimax_regret
from tests.finite.oracle import damaged, edited

FEEDBACKS = "full", "two-bit", "one-bit"
APART = [("0", "1/5"), ("1/4", "9/20"), ("1/2", "3/4"), ("4/5", "1")]


def brute_force(support, rounds, feedback, prices, factor):
    """The matrix game of every deterministic learner against every sequence, in floats.

    Valuations are whole numbers up to 20, and prices are all halves from −1 to 21.
    """
    grid = [k / 2 for k in range(-2, 43)]

    def play(p, q):
        bits = [(s <= p, q <= b) for s, b in support]
        seen = {"full": support, "two-bit": bits, "one-bit": [x and y for x, y in bits]}[feedback]
        gains = [(b - s) * (s <= p <= q <= b) for s, b in support]
        return tuple(gains), tuple(map(seen.index, seen))

    actions = {play(p, q) for p in grid for q in grid if p == q or (prices == 2 and p < q)}
    gains = {action[0] for action in actions}
    sequences = list(product(range(len(support)), repeat=rounds))
    learners = gains
    if rounds == 2:
        learners = {
            tuple(first[i] + reply[sorted(set(seen)).index(seen[i])][j] for i, j in sequences)
            for first, seen in actions
            for reply in product(gains, repeat=len(set(seen)))
        }
    best = [max(sum(gain[k] for k in sequence) for gain in gains) for sequence in sequences]
    regrets = np.array(best) - float(factor) * np.array(list(learners))
    # The adversary's chances, and the regret that they force on every learner.
    program = linprog(
        [0] * len(sequences) + [-1],
        np.column_stack([-regrets, np.ones(len(regrets))]),
        np.zeros(len(regrets)),
        [[1] * len(sequences) + [0]],
        [1],
        [(0, 1)] * len(sequences) + [(None, None)],
    )
    return -program.fun / 20


def twentieths(support):
    return [(Fraction(s, 20), Fraction(b, 20)) for s, b in support]


POINT = st.builds(
    lambda s, gap: (s, min(20, max(0, s + gap))), st.integers(0, 19), st.integers(-1, 9)
)


@settings(max_examples=50)
@given(
    st.lists(POINT, min_size=1, max_size=4, unique=True),
    st.sampled_from([1, 2, 2, 2]),
    st.sampled_from(FEEDBACKS),
    st.sampled_from([1, 2]),
    st.sampled_from([1, Fraction(3, 2), 2]),
)
def test_against_brute_force(support, rounds, feedback, prices, factor):
    found = minimax_regret(twentieths(support), rounds, feedback, prices, factor)
    expected = brute_force(support, rounds, feedback, prices, factor)
    assert float(found.value) == pytest.approx(expected, abs=1e-9)


def test_a_second_price_can_be_worth_something():
    support = [(1, 6), (2, 4), (10, 14), (10, 16), (11, 14), (11, 16)]
    one, two = (minimax_regret(twentieths(support), 2, "two-bit", n, 1) for n in (1, 2))
    assert one.value > two.value
    for found in (one, two):
        expected = brute_force(support, 2, "two-bit", found.setting.prices, 1)
        assert float(found.value) == pytest.approx(expected, abs=1e-9)
    for proved, claimed, reason in ((one, 2, "smaller regret"), (two, 1, "may not post")):
        with pytest.raises(Rejected, match=reason):
            check(edited(proved.certificate, ["statement", "prices"], lambda _, n=claimed: n))


def test_two_separate_points_are_a_random_walk():
    # The learner earns T/2 trades' worth and hindsight T/2 + E|heads − tails|/2, each worth 1/3.
    rounds, support = 12, [(0, "1/3"), ("2/3", 1)]
    lead = Fraction(sum(abs(sum(walk)) for walk in product([-1, 1], repeat=rounds)), 2**rounds)
    for feedback in FEEDBACKS:
        assert minimax_regret(support, rounds, feedback, factor=1).value == lead / 6


def test_the_sequence_form_agrees_with_the_induction():
    found = minimax_regret(APART, 3)
    assert found.by == "counts" and by_histories(found.setting, Watch()).value == found.value


def test_four_points_reach_four_rounds_and_information_never_hurts():
    values = [minimax_regret(APART, 4, feedback, 2).value for feedback in FEEDBACKS]
    assert values[0] < values[1] < values[2]


def test_valuations_that_floats_cannot_tell_apart():
    half, gap = Fraction(1, 2), Fraction(1, 10**40)
    assert minimax_regret([(0, half), (half, 1)], 2, "one-bit", 1, 1).value == 0
    support = [(0, half), (half + gap, 1), (half - gap, 1 - gap), (gap, half - 2 * gap)]
    assert minimax_regret(support, 3, "one-bit", 2, 1).value > Fraction(1, 4)


@cache
def certificate(feedback, rounds=2):
    return minimax_regret(APART, rounds, feedback).certificate


@pytest.mark.parametrize("feedback", FEEDBACKS)
@pytest.mark.parametrize("step", [Fraction(1, 10**40), Fraction(-1, 10**40)])
def test_no_other_value_passes(feedback, step):
    forged = edited(
        certificate(feedback), ["statement", "value"], lambda v: str(Fraction(v) + step)
    )
    with pytest.raises(Rejected, match="regret"):
        check(forged)


@pytest.mark.parametrize(
    ("proved", "claimed"), [(a, b) for a in FEEDBACKS for b in FEEDBACKS if a != b]
)
def test_a_proof_does_not_carry_over_to_other_feedback(proved, claimed):
    with pytest.raises(Rejected):
        check(edited(certificate(proved, 3), ["statement", "feedback"], lambda _: claimed))


@pytest.mark.parametrize("feedback", FEEDBACKS)
def test_whatever_survives_damage_is_true(feedback):
    chance, survivors = random.Random(0), []
    for _ in range(400):
        with suppress(Rejected):
            survivors.append(check(damaged(certificate(feedback), chance)).statement)
    assert 0 < len(survivors) < 100
    for s in {json.dumps(statement): statement for statement in survivors}.values():
        support = [tuple(20 * Fraction(v) for v in point) for point in s["support"]]
        truth = brute_force(support, s["rounds"], s["feedback"], s["prices"], Fraction(s["factor"]))
        assert float(Fraction(s["value"])) == pytest.approx(truth, abs=1e-9)


@pytest.mark.parametrize(
    "arguments",
    [
        ([], 1),
        ([(0, 2)], 1),
        (APART, 0),
        (APART, 1.5),
        (APART, 1, "bandit"),
        (APART, 1, "full", 3),
        (APART, 1, "full", 1, "1/2"),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        minimax_regret(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        (APART, 10**18),
        (APART, 100),
        (APART, 10**18, "one-bit"),
        (APART, 6, "two-bit"),
        ([(0, Fraction(k, 99)) for k in range(99)], 1),
    ],
)
def test_what_is_too_large_is_refused(arguments):
    with pytest.raises(LimitReached, match="limit"):
        minimax_regret(*arguments)


def test_the_command(cli, tmp_path):
    path, proof = tmp_path / "points.csv", tmp_path / "proof.json"
    path.write_text("Buyer;Seller;probability\n1/3;0;1/4\n1;2/3;1/2\n2/6;0;1/4\n")
    answer = cli(
        "minimax", path, "--rounds", 2, "--factor", 1, "--certificate", proof, "--json"
    ).json
    assert (answer["value"], answer["support"]) == ("1/6", [["0", "1/3"], ["2/3", "1"]])
    assert "is exactly 1/6" in str(check_file(proof))
    assert "Minimax 2-regret: -1/6" in cli("minimax", path, "--rounds", 2).out
    for options, status in (
        (["--rounds", 0], 2),
        (["--rounds", 1, "--factor", "nan"], 2),
        (["--rounds", 1, "--certificate", path], 2),
        (["--rounds", 10**6], 3),
        (["--rounds", 200, "--timeout", 1e-9], 3),
    ):
        run = cli("minimax", path, *options)
        assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
