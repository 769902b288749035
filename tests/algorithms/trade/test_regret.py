import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings

from gamecert.core.errors import InputError
from gamecert.minimax import minimax_regret
from gamecert.table import gft_table
from gamecert.trade import adversary, best_price, fitted_exponent, plot_regret, run_trade
from tests.algorithms.trade.sequences import TINY, anything, brute_best, coarse, gain, sequences

PAIRS = [(F(1, 10), F(3, 5)), (F(1, 3), F(3, 4)), (F(1, 3), F(1, 2)), (F(4, 5), F(1, 5))]


def posting(prices, observe=lambda self, told: None, **attributes):
    """A learner that always posts the same."""
    return type("Same", (), {"post": lambda self: prices, "observe": observe, **attributes})


class Echo:
    price = 0

    def post(self):
        return self.price

    def observe(self, valuations):
        self.price = max(self.price, valuations[0])


class Dice:
    feedback = "one-bit"

    def __init__(self, rng):
        self.rng = rng

    def post(self):
        return (self.rng.random(), random.random(), np.random.rand())[random.randrange(3)]

    def observe(self, traded):
        pass


@settings(max_examples=15)
@given(sequences(), anything)
def test_baselines_and_a_class_follow_their_definitions(pairs, price):
    learners = [f"fixed={price}", posting(price), "uniform", Echo]
    fixed, same, uniform, echo = run_trade(pairs, learners, factor="3/2", runs=1).results
    assert fixed.expected_gft == same.expected_gft == pytest.approx(gain(pairs, price))
    assert fixed.regret == pytest.approx(brute_best(pairs)[1] - gain(pairs, price) * 3 / 2)
    assert uniform.expected_gft == pytest.approx(sum((b - s) ** 2 for s, b in pairs if s < b))
    posted = [max((s for s, _ in pairs[:t]), default=0) for t in range(len(pairs))]
    assert echo.expected_gft == pytest.approx(sum(map(gain, ([p] for p in pairs), posted)))


@pytest.mark.parametrize(
    ("feedback", "expected"),
    [
        ("one-bit", [True, True, False, False]),
        ("two-bit", [(True, True), (True, True), (True, False), (False, False)]),
        ("full", PAIRS),
    ],
)
def test_a_learner_sees_its_feedback_and_no_more(feedback, expected):
    to_come = iter(expected)

    def observe(self, told):
        assert told == next(to_come)

    experiment = run_trade(PAIRS, posting((F(1, 3), 0.6), observe), feedback=feedback, runs=1)
    assert experiment["Same"].expected_gft == pytest.approx(1 / 2 + 5 / 12)


@settings(max_examples=10)
@given(coarse)
def test_valuations_compare_exactly(value):
    other = abs(value - TINY)

    def observe(self, told):
        s, b = told
        assert (s.exact, b.exact, b + 0) == (other, value, float(value))
        assert s != b and (s < b) == (s < value) == (b > s) == (other < value)
        assert b == value and b <= value and b >= value and b != "text"
        raise ValueError("all compared")

    with pytest.raises(InputError, match="all compared"):
        run_trade([(other, value)], posting(0, observe), runs=1)


def test_a_fraction_and_a_valuation_make_a_legal_pair():
    class Mixed(Echo):
        def post(self):
            return (F(1, 3), self.price) if self.price else 0

    assert run_trade([("1/3", 1)] * 2, Mixed, runs=1)["Mixed"].expected_gft == pytest.approx(2 / 3)


def test_a_valuation_that_was_kept_as_a_float_still_ties():
    class Stores(Echo):
        def observe(self, valuations):
            self.price = np.array(valuations)[0]

    assert run_trade([("1/3", 1)] * 3, Stores, runs=1)["Stores"].expected_gft == pytest.approx(
        4 / 3
    )
    # A float that two valuations share, or a short one, is still its decimal.
    for pairs in ([("1/3", 1), (F(1, 3) + TINY, 1)], [(F(1, 2) + TINY, 1)]):
        assert run_trade(pairs * 2, Stores, runs=1)["Stores"].expected_gft == 0


