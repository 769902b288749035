"""What a researcher types first about n agents or T rounds has CPython's value."""

import math
import operator
from copy import deepcopy
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, pairwise, product

import numpy as np
import pytest

from gamecert.audit.stating import state
from gamecert.claims import (
    CannotFollow,
    ForAll,
    Nat,
    Seq,
    check,
    for_all,
    for_some,
    implies,
    instance,
)
from gamecert.follow.expression import form
from gamecert.kernel.syntax import show
from tests.follow.every_n import compare, followed


def iterates(n, g, x):
    xs = [x]
    for t in range(n):
        xs.append(max(xs[t] - g[t], 0))
    return sum(g[t] * xs[t] for t in range(n))


def unconstrained(n, g, x):
    xs = [x]
    for t in range(n):
        xs.append(xs[-1] - g[t])
    return xs[n]


def preallocated(n, g, x):
    xs = [0] * (n + 1)
    xs[0] = x
    for t in range(n):
        xs[t + 1] = xs[t] * g[t]
    return sum(xs)


def follows_the_leader(n, g, x):
    history, paid = [], 0
    for t in range(n):
        paid += g[t] if sum(history) > x else len(history)
        history.append(g[t])
    return paid


def keeps_its_weights(n, g, x):
    w, history = [1] * n, []
    for t in range(n):
        history.append(w)
        w = [v * (1 - x * g[t, i]) for i, v in enumerate(w)]
    return sum(history[t][i] * g[t, i] for t in range(n) for i in range(n))


def rows(n, g, x):
    losses = [[g[t, i] for i in range(n)] for t in range(n + 1)]
    return sum(max(row) for row in losses) + min(sum(row[i] for row in losses) for i in range(n))


def deviates(n, g, x):
    profile = tuple(g[:n])
    return sum(
        (j + 1) * (*profile[:i], x, *profile[i + 1 :])[j] for i in range(n) for j in range(n)
    )


def stack(n, g, x):
    values = [x, *g[:n]]
    values.reverse()
    return values.pop() + 2 * values.pop(0) + sum(values)


def hedge(n, g, x):
    w, paid = np.ones(n), 0
    for t in range(n):
        loss = np.array(g[t, :n])
        paid += w / w.sum() @ loss
        w = w * np.exp(-x * loss)
    return paid


def hedge_in_place(n, g, x):
    w = np.full(n, 1 / n)
    for t in range(3):
        w *= np.exp(-x * np.array([g[t, i] for i in range(n)]))
        w /= np.sum(w)
    return w[0]


def fills_an_array(n, g, x):
    regret = np.zeros(n)
    for t in range(n):
        regret[t] = g[t] - x + regret[:t].sum()
    regret[regret < 0] = 0
    return regret.mean()


def sees_through_a_view(n, g, x):
    w = np.array(g[:n])
    rest = w[1:]
    w += x
    return rest.sum()


def appends_to_an_array(n, g, x):
    seen = np.array([x])
    for t in range(n):
        seen = np.append(seen, seen[-1] + g[t])
    return seen.max()


def fibonacci(n, g, x):
    return x * n if n < 2 else fibonacci(n - 1, g, x) + g[n] * fibonacci(n - 2, g, x)


def stopping_value(n, g, x):
    @cache
    def value(k):
        return (x, 0) if k == 0 else (max(g[k], value(k - 1)[0]), value(k - 1)[1] + 1)

    return sum(value(n))


