"""The follower, tested as a compiler is: random programs must agree with CPython."""

import pytest

from tests.follow import loop_programs
from tests.follow.comparison import compare_random


@pytest.mark.parametrize(("seeds", "with_source"), [(range(100, 340), True), (range(60), False)])
def test_random_programs_agree_with_cpython(seeds, with_source):
    outcomes = [compare_random(seed, with_source=with_source) for seed in seeds]
    compared = [values for values in outcomes if isinstance(values, list)]
    failures = sum(values.count(None) for values in compared)
    assert len(compared) > 0.95 * len(seeds)
    assert 0.05 < failures / sum(map(len, compared)) < 0.6  # Both values and errors are met.


def test_random_programs_for_every_n_agree_with_cpython():
    outcomes = [loop_programs.compare_random(seed) for seed in range(60)]
    assert sum(type(points) is int and points > 0 for points in outcomes) > 35
