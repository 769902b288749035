from math import factorial, prod

from gamecert.audit.api import (
    Assumption,
    ForAll,
    Real,
    between,
    claim,
    exact,
    floor,
    integer,
    theorem,
    unsettled,
)


def binomial(n: Real | int, m: int) -> Real:
    """C(n, m) as a product that the kernel works out."""
    return prod((exact(n) - i for i in range(m)), start=exact(1)) / factorial(m)


def printed_count(k: int, r: int, weight: int) -> Real:
    """The double sum of Equation 13, for a centre with this many ones."""
    terms = (
        binomial(weight, j - i) * binomial(k - weight, j)
        for i in range(r // 6 + 1)
        for j in range(i, (r + 6 * i) // 12 + 1)
    )
    return sum(terms, exact(0))


@claim("market.eq13.indices", source="Equation 13")
def indices(r: Real, weight: Real, i: Real, j: Real) -> list[ForAll]:
    r"""The double sum ranges over the flips that fit the ball and do not lower the weight.

    For whole $0 \le i \le j$, the sum has the term $(i, j)$ exactly if $(j - i) + j \le r/6$. Such
    an $i$ keeps a weight $\ell + i$ from the inner half of the shell, and a weight $\ell - i$ from
    the outer half, inside $[r, 2r]$.
    """
    summed = (i <= floor(r / 6)) & (j <= floor(r / 12 + i / 2))
    fits = (j - i) + j <= r / 6
    inner, outer = between(r, weight, 3 * r / 2), between(3 * r / 2, weight, 2 * r)
    return [
        ForAll(
            given=[integer(i, j), between(0, i, j)],
            then=(summed & fits) | (~summed & ~fits),
            but_not=~summed | (2 * j <= r / 6),
        ),
        ForAll(
            given=[between(0, i, r / 6)],
            then=(~inner | between(r, weight + i, 2 * r))
            & (~outer | between(r, weight - i, 2 * r)),
            but_not=~outer | between(r, weight + i, 2 * r),
        ),
    ]


@theorem(
    "market.eq13",
    source="Equation 13",
    steps=["market.eq13.indices"],
    assumes=[Assumption.BINOMIAL_BOUNDS, Assumption.SUM],
)
def inner_half() -> None:
    r"""A ball in the inner half of the shell covers many of its points.

    Write $N(\ell)$ for the double sum. If $2r \le k$, a ball of radius $\lfloor r/6 \rfloor$ whose
    centre has weight $\ell \in [r, 3r/2]$ covers at least $N(\ell) \ge N(\lfloor 3r/2 \rfloor)$
    points of the shell.

    Take $c^*$ as the word of zeros. The term $(i, j)$ counts the ways to flip $j - i$ of the
    centre's ones and $j$ of its zeros. So $N(\ell)$ counts the sets of at most $r/6$ positions
    that hold no more ones than zeros, and flipping each gives another point of the shell.

    The paper compares the sums term by term, and the terms do not all fall as $\ell$ grows. The sum
    does: a set that is counted for a centre is still counted when one of its ones becomes a zero.
    """


@claim(
    "market.eq13.symmetry",
    source="Equation 13",
    expected="refuted",
    repair="market.eq13.symmetry.repaired",
    effect="None: the one term of the sum that Equation 14 keeps is still right.",
    printed=r"“this exact line of argument is symmetric” for $\ell \in [3r/2, 2r]$, so “equation "
    "13 holds for any center”.",
    sides=("the printed count", "the number of points covered"),
)
def symmetry() -> ForAll:
    r"""The same count holds in the outer half of the shell.

    At $k = 32$ and $r = 8$, a ball whose centre has weight $\ell = 16$ covers at least $N(\lfloor
    3r/2 \rfloor)$ points of the shell, where $N$ is the double sum of Equation 13.
    """
    k, r, weight = 32, 8, 16
    covered = (
        binomial(weight, ones) * binomial(k - weight, zeros)
        for ones in range(r // 6 + 1)
        for zeros in range(r // 6 + 1 - ones)
        if r <= weight - ones + zeros <= 2 * r
    )
    return ForAll(then=sum(covered, exact(0)) >= printed_count(k, r, 3 * r // 2))


@theorem(
    "market.eq13.symmetry.repaired",
    source="Equation 13",
    steps=["market.eq13", "market.eq13.indices"],
    assumes=[Assumption.INSTANTIATION],
)
def outer_half() -> None:
    r"""In the outer half, ones and zeros change places.

    If $2r \le k$, a ball whose centre has weight $\ell \in [3r/2, 2r]$ covers at least
    $N(k - \lfloor 3r/2 \rfloor)$ points of the shell.

    Flip the sets that hold no more zeros than ones. They stay in the shell, there are $N(k - \ell)$
    of them, and $N$ never rises.
    """


@unsettled(
    "market.eq14",
    source="Equation 14",
    repair="market.eq14.repaired",
    effect="None: only the two ends of the chain are used.",
    printed=r"$|\mathcal{N}_{r/k}(r/4k)| \le \sum_{j=r}^{2r} \binom{k}{j} / \sum_i \sum_j "
    r"\binom{\lfloor 3r/2 \rfloor}{j - i}\binom{k - \lfloor 3r/2 \rfloor}{j}$.",
)
def eq14() -> None:
    r"""A packing of the shell is bounded by volume.

    It has at most $S/N(\lfloor 3r/2 \rfloor)$ balls, where $S$ is the size of the shell.

    That needs Equation 13 in the outer half, where it is false. No packing that breaks the bound is
    known. The left side is printed with $r/4k$ for $r/3k$.
    """


@claim("market.eq14.term", source="Equation 14")
def term(k: Real, r: Real) -> ForAll:
    r"""The term that Equation 14 keeps is not zero.

    For $4 \le r \le k/2$, $j = \lfloor r/12 \rfloor$ and $m = \lfloor 3r/2 \rfloor$ have
    $0 \le j \le \min(m, k - m)$.
    """
    j, m = floor(r / 12), floor(3 * r / 2)
    positive = between(0, j, m) & (j <= k - m)
    return ForAll(
        given=[between(4, r, k / 2)],
        then=positive,
        but_not=ForAll(given=[between(4, r, k)], then=positive),
    )


@theorem(
    "market.eq14.repaired",
    source="Equation 14",
    steps=["market.eq13", "market.eq13.symmetry.repaired", "market.eq14.term"],
    assumes=[Assumption.SUM],
)
def eq14_repaired() -> None:
    r"""The two ends of Equation 14 are in order.

    For $4 \le r \le k/2$, disjoint balls of radius $\lfloor r/6 \rfloor$ with centres in the shell
    number at most $S/(\binom{m}{j}\binom{k - m}{j})$, where $m = \lfloor 3r/2 \rfloor$ and
    $j = \lfloor r/12 \rfloor$.

    That product is a term of both $N(m)$ and $N(k - m)$, so each ball covers as many points of the
    shell, and no point is covered twice.
    """


def volume_bound(k: int, r: int) -> Real:
    """The right end of Equation 14. The shell's size is in Horner's form, to keep it short."""
    shell = exact(1)
    for j in reversed(range(r, 2 * r)):
        shell = 1 + shell * (k - j) / (j + 1)
    middle = 3 * r // 2
    return binomial(k, r) * shell / (binomial(middle, r // 12) * binomial(k - middle, r // 12))


@claim(
    "market.eq14.growth",
    source="Proof of Lemma 3, before Equation 15",
    expected="refuted",
    repair="market.lemma3.repaired",
    printed="The “packing size (given in equation 14) is increasing in $r$ up to $r = k/4$”.",
    sides=("the bound at $r = 32$", "that at $r = 48$"),
    effect="Unless k is a power of two, the printed route gives only the exponent 0.7666.",
)
def growth() -> ForAll:
    r"""Equation 14's bound grows with r up to k/4.

    At $k = 192$, the bound at $r = 32$ is at most that at $r = 48$.

    This is no effect of rounding. For large $k$ the bound peaks near $r = 0.21k$.
    """
    return ForAll(then=volume_bound(192, 32) <= volume_bound(192, 48))


@claim(
    "market.eq15",
    source="Equation 15",
    expected="refuted",
    repair="market.eq15.repaired",
    effect="A factor 2, which the O absorbs.",
    printed=r"The numerator $\sum_{j=k/4}^{k/2} \binom{k}{j}$ is bounded by $2^{k - 1}$.",
    sides=("the sum", "$2^{k - 1}$"),
)
def half_cube() -> ForAll:
    r"""The shell from k/4 to k/2 is at most half of the cube.

    At $k = 16$, $\sum_{j = k/4}^{k/2} \binom{k}{j} \le 2^{k - 1}$.
    """
    k = 16
    shell = sum((binomial(k, j) for j in range(k // 4, k // 2 + 1)), exact(0))
    return ForAll(then=shell <= exact(2) ** (k - 1))


@claim("market.eq15.floors", source="Equation 15")
def floors(k: Real) -> ForAll:
    r"""The floors of Equation 15 round the right way.

    For $k \ge 16$, $k - \lfloor 3k/8 \rfloor \ge \lfloor 5k/8 \rfloor \ge \lfloor k/48 \rfloor$.
    """
    rest = k - floor(3 * k / 8)
    return ForAll(
        given=[k >= 16],
        then=between(floor(k / 48), floor(5 * k / 8), rest),
        but_not=floor(5 * k / 8) == rest,
    )


@theorem(
    "market.eq15.repaired",
    source="Equation 15",
    steps=["market.eq14.repaired", "market.eq15.floors"],
    assumes=[Assumption.BINOMIAL_BOUNDS],
)
def whole_cube() -> None:
    r"""Equation 15 holds with the whole cube on top.

    For $k \ge 16$, a packing at $r = k/4$ has at most $2^k/B$ balls, where
    $B = \binom{\lfloor 3k/8 \rfloor}{\lfloor k/48 \rfloor}
    \binom{\lfloor 5k/8 \rfloor}{\lfloor k/48 \rfloor}$.

    The shell lies in the cube, and $B$ is at most the denominator of Equation 14.
    """
