"""Finite sums and lists. Nothing here is about a market."""

from collections.abc import Callable
from typing import Any

from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Hint,
    Nat,
    Real,
    Seq,
    all_of,
    any_of,
    between,
    implies,
    integer,
    invariant,
    lemma,
    termwise,
    use,
)
from gamecert.core.formula import Scalar
from gamecert.follow.term import Truth
from verify.market.any_size import Entries


def each_pair(
    formula: Callable[[int, int], Truth],
    stops: tuple[int, int],
    using: Callable[[int, int], list[Hint]],
) -> Hint:
    """`termwise` for two indices."""
    return termwise(
        lambda k: all_of(formula(k, j) for j in range(stops[1])),
        stops[0],
        using=lambda k: [termwise(lambda j: formula(k, j), stops[1], using=lambda j: using(k, j))],
    )


def _but(n: int, i: int, term: Entries) -> Scalar:
    return sum(term(j) for j in range(n) if j != i)


def _row(n: int, x: Seq, i: int) -> Scalar:
    return _but(n, i, lambda j: x[i, j])


def _off_diagonal(n: int, x: Seq) -> Scalar:
    return sum(_row(n, x, i) for i in range(n))


def compare(n: Nat, x: Seq, y: Seq, c: Real) -> ForAll:
    """If each term is at most c more than another, the sum is at most nc more."""
    return ForAll(
        given=[all_of(x[i] - y[i] <= c for i in range(n))],
        then=sum(x[i] - y[i] for i in range(n)) <= n * c,
    )


def shifted(n: Nat, x: Seq, y: Seq, c: Real) -> ForAll:
    """If each term is c more than another, the sum is nc more."""
    return ForAll(
        given=[all_of(x[i] - y[i] == c for i in range(n))],
        then=sum(x[i] - y[i] for i in range(n)) == n * c,
    )


def one_term(n: Nat, x: Function, y: Function, i: Nat) -> ForAll:
    """A sum that changes in one term changes as that term does."""
    return ForAll(
        given=[i < n, all_of(j == i or x(j) == y(j) for j in range(n))],
        then=sum(y(j) - x(j) for j in range(n)) == y(i) - x(i),
        using=[termwise(lambda j: y(j) - x(j) == (y(i) - x(i) if j == i else 0), n)],
    )


def others(n: Nat, x: Function, y: Function, i: Nat, c: Real) -> ForAll:
    """If each term but one changes by c, their sum changes by (n − 1)c."""
    return ForAll(
        given=[i < n, all_of(j == i or y(j) - x(j) == c for j in range(n))],
        then=_but(n, i, y) - _but(n, i, x) == (n - 1) * c,
        using=[use(one_term, x=lambda _: c, y=lambda j: y(j) - x(j) if j != i else 0)],
    )


def others_at_most(n: Nat, x: Function, i: Nat, c: Real) -> ForAll:
    """If each term but one is at most c, their sum is at most (n − 1)c."""
    return ForAll(
        given=[i < n, all_of(j == i or x(j) <= c for j in range(n))],
        then=_but(n, i, x) <= (n - 1) * c,
        using=[
            use(others, x=lambda _: 0, y=lambda _: c),
            use(compare, x=lambda j: x(j) if j != i else 0, y=lambda j: c if j != i else 0, c=0),
        ],
    )


def cross(n: Nat, x: Seq, y: Seq, i: Nat) -> ForAll:
    """A sum off the diagonal that changes in one row and one column changes as they do."""

    def across(j: int) -> Scalar:
        return _row(n, y, j) - _row(n, x, j)

    def down(j: int) -> Scalar:
        return y[j, i] - x[j, i]

    def in_row(j: int) -> list[Hint]:
        return [
            use(
                one_term, x=lambda k: x[j, k] if k != j else 0, y=lambda k: y[j, k] if k != j else 0
            )
        ]

    kept = all_of(
        j == i or all_of(k == i or x[j, k] == y[j, k] for k in range(n)) for j in range(n)
    )
    return ForAll(
        given=[i < n, kept],
        then=_off_diagonal(n, y) - _off_diagonal(n, x) == across(i) + _but(n, i, down),
        using=[
            termwise(lambda j: j == i or across(j) == down(j), n, using=in_row),
            use(one_term, x=lambda j: down(j) if j != i else 0, y=across),
        ],
    )


def pairs(n: Nat, x: Seq) -> ForAll:
    """A sum off the diagonal is a sum over the pairs i < j."""

    def by_pairs(t: int) -> Any:
        return _off_diagonal(t, x) == sum(x[i, j] + x[j, i] for j in range(t) for i in range(j))

    def border(t: int) -> list[Hint]:
        return [
            termwise(lambda i: _row(t + 1, x, i) == _row(t, x, i) + x[i, t], t),
            lemma(_row(t, x, t) == sum(x[t, i] for i in range(t))),
        ]

    return ForAll(then=by_pairs(n), using=[invariant(by_pairs, n, using=border)])


