"""What the nested intervals keep, at every horizon."""

from collections.abc import Iterable
from typing import Any

from gamecert.audit.api import (
    ForAll,
    Function,
    Nat,
    Real,
    Seq,
    claim,
    invariant,
    lemma,
    termwise,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from instances.trade.nested import Copy, StepSize, nested_step, repaired_step, walk

SOURCE = "Proof of Theorem 1"


def last_interval(
    copy: Copy, turns: Iterable[Scalar], size: StepSize = repaired_step
) -> tuple[Scalar, Scalar]:
    interval = copy[1:3]
    for step in walk(copy, turns, size):
        interval = step[:2]
    return interval


def nests(copy: Copy, turns: list[Scalar], size: StepSize, width: Scalar) -> Any:
    """The last interval has this width, and lies inside the first interval and every offer."""
    c, d = last_interval(copy, turns, size)
    offered = all(s <= c and d <= b for _, _, s, b in walk(copy, turns, size))
    return d - c == width and copy[1] <= c and d <= copy[2] and offered


@claim("trade.thm1.nesting", source=SOURCE)
def nesting(
    T: Nat, c: Seq, d: Seq, s: Seq, b: Seq, step: Seq, width: Seq, turns: Seq, low: Real, high: Real
) -> ForAll:
    r"""Steps that are not negative keep the intervals nested.

    Start inside the range, from an interval with the first of a sequence of widths. If each step is
    the fall in those widths, and none is negative, then $[c_T, d_T]$ has the last width, and lies
    inside the first interval and every offer.
    """

    def moves(t: int) -> Any:
        after = nested_step(c[t], d[t], step[t], turns[t], low, high)
        return (c[t + 1], d[t + 1], s[t], b[t]) == after

    def kept(t: int) -> Any:
        offered = all(s[u] <= c[t] and d[t] <= b[u] for u in range(t))
        return d[t] - c[t] == width[t] and c[0] <= c[t] and d[t] <= d[0] and offered

    falls = all(0 <= step[t] == width[t] - width[t + 1] for t in range(T))
    return ForAll(
        given=[
            low <= c[0],
            d[0] <= high,
            width[0] == d[0] - c[0],
            falls,
            all(moves(t) for t in range(T)),
        ],
        then=kept(T),
        but_not=c[T] == c[0],
        using=[invariant(kept, T)],
    )


def _any_walk(
    T: Nat, turns: Seq, size: Function, width: Seq, low: Real, c: Real, d: Real, high: Real
) -> ForAll:
    """The same for `walk`, with any rule for the size of a step."""
    copy, steps = (low, c, d, high), [size(d - c, 3**t) for t in range(T)]

    def after(t: int) -> tuple[Scalar, Scalar]:
        ends = c, d
        for u in range(t):
            ends = nested_step(*ends, size(d - c, 3**u), turns[u], low, high)[:2]
        return ends

    ends = {"c": lambda t: after(t)[0], "d": lambda t: after(t)[1]}
    s, b = ([state[k] for state in walk(copy, turns[:T], size)] for k in (2, 3))
    falls = all(0 <= size(d - c, 3**t) == width[t] - width[t + 1] for t in range(T))
    return ForAll(
        given=[low <= c, d <= high, width[0] == d - c, falls],
        then=nests(copy, turns[:T], size, width[T]),
        using=[
            lemma(after(T) == last_interval(copy, turns[:T], size)),
            use(nesting, **ends, s=s, b=b, step=steps),
        ],
    )


@claim("trade.thm1.widths", source=SOURCE)
def widths(T: Nat, delta: Real) -> ForAll:
    r"""The repaired step is the fall in δ/3^t.

    For $\delta > 0$, the step from each round $t$ is $\delta/3^t - \delta/3^{t+1} \ge 0$.
    """

    def falls(base: int) -> bool:
        return all(
            0 <= repaired_step(delta, 3**t) == delta / base**t - delta / base ** (t + 1)
            for t in range(T)
        )

    return ForAll(
        given=[delta > 0],
        then=falls(3),
        but_not=falls(2),
        using=[termwise(lambda t: 3**t > 0, T + 1)],
    )


@theorem(
    "trade.thm1.invariant",
    source=SOURCE,
    steps=["trade.thm1.nesting", "trade.thm1.widths"],
)
def shared_price(T: Nat, turns: Seq, low: Real, c: Real, d: Real, high: Real) -> ForAll:
    r"""All offers share a price, at every horizon.

    From any interval of width $\delta > 0$ inside the range, and for any turns, after $T$ repaired
    steps $[c_T, d_T]$ has width $\delta/3^T$ and lies inside the first interval and every offer.

    Each step keeps the new interval inside the old one and inside its own offer.
    """
    copy, delta = (low, c, d, high), d - c
    return ForAll(
        given=[low <= c, c < d, d <= high],
        then=nests(copy, turns[:T], repaired_step, delta / 3**T),
        but_not=nests(copy, turns[:T], repaired_step, delta / 2**T),
        using=[
            termwise(lambda t: 3**t > 0, T + 1),
            use(widths, delta=delta),
            use(_any_walk, size=repaired_step, width=[delta / 3**t for t in range(T + 1)]),
        ],
    )
