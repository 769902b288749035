from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamecert.core.errors import InputError
from gamecert.table import (
    Atom,
    cells,
    eight_point,
    family,
    gft_table,
    is_informative,
    parameter,
    post,
)

EPS = parameter("eps")
VALUES = [F(step, 6) for step in range(7)]
PRICES = [(F(i, 18), F(j, 18)) for i, j in product(range(19), repeat=2) if i <= j]


@st.composite
def families(draw):
    """Rows of (seller, buyer, constant, slope, curvature) that sum to 1 for every parameter."""
    pairs = draw(st.lists(st.tuples(*[st.sampled_from(VALUES)] * 2), min_size=1, max_size=7))
    small = st.lists(st.integers(-2, 2), min_size=len(pairs), max_size=len(pairs))
    slopes, curves = ([x - F(sum(xs), len(xs)) for x in xs] for xs in (draw(small), draw(small)))
    return [(*p, F(1, len(pairs)), a, b) for p, a, b in zip(pairs, slopes, curves, strict=True)]


def by_hand(rows, x, p, q):
    weighted = [(s, b, c0 + c1 * x + c2 * x * x) for s, b, c0, c1, c2 in rows]
    signals = product([False, True], repeat=2)
    law = [sum(w for s, b, w in weighted if (s <= p, q <= b) == signal) for signal in signals]
    return sum(w * (b - s) for s, b, w in weighted if s <= p and q <= b), law


@given(families())
def test_every_cell_lies_in_one_box_with_the_right_value(rows):
    atoms = [Atom(s, b, c0 + c1 * EPS + c2 * EPS**2) for s, b, c0, c1, c2 in rows]
    table, x = gft_table(atoms), F(1, 1009)
    for p, q in (cell.sample for cell in cells(atoms)):
        (gft,) = (r.value for r in table.gft for box in r.boxes if box.holds(p, q))
        (law,) = (r.value for r in table.feedback for box in r.boxes if box.holds(p, q))
        assert (gft.at(x), [weight.at(x) for weight in law]) == by_hand(rows, x, p, q)
    for regions in (table.gft, table.feedback):
        assert len({region.value for region in regions}) == len(regions)
        for box in (box for region in regions for box in region.boxes):
            assert box.p.low <= box.q.low and box.p.high <= box.q.high
            assert box.holds(box.p.low, box.q.high)
    near_zero = [region.value.at(F(1, 10**9)) for region in table.gft]
    assert near_zero == sorted(near_zero, reverse=True)


@given(st.lists(st.sampled_from(VALUES), max_size=3))
def test_cells_partition_the_triangle(values):
    decomposition = list(cells([Atom(value, value, 0) for value in values]))
    assert len(decomposition) == 2 * len({0, 1, *values}) ** 2 - 1
    assert all(cell.holds(*cell.sample) for cell in decomposition)
    assert all(sum(cell.holds(p, q) for cell in decomposition) == 1 for p, q in PRICES[::3])
    assert sum((-1) ** cell.dimension for cell in decomposition) == 1  # Euler's formula


def test_the_eight_point_cells():
    assert Counter(cell.dimension for cell in cells(eight_point(0))) == {0: 45, 1: 80, 2: 36}


def test_the_eight_point_table_has_the_papers_ten_cases():
    table = gft_table(eight_point(EPS))
    tilted = [(F(1, 12), EPS / 6), (F(1, 24), EPS / 6), (F(1, 32), EPS / 4)]
    printed = {base + sign * tilt for base, tilt in tilted for sign in (1, -1)}
    assert {region.value for region in table.gft} == printed | {F(1, 16), F(1, 24), F(1, 32), 0}
    assert table.family.limits == (F(-1, 8), F(1, 8))
    for p, q in PRICES:
        (region,) = (region for region in table.feedback if region.holds(p, q))
        assert is_informative(region.value) == (p < F(1, 6) or q > F(5, 6))


def test_prices_are_exact_and_ties_trade():
    rows = [(0.1, "0.3", 1)]
    assert post(rows, 0.1, "3/10").expected_gft == F(1, 5)
    assert post(rows, F(1, 10) - F(1, 10**40), 0.3).expected_gft == 0


def test_setting_the_parameter():
    eight = family(eight_point(EPS))
    assert post(eight.set("1/30"), 0.25, 0.25).expected_gft == F(1, 12) + F(1, 180)
    assert eight.set("1/8").parameter is None
    with pytest.raises(InputError, match=r"\(3/4, 1\), the probability -1/56 is outside"):
        eight.set("1/7")


def test_a_vast_table_is_refused_but_one_pair_of_prices_is_not():
    rows = [(F(i, 400), 1, F(1, 400)) for i in range(400)]
    with pytest.raises(InputError, match="too large"):
        gft_table(rows)
    assert post(rows, 1, 1).expected_gft == F(401, 800)
    long = [(F(i, 200) + F(1, 7**900), 1, F(1, 200)) for i in range(200)]
    with pytest.raises(InputError, match="too large"):
        gft_table(long)
