from algorithms.market.confidence import is_close
from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    between,
    claim,
    integer,
    theorem,
    unsettled,
)
from verify.market.section_5_2.equations_13_to_15 import binomial

SOURCE = "Equation 17"


@unsettled(
    "market.eq17",
    source=SOURCE,
    steps=["market.eq17.shell.repaired"],
    repair="market.eq17.repaired",
    effect="None on Theorem 3: summing over spheres gives a better bound.",
    printed=r"$R_d^i(T \mid \mathcal{E}) \le \frac{\delta}{K} 2T + \sum_j k 2^j \cdot 108 \log T "
    r"\, |S_i(1/(2^j k))| + \sum_{j=2}^{\log k/2} k 2^{-j} \cdot 108 \log T \, "
    r"|\mathcal{N}_{2^j/k}(2^j/3k)|$.",
)
def printed() -> None:
    r"""Regret is a sum over dyadic classes of gaps.

    On the clean event, regret is at most $2\delta T/k$, plus a sum over the classes with gaps below
    $4/k$, plus a sum over the packings of Lemma 3.

    The active orders of a class need not be such a packing. They may lie one seller outside the
    shell, and they are not shown to be $r/3$ apart. Unless $k$ is a power of two, the classes also
    stop short of the largest gaps. No run that breaks the bound is known.
    """


@claim(
    "market.eq17.shell",
    source="§5.2, before Lemma 3",
    expected="refuted",
    repair="market.eq17.shell.repaired",
    effect="None on Theorem 3, whose repaired proof has no shells.",
    printed="Seller sets with a gap in $[r/k, 2r/k]$ “must be within hamming distance” $[(r + "
    "1)/k, 2r/k]$ from the optimal one.",
    sides=(r"the distance $\ell$", "$2r$"),
)
def shell(k: Real, r: Real, ell: Real, Delta: Real) -> ForAll:
    r"""A class of gaps lies in its shell.

    At $\lambda = 1$, an order with a gap $\Delta \in [r/k, 2r/k]$ differs from the dominant one in
    $\ell \in [r, 2r]$ sellers.

    The proof of Theorem 3 uses this wider range.
    """
    given = [k >= 1, integer(k, r, ell), r >= 4, ell <= k, between(r / k, Delta, 2 * r / k)]
    return ForAll(
        given=[*given, is_close(1, ell / k, 1 / k, Delta)],
        then=between(r, ell, 2 * r),
        counterexample={"k": 32, "r": 8, "ell": 17, "Delta": "1/2"},
    )


@claim("market.eq17.shell.repaired", source="§5.2, before Lemma 3")
def wider_shell(k: Real, r: Real, flips: Real, gap: Real) -> ForAll:
    r"""A class of gaps lies in a shell that is one seller wider.

    At $\lambda = 1$, an order with a gap in $[r/k, 2r/k]$ differs from the dominant one in $r$ to
    $2r + 1$ sellers.
    """
    return ForAll(
        given=[k >= 1, between(r / k, gap, 2 * r / k), is_close(1, flips / k, 1 / k, gap)],
        then=between(r, flips, 2 * r + 1),
        but_not=between(r + 1, flips, 2 * r + 1),
    )


@claim("market.eq17.few", source=SOURCE)
def few(n: Real, gap: Real, B: Real, m: Real, T: Real, scale: Real) -> list[ForAll]:
    r"""A few orders cost little, whatever their gaps.

    If $n \ge 0$, $n\Delta^2 \le B$ and $s > 0$, then $n\Delta \le (sn + B/s)/2$. For $m$ orders and
    $T$ rounds these bounds total $(sT + mB/s)/2$, and if $s^2 T = mB$, its square is $mBT$.
    """
    total = (scale * T + m * B / scale) / 2
    return [
        ForAll(
            given=[n >= 0, n * gap**2 <= B, scale > 0],
            then=n * gap <= (scale * n + B / scale) / 2,
            but_not=n * gap <= (scale * n + B / scale) / 3,
        ),
        ForAll(
            given=[scale > 0, scale**2 * T == m * B],
            then=total**2 == m * B * T,
            but_not=total**2 <= m * B * T / 2,
            counterexample={"scale": 1, "T": 1, "m": 1, "B": 1},
        ),
    ]


