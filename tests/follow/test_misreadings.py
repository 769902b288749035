"""Code that is easy to misread has CPython's value and errors, or is refused."""

import contextlib
import copy
import enum
import functools
import itertools
import math
import statistics
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from gamecert.audit.stating import state
from gamecert.claims import CannotFollow, Nat
from gamecert.follow.expression import form
from tests.follow.comparison import defined
from tests.follow.every_n import compare, followed


def agrees(function):
    assert compare(function, number=float, size=Nat, strict=False, rounds=6)


def is_refused(function):
    with pytest.raises(CannotFollow, match=r"test_misreadings.py, line \d+"):
        followed(function)


@dataclass
class Gamma:
    shape: float = 1.0
    scale: float = 1.0


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_an_object_with_a_shape_is_no_array(copied):
    agrees(lambda n, g, x: copied(Gamma(x, x)).scale + copied(np.array([x]))[0])


def test_a_counter_takes_the_counts_of_a_chosen_dictionary():
    agrees(lambda n, g, x: Counter({"a": 3} if x > 0 else {"a": 5})["a"])


def test_an_attribute_can_be_named_by_a_test():
    def scored(n, g, x):
        score = SimpleNamespace(a=0, b=0)
        setattr(score, "a" if x > 0 else "b", 1)
        return score.a + 2 * score.b

    agrees(scored)
    is_refused(lambda n, g, x: getattr(SimpleNamespace(p0=1, p1=2), f"p{int(x > 0)}", 0))


AT_THE_PROMPT = """
from gamecert.claims import *

def one_is_even():
    def is_half(k: int, whole=1):
        return 2 * k == whole

    return ForAll(then=for_some(is_half))
"""


def test_a_quantifier_with_no_source_ranges_over_its_annotation():
    def goal(**options):
        names = defined(AT_THE_PROMPT, f"<{options}>", {"__name__": __name__}, **options)
        return form(state(names["one_is_even"]).parts[0].then.expr)

    assert goal(with_source=False) == goal(with_source=True)


@pytest.mark.parametrize("inner", [False, True])
@pytest.mark.parametrize(
    "is_sound",
    [
        np.isfinite,
        lambda total: total > -math.inf,
        lambda total: total + math.inf > 0,
        lambda total: [math.floor(total)],
    ],
)
def test_the_state_of_a_loop_may_be_nan(is_sound, inner):
    def likelihood(n, g, x):
        total = 0.0
        for t in range(n):
            for _ in range(n if inner else 1):
                assert is_sound(total)
            total += np.log(g[t])
        return 1

    agrees(likelihood)


class Move(enum.IntEnum):
    COOPERATE = 0
    DEFECT = 1


def test_a_member_of_an_enum_is_no_number_to_carry():
    def cooperations(n, g, x):
        move, count = Move.COOPERATE, 0
        for _ in range(n):
            move, count = Move.DEFECT, count + (move is Move.COOPERATE)
        return count

    assert cooperations(2, None, 0) == 1
    is_refused(cooperations)


@pytest.mark.parametrize(
    "divisor",
    [
        lambda x: math.pow(x, np.float64(2)),
        lambda x: math.exp2(np.float64(x)) - 1,
        lambda x: statistics.fmean(np.array([x, x], float)),
    ],
)
def test_the_standard_library_gives_floats_that_raise(divisor):
    agrees(lambda n, g, x: [1 / divisor(x), 1][1])


def test_a_mean_of_some_of_numpys_integers_is_refused():
    assert statistics.mean(np.arange(2)) == 0
    is_refused(lambda n, g, x: statistics.mean([k for k in np.arange(3) if k > x]))


def test_an_empty_sum_has_no_item():
    with pytest.raises(AttributeError):
        sum(np.ones(0)).item()
    is_refused(lambda n, g, x: sum(np.array(g[:n])).item())
    agrees(lambda n, g, x: np.sum(g[:n]).item())


def a_row_as_a_member(n, g, x):
    a = np.zeros(2)
    if x > 0:
        a[0] = np.array([x, x])
    a[1:] = np.array([x])
    return a[1]


def an_axis_too_many(n, g, x):
    a = np.zeros(2)
    a += np.array([[x, x]]) if x > 0 else np.array([x, x])
    return a[1]


