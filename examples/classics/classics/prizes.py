"""Independent boxes. That with t more to come holds `v[k]` with probability `p[t, k]`."""

from gamecert.claims import ForAll, Nat, Seq, claim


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


@claim("classics.prizes.mean")
def mean(m: Nat, q: Seq, x: Seq, y: Seq, c):
    """What holds of each outcome holds on average."""
    return ForAll(
        given=[
            sum(q[:m]) == 1,
            all(q[k] >= 0 for k in range(m)),
            all(x[k] <= c + y[k] for k in range(m)),
        ],
        then=sum(q[k] * x[k] for k in range(m)) <= c + sum(q[k] * y[k] for k in range(m)),
    )
