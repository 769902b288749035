"""Claims for every n as people first write them, with no hint: one for each method."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial

import pytest

from gamecert.claims import (
    ForAll,
    Function,
    Nat,
    Seq,
    check,
    exp,
    for_all,
    for_some,
    implies,
    integer,
    ln,
    unit,
)


def weights(n, p):
    return [all(p[i] > 0 for i in range(n)), sum(p[:n]) == 1]


def one_place(n: Nat, x: Seq, y: Seq, i: Nat):
    alike = all(j == i or x[j] == y[j] for j in range(n))
    return ForAll(given=[i < n, alike], then=sum(x[:n]) - sum(y[:n]) == x[i] - y[i])


def triangle(n: Nat, a: Seq):
    by_rows = sum(a[i, j] for i in range(n) for j in range(i))
    return ForAll(then=by_rows == sum(a[i, j] for j in range(n) for i in range(j + 1, n)))


def gauss(a: int, b: int):
    return ForAll(given=[a <= b], then=sum(range(a, b)) == (a + b - 1) * (b - a) // 2)


def whole(x: Seq):
    return ForAll(given=[x[0] == 3], then=integer(x[0]))


def basel(n: Nat):
    return ForAll(then=sum(1 / t**2 for t in range(1, n + 1)) < 2)


def pigeonhole(n: Nat, load: Seq):
    return ForAll(given=[sum(load[:n]) > n], then=any(load[i] > 1 for i in range(n)))


def total_variation(n: Nat, p: Seq, q: Seq):
    apart = sum(abs(p[i] - q[i]) for i in range(n))
    return ForAll(given=[*weights(n, p), *weights(n, q)], then=apart <= 2)


def stochastic(n: Nat, p: Seq, move: Seq):
    rows = all(sum(move[i, j] for j in range(n)) == 1 for i in range(n))
    after = sum(p[i] * move[i, j] for j in range(n) for i in range(n))
    return ForAll(given=[rows], then=after == sum(p[:n]))


def chebyshev(n: Nat, x: Seq, y: Seq):
    alike = all((x[i] - x[j]) * (y[i] - y[j]) >= 0 for i in range(n) for j in range(n))
    products = sum(x[i] * y[i] for i in range(n))
    return ForAll(given=[alike], then=sum(x[:n]) * sum(y[:n]) <= n * products)


def entropy(n: Nat, p: Seq):
    return ForAll(given=weights(n, p), then=-sum(x * ln(x) for x in p[:n]) <= ln(n))


def jensen(n: Nat, p: Seq, x: Seq):
    mean = sum(p[i] * x[i] for i in range(n))
    return ForAll(given=weights(n, p), then=exp(mean) <= sum(p[i] * exp(x[i]) for i in range(n)))


def best_arm(T: Nat, K: Nat, r: Seq):
    fixed = max(sum(r[t, k] for t in range(T)) for k in range(K))
    return ForAll(
        given=[K >= 1], then=fixed <= sum(max(r[t, k] for k in range(K)) for t in range(T))
    )


def bounded(n: Nat, x: Seq):
    return ForAll(then=for_some(lambda bound: all(x[i] < bound for i in range(n))))


def crossing(n: Nat, q: Seq, p):
    inside = any(q[j] <= p <= q[j + 1] for j in range(n))
    return ForAll(given=[n >= 1, q[0] <= p <= q[n]], then=inside)


def queue(T: Nat, a: Seq):
    waiting = served = 0
    for t in range(T):
        done = min(waiting + a[t], 1)
        waiting, served = waiting + a[t] - done, served + done
    return ForAll(then=served <= sum(a[:T]))


def budget(days: Nat, slots: Nat, cost: Seq):
    left = 1
    for day in range(days):
        for slot in range(slots):
            if cost[day, slot] <= left:
                left -= cost[day, slot]
    return ForAll(then=left >= 0)


def stock(n: Nat, v: Seq, price, units: Nat):
    sold = 0
    for i in range(n):
        if v[i] >= price and sold < units:
            sold += 1
    return ForAll(then=sold <= units)


def dominant(u: Function, s, x, y):
    """No table meets its hypotheses."""
    strictly = for_all(lambda d, other: implies(d != s, u(s, other) > u(d, other)))
    return ForAll(given=[strictly, for_all(lambda d: u(x, y) >= u(d, y))], then=x == s)


def descent(T: Nat, f: Seq, g: Seq, L, slack=0):
    falls = all(f[t + 1] <= f[t] - g[t] ** 2 / (2 * L) for t in range(T))
    squares = sum(g[t] ** 2 for t in range(T))
    return ForAll(given=[L > 0, falls, f[T] >= 0], then=squares <= (2 - slack) * L * f[0])


def falling_rates(T: Nat, d: Seq, w: Seq, D, slack=0):
    near = all(0 <= d[t] <= D for t in range(T + 1))
    rising = all(w[t] <= w[t + 1] for t in range(T - 1))
    total = sum((d[t] - d[t + 1]) * w[t] for t in range(T))
    return ForAll(given=[T >= 1, near, w[0] >= 0, rising], then=total <= (D - slack) * w[T - 1])


def frank_wolfe(T: Nat, h: Seq, C, slack=0):
    steps = all(h[t + 1] <= (1 - 2 / (t + 2)) * h[t] + 2 * C / (t + 2) ** 2 for t in range(T))
    return ForAll(given=[C >= 0, T >= 1, steps], then=h[T] <= 2 * C / (T + 2) - slack)


def cube_roots(T: Nat, slack=0):
    return ForAll(then=sum(t ** (-1 / 3) for t in range(1, T + 1)) <= (1.5 - slack) * T ** (2 / 3))


def greedy(k: Nat, gap: Seq, slack=0):
    shrinks = all(gap[t + 1] <= (1 - 1 / k) * gap[t] for t in range(k))
    return ForAll(given=[k >= 1, gap[0] >= 0, shrinks], then=gap[k] <= gap[0] / math.e - slack)


def hybrid(n: Nat, a: Seq, b: Seq, slack=0):
    apart = sum(abs(a[i] - b[i]) for i in range(n))
    return ForAll(
        given=[all(unit(a[i], b[i]) for i in range(n))],
        then=abs(math.prod(a[:n]) - math.prod(b[:n])) <= (1 - slack) * apart,
    )


def cournot(n: Nat, q: Seq, slack=0):
    def profit(i, own):
        return own * (1 - (sum(q[:n]) - q[i] + own))

    stable = all(for_all(lambda d, i=i: profit(i, d) <= profit(i, q[i])) for i in range(n))
    return ForAll(given=[n >= 1, stable], then=sum(q[:n]) == n / (n + 1 + slack))


def first_welfare_theorem(n: Nat, v: Function, p, x: Seq, y: Seq, slack=0):
    best = all(for_all(lambda z, i=i: v(i, z) - p * z <= v(i, x[i]) - p * x[i]) for i in range(n))
    return ForAll(
        given=[best, sum(x[:n]) == sum(y[:n])],
        then=sum(v(i, y[i]) for i in range(n)) + slack <= sum(v(i, x[i]) for i in range(n)),
    )


def symmetric_zero_sum(n: Nat, a: Seq, x: Seq, slack=0):
    skew = all(a[i, j] == -a[j, i] for i in range(n) for j in range(n))
    value = sum(x[i] * a[i, j] * x[j] for i in range(n) for j in range(n))
    return ForAll(given=[skew], then=value == slack)


def inverse_cubes(T: Nat, slack=0):
    return ForAll(then=sum(1 / t**3 for t in range(1, T + 1)) <= 1.21 - slack)


def exponential_series(n: Nat, slack=0):
    return ForAll(then=sum(1 / math.factorial(k) for k in range(n)) <= 2.75 - slack)


def confidence_radii(T: Nat, slack=0):
    radii = sum(math.sqrt(ln(T) / t) for t in range(1, T + 1))
    return ForAll(given=[T >= 1], then=radii <= (2 - 2 * slack) * math.sqrt(T * ln(T)))


def means(n: Nat, x: Seq, slack=0):
    positive = all(x[i] > 0 for i in range(n))
    return ForAll(given=[positive, sum(x[:n]) == n], then=math.prod(x[:n]) <= 1 - slack)


def regret_by_arm(T: Nat, K: Nat, arm: Seq, gap: Seq, slack=0):
    played = all(integer(arm[t]) and 0 <= arm[t] < K for t in range(T))
    by_arm = sum(gap[k] * sum(1 for t in range(T) if arm[t] == k) for k in range(K))
    return ForAll(given=[played], then=sum(gap[arm[t]] for t in range(T)) == by_arm + slack)


def budget_balance(n: Nat, h: Seq, slack=0):
    paid = (h[i] - sum(h[j] for j in range(n) if j != i) / (n - 1) for i in range(n))
    return ForAll(given=[n >= 2], then=sum(paid) == slack)


def contraction(n: Nat, p: Seq, u: Seq, v: Seq, apart, slack=0):
    near = all(abs(u[i] - v[i]) <= apart for i in range(n))
    a, b = (sum(p[i] * x[i] for i in range(n)) for x in (u, v))
    return ForAll(given=[*weights(n, p), near], then=abs(a - b) <= (1 - slack) * apart)


def replicator(T: Nat, p, a: Seq, b: Seq, slack=0):
    share = p
    for t in range(T):
        share = share * exp(a[t]) / (share * exp(a[t]) + (1 - share) * exp(b[t]))
    return ForAll(given=[0 < p < 1], then=slack < share < 1)


def cyclic_monotonicity(n: Nat, u: Function, price: Function, x: Seq, slack=0):
    truthful = for_all(lambda a, b: u(a, a) - price(a) >= u(a, b) - price(b))
    gain = sum(u(x[i], x[i]) - u(x[i], x[i + 1]) for i in range(n))
    return ForAll(given=[x[n] == x[0], truthful], then=gain >= slack)


def regret_terms(T: Nat, r: Seq, d: Seq, rate, G, slack=0):
    steps = all(r[t] <= (d[t] - d[t + 1]) / (2 * rate) + rate * G**2 / 2 for t in range(T))
    bound = d[0] / (2 * rate) + rate * G**2 * T / 2
    return ForAll(given=[rate > 0, steps, d[T] >= 0], then=sum(r[:T]) <= bound - slack)


def halving(mistakes: Nat, W: Seq, slack=0):
    halves = all(W[t + 1] <= W[t] / 2 for t in range(mistakes))
    return ForAll(
        given=[W[0] >= 1, W[mistakes] >= 1, halves], then=mistakes + slack <= math.log2(W[0])
    )


def discounted(T: Nat, d, u: Seq, M, slack=0):
    average = (1 - d) * sum(d**t * u[t] for t in range(T))
    bounded = all(abs(u[t]) <= M for t in range(T))
    return ForAll(given=[0 <= d < 1, M >= 0, bounded], then=abs(average) <= (1 - slack) * M)


def total_weight(T: Nat, loss: Seq, slack=0):
    w = [math.prod(exp(-loss[t, k]) for t in range(T)) for k in range(2)]
    best = min(sum(loss[t, k] for t in range(T)) for k in range(2))
    return ForAll(then=sum(w) >= (1 + slack) * exp(-best))


def unequal_costs(n: Nat, q: Seq, c: Seq, slack=0):
    def profit(i, own):
        return own * (1 - (sum(q[:n]) - q[i] + own) - c[i])

    stable = for_all(lambda d: all(profit(i, d) <= profit(i, q[i]) for i in range(n)))
    return ForAll(given=[stable], then=(n + 1) * sum(q[:n]) == n - sum(c[:n]) + slack)


def cheapest(n: Nat, cost: Seq, slack=0):
    chosen = min(range(n), key=lambda i: cost[i])
    return ForAll(given=[n >= 1], then=n * cost[chosen] + slack <= sum(cost[:n]))


def tit_for_tat(T: Nat, other: Seq, slack=0):
    own, given_away = 1, 0
    for t in range(T):
        given_away, own = given_away + own - other[t], other[t]
    return ForAll(given=[unit(other[:T])], then=given_away <= 1 - slack)


def topkis(u: Function, a, b, x, y):
    complements = for_all(
        lambda p, q, s, t: implies(p < q and s < t, u(q, t) - u(p, t) > u(q, s) - u(p, s))
    )
    best = [for_all(lambda d: u(d, a) <= u(x, a)), for_all(lambda d: u(d, b) <= u(y, b))]
    return ForAll(given=[a < b, complements, *best], then=x <= y)


SHARP = [descent, falling_rates, frank_wolfe, cube_roots, greedy, hybrid, cournot]
SHARP += [first_welfare_theorem, symmetric_zero_sum, inverse_cubes, exponential_series, means]
SHARP += [confidence_radii, regret_by_arm, budget_balance, contraction, replicator]
SHARP += [cheapest, tit_for_tat]
SHARP += [cyclic_monotonicity, regret_terms, halving, discounted, total_weight, unequal_costs]

TRUE = [
    *SHARP,
    topkis,
    one_place,
    triangle,
    gauss,
    basel,
    pigeonhole,
    total_variation,
    stochastic,
    entropy,
]
TRUE += [stock, whole, chebyshev, jensen, best_arm, bounded, crossing, queue, budget, dominant]


@pytest.mark.parametrize("statement", TRUE)
def test_it_is_proved(statement):
    checked = check(statement, timeout=30)  # Some come near the default limit on a slow machine.
    assert checked, checked.reason


@pytest.mark.parametrize("statement", SHARP)
def test_it_is_refuted_when_it_is_made_stronger(statement):
    assert check(partial(statement, slack=0.25)).verdict == "refuted"


def test_an_equilibrium_is_found_as_a_counterexample():
    def output_is_small(n: Nat, q: Seq):
        return replace(cournot(n, q), then=sum(q[:n]) <= 0.7)

    found = check(output_is_small).counterexample
    assert found["n"] >= 3 and found["q"] == [Fraction(1, found["n"] + 1)] * int(found["n"])


def test_a_flag_inside_a_sum_does_not_stop_the_search():
    def ski_rental(T: Nat, price: Nat):
        cost, owns = 0, False
        for day in range(T):
            if not owns:
                owns = day + 1 >= price
                cost += price if owns else 1
        return ForAll(given=[price >= 1], then=cost <= 1.5 * min(T, price))

    found = check(ski_rental).counterexample
    assert found["T"] >= found["price"] > 2  # Buying on the last day costs 2·price − 1.


def test_the_first_n_that_fails_may_be_large():
    first = next(n for n in range(200) if math.fsum(1 / t for t in range(1, n + 1)) > 5)

    def harmonic(n: Nat):
        return ForAll(then=sum(1 / t for t in range(1, n + 1)) <= 5)

    assert check(harmonic).counterexample == {"n": first}


def test_a_long_list_refutes():
    def capacity(n: Nat, x: Seq):
        return ForAll(given=[all(0 <= x[i] <= 1 for i in range(n))], then=sum(x[:n]) <= 50)

    found = check(capacity).counterexample
    assert sum(found["x"]) > 50 and len(found["x"]) == found["n"] and max(found["x"]) <= 1


def test_sums_that_differ_in_which_index_is_bound_are_not_confused():
    def transposed(n: Nat, a: Seq):
        rows = sum(sum(a[i, j] for j in range(n)) ** 2 for i in range(n))
        return ForAll(then=rows == sum(sum(a[j, i] for j in range(n)) ** 2 for i in range(n)))

    assert check(transposed).verdict == "refuted"


def test_a_diagonal_game_of_two_strategies_has_a_value():
    def value(a, d):
        def saddle(p, q):
            least = min(p * a, (1 - p) * d)
            return unit(p, q) and least >= max(q * a, (1 - q) * d)

        return ForAll(then=for_some(saddle))

    assert check(value)
