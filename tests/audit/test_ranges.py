"""A verdict rests only on values that the variables can take."""

import warnings
from fractions import Fraction

import numpy as np
import pytest

from gamecert.claims import (
    CannotFollow,
    Exists,
    ForAll,
    Instances,
    Nat,
    Seq,
    any_of,
    check,
    for_all,
    for_some,
    implies,
    real,
)


def at_most_the_best(n: Nat, v: Seq, i):
    return ForAll(given=[0 <= i < n], then=v[i] <= max(v[:n]))


def beats_the_best(n: Nat, v: Seq, i):
    return Exists(such_that=[0 <= i <= n - 1, v[i] > max(v[:n])])


def each_at_most_the_best(n: Nat, v: Seq):
    return ForAll(given=[n > 0], then=for_all(lambda i: implies(0 <= i < n, v[i] <= max(v[:n]))))


def windows_are_full(n: Nat, g: Seq):
    return ForAll(then=all(len(g[t - 2 : t]) == 2 for t in range(n)))


def sees_no_future(t: Nat, g: Seq):
    """Of a list, `g[:-1]` is nearly all."""
    return ForAll(then=len(g[: t - 1]) <= t)


def has_a_root(x: Fraction):
    return [ForAll(then=x * x >= 0), Exists(such_that=[x * x == 2])]


@pytest.mark.parametrize(
    "claim",
    [
        at_most_the_best,
        beats_the_best,
        each_at_most_the_best,
        windows_are_full,
        sees_no_future,
        has_a_root,
    ],
)
def test_it_is_open(claim):
    assert check(claim, timeout=2).verdict == "open"


def test_hypotheses_may_keep_an_index_in_range():
    def whole(n: Nat, v: Seq, i):
        return ForAll(given=[0 <= i < n, i == int(i)], then=v[i] <= max(v[:n]))

    def window(t: int, g: Seq):
        return ForAll(given=[t >= 2], then=len(g[t - 2 : t]) == 2)

    assert check(whole).verdict == check(window).verdict == "holds"


def test_a_sequence_of_indices_holds_integers():
    def chosen(n: Nat, v: Seq, choice: Seq):
        given = [n > 0, 0 <= choice[0] < n]
        return ForAll(given=given, then=v[choice[0]] <= max(v[:n]))

    def same(v: Seq, choice: Seq):
        return ForAll(given=[choice[0] == choice[1]], then=v[choice[0]] == v[choice[1]])

    def alike(v: Seq, choice: Seq):
        given = [choice[0] == 0, choice[1] == 1]
        return ForAll(given=given, then=v[choice[0]] == v[choice[1]])

    assert check(chosen, timeout=2).verdict != "refuted"
    assert (check(same).verdict, check(alike).verdict) == ("holds", "refuted")


def test_an_annotation_does_not_widen_a_quantifier():
    def starts_above_zero(g: Seq):
        def next_is_positive(t: int):
            return g[t + 1] > 0

        return ForAll(given=[for_all(next_is_positive, over=Nat)], then=g[0] > 0)

    assert check(starts_above_zero).verdict == "refuted"


def test_an_annotation_means_the_type_that_it_names():
    def halves_one():
        Number = int

        def is_half(k: Number):
            return 2 * k == 1

        return ForAll(then=for_some(is_half))

    assert check(halves_one, timeout=2).verdict != "holds"


def test_a_bounded_while_may_have_a_large_test():
    def halves(n: Nat, g: Seq, x):
        bids, low, high, turns = g[:n], 0, 1, 0
        while turns < 20 and low != x:
            middle = (low + high) / 2
            low, high = (middle, high) if middle <= x else (low, middle)
            turns += 1
        return ForAll(then=len(bids) == n)

    assert check(halves).verdict == "holds"


