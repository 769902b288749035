"""What is followed has CPython's value, and is undefined where CPython raises an error."""

import contextlib
import copy
import enum
import functools
import itertools
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from gamecert.follow.expression import abbreviate
from gamecert.follow.functions import real, run
from gamecert.follow.term import term_expr
from tests.follow.comparison import compare, defined, evaluate

POINTS = list(itertools.product([Fraction(n, 2) for n in (-3, -2, 0, 1, 2)], repeat=2))
RATE, MATRIX = 0.25, np.array([[0.5, 1.5], [2.0, -1.0]])


class Side(enum.Enum):
    BUY, SELL = 1, -1


@dataclass
class Auction:
    first: object
    second: object

    @functools.cache  # noqa: B019
    def price(self):
        return min(self.first, self.second)

    @functools.cached_property
    def surplus(self):
        return max(self.first, self.second) - self.price()

    @classmethod
    def even(cls, bid):
        return cls(bid, bid)

    __hash__ = object.__hash__


def divides_before_its_guard(x, y):
    ratio = x / y
    return 0 if y == 0 else ratio


def falls_back(x, y):
    try:
        return x / y, 0
    except ZeroDivisionError:
        return 0, 5


def suppresses(x, y):
    with contextlib.suppress(ZeroDivisionError):
        return x / y
    return 9


def matches_on_truths(x, y):
    match (x > y, x > 0):
        case (True, True):
            return x + 1
        case _:
            return 0


def mutates_through_an_array(x, y):
    agents = np.array([Auction(x, y)])
    agents[0].first += 1
    return agents[0].first if x > 0 else agents[0].second


def binds_late(x, y):
    functions = [lambda: k * x for k in range(3)]  # noqa: B023
    return sum(function() for function in functions) + y


def groups(x, y):
    table = defaultdict(list)
    for value in (x, y, x + y):
        table[Side.BUY if value > 0 else Side.SELL].append(value)
    return len(table[Side.BUY]) + sum(table[Side.SELL])


def keeps_a_view(x, y):
    whole = np.array([[x, y], [y, x]])
    row = whole.T[0]
    if x > y:
        row *= 2
    return whole[1, 0] + whole[0, 1]


def removes_from_a_set(x, y):
    left = {0, 1, 2}
    left -= {k for k in range(3) if x > k - 1}
    return sum((k + 1) * y for k in left) + len(left | {1}) + len(left & {0, 2})


def sums_in_any_order(x, y):
    table = {}
    for key in "ab" if x > 0 else "ba":
        table[key] = y if key == "a" else x
    return sum(table.values()) + max(table.values())


def copies_its_keys(x, y):
    bidder = Auction(x, y)
    [twin], paid = copy.deepcopy(([bidder], {bidder: y}))
    return paid.get(twin, 0)


def keeps_a_name(x, y):
    def bid():
        return x

    return len(functools.wraps(bid)(lambda: y).__name__)


def halves_in_place(x, y):
    prices = np.array([x, y])
    alias = np.asarray(prices, dtype=float)
    alias /= 2
    return prices[0]


def adds_under_a_mask(x, y):
    values = np.arange(60) * x
    values[values > y] += 1
    return values.sum()


