"""Christodoulou and Koutsoupias, The Price of Anarchy of Finite Congestion Games."""

from classics.congestion import cost, count, load, profile, switch, switched
from gamecert.claims import ForAll, Nat, Seq, claim, termwise, theorem, use

TIGHT = {"n": 3, "m": 6, "a": [1] * 6, "b": [0] * 6}
TIGHT["s"] = [[0, 1, 1, 0, 1, 0], [1, 0, 1, 0, 0, 1], [1, 1, 0, 1, 0, 0]]
TIGHT["o"] = [[1, 0, 0, 1, 0, 0], [0, 1, 0, 0, 1, 0], [0, 0, 1, 0, 0, 1]]


@claim("classics.affine.resource")
def one_resource(x: Nat, y: Nat, a, b):
    """One resource is (5/3, 1/3)-smooth."""
    return ForAll(
        given=[a >= 0, b >= 0],
        then=3 * y * (a * (x + 1) + b) <= 5 * y * (a * y + b) + x * (a * x + b),
    )


@claim("classics.affine.swap")
def by_resource(n: Nat, m: Nat, s: Seq, toll: Seq):
    """What the players pay is what the resources collect."""
    paid = sum(s[i, e] * toll[e] for i in range(n) for e in range(m))
    return ForAll(then=paid == sum(s[i, e] * toll[e] for e in range(m) for i in range(n)))


@theorem(
    "classics.affine",
    steps=[
        "classics.congestion.count",
        "classics.congestion.switch",
        "classics.affine.resource",
        "classics.affine.swap",
    ],
)
def anarchy(n: Nat, m: Nat, a: Seq, b: Seq, s: Seq, o: Seq):
    """Affine congestion games have a price of anarchy of at most 5/2.

    Let $n$ players share $m$ resources with the delays $a_e k + b_e$, where $a_e, b_e \\ge 0$. If
    no player gains by switching from $s$ to her strategy in $o$, $s$ costs at most 5/2 of $o$.

    A pure equilibrium $s$ meets this for every feasible $o$, whatever the strategy sets are.
    """
    nash, best = profile(s), profile(o)

    def delay(e, k):
        return a[e] * k + b[e]

    def total(uses):
        return sum(cost(n, m, delay, uses, i) for i in range(n))

    def toll(uses, more=0):
        return lambda e: delay(e, load(n, uses, e) + more)

    def tempted(i):
        return cost(n, m, delay, switched(nash, i, best), i)

    def crowded(i, e):
        return best(i, e) * toll(nash, 1)(e)

    def deviation(i):
        return [
            termwise(
                lambda e: best(i, e) * toll(switched(nash, i, best))(e) <= crowded(i, e),
                m,
                using=lambda e: [use(switch, u=lambda j: nash(j, e), w=lambda j: best(j, e), i=i)],
            )
        ]

    def smooth(e):
        x, y = load(n, nash, e), load(n, best, e)
        return 3 * y * delay(e, x + 1) <= 5 * y * delay(e, y) + x * delay(e, x)

    def resource(e):
        return [
            use(count, u=lambda i: nash(i, e)),
            use(count, u=lambda i: best(i, e)),
            use(one_resource, x=load(n, nash, e), y=load(n, best, e), a=a[e], b=b[e]),
        ]

    return ForAll(
        given=[
            all(a[e] >= 0 and b[e] >= 0 for e in range(m)),
            all(cost(n, m, delay, nash, i) <= tempted(i) for i in range(n)),
        ],
        then=2 * total(nash) <= 5 * total(best),
        but_not=total(nash) <= 2.49 * total(best),
        counterexample=TIGHT,
        using=[
            termwise(
                lambda i: tempted(i) <= sum(crowded(i, e) for e in range(m)), n, using=deviation
            ),
            termwise(smooth, m, using=resource),
            use(by_resource, s=nash, toll=toll(nash)),
            use(by_resource, s=best, toll=toll(best)),
            use(by_resource, s=best, toll=toll(nash, 1)),
        ],
    )
