"""A hypothesis cannot rule out the failure of the code that computed it. Another one can."""

import functools

import numpy as np
import pytest

from gamecert.claims import ForAll, Nat, Seq, all_of, check


def winner(a, b):
    if a == b:
        raise NotImplementedError("a tie")
    return 0 if a > b else 1


class Auction:
    def run(self, a, b):
        self.winner = winner(a, b)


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


@pytest.mark.parametrize(
    ("build", "point"),
    [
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


@pytest.mark.parametrize(("build", "point"), [(stretched, (1, 3, [1, 1, 1])), (infinite, (1, 0))])
def test_a_result_does_not_excuse_what_is_not_followed(build, point):
    with np.errstate(divide="ignore"):
        native = build(*point)
    assert all(native.given) and not native.then
    assert check(build, timeout=1).verdict == "open"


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
    ],
)
def test_another_hypothesis_excuses_it(build):
    assert check(build).verdict == "holds"
