"""A hypothesis cannot rule out the failure of the code that computed it. Another one can."""

import functools

import numpy as np
import pytest

from gamecert.claims import Exists, ForAll, Nat, Seq, all_of, check


def winner(a, b):
    if a == b:
        raise NotImplementedError("a tie")
    return 0 if a > b else 1


class Auction:
    def run(self, a, b):
        self.winner = winner(a, b)

    def run_by_cases(self, a, b):
        if a > b:
            self.winner = 0
        elif a < b:
            self.winner = 1
        else:
            raise NotImplementedError("a tie")


def in_the_hypothesis(a, b):
    return ForAll(given=[(a >= b) & (winner(a, b) == 0)], then=a > b)


def through_a_test(a, b):
    won = False
    if winner(a, b) == 0:
        won = True
    return ForAll(given=[won], then=a > b)


def through_an_alias(a, b):
    auctions = [auction := Auction()]
    auction.run(a, b)
    return ForAll(given=[auctions[0].winner == 0], then=a > b)


def through_a_cache(a, b):
    cached = functools.cache(winner)
    cached(a, b)
    return ForAll(given=[cached(a, b) == 0], then=a > b)


def each_for_the_other(a, b):
    return ForAll(given=[winner(a, b) == 0, winner(b, a) == 1], then=a > b)


def in_a_loop(n: Nat, g: Seq):
    return ForAll(given=(winner(g[i], 0) == 0 for i in range(n)), then=all(v > 0 for v in g[:n]))


LAST = 0


def _record(a, b):
    global LAST
    LAST = winner(a, b)


def _last():
    return LAST


def through_a_global(a, b):
    _record(a, b)
    return ForAll(given=[_last() == 0], then=a > b)


def _auction():
    last = 0

    def run(a, b):
        nonlocal last
        last = winner(a, b)

    return run, lambda: last


def through_a_closure(a, b):
    run, last = _auction()
    run(a, b)
    return ForAll(given=[last() == 0], then=a > b)


def set_before_the_failing_arm(a, b):
    auction = Auction()
    auction.run_by_cases(a, b)
    return ForAll(given=[auction.winner == 0], then=a > b)


class Round:
    def __init__(self, *bids):
        self.bids = bids

    @functools.cached_property
    def winner(self):
        return winner(*self.bids)


def through_a_cached_property(a, b):
    played = Round(a, b)
    print(played.winner)
    return ForAll(given=[played.winner == 0], then=a > b)


def past_a_handler(a, b):
    try:
        first = winner(a, b)
    except KeyError:
        first = 1
    return ForAll(given=[first == 0], then=a > b)


def past_finally(a, b):
    try:
        first = winner(a, b)
    finally:
        print("done")
    return ForAll(given=[first == 0], then=a > b)


def through_a_break(a, b):
    first, passed = winner(a, b), 0
    for bidder in range(2):
        if bidder == first:
            break
        passed += 1
    return ForAll(given=[passed == 0], then=a > b)


def through_a_continue(a, b):
    first, won = winner(a, b), False
    for turn in range(2):
        if turn == 1:
            return ForAll(given=[won], then=a > b)
        if first == 1:
            continue
        won = True
    return None


def through_a_helpers_return(a, b):
    won = []

    def settle():
        if winner(a, b) == 1:
            return
        won.append(0)

    return settle() or ForAll(given=[len(won) == 1], then=a > b)


def by_an_early_return(a, b):
    if winner(a, b) == 0:
        return ForAll(then=a > b)
    return ForAll(given=[a < b], then=a != b)


def by_the_choice_of_hypotheses(a, b):
    return ForAll(given=[a >= b] if winner(a, b) == 0 else [a < b], then=a != b)


def _picked(place, first, second):
    return [first if place == 0 else second]


def by_a_helpers_choice(a, b):
    return _picked(winner(a, b), ForAll(then=a > b), ForAll(given=[a < b], then=a != b))


def through_keywords(a, b):
    fields = {"given": [], "then": a > b}
    fields["given"].append(1 - winner(a, b))
    return ForAll(**fields)


