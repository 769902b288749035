"""A loop of symbolic length must agree with CPython at each n and each sequence."""

import math
import operator
from fractions import Fraction
from functools import reduce
from itertools import accumulate, count

import numpy as np
import pytest

from gamecert.audit.stating import state
from gamecert.claims import CannotFollow, ForAll, Nat, Seq
from tests.follow.every_n import compare, followed


def descent(n, g, x):
    total = 0
    for t in range(n):
        total += g[t] * x
        x = min(max(x - g[t] / (t + 1), 0), 1)
    return total + x


def weights_rebuilt(n, g, x):
    w, paid = [1] * n, 0
    for t in range(n + 1):
        paid += sum(w[i] * g[t + i] for i in range(n)) / (1 + sum(v * v for v in w))
        w = [w[i] * (1 - x * g[t - i]) for i in range(n)]
    return paid


def weights_in_place(n, g, x):
    w = [x for _ in range(n)]
    for t in range(n):
        for i in range(n):
            w[i] *= 1 + g[t * i]
    return sum(w)


def coupled_list(n, g, x):
    w = [g[i] for i in range(n)]
    for _ in range(n):
        w = [w[i] - x * w[i - 1] for i in range(n)]
    return sum(v * (k + 1) for k, v in enumerate(w))


def first_above(n, g, x):
    for t in range(n):
        if g[t] >= x:
            return g[t] * t
    return -1


def stops_when_rich(n, g, x):
    cash = turns = 0
    for t in range(1, n):
        if g[t] < 0:
            continue
        cash += g[t]
        if cash > x:
            break
        turns += 1
    else:
        cash = -cash
    return cash + turns


def from_infinity(n, g, x):
    best, where = -math.inf, None
    for t in range(n):
        if g[t] > best:
            best, where = g[t], t
    return x if where is None else best * where


def second_price(n, g, x):
    first = second = -math.inf
    for bid in g[:n]:
        if bid > first:
            first, second = bid, first
        elif bid > second:
            second = bid
    return max(second, x)


def two_turns_back(n, g, x):
    last = before = None
    for t in range(1, n):
        x += 0 if before is None else before * t
        last, before = g[t], last
    return x


