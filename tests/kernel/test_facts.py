from fractions import Fraction
from inspect import signature
from random import Random

import pytest

from gamecert.kernel.facts import FACTS
from tests.kernel.oracle import GRID, evaluate


def arguments(random):
    """On the grid, very near 1, where the bounds are tight, and of all sizes."""
    near_one = 1 + Fraction(random.randint(-9, 9), 10 ** random.randint(1, 6))
    wide = Fraction(random.randint(-999, 999), random.randint(1, 999)) * random.choice([1, 1, 20])
    return random.choice([random.choice(GRID), near_one, wide if abs(wide) < 50 else 1 / wide])


def instances(name, count, seed=0):
    random, names = Random(seed), list(signature(FACTS[name]).parameters)
    points = [{variable: arguments(random) for variable in names} for _ in range(count)]
    return FACTS[name](*names), points


@pytest.mark.parametrize("name", FACTS)
def test_a_fact_is_defined_and_true_everywhere(name):
    formula, points = instances(name, 300)
    assert [point for point in points if evaluate(formula, point) is not True] == []


@pytest.mark.parametrize("name", [name for name in FACTS if name.startswith("ln_")])
def test_the_points_meet_each_guard_and_show_that_it_is_needed(name):
    (_, unmet, consequence), points = instances(name, 300)
    assert sum(not evaluate(unmet, point) for point in points) > 50
    assert any(evaluate(consequence, point) is not True for point in points)
