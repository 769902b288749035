"""Kleinberg and Weinberg, Matroid Prophet Inequalities, for one item.

The boxes are independent. That with t more to come holds `v[k]` with probability `p[t, k]`.
"""

from gamecert.claims import (
    ForAll,
    Nat,
    Seq,
    claim,
    invariant,
    lemma,
    termwise,
    theorem,
    use,
)


def gambler(n, m, v, p, threshold):
    """The mean of the first prize that reaches the threshold, or of 0 if none does."""
    later = 0
    for t in range(n):
        later = sum(p[t, k] * (v[k] if v[k] >= threshold else later) for k in range(m))
    return later


def prophet(n, m, v, p):
    """For each j, the mean of the greatest among v[j] and all the prizes."""
    best = v[:m]
    for t in range(n):
        best = [
            sum(p[t, k] * (best[k] if v[k] > v[j] else best[j]) for k in range(m)) for j in range(m)
        ]
    return best


def excess(n, m, v, p, threshold):
    return sum(p[t, k] * max(v[k] - threshold, 0) for t in range(n) for k in range(m))


def distributions(n, m, p):
    return all(
        sum(p[t, k] for k in range(m)) == 1 and all(p[t, k] >= 0 for k in range(m))
        for t in range(n)
    )


@claim("classics.prophet.mean")
def mean(m: Nat, q: Seq, x: Seq, y: Seq, c):
    """What holds of each outcome holds on average."""
    return ForAll(
        given=[
            sum(q[:m]) == 1,
            all(q[k] >= 0 for k in range(m)),
            all(x[k] <= c + y[k] for k in range(m)),
        ],
        then=sum(q[k] * x[k] for k in range(m)) <= c + sum(q[k] * y[k] for k in range(m)),
        using=[
            termwise(lambda k: q[k] * x[k] <= q[k] * (c + y[k]), m),
            lemma(c * sum(q[:m]) == c),
        ],
    )


@theorem("classics.prophet.gambler", steps=["classics.prophet.mean"])
def gambler_gets(n: Nat, m: Nat, v: Seq, p: Seq, tau):
    """The gambler gets the threshold or all the excess over it, whichever is less."""

    def least(t):
        return min(tau, excess(t, m, v, p, tau))

    def step(t):
        def over(k):
            return max(v[k] - tau, 0)

        def gets(k):
            return v[k] if v[k] >= tau else gambler(t, m, v, p, tau)

        return [
            use(mean, q=lambda k: p[t, k], x=lambda k: 0, y=over, c=0),
            use(mean, q=lambda k: p[t, k], x=over, y=gets, c=-least(t)),
        ]

    return ForAll(
        given=[distributions(n, m, p)],
        then=gambler(n, m, v, p, tau) >= least(n),
        using=[invariant(lambda t: gambler(t, m, v, p, tau) >= least(t), n, using=step)],
    )


@theorem("classics.prophet.prophet", steps=["classics.prophet.mean"])
def prophet_gets(n: Nat, m: Nat, v: Seq, p: Seq, tau):
    """The prophet gets at most the threshold and all the excess over it."""

    def most(t, j):
        return max(v[j], tau) + excess(t, m, v, p, tau)

    def bound(t):
        return all(prophet(t, m, v, p)[j] <= most(t, j) for j in range(m))

    def step(t):
        best, over = prophet(t, m, v, p), [max(x - tau, 0) for x in v[:m]]

        def start(j):
            kept = [best[k] if v[k] > v[j] else best[j] for k in range(m)]
            return [use(mean, q=lambda k: p[t, k], x=kept, y=over, c=most(t, j))]

        return [termwise(lambda j: prophet(t + 1, m, v, p)[j] <= most(t + 1, j), m, using=start)]

    return ForAll(
        given=[distributions(n, m, p)], then=bound(n), using=[invariant(bound, n, using=step)]
    )


@theorem("classics.prophet", steps=["classics.prophet.gambler", "classics.prophet.prophet"])
def half(n: Nat, m: Nat, v: Seq, p: Seq):
    """The prophet inequality, for prizes with finitely many values.

    Let $n$ independent prizes take nonnegative values, and let $M$ be the mean of the greatest.
    Taking the first that reaches $M/2$ earns at least $M/2$ on average.

    The value `v[0]` is 0, and may have probability 0.
    """
    tau = prophet(n, m, v, p)[0] / 2
    return ForAll(
        given=[m >= 1, v[0] == 0, all(v[k] >= 0 for k in range(m)), distributions(n, m, p)],
        then=gambler(n, m, v, p, tau) >= tau,
        but_not=gambler(n, m, v, p, 3 * tau) >= tau,
        using=[use(gambler_gets, tau=tau), use(prophet_gets, tau=tau)],
    )