def test_a_warning_that_is_an_error_must_be_ruled_out():
    def price(bid):
        if bid < 0:
            warnings.warn("a negative bid", stacklevel=1)
        return max(bid, 0)

    def from_(least):
        return check(lambda bid: ForAll(given=[bid >= least], then=price(bid) >= 0)).verdict

    assert from_(-1) == "holds"
    with warnings.catch_warnings(action="error"):
        assert (from_(0), from_(-1)) == ("holds", "open")


def test_a_numpy_number_over_zero_may_raise():
    total = np.float64(10)

    def price(slack):
        return [total / slack, 0][1]

    def on_reals(q):
        return ForAll(given=[7 * q >= 23], then=price(7 * q - 23) >= 0)

    def on_fractions(q: Fraction):
        return on_reals(q)

    assert (check(on_reals).verdict, check(on_fractions).verdict) == ("holds", "open")
    with np.errstate(all="raise"), pytest.raises(CannotFollow, match=r"np\.seterr"):
        check(on_reals)

    def rooted(c):
        left = total - 10.001 + (7 * float(c) - 23) ** 2
        return ForAll(then=[left**0.5, 0][1] >= 0)

    assert check(rooted).verdict == "holds"
    with np.errstate(all="raise"):
        assert check(rooted).verdict == "open"


def equal_bids(n: Nat):
    bids = [real("bid") for _ in range(n)]
    return ForAll(given=[n >= 1], then=max(bids) == min(bids))


def straight_walk(n: Nat):
    def walk(t):
        return 0 if t == 0 else walk(t - 1) + (1 if real("step") > 0 else -1)

    return ForAll(then=abs(walk(n)) == n)


def halves(n: Nat):
    def pairs(k):
        return 0 if k == 0 else 1 + pairs(k - 2)

    return ForAll(given=[n % 2 == 0], then=2 * pairs(n) == n)


def real_or_whole():
    def gains(q: float):
        return q * (5 - q) > 6

    return ForAll(then=for_some(gains, over=Nat))


def natural_or_whole():
    def is_natural(k: Nat):
        return k >= 0

    return ForAll(then=for_all(is_natural, over=int))


def samples_a_variable(v):
    sells = Instances(label="sells", cases=[v], holds=lambda b: b is not None, but_not=callable)
    return [ForAll(then=v <= v), sells]


def drained(n: Nat, g: Seq):
    history, score = g[:n], 0
    while history:
        score = 2 * score + history.pop()
    return ForAll(then=score >= 0)


def warns_in_a_turn(n: Nat, g: Seq):
    try:
        for bid in g[:n]:
            if bid > 100:
                warnings.warn("above the cap", stacklevel=1)
    except UserWarning:
        return ForAll(then=False)
    return ForAll(then=True)


def lists_of_options(n: Nat, g: Seq):
    return ForAll(given=[n > 0], then=any_of([g[i] > 0, g[i] <= 0] for i in range(n)))


RULES = {"reserve": 0}


def samples_after_a_change(v):
    RULES["reserve"] = 5
    sells = Instances(label="sells", cases=[1], holds=lambda b: b > RULES["reserve"], but_not=bool)
    return [ForAll(given=[v > 5], then=v > RULES["reserve"]), sells]


def nested_generator(n: Nat, g: Seq):
    return ForAll(given=[n > 0, (g[i] >= 0 for i in range(n))], then=g[0] >= 0)


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (equal_bids, "use a Seq"),
        (straight_walk, "use a Seq"),
        (halves, "needs 2 base cases"),
        (real_or_whole, "annotation of q differ"),
        (natural_or_whole, "annotation of k differ"),
        (samples_a_variable, "a claim of its own"),
        (drained, "may not end"),
        (warns_in_a_turn, "a warning may be caught"),
        (lists_of_options, "takes truth values"),
        (samples_after_a_change, "would not see"),
        (lambda: ForAll(then=Seq("g")[0] >= 0), "must be a parameter"),
        (nested_generator, "holds a generator"),
    ],
)
def test_it_is_refused(claim, cause):
    with pytest.raises(CannotFollow, match=rf"test_ranges.py, line \d+: .*{cause}"):
        check(claim)
