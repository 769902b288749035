"""Kleinberg and Weinberg, Matroid Prophet Inequalities, for one item."""

from classics.prizes import distributions, excess, gambler, mean, prophet
from gamecert.claims import ForAll, Nat, Seq, invariant, termwise, theorem, use


@theorem("classics.prophet.gambler", steps=["classics.prizes.mean"])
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


@theorem("classics.prophet.prophet", steps=["classics.prizes.mean"])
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
        but_not=gambler(n, m, v, p, tau) >= 1.1 * tau,
        counterexample={"n": 2, "m": 3, "v": [0, 1, 10], "p": [["9/10", 0, "1/10"], [0, 1, 0]]},
        using=[use(gambler_gets, tau=tau), use(prophet_gets, tau=tau)],
    )