@pytest.mark.parametrize("function", [a_row_as_a_member, an_axis_too_many])
def test_what_is_stored_in_an_array_must_fit(function):
    agrees(function)


@pytest.mark.parametrize(
    "function",
    [
        lambda n, g, x: math.log(2 + x * x, base=2),
        lambda n, g, x: {}.get(1, default=x),
        lambda n, g, x: {}.setdefault(1, default=x),
        lambda n, g, x: dict.fromkeys([1], value=x)[1],
        lambda n, g, x: next(iter([]), default=x),
        lambda n, g, x: max(*[x, 1], default=0),
        lambda n, g, x: min(*[], default=x),
    ],
)
def test_a_keyword_that_python_rejects_is_rejected(function):
    with pytest.raises(TypeError):
        function(0, None, 1)
    with pytest.raises((TypeError, CannotFollow)):
        followed(function)


def first_of_the_rest(n, g, x):
    match g[1:]:
        case [first, *_]:
            return first
    return 0


@pytest.mark.parametrize(
    "function",
    [
        first_of_the_rest,
        lambda n, g, x: g[0] if np.iterable(g) else 0,
        lambda n, g, x: g[0] if isinstance(g, list) else 0,
        lambda n, g, x: g[0] if hasattr(g, "__len__") else 0,
    ],
)
def test_a_seq_is_no_plain_object(function):
    assert function(0, [1, 1], 0) == 1
    is_refused(function)


def test_a_member_of_an_array_may_start_as_infinity():
    def untouched(n, g, x):
        best = np.full(2, np.inf)
        for t in range(n):
            best[0] = g[t]
        return 9 if best[0] == np.inf else best[0]

    assert compare(untouched, number=float, size=Nat)


def test_ravel_of_chosen_columns_is_no_view():
    def corner(n, g, x):
        swapped = np.array([[x, 1.0], [2, 3]])[:, [1, 0]]
        swapped.ravel()[0] = 9
        return swapped[0, 0]

    assert corner(0, None, 0) == 1
    is_refused(corner)


def test_the_value_of_yield_from_is_refused():
    def members():
        left = yield from [1]
        yield 5 if left is None else 7

    assert sum(members()) == 6
    is_refused(lambda n, g, x: sum(members()))


def test_nan_fails_both_a_test_and_its_opposite():
    def branching(n, g, x):
        s = np.log(x)
        if s > 0:
            return 1
        if s <= 0:
            return 1
        raise ValueError

    def carried(n, g, x):
        s, count = np.float64(1), 0
        for t in range(n):
            count += 1 if s > 0 or s <= 0 else 0
            s = np.log(g[t])
        return count

    agrees(branching)
    agrees(carried)


def test_an_inner_product_with_a_number_keeps_the_axes():
    agrees(lambda n, g, x: np.inner(x, np.array([[1, 2], [3, 4]]))[0, 1])


def test_a_formatted_number_is_a_scalar():
    agrees(lambda n, g, x: np.isscalar(f"{x:.2f}") + x)


def squared_in_place(n, g, x):
    v = np.array([x, 1.0])
    v @= v
    return v[0]


def length_or_zero(n, g, x):
    try:
        return len(g)
    except TypeError:
        return 0


def changed_natively(n, g, x):
    def exponentiated(v):
        try:
            return np.exp(v, out=v)[0]
        except ValueError:
            return 0

    return exponentiated(np.zeros(1)) + x


@pytest.mark.parametrize(
    "function",
    [
        squared_in_place,
        length_or_zero,
        changed_natively,
        lambda n, g, x: np.searchsorted([], [x, 1]),
        lambda n, g, x: sum(itertools.islice([x, 1, 2], 2.0)),
        lambda n, g, x: max(np.float64(x), 0.0).item(),
        lambda n, g, x: print(f"{x:d}") or x,
        lambda n, g, x: print("x is " + f"{x}" + 1) or x,
        lambda n, g, x: print(", ".join([x, x])) or x,
    ],
)
def test_what_python_rejects_is_not_followed_as_if_it_ran(function):
    with contextlib.suppress(CannotFollow):
        assert not compare(function, number=float, size=Nat, strict=False)


def test_no_dtype_means_floats():
    def stored(n, g, x):
        a = np.zeros(1, dtype=None)
        a[0] = x
        return a.clip(0)[0]

    agrees(stored)