def history(n, g, x):
    seen = [x]
    for t in range(n):
        seen.append(seen[-1] * g[t] + len(seen))
    return seen[-1] + seen[n // 2]


def fibonacci(n, g, x):
    a, b = x, 1
    for _ in range(n):
        a, b = b, a + b
    return a


def vector(n, g, x):
    point = np.array([x, 1 - x])
    for t in range(n):
        point = np.clip(point[::-1] - g[t] * point, -1, 1)
    return point[0]


def counts_in_place(n, g, x):
    counts, table = [0, 0], {"low": x}
    for t in range(n):
        counts[1 if g[t] > x else 0] += 1
        table["low"] = min(table["low"], g[t])
    return counts[0] * 2 - counts[1] + table["low"]


class Learner:
    def __init__(self):
        self.mean, self.flipped = 0, False

    def observe(self, t, value):
        self.mean += (value - self.mean) / t
        self.flipped ^= value > self.mean


def learns(n, g, x):
    learner = Learner()
    for t in range(1, n + 1):
        learner.observe(t, g[t])
    return learner.mean + learner.flipped


def drops_a_quotient(n, g, x):
    for t in range(n):
        x / g[t]
        if not g[t] < 2:
            raise ValueError
    return x


def last_turn(n, g, x):
    for t in range(2, n):
        x = g[t]
    return x


def conditional_loop(n, g, x):
    values = [x]
    if x > 0:
        values += [g[t] for t in range(n)]
    return sum(values) + len(values)


FUNCTIONS = [
    *(descent, weights_rebuilt, weights_in_place, coupled_list, first_above, stops_when_rich),
    *(from_infinity, history, fibonacci, vector, counts_in_place, learns, drops_a_quotient),
    *(last_turn, conditional_loop, second_price, two_turns_back),
    lambda n, g, x: sum(g[t] * t for t in range(2, n)),
    lambda n, g, x: sum(g[s] / g[t] for t in range(n) for s in range(t) if g[s] > x),
    lambda n, g, x: math.prod(1 - g[t] for t in range(n, 0, -1)),
    lambda n, g, x: max(g[t] for t in range(n)),
    lambda n, g, x: min((g[t] * x for t in range(1, n)), default=5),
    lambda n, g, x: max(range(n), key=lambda i: g[i]),
    lambda n, g, x: max(sum(g[s] for s in range(t)) for t in range(n + 1)),
    lambda n, g, x: all(g[t] < x for t in range(n)) + 2 * any(g[t] == 0 for t in range(n)),
    lambda n, g, x: all(any(g[s] > g[t] for s in range(n)) for t in range(1, n)) + 0,
    lambda n, g, x: next((t for t in range(n) if g[t] > x), n),
    lambda n, g, x: len([t for t in range(n) if g[t] > 0]) + len(range(2, n)),
    lambda n, g, x: sum(a * b for a, b in zip(g[:n], g[2:n], strict=False)),
    lambda n, g, x: [g[t] for t in range(n)][n - 3],
    lambda n, g, x: reduce(operator.sub, reversed(g[:n]), x),
    lambda n, g, x: sum(accumulate(g[:n], initial=x)),
    lambda n, g, x: (x in g[:n]) + (2 in range(n)),
    lambda n, g, x: sum(x**k for k in range(abs(n))),
]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_it_agrees_with_cpython(function):
    assert compare(function) >= 4


def reads_a_temporary(n, g):
    for t in range(n):
        seen = str(g)
        if t:
            seen = None
    return seen is None


def aliases(n, g):
    first = second = [g[0], g[1]]
    for _ in range(n):
        second = [second[1], second[0]]
    second[0] = 0
    return first[0] == 0


def starts_as_an_alias(n, g):
    total = w = np.array([g[0], 1.0])
    for t in range(n):
        w += g[t]
        total = total + w
    return total[0] > 0


def a_row_has_a_second_name(n, g):
    theirs = [g[0], 1]
    rows = [[0, 0], theirs]
    for t in range(n):
        theirs[0] += g[t]
        rows[0] = [rows[0][0] + rows[1][0], 0]
    return rows[0][0] > 0


def rows_become_aliases(n, g):
    rows = [[g[0], 1], [0, 0]]
    for _ in range(n):
        rows[1] = rows[0]
    rows[0][0] = 7
    return rows[1][0] > 0


def whose_turn(n, g):
    mover, other = alice, _ = [1, 2], [3, 4]
    turns = 0
    for _ in range(n):
        turns += 1 if mover is alice else 0
        mover, other = other, mover
    return turns == 0


def still_the_first(n, g):
    best = first = [g[0]]
    for t in range(n):
        best = [g[t]]
    return best is first


def smoothed(a, pull, n):
    for _ in range(n):
        a = a / 2 + pull
    return a


def test_loops_that_differ_only_in_a_long_start_are_two_recursions():
    def difference(n, g, x):
        u, v = x + 1, x + 2
        for _ in range(8):
            u, v = max(u - Fraction(1, 10), u / 2), max(v - Fraction(1, 10), v / 2)
        return smoothed(x, u, n) - smoothed(x, v, n)

    assert len(followed(difference).recursions) == 2


def test_a_whole_float_is_no_end_of_a_range():
    def build(n: Nat):
        return ForAll(then=len(range(2 * n / 2)) == n)

    with pytest.raises(TypeError, match="not an int"):
        state(build)


@pytest.mark.parametrize(
    "function",
    [
        reads_a_temporary,
        aliases,
        starts_as_an_alias,
        a_row_has_a_second_name,
        rows_become_aliases,
        whose_turn,
        still_the_first,
        lambda n, g: sum(a * b for a, b in zip(range(n), count(), strict=False)) > 0,
        lambda n, g: sorted(g[:n])[0] > 0,
        lambda n, g: sum(range(0, 9, n)) > 0,
        lambda n, g: [t for t in range(n) if g[t] > 0][0] > 0,  # noqa: RUF015
        lambda n, g: len({t for t in range(n)}) > 0,  # noqa: C416
        lambda n, g: range(n) < range(2),
        lambda n, g: g[0] > g[0, 1],
    ],
)
def test_it_is_refused_with_its_line(function):
    def build(n: Nat, g: Seq):
        return ForAll(then=function(n, g))

    with pytest.raises(CannotFollow, match=r"test_symbolic_loops.py, line \d+"):
        state(build)