@claim("market.eq17.far", source=SOURCE)
def far(
    lipschitz: Real, k: Real, flips: Real, gap: Real, n: Real, B: Real, d: Real
) -> list[ForAll]:
    r"""Orders on a far sphere are cheap and well apart.

    Let a close order differ from the dominant one in $\ell \ge 2$ sellers. If $n\Delta^2 \le B$,
    then $n\Delta \le Bk/\lambda$. If $\lambda d/k > \Delta/4$, then $d > (\ell - 1)/4$.
    """
    given = [lipschitz > 0, k >= 1, flips >= 2, is_close(lipschitz, flips / k, 1 / k, gap)]
    return [
        ForAll(
            given=[*given, n >= 0, n * gap**2 <= B],
            then=n * gap <= B * k / lipschitz,
            but_not=n * gap < B * k / lipschitz,
        ),
        ForAll(
            given=[*given, lipschitz * d / k > gap / 4],
            then=d > (flips - 1) / 4,
            but_not=d > flips / 4,
        ),
    ]


@theorem(
    "market.eq17.repaired",
    source=SOURCE,
    steps=[
        "market.lemma2.pulls",
        "market.lemma2.separation.repaired",
        "market.lemma3.repaired",
        "market.eq17.few",
        "market.eq17.far",
    ],
    assumes=[Assumption.SUM],
)
def repaired() -> None:
    r"""Regret is a sum over the spheres around the dominant order.

    Under the conditions for covering, and on the buyer's clean event, the gaps of the orders bought
    total at most $\sqrt{kBT} + Bk^2 M/\lambda$, where $B = 108 \ln T$ and
    $M = 2600 (k + 1)^2 \cdot 1.63^k$.

    The total is the sum of $n\Delta$ over the active orders, and each has $n\Delta^2 \le B$. The
    dominant order costs nothing. Its $k$ neighbours are bought at most $T$ times in all, and cost
    at most $\sqrt{kBT}$.

    On a sphere of radius $\ell \ge 2$, each order costs at most $Bk/\lambda$. Two active ones have
    $\lambda D > \Delta/4$ for the gap of one of them, so they differ in more than $(\ell - 1)/4$
    sellers, and there are at most $M$ of them. There are fewer than $k$ such spheres.
    """


@claim("market.eq18.counts", source="Equation 18")
def counts(k: Real, flips: Real, gap: Real, power: Real, total: Real) -> list[ForAll]:
    r"""Few orders have small gaps, and the classes' weights are geometric.

    At $\lambda = 1$, a gap below $4/k$ means $\ell < 5$. For $k \ge 2$,
    $\sum_{i \le 4} \binom{k}{i} \le k^4$. A sum of at most $2x$ stays at most twice its last term
    when $2x$ is added.
    """
    ball = sum(binomial(k, i) for i in range(5))
    return [
        ForAll(
            given=[k >= 1, is_close(1, flips / k, 1 / k, gap), gap < 4 / k],
            then=flips < 5,
            but_not=flips < 4,
        ),
        ForAll(
            given=[k >= 2], then=ball <= k**4, but_not=ForAll(given=[k >= 1], then=ball <= k**4)
        ),
        ForAll(
            given=[total <= 2 * power],
            then=total + 2 * power <= 2 * (2 * power),
            but_not=total + 2 * power <= 3 * power,
        ),
    ]


@theorem(
    "market.eq18",
    source="Equation 18",
    steps=["market.eq18.counts"],
    assumes=[Assumption.BINOMIAL_BOUNDS, Assumption.INDUCTION, Assumption.SUM],
)
def eq18() -> None:
    r"""The classes with small gaps cost at most 216 k⁵ ln T / δ.

    Let $k \ge 2$ and $\lambda = 1$, and let the classes $S_j$ hold gaps below $4/k$, as the text
    says. Over $1/2 \le 2^j \le 1/\delta$, $\sum k 2^j \cdot 108 \ln T \cdot |S_j| \le
    216 k^5 \ln T/\delta$.

    Each class lies within four sellers of the dominant order, so it has at most $k^4$ members. The
    powers $2^j$ total at most twice the last, which is at most $2/\delta$.
    """
