"""Cesa-Bianchi and Lugosi, Prediction, Learning, and Games, Theorem 2.2."""

from gamecert.claims import (
    ForAll,
    Nat,
    Seq,
    claim,
    exp,
    invariant,
    lemma,
    ln,
    termwise,
    theorem,
    use,
)


def weights(t, n, loss, eta):
    """Each expert's weight after t rounds."""
    return [exp(-eta * sum(loss[s, i] for s in range(t))) for i in range(n)]


def hedge(T, n, loss, eta):
    """The expected loss of following each expert in proportion to its weight."""
    paid = 0
    for t in range(T):
        w = weights(t, n, loss, eta)
        paid += sum(w[i] * loss[t, i] for i in range(n)) / sum(w)
    return paid


@claim("classics.hedge.expert")
def one_expert(past, x, total, eta):
    """A weight falls at least in proportion to its loss, since exp lies below its chord."""
    return ForAll(
        given=[eta > 0, 0 <= x <= 1, total == past + x],
        then=exp(-eta * total) <= exp(-eta * past) * (1 - x + x * exp(-eta)),
        using=[lemma(exp(-eta * x) <= 1 - x + x * exp(-eta))],
    )


@claim("classics.hedge.round")
def one_round(before, after, p, eta):
    """By Hoeffding's lemma, ln of the total weight falls by almost η times the learner's loss."""
    mean = 1 - p + p * exp(-eta)
    return ForAll(
        given=[eta > 0, 0 <= p <= 1, before > 0, 0 < after <= before * mean],
        then=p <= (ln(before) - ln(after)) / eta + eta / 8,
        using=[lemma(ln(mean) <= -eta * p + eta**2 / 8), lemma(ln(after) <= ln(before) + ln(mean))],
    )


@theorem("classics.hedge", steps=["classics.hedge.expert", "classics.hedge.round"])
def regret(T: Nat, n: Nat, loss: Seq, eta, best: Nat):
    r"""The regret of Hedge.

    With $n$ experts, losses in $[0, 1]$ and any rate $\eta > 0$, the regret to each expert after
    $T$ rounds is at most $\ln(n)/\eta + \eta T/8$.
    """

    def w(t):
        return weights(t, n, loss, eta)

    def lost(t, i):
        return sum(loss[s, i] for s in range(t))

    def falls(t):
        return hedge(t, n, loss, eta) <= (ln(n) - ln(sum(w(t)))) / eta + eta * t / 8

    def step(t):
        def shrinks(i):
            return w(t + 1)[i] <= w(t)[i] * (1 - loss[t, i] + loss[t, i] * exp(-eta))

        def why(i):
            return [use(one_expert, past=lost(t, i), x=loss[t, i], total=lost(t + 1, i))]

        before, after = sum(w(t)), sum(w(t + 1))
        paid = sum(w(t)[i] * loss[t, i] for i in range(n))
        return [
            *map(lemma, [before > 0, after > 0, 0 <= paid <= before]),
            termwise(shrinks, n, using=why),
            lemma(after <= before - paid + paid * exp(-eta)),
            use(one_round, before=before, after=after, p=paid / before),
        ]

    regret = hedge(T, n, loss, eta) - lost(T, best)
    return ForAll(
        given=[best < n, eta > 0, all(0 <= loss[t, i] <= 1 for t in range(T) for i in range(n))],
        then=regret <= ln(n) / eta + eta * T / 8,
        but_not=regret <= ln(n) / (2 * eta) + eta * T / 16,
        using=[lemma(-eta * lost(T, best) <= ln(sum(w(T)))), invariant(falls, T, using=step)],
    )