def separable(n: Nat, x: Seq, h: Function) -> ForAll:
    """If each term is h(i) + h(j), the sum off the diagonal counts each h 2(n − 1) times."""
    total = sum(h(i) for i in range(n))

    def in_row(i: int) -> list[Hint]:
        return [
            use(others, x=h, y=lambda j: x[i, j], i=i, c=h(i)),
            use(one_term, x=h, y=lambda j: h(j) if j != i else 0, i=i),
        ]

    return ForAll(
        given=[all_of(all_of(x[i, j] == h(i) + h(j) for j in range(n)) for i in range(n))],
        then=_off_diagonal(n, x) == 2 * (n - 1) * total,
        using=[
            termwise(lambda i: _row(n, x, i) == (n - 2) * h(i) + total, n, using=in_row),
            use(shifted, x=lambda i: _row(n, x, i), y=lambda i: (n - 2) * h(i), c=total),
        ],
    )


def greatest(n: Nat, x: Seq) -> ForAll:
    """A list that is not empty has a greatest member."""

    def among(t: int) -> Formula:
        return any_of(all_of(x[j] <= x[i] for j in range(t)) for i in range(t))

    return ForAll(given=[n >= 1], then=among(n), using=[invariant(among, n, start=1)])


def rising(n: Nat, x: Seq) -> ForAll:
    """A sequence that never falls ends no lower, and higher if it ever rises."""

    def so_far(t: int) -> Formula:
        return (x[t] >= x[0]) & implies(any_of(x[k + 1] > x[k] for k in range(t)), x[t] > x[0])

    given = all_of(x[k + 1] >= x[k] for k in range(n))
    return ForAll(given=[given], then=so_far(n), using=[invariant(so_far, n)])


def always_rising(n: Nat, x: Seq) -> ForAll:
    """A sequence that rises at each step ends higher."""
    return ForAll(
        given=[n >= 1, all_of(x[k + 1] > x[k] for k in range(n))],
        then=x[n] > x[0],
        using=[invariant(lambda t: x[t] > x[0], n, start=1)],
    )


def still(n: Nat, T: Nat, x: Seq) -> ForAll:
    """If each row of a table repeats the one before, all repeat the first."""

    def as_first(k: int) -> Formula:
        return all_of(x[k, i] == x[0, i] for i in range(n))

    return ForAll(
        given=[all_of(all_of(x[k, i] == x[k + 1, i] for i in range(n)) for k in range(T))],
        then=all_of(as_first(k) for k in range(T + 1)),
        using=[invariant(as_first, T)],
    )


def _rank(n: int, values: Seq, a: Real) -> int:
    return sum(1 if values[k] <= a else 0 for k in range(n))


def rank(n: Nat, values: Seq, a: Real, b: Real) -> ForAll:
    """More members of a list are at most b than at most a, if a < b and b is a member."""

    def so_far(t: int) -> Formula:
        low, high = _rank(t, values, a), _rank(t, values, b)
        met = any_of(b == values[k] for k in range(t))
        return (low >= 0) & between(low, high, t) & implies(met, high >= low + 1)

    return ForAll(given=[a < b], then=so_far(n), using=[invariant(so_far, n)])


def pigeonhole(n: Nat, x: Seq, values: Seq) -> ForAll:
    """A sequence that takes at most n values does not rise n times in a row."""

    def stalls(t: int) -> Formula:
        return any_of(x[k + 1] <= x[k] for k in range(t))

    return ForAll(
        given=[all_of(any_of(x[t] == values[k] for k in range(n)) for t in range(n + 1))],
        then=stalls(n),
        using=[
            *(use(rank, a=x[t] - 1, b=x[t]) for t in (0, n)),
            invariant(
                lambda t: stalls(t) | (_rank(n, values, x[t]) >= t + 1),
                n,
                using=lambda t: [use(rank, a=x[t], b=x[t + 1])],
            ),
        ],
    )


def powers(k: Nat, n: Nat) -> ForAll:
    """The powers of two are whole, start 1, 2, 4, and at least double."""

    def is_power(t: int) -> Formula:
        return all_of([integer(2**t), 2**t == 1 if t == 0 else 2**t == 2 if t == 1 else 2**t >= 4])

    return ForAll(
        then=is_power(k) & implies(k < n, 2 * 2**k <= 2**n),
        using=[invariant(is_power, k), invariant(lambda t: 2 * 2**k <= 2**t, n, start=k + 1)],
    )