@pytest.mark.parametrize(
    ("build", "point"),
    [
        (through_a_global, (0, 0)),
        (through_a_closure, (0, 0)),
        (set_before_the_failing_arm, (0, 0)),
        (through_a_cached_property, (0, 0)),
        (past_a_handler, (0, 0)),
        (past_finally, (0, 0)),
        (through_a_break, (0, 0)),
        (through_a_continue, (0, 0)),
        (through_a_helpers_return, (0, 0)),
        (by_an_early_return, (0, 0)),
        (by_the_choice_of_hypotheses, (0, 0)),
        (by_a_helpers_choice, (0, 0)),
        (through_keywords, (0, 0)),
        (in_the_hypothesis, (0, 0)),
        (through_a_test, (0, 0)),
        (through_an_alias, (0, 0)),
        (through_a_cache, (0, 0)),
        (each_for_the_other, (0, 0)),
        (in_a_loop, (1, [0])),
    ],
)
def test_a_result_does_not_excuse_its_own_error(build, point):
    with pytest.raises(NotImplementedError):
        build(*point)
    assert check(build, timeout=1).verdict == "open"


def stretched(n: Nat, m: Nat, g: Seq):
    total = np.array(g[:n]) + np.array(g[:m])
    return ForAll(given=[len(total) == m, n <= m], then=n == m)


def infinite(a, b):
    unbounded = not np.isfinite(np.float64(a) / b)
    return ForAll(given=[unbounded or b > 0], then=b > 0)


def flagged(a, b):
    unbounded = False
    if not np.isfinite(np.float64(a) / b):
        unbounded = True
    return ForAll(given=[unbounded or b > 0], then=b > 0)


@pytest.mark.parametrize(
    ("build", "point"), [(stretched, (1, 3, [1, 1, 1])), (infinite, (1, 0)), (flagged, (1, 0))]
)
def test_a_result_does_not_excuse_what_is_not_followed(build, point):
    with np.errstate(divide="ignore"):
        native = build(*point)
    assert all(native.given) and not native.then
    assert check(build, timeout=1).verdict == "open"


def test_what_is_not_followed_refutes_no_existence():
    def build(n: Nat, m: Nat, g: Seq):
        return Exists(such_that=[n == 1, len(np.array(g[:n]) + np.array(g[:m])) == 3, m == 3])

    assert all(build(1, 3, [1, 1, 1]).such_that)
    assert check(build, timeout=1).verdict == "open"


def each_statement_excuses_it(a, b):
    if winner(a, b) == 0:
        return ForAll(given=[a != b], then=a > b)
    return ForAll(given=[a != b], then=a < b)


def selected_by_a_parameter(n: Nat, g: Seq):
    top = max(g[:n])
    if n == 1:
        return ForAll(then=top == g[0])
    return ForAll(given=[n >= 2], then=top >= g[1])


def reuses_a_variable(a, b):
    wins, given = 0, []
    for reserve in range(2):
        wins += winner(a, b + reserve) == 0
    for reserve in range(2):
        given.append(a != b + reserve)
    return ForAll(given=[*given, wins == 2], then=a > b + 1)


def recorded(a, b):
    _record(a, b)
    return ForAll(given=[a != b, _last() == 0], then=a > b)


def _stated_apart(a, b):
    first = winner(a, b)
    return ForAll(given=[a != b, first == 0], then=a > b)


def _hypotheses(a, b):
    return [a != b, winner(a, b) == 0]


def one_for_each_bidder(n: Nat, g: Seq):
    parts = []
    for k in range(2):
        bid = g[:n][k]
        parts.append(ForAll(given=[n >= 2, k < n, bid > 0], then=bid >= 0))
    return parts


@pytest.mark.parametrize(
    "build",
    [
        lambda a, b: ForAll(given=[winner(a, b) == 0, a != b], then=a > b),
        lambda a, b: ForAll(given=[(a != b) & (winner(a, b) == 0)], then=a > b),
        lambda a, b: ForAll(given=[all_of([a != b, winner(a, b) == 0])], then=a > b),
        lambda a, b: ForAll(given=_hypotheses(a, b), then=a > b),
        lambda a, b: _stated_apart(a, b),
        one_for_each_bidder,
        each_statement_excuses_it,
        selected_by_a_parameter,
        recorded,
        reuses_a_variable,
    ],
)
def test_another_hypothesis_excuses_it(build):
    assert check(build).verdict == "holds"


@pytest.mark.parametrize("where", [lambda n: n == 2, lambda n: n == -2])
def test_an_integer_is_a_hypothesis_unless_it_is_zero(where):
    def build(n: int):
        return ForAll(given=[n, where(n)], then=n == 0)

    assert check(build).verdict == "refuted"
