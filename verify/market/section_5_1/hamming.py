"""The Hamming distance is one of those that the proofs about runs allow."""

from functools import partial
from typing import Any

from gamecert.audit.api import (
    ForAll,
    Hint,
    Nat,
    Real,
    Seq,
    claim,
    instance,
    invariant,
    lemma,
    termwise,
    use,
)
from verify.market.section_5_1.trace import each_pair, is_cube


def differ(buys: Seq, a: int, b: int, seller: int) -> Any:
    return buys[a, seller] != buys[b, seller]


def flips(buys: Seq, k: int, a: int, b: int) -> Any:
    return sum(1 if differ(buys, a, b, j) else 0 for j in range(k))


def is_distance(buys: Seq, k: int, a: int, b: int) -> Any:
    """What holds of the distance between any two orders."""
    D, back = flips(buys, k, a, b) / k, flips(buys, k, b, a) / k
    some, every = (join(differ(buys, a, b, j) for j in range(k)) for join in (any, all))
    return 1 >= D == back and (k * D >= 1 if some else D == 0) and (not every or D == 1)


def _shares(n: Real, m: Real, k: Real) -> ForAll:
    D = n / k
    return ForAll(
        given=[k >= 1, n == m <= k],
        then=1 >= D == m / k and k * D == n and (D == 0) == (n == 0) and (D == 1) == (n == k),
    )


def _one_pair(buys: Seq, k: Nat, a: Nat, b: Nat) -> ForAll:
    def counted(n: int) -> Any:
        count = flips(buys, n, a, b)
        some, every = (join(differ(buys, a, b, j) for j in range(n)) for join in (any, all))
        return (
            n >= count == flips(buys, n, b, a)
            and (count >= 1 if some else count == 0)
            and (not every or count == n)
        )

    return ForAll(
        given=[k >= 1],
        then=is_distance(buys, k, a, b),
        using=[invariant(counted, k), use(_shares, n=flips(buys, k, a, b), m=flips(buys, k, b, a))],
    )


@claim("market.hamming", source="§5.1")
def hamming(k: Nat, size: Nat, buys: Seq) -> ForAll:
    r"""The Hamming distance has the properties that zooming needs.

    Number the sets of $k \ge 1$ sellers in any way. Each is at the distance 0 from itself and 1
    from its complement. Two that differ are between $1/k$ and 1 apart, either way round. For
    $k = 1$ there are two sets.
    """
    orders, sellers = range(size), range(k)
    bits = all(buys[a, j] in (0, 1) for a in orders for j in sellers)
    distinct = each_pair(size, lambda a, b: any(differ(buys, a, b, j) for j in sellers))
    opposed = all(any(all(differ(buys, a, b, j) for j in sellers) for a in orders) for b in orders)

    def row(a: int) -> list[Hint]:
        return [
            termwise(
                partial(is_distance, buys, k, a), size, using=lambda b: [use(_one_pair, a=a, b=b)]
            )
        ]

    return ForAll(
        given=[k >= 1, size >= 1, bits, distinct, opposed],
        then=is_cube(k, size, lambda a, b: flips(buys, k, a, b) / k),
        but_not=is_cube(k, size, partial(flips, buys, k)),
        using=[
            lemma(k > 1 or size == 2, using=[instance(0, 1, 2)]),
            termwise(lambda a: all(is_distance(buys, k, a, b) for b in orders), size, using=row),
        ],
        counterexample={"k": 2, "size": 2, "buys": [[0, 0], [1, 1]]},
    )