@pytest.mark.parametrize(
    "pairs",
    [
        [(0.1 + 0.2, 0.9), (0.0, 0.3)],
        [(1 - 2 / 3, 1), (0, F(1, 3))],
        np.array([[0.1 * 7, 1], [0, 0.7]]),
    ],
)
def test_rounding_noise_decides_no_tie(pairs):
    with pytest.raises(InputError, match="apart from rounding"):
        run_trade(pairs)
    meant = [tuple(F(value).limit_denominator(100) for value in pair) for pair in pairs]
    assert minimax_regret(pairs, 2, "two-bit").setting.support == tuple(meant)
    noisy, exact = (gft_table([(s, b, F(1, 2)) for s, b in rows]) for rows in (pairs, meant))
    assert noisy == exact


def test_close_numbers_that_are_not_noise():
    sellers = [(0.1 + 0.2, 1), (0.3, 0.5)]
    assert best_price(sellers).gft == pytest.approx(0.9)
    assert best_price([("0.30000000000000004", 1), (0, "0.3"), (0.5, 0.5)]).gft < F(7, 10)
    assert best_price([(np.nextafter(0.5**0.5, 1), 1.0), (0.0, 0.5**0.5)]).price == 0


def test_a_float_price_means_its_decimal():
    assert run_trade([("0.3", "0.9")], posting(0.3), runs=1)["Same"].expected_gft > 0
    assert run_trade([("1/3", "0.9")], posting(1 / 3), runs=1)["Same"].expected_gft == 0


@pytest.mark.parametrize(
    ("prices", "message"),
    [
        ((0.6, 0.5), "above the buyer's price"),
        ((F(1, 2) + TINY, 0.5), "above the buyer's price"),
        (1.5, "not both in"),
        (float("nan"), "not both in"),
        (None, "must return a price"),
        ("0.5", "must return a price"),
        ((0, 0, 0), "must return a price"),
    ],
)
def test_illegal_prices(prices, message):
    with pytest.raises(InputError, match=f"Same, in round 1: .*{message}"):
        run_trade(PAIRS, posting(prices))


def test_the_setting_limits_the_learner():
    for learner, setting in [
        ("mw", {"feedback": "two-bit"}),
        ("blocks", {"prices": 1}),
        (posting((0, 1)), {"prices": 1}),
        (posting(0, feedback="full"), {"feedback": "one-bit"}),
    ]:
        with pytest.raises(InputError, match=r"needs|single-price"):
            run_trade(PAIRS, learner, **setting)


def test_welfare_adds_the_sellers_valuations():
    experiment = run_trade(PAIRS, "fixed=0.7", objective="welfare")
    sellers = sum(s for s, _ in PAIRS)
    assert experiment.best_welfare == sellers + F(13, 12)
    assert experiment["fixed=0.7"].regret == pytest.approx(F(13, 12) - 2 * F(5, 12) - sellers)


def test_the_interval_covers_the_known_expectation():
    experiment = run_trade(PAIRS * 50, [Dice, "uniform"], runs=30)
    low, high = experiment["Dice"].interval
    assert low < experiment["uniform"].regret < high < low + 6
    assert experiment["uniform"].interval is None


def test_results_depend_on_the_seed_alone():
    rival = adversary("mixture", 200)

    def regret(learners, **options):
        return run_trade(rival, learners, runs=4, **options)["Dice"].regret

    assert (
        regret(Dice)
        == regret(["blocks", Dice], workers=2)
        == pytest.approx(regret(Dice, curve=True))
    )
    assert regret(Dice) != regret(Dice, seed=1)


def test_only_the_bounds_that_apply_are_shown():
    def bounds(name, **options):
        experiment = run_trade(adversary(name, 9), ["mw", "blocks", "uniform"], runs=1, **options)
        return {bound.label[8]: names for bound, names in experiment.bounds().items()}

    assert bounds("hidden-block") == {"2": ["mw"], "5": ["blocks"], "4": ["uniform"]}
    assert bounds("mixture")["6"] == ["blocks", "uniform"]
    assert bounds("twin", objective="welfare").keys() == {"2", "5"}
    assert bounds("twin", factor=1) == {}


def test_curves():
    rounds = np.array([10, 100, 1000])
    assert fitted_exponent(rounds, 3 * rounds**0.75) == pytest.approx(0.75)
    assert fitted_exponent(rounds, np.array([1, -1, 1])) is None
    result = run_trade([(0.6, 0.9)] * 1000, "fixed", curve=True).results[0]
    assert result.regret_curve == pytest.approx(0.3 * result.marks)
    assert result.exponent == pytest.approx(1)
    with pytest.raises(InputError, match="curve=True"):
        plot_regret(run_trade(PAIRS))