def halves(n, g, x, depth=2):
    return n if depth == 0 else halves(n // 2, g, x, depth - 1) + x


def counts_rounds(n, g, x):
    t, total = 1, 0
    while t <= n and total < 2:
        total += g[t]
        t += 1
    else:
        total += x
    return total * t


def stays_below(n, g, x):
    below, tied = x > -1, False
    for t in range(n):
        if g[t] > x:
            below = False
        tied = tied or g[t] == x
    return below + 2 * tied


def updates_as_it_goes(n, g, x):
    w = g[:n]
    for i, v in enumerate(w):
        w[i] = v * x
        w[-1] += v
    for i, (v, u) in enumerate(zip(w, g[:n], strict=True)):
        w[i] = v - u
    return sum(w)


def second_highest(n, g, x):
    bids = deepcopy(g[:n])
    bids.remove(max(bids))
    bids.insert(1, x)
    return bids[-1]


def sets_a_flag_as_it_leaves(n, g, x):
    def exceeds():
        for t in range(n):
            if g[t] > x:
                found.append(t)
                return True
        return False

    found = []
    return exceeds() + sum(found)


def catches_an_index_error(n, g, x):
    try:
        return [k * v for k, v in enumerate(g[: max(n, 0)])][2]
    except IndexError:
        return x


def starts_as_no_flag(n, g, x):
    for t in range(n):
        x = 1 if x == 1 and g[t] > 0 else 0
    return x


def starts_longer(n, g, x):
    xs = [x, 6]
    for t in range(n):
        xs = [xs[j] for j in range(t)] + [g[t]]
    return xs[0]


def counts_down(n, g, x):
    while n > 0:
        n = n - 1
        x = x * g[n] + 1
    return x + n


EXACT = [
    *(catches_an_index_error, starts_as_no_flag, starts_longer),
    *(fibonacci, stopping_value, halves, counts_rounds, counts_down),
    *(iterates, unconstrained, preallocated, follows_the_leader, keeps_its_weights, rows),
    *(deviates, stack),
    lambda n, g, x: sum(g[:n][1:]) + 2 * sum(g[:n][:-1]) + 3 * sum(g[:n][-2:]) + sum(g[:n][::2]),
    lambda n, g, x: sum(k * v for k, v in enumerate(g[:n][::-1], 1)),
    lambda n, g, x: sum(b - a for a, b in zip(g[:n], g[:n][1:], strict=False)),
    lambda n, g, x: sum(a * b for a, b in zip(g[:n], range(3), strict=True)),
    lambda n, g, x: sum(abs(b - a) for a, b in pairwise(g[:n])),
    lambda n, g, x: max(accumulate(g[:n])),
    lambda n, g, x: g[:n].index(max(g[:n])),
    lambda n, g, x: sum(g[t] for t in range(1, n, 2)) + sum(t * t for t in range(n, -3, -3)),
    lambda n, g, x: math.factorial(n) + math.comb(n, 2) + math.comb(3, n) + math.perm(n, n - 1),
    lambda n, g, x: sum(math.comb(n, k) * x**k for k in range(n + 1)),
    lambda n, g, x: sum((g[:n][:i] + [x] + g[:n][i + 1 :])[-1] for i in range(n)),  # noqa: RUF005
    lambda n, g, x: sum((*g[:i], x, *g[i + 1 :])[j] * j for i in range(n) for j in range(n)),
    lambda n, g, x: (g[:n] == [x] * n) + 2 * (tuple(g[:n]) != (x,) * n) + 4 * (range(n) == []),
    lambda n, g, x: (x in range(n)) + 2 * (3 in range(1, n, 2)) + isinstance(range(n), list),
    lambda n, g, x: len([] * n if x > 0 else [x]) + sorted(g[:3])[1],
    *(stays_below, updates_as_it_goes, second_highest, sets_a_flag_as_it_leaves),
    lambda n, g, x: sum(g[i] * j for i, j in product(range(n), repeat=2)),
    lambda n, g, x: sum(a * abs(b) for a, b in combinations(g[:n], 2)),
    lambda n, g, x: sum(max(g[:n][:i] + g[:n][i + 1 :], default=x) for i in range(n)),
    lambda n, g, x: sum((x, 1, g[0])[:n]) + len([x, 2][n:]),
    lambda n, g, x: sum([x / g[i] for i in range(n)][1:]),
    lambda n, g, x: (2 in range(n)[1:]) + 0,
    lambda n, g, x: sum(max(g[j] for j in range(n) if j != i) for i in range(n)),
    lambda n, g, x: min([v for v in g[:n] if v > x], default=7),
    lambda n, g, x: max((j for j, v in enumerate(g[:n]) if v < x), key=lambda j: g[j]),
    lambda n, g, x: sum([k**3 for k in range(1, n + 1)]),
]
FLOATING = [
    lambda n, g, x: np.append(np.array(g[:n])[::2], x).sum(),
    lambda n, g, x: np.cumsum([0, *g[:n]]).max() + np.sum([v > x for v in g[:n]]),
    lambda n, g, x: np.argsort([g[0] + 0.125, x])[0] + x,
    *(hedge, hedge_in_place, fills_an_array, sees_through_a_view, appends_to_an_array),
    lambda n, g, x: np.sum(1 / np.sqrt(np.arange(1, n + 1))) * np.sqrt(np.log(n)),
    lambda n, g, x: np.dot(g[:n], np.cumsum(g[:n])) + np.prod(g[:n]),
    lambda n, g, x: np.linalg.norm(np.clip(np.array(g[:n]) - x, 0, 1)) + np.var(g[:n]),
    lambda n, g, x: g[np.argmax(g[:n])] + int(np.array(g[:n]).argmin()),
    lambda n, g, x: (np.array(g[:n]) > x).sum() + np.abs(np.diff(g[:n])).sum(),
    lambda n, g, x: (v := np.array(g[:n]))[v > x].sum() + np.where(v > 0, v, x).max(),
    lambda n, g, x: np.concatenate([[x], np.zeros_like(g[:n]), np.linspace(0, 1, n)]).std(),
    lambda n, g, x: bool(np.all(g[:n] <= np.full(n, x))) + len((np.ones(n) * 2).tolist()),
]


@pytest.mark.parametrize("function", EXACT)
def test_it_agrees_with_cpython(function):
    assert compare(function) >= 4


@pytest.mark.parametrize("function", FLOATING)
def test_it_agrees_with_numpy(function):
    assert compare(function, number=float) >= 4


def test_an_empty_list_makes_an_array_of_floats():
    def masked(n, g, x):
        return np.array(g[:n])[np.array([v > x for v in g[:n]])].sum()

    assert compare(masked, number=float) == 16  # not where it is empty, and no mask


def test_the_base_of_a_zeroth_power_must_be_defined():
    def compounds(n: Nat):
        return ForAll(then=(1 + 1 / n) ** n >= 1)

    def guarded(n: Nat, x):
        return ForAll(then=implies(x > 0, (1 / x) ** n > 0))

    assert compare(lambda n, g, x: (1 + 1 / Fraction(n)) ** n, size=Nat) == 16
    assert compare(lambda n, g, x: sum((1 / g[t]) ** t for t in range(n))) >= 4
    assert check(compounds).verdict == "open"
    assert check(guarded).verdict == "holds"


@pytest.mark.parametrize(
    "invert", [lambda s: 1 / s, lambda s: 1 % s, lambda s: s**-1, lambda s: s**-0.5]
)
def test_dividing_by_the_sum_of_an_empty_array_raises(invert):
    def unused(n, g, x):
        invert(sum(np.ones(n)))
        return x

    assert compare(unused, number=float, size=Nat) == 16


def caches_a_slice(n, g, x):
    values = g[:n]
    first = cache(lambda k: sum(values[: k + 1]))
    return first(2) if n > 2 else -first(2)


def caches_a_product(n, g, x):
    a, b = np.ones(n), np.ones(2 * n)
    both = cache(lambda: a @ b)
    return both() if len(a) == len(b) else -both()


def caches_as_it_leaves(n, g, x):
    rate = cache(lambda: 1 / n)
    for t in range(n):
        rate()
        if g[t] > x:
            break
    rate()
    return x


@pytest.mark.parametrize("function", [caches_a_slice, caches_a_product, caches_as_it_leaves])
def test_a_cache_keeps_nothing_that_one_path_alone_knows(function):
    assert compare(function, size=Nat) >= 4


def test_a_recursion_that_reads_a_sum_is_undefined_where_that_is():
    def tracks(n, g, x):
        total = 0
        for t in range(n):
            x = (x - total) ** 2
            total += np.log(g[t])
        return x

    assert compare(tracks, number=float) >= 4


def test_an_average_with_zero_weights_raises():
    def unused(n, g, x):
        np.average(g[:n], weights=np.ones(n))
        return x

    assert compare(unused, number=float, size=Nat) == 16


def test_a_count_from_nan_is_undefined():
    assert compare(lambda n, g, x: sum((1 for _ in range(n)), 0 * np.log(x)), number=float) >= 4


def changes_a_row(n, g, x):
    table = [[0, 0] for _ in range(n)]
    table[0][0] = x
    return table[0][0]


def logs_one_list(n, g, x):
    w, history = [x, x], []
    for t in range(n):
        w[0] += g[t]
        history.append(w)
    return history[0][0]


def asks_for_none(n, g, x):
    history = [None]
    for _ in range(n):
        history.append(0 if history[-1] is None else 1)
    return history[-1]


def grows_under_zip(n, g, x):
    values = g[:n]
    for a, _ in zip(values, range(9), strict=False):
        values.append(a)
    return len(values)


def may_hold_one_integer(n, g, x):
    w = np.array([1, *g[:n]])
    w[0] = 0.5
    return w[0]


def skips_a_round(n, g, x):
    t = 0
    while t < n:
        t += 1
        t += g[t] > x
    return t


def logs_its_calls(n, g, x):
    def visit(k):
        calls[0] += 1
        return 0 if k <= 0 else visit(k - 1) + visit(k - 1)

    calls = [0]
    return visit(n) + calls[0]


def keeps_the_best(n, g, x):
    w, best = np.ones(2), np.zeros(2)
    for t in range(n):
        if g[t] > x:
            best = w
    w *= 3
    return best[0]


def ravels_a_view(n, g, x):
    w = np.array(g[:n])
    backwards = w[::-1].ravel()
    w += 1
    return backwards.sum()


def reorders_its_keys(n, g, x):
    recent = {"a": 1, "b": 2}
    for _ in range(n):
        recent["a"] = recent.pop("a")
    return next(iter(recent.values()))


def writes_to_a_view(n, g, x):
    w = np.zeros(n)
    w[1:][0] = x
    return w.sum()


@pytest.mark.parametrize(
    "function",
    [
        *(changes_a_row, logs_one_list, asks_for_none, grows_under_zip, writes_to_a_view),
        *(skips_a_round, logs_its_calls, may_hold_one_integer),
        keeps_the_best,
        ravels_a_view,
        reorders_its_keys,
        lambda n, g, x: sum(g[:-1]),
        lambda n, g, x: sum(g[1:]),
        lambda n, g, x: np.any(g),
        lambda n, g, x: np.size(g[1:]),
        lambda n, g, x: operator.delitem(g[:n], slice(1)),
        lambda n, g, x: np.full_like(np.array([1, *g[:n]]), 0.5)[0],
        lambda n, g, x: {(0, 1): 1}.get((x, *g[1:]), 0),
        lambda n, g, x: {(0, 1): 1}.get(g, 0),
        lambda n, g, x: g == [1, 2],
        lambda n, g, x: sum(range(x / 2)),
        lambda n, g, x: np.zeros((n, n)).sum(),
        lambda n, g, x: np.sort(g[:n])[0],
        lambda n, g, x: (np.arange(n) ** 9).sum(),
        lambda n, g, x: {tuple(g[:n]): 1}[tuple(g[:n])],
    ],
)
def test_it_is_refused_with_its_line(function):
    with pytest.raises(CannotFollow, match=r"test_first_drafts.py, line \d+"):
        followed(function)


@pytest.mark.parametrize(
    "function", [lambda n, g, x: sum(operator.add([x], range(n))), lambda n, g, x: g[n / 2]]
)
def test_what_python_rejects_is_an_error(function):
    with pytest.raises(TypeError):
        followed(function)


def test_a_quantifier_can_range_over_integers():
    def one_is_odd(n: int):
        def is_half(k: int):
            return 2 * k == n

        return ForAll(given=[for_some(is_half)], then=n != 1)

    def partial_sums(g: Seq):
        never_negative = for_all(lambda k: sum(g[:k]) >= 0, over=Nat)
        return ForAll(given=[never_negative], then=g[0] >= 0, using=[instance(1)])

    assert check(one_is_odd).verdict == "holds"
    assert check(partial_sums).verdict == "holds"


def test_a_slice_is_plain_where_every_statement_says_that_it_fits():
    def deviation(n, s, i, a):
        return sum(s[:n][:i] + [a] + s[:n][i + 1 :]) == sum(s[:n]) - s[i] + a  # noqa: RUF005

    def inside(n: Nat, s: Seq, i: int, a):
        return ForAll(given=[0 <= i < n], then=deviation(n, s, i, a))

    def past_the_end(n: Nat, s: Seq, i: Nat, a):
        goal = deviation(n, s, i, a)
        return [ForAll(given=[i < n], then=True), ForAll(given=[i <= n], then=goal)]

    goal = show(state(inside).parts[0].then.expr)
    assert goal.count("if") == 1 and check(inside).verdict == "holds"
    assert check(past_the_end).verdict == "refuted"


def test_a_sum_over_a_list_of_quotients_is_the_sum_over_the_generator():
    def goal(total):
        def build(n: Nat, g: Seq):
            return ForAll(then=total(g[t] / sum(g[:t]) for t in range(1, n)) > 0)

        return form(state(build).parts[0].then.expr)

    assert goal(lambda terms: sum(list(terms))) == goal(sum)
