from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from gamecert.audit.api import CannotFollow, Instances, Simulation
from gamecert.audit.crosscheck import simulate, try_instances
from gamecert.core.errors import InputError


def coin(chance):
    return lambda generator, runs: generator.random(runs) < chance


def constant(value):
    return lambda _, runs: np.full(runs, value)


FAIR = Simulation(
    label="coin", sample=coin(0.5), mean=Fraction(1, 2), biased=coin(0.53), runs=10**5
)
SQUARES = Instances(
    label="squares", cases=range(5), holds=lambda n: n * n >= n, but_not=lambda n: n * n > n
)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "holds"),
        ({"sample": coin(0.52)}, "refuted"),
        ({"biased": coin(0.5)}, "open"),
        ({"biased": constant(np.nan)}, "open"),
        ({"runs": 100}, "open"),
    ],
)
def test_simulation(change, verdict):
    finding = simulate(replace(FAIR, **change), seed=0)
    assert finding.verdict == verdict
    assert finding.evidence == (None if verdict == "open" else "sampled")


def test_the_seed_decides_the_draws():
    assert simulate(FAIR, 1) == simulate(FAIR, 1) != simulate(FAIR, 2)


def test_a_rare_outcome_that_was_never_drawn_raises_no_false_alarm():
    rare = replace(FAIR, sample=constant(0), mean=Fraction(1, 10**4))
    assert simulate(rare, 0).verdict == "holds"  # No success in 10^5 draws has chance e^-10.


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "holds"),
        ({"holds": lambda n: np.int64(n) >= 0}, "holds"),
        ({"holds": lambda n: n < 4}, "refuted"),
        ({"but_not": lambda n: n >= 0}, "open"),
        ({"cases": []}, "open"),
    ],
)
def test_instances(change, verdict):
    finding = try_instances(replace(SQUARES, **change))
    assert finding.verdict == verdict
    assert finding.evidence == (None if verdict == "open" else "sampled")


@pytest.mark.parametrize(
    "change",
    [
        {"holds": lambda n: (k < 0 for k in range(3))},
        {"holds": lambda n: [False]},
        {"but_not": lambda n: None},
    ],
)
def test_a_test_that_returns_no_truth_value_is_refused(change):
    with pytest.raises(CannotFollow, match="True or False"):
        try_instances(replace(SQUARES, **change))


@pytest.mark.parametrize("value", [2, -1, np.nan])
def test_a_draw_out_of_bounds_is_an_error_and_no_refutation(value):
    with pytest.raises(InputError, match=r"outside bounds=\(0, 1\)"):
        simulate(replace(FAIR, sample=constant(value)), 0)