def test_equal_numbers_are_close_at_a_negative_tolerance():
    agrees(lambda n, g, x: int(np.isclose(x, x, atol=g[0])))


def test_two_types_can_be_unequal():
    agrees(lambda n, g, x: x + (type(n) != float) + (type(n) != int))  # noqa: E721


@pytest.mark.parametrize(
    "use",
    [
        lambda winner, x: print("%d pays %f" % (winner, x)),  # noqa: UP031
        lambda winner, x: print("{} for {:d}".format(x, winner)),  # noqa: UP032
        lambda winner, x: print(", ".join([winner and "first", f"{x}"])),
        lambda winner, x: math.isclose(math.inf, winner),
    ],
)
def test_an_argument_may_be_none_on_some_paths(use):
    assert compare(lambda n, g, x: [use(None if x > 0 else 1, x), x][1], number=float, size=Nat)


def test_an_axis_that_depends_on_the_variables_raises_no_error_of_its_own():
    def total(n, g, x):
        try:
            return np.sum(np.sum(np.ones((2, 2)), axis=None if x > 0 else 1))
        except TypeError:
            return 0

    assert total(0, None, 1) == total(0, None, 0) == 4
    is_refused(total)


@dataclass(frozen=True)
class Profile:
    bids: object


@pytest.mark.parametrize("wrapped", [lambda bids: bids, Profile])
def test_a_cache_hashes_all_that_it_is_given(wrapped):
    def cached(n, g, x):
        return functools.cache(lambda _: 1)(wrapped([x] if x > 0 else (x,)))

    assert compare(cached, number=float, size=Nat)


def test_enumerate_checks_its_start_at_once():
    assert compare(lambda n, g, x: [enumerate([], 1 if x > 0 else None), x][1], size=Nat)


@pytest.mark.parametrize(
    "grid",
    [lambda: np.linspace(Fraction(1), 2, 3), lambda: np.arange(1, 2, Fraction(1, 2))],
)
def test_a_grid_of_fractions_raises_on_a_division_by_zero(grid):
    assert compare(lambda n, g, x: [grid() / x, grid()[1]][1], number=float, size=Nat)


def test_an_empty_vector_has_numpys_greatest_size():
    def largest(n, g, x):
        try:
            return np.linalg.norm(np.array(g[:n]), np.inf)
        except ValueError:
            return -1

    assert compare(largest, number=float, size=Nat)


def test_an_array_does_not_raise_a_lists_error_on_a_float_index():
    def middle(n, g, x):
        try:
            return np.array(g[:n])[n / 2]
        except IndexError:
            return 0
        except TypeError:
            return 1

    assert middle(2, [1, 1], 0) == 0
    is_refused(middle)


@dataclass
class Bid:
    price: float
    rival: object = None


class Share:
    def __init__(self, total):
        self.total = total

    def __repr__(self):
        return f"Share({1 / self.total})"


class Price:
    def __init__(self, value):
        self.value = value

    def __format__(self, spec):
        return format(math.sqrt(self.value), spec)


@pytest.mark.parametrize(
    "show",
    [
        lambda x: print(Share(x)),
        lambda x: print({"shares": [Bid(1, Share(x))]}),
        lambda x: print([Share(x)] if x < 1 else None),
        lambda x: print(ValueError(Share(x))),
        lambda x: f"{Share(x)!r:>20}",
        lambda x: f"{Price(x):.2f}",
        lambda x: f"{Bid(x) if x > 0 else x:.2f}",
        lambda x: "{0.price:.1f} {0.rival}".format(Bid(x, Share(x))),
        lambda x: "%s at %.1f%%" % (Share(x), x),  # noqa: UP031
    ],
)
def test_a_text_has_the_errors_of_the_objects_own_methods(show):
    assert compare(lambda n, g, x: [show(x), x][1], number=float, size=Nat)


def test_an_object_is_no_number_in_a_format():
    is_refused(lambda n, g, x: print("%.2f" % Bid(x)) or x)  # noqa: UP031


def test_a_counter_adds_what_it_is_updated_with():
    def votes(n, g, x):
        counts = Counter()
        counts.update({0: x})
        counts.update(int(v > 0) for v in g[:2])
        counts.update({1: x, 2: 1})
        return counts[0] + 3 * counts[1] + 9 * counts[2]

    assert compare(votes, number=float, size=Nat)
