"""Duchi, Hazan and Singer, Adaptive Subgradient Methods."""

from gamecert.claims import ForAll, Nat, Seq, claim, invariant, sqrt, theorem, use


def adagrad(T, g):
    """The sum of each squared gradient times its step size. There is no step while all are 0."""
    seen = paid = 0
    for t in range(T):
        seen += g[t] ** 2
        if seen > 0:
            paid += g[t] ** 2 / sqrt(seen)
    return paid


@claim("classics.adagrad.step")
def one_step(seen, x):
    """A term is at most twice the growth of the root."""
    return ForAll(
        given=[seen >= 0, x >= 0],
        then=(x / sqrt(seen + x) if seen + x > 0 else 0) <= 2 * sqrt(seen + x) - 2 * sqrt(seen),
    )


@theorem("classics.adagrad", steps=["classics.adagrad.step"])
def adaptive_sum(T: Nat, g: Seq):
    r"""AdaGrad's sum.

    For any real $g_t$, $\sum_t g_t^2 / \sqrt{\sum_{s \le t} g_s^2} \le 2 \sqrt{\sum_t g_t^2}$,
    where a term $0/0$ counts as 0.
    """

    def seen(t):
        return sum(g[s] ** 2 for s in range(t))

    def bound(t):
        return seen(t) >= 0 and adagrad(t, g) <= 2 * sqrt(seen(t))

    return ForAll(
        then=adagrad(T, g) <= 2 * sqrt(seen(T)),
        but_not=adagrad(T, g) <= 1.25 * sqrt(seen(T)),
        using=[invariant(bound, T, using=lambda t: [use(one_step, seen=seen(t), x=g[t] ** 2)])],
    )