@pytest.mark.parametrize(
    "function",
    [
        *(divides_before_its_guard, falls_back, suppresses, matches_on_truths),
        *(mutates_through_an_array, binds_late, groups, keeps_a_view),
        *(removes_from_a_set, sums_in_any_order, copies_its_keys, keeps_a_name),
        lambda x, y: x in {0, 1},
        lambda x, y: sum(a * b for a, b in zip((x, y), (abs(v) for v in (y, x)), strict=True)),
        lambda x, y: (y != 0) & (x / y > 0),
        lambda x, y: y != 0 and x / y > 0,
        lambda x, y: -1 if (x > y) is True else 0,
        lambda x, y: Auction(x, y).surplus + Auction.even(y).price(),
        lambda x, y: int((np.array([x > 0]) + np.array([y > 0]))[0]),
        lambda x, y: int(np.array([3, 4]).astype(bool).sum()) + x,
        lambda x, y: (Side.BUY if x > y else Side.SELL).value,
        lambda x, y: next(k for k in itertools.count() if k >= 3 or k > x),
        lambda x, y: len(f"{3:>4}") + x * math.comb(5, 2) + math.ceil(math.log(10)),
    ],
)
def test_it_agrees_on_fractions(function):
    assert any(value is not None for value in compare(function, POINTS))


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: 5 / 3 * x + 0.1 * y + RATE,
        lambda x, y: x**0.5 + y ** (2 / 3) + 2**x + x**y + math.e**y + math.sqrt(2),
        lambda x, y: (
            math.log(x, 2) + math.log1p(y) + math.tanh(x) + math.hypot(x, y) + math.cbrt(-y)
        ),
        lambda x, y: math.fsum([x, y]) + math.pow(x, y) + math.expm1(y) + statistics.mean([x, y]),
        lambda x, y: (w := np.exp(-0.5 * np.array([x, y])))[0] / w.sum(),
        lambda x, y: np.log(np.array([x, y]) @ np.abs(MATRIX)).max(),
        lambda x, y: np.linalg.norm([x, y]) + np.linalg.norm([x, -y], 1) + np.std([x, y, 1]),
        lambda x, y: np.linspace(0, x, 4)[1] + np.arange(0, 1, 0.25) @ np.full(4, y),
        lambda x, y: np.average([x, y], weights=[1, 3]) + np.median([x, y, 1]) + np.ptp([x, y]),
        lambda x, y: (np.eye(2) * x + np.triu(MATRIX) - np.outer([x, 1], [y, 2])).sum(axis=1)[0],
        lambda x, y: np.where(np.array([x, 0.0]) > 0, 1 / np.array([x, 0.0]), y).sum(),
        lambda x, y: np.sign(x - y) + np.logaddexp(x, y) + np.diff([x, y])[0] + np.round(x, 1),
        lambda x, y: np.array([2.5, -1.5]).astype(int)[1] * x + np.count_nonzero([x > y, 1]),
        lambda x, y: np.linalg.solve([[x, 1], [2, y]], [1, y])[1] + np.linalg.inv(MATRIX * x)[0, 1],
        lambda x, y: np.searchsorted([0, 1, 2], x) + np.array([[x, y], [1, 2]]).mean(axis=(0, 1)),
        lambda x, y: math.isclose(math.inf, x) + np.isscalar(y),
        *(halves_in_place, adds_under_a_mask),
        lambda x, y: max(-math.inf, x, y) + min(math.inf, x) + (x < float("inf")),
    ],
)
@pytest.mark.filterwarnings("ignore:divide by zero")
def test_it_agrees_on_floats(function):
    value = run(function, real("x"), real("y"))
    for x, y in [(0.375, 1.75), (2.125, 0.625)]:
        found = evaluate(value, {"x": Fraction(x), "y": Fraction(y)})
        assert found == pytest.approx(function(x, y), rel=1e-12)


@pytest.mark.parametrize(
    ("function", "value"),
    [
        (lambda: 0.1 + 0.2, Fraction(3, 10)),
        (lambda: 5 / 3 * 3, 5),
        (lambda: 0.3333333333333333333 * 3, 1 - Fraction(1, 10**19)),
        (lambda share=1 / 3: share, Fraction(1, 3)),
        (lambda: (np.ones(3) / 3).sum(), 1),
        (lambda: math.log2(8) + math.sqrt(0.25) + 8 ** (2 / 3), Fraction(15, 2)),
        (lambda: math.floor(math.sqrt(10**30 - 1)), 10**15 - 1),
    ],
)
def test_a_decimal_or_a_quotient_is_the_number_that_it_spells(function, value):
    assert term_expr(run(function)) == str(value)


def test_a_function_with_no_source_is_followed():
    text = "f = lambda x, y: 5/3 * x + sum(v for v in (x, y) if 0 < v < 1) + max([0.25, y])"
    function = defined(text, "<typed>", {}, with_source=False)["f"]
    value = run(function, real("x"), real("y"))
    assert evaluate(value, {"x": Fraction(1, 2), "y": Fraction(3)}) == Fraction(13, 3)


def test_an_edited_file_does_not_stand_for_the_code_that_was_imported():
    function = defined("def f(x, y):\n    return x / 2\n", "<edited>", {})["f"]
    defined("def f(x, y):\n    return x * 2\n", "<edited>", {})
    assert compare(function, [(Fraction(1), Fraction(0))]) == [Fraction(1, 2)]


def test_lambdas_on_one_line_are_told_apart():
    functions = lambda x, y: x, lambda x, y: y, lambda x, y: (lambda: x - y)()
    assert [compare(f, [(Fraction(5), Fraction(2))]) for f in functions] == [[5], [2], [3]]


def halving(x, steps):
    for _ in range(steps):
        x = min(x + (1 - x) / 2, x * 2)
    return x


def counting(x, steps):
    total = 0
    for k in range(steps):
        if x > k:
            total += x
    return total


@pytest.mark.parametrize("function", [halving, counting])
def test_the_statement_grows_linearly(function):
    short, long = (len(repr(abbreviate([run(function, real("x"), n).expr]))) for n in (150, 300))
    assert long < 2.3 * short


def test_stop_iteration_is_not_caught_outside_a_generator():
    def first_positive(x, y):
        try:
            return sum(next(v for v in row if v > 0) for row in [(x, y)])
        except StopIteration:
            return 0

    assert compare(first_positive, [(-1, -1), (-1, 2)]) == [None, 2]
