"""The nested intervals that hide the best price from full feedback (Theorems 1 and 3).

The adversary keeps an interval [c, d]. Each round it turns left or right, keeps that third of
the interval, and offers valuations that reach from the new interval to that end of the range.
All its offers share a price, yet the two possible offers of a round share none.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from algorithms.trade.draws import heads
from gamecert.core.formula import Scalar, jitable

Copy: TypeAlias = tuple[Scalar, Scalar, Scalar, Scalar]
"""Where a construction starts: (low, c, d, high), its interval within its range."""

StepSize: TypeAlias = Callable[[Scalar, Scalar], Scalar]


@jitable
def nested_step(
    c: Scalar, d: Scalar, step: Scalar, turn: Scalar, low: Scalar = 0, high: Scalar = 1
) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    """The next (c, d, s, b). `turn` is a uniform draw, and heads turns left."""
    if heads(turn):
        return c, d - step, low, d - step
    return c + step, d, c + step, high


@jitable
def printed_step(delta: Scalar, power: Scalar) -> Scalar:
    """The paper's step from round t, where `power` is 3^t. It is twice the interval's width."""
    return 2 * delta / power


@jitable
def repaired_step(delta: Scalar, power: Scalar) -> Scalar:
    """The step from round t that keeps a third of the interval, where `power` is 3^t."""
    return 2 * delta / (3 * power)


@jitable
def single_copy(delta: Scalar) -> Copy:
    """Theorem 1 starts from an interval of width δ around 1/2."""
    return 0, (1 - delta) / 2, (1 + delta) / 2, 1


@jitable
def single_delta(epsilon: Scalar) -> Scalar:
    """Theorem 1's δ against (2 − ε)-regret. The proof needs δ < ε/8."""
    return epsilon / 10


@jitable
def left_copy(delta: Scalar) -> Copy:
    """Theorem 3's copy in [0, 1/2 − δ]."""
    c = (1 - 4 * delta) / 4
    return 0, c, c + delta, (1 - 2 * delta) / 2


@jitable
def right_copy(delta: Scalar) -> Copy:
    """Theorem 3's copy in [1/2 + δ, 1]."""
    d = (3 + 4 * delta) / 4
    return (1 + 2 * delta) / 2, d - delta, d, 1


@jitable
def choose_copy(
    coin: Scalar, left_s: Scalar, left_b: Scalar, right_s: Scalar, right_b: Scalar
) -> tuple[Scalar, Scalar]:
    """Both copies move in every round, and a fair coin says whose valuations are offered."""
    if heads(coin):
        return left_s, left_b
    return right_s, right_b


@jitable
def printed_twin_delta(rounds: Scalar) -> Scalar:
    """Theorem 3's δ as printed, which is small enough only for large T."""
    return 1 / rounds


@jitable
def twin_delta(root: Scalar) -> Scalar:
    """A δ for Theorem 3 that serves every T, where `root` is at least √T."""
    return 1 / (130 * root)


def walk(
    copy: Copy, turns: Iterable[Scalar], step_size: StepSize = repaired_step
) -> Iterator[tuple[Scalar, Scalar, Scalar, Scalar]]:
    """(c, d, s, b) after each turn."""
    low, c, d, high = copy
    delta, power = d - c, 1
    for turn in turns:
        c, d, s, b = nested_step(c, d, step_size(delta, power), turn, low, high)
        power *= 3
        yield c, d, s, b


def nested_pairs(
    delta: Scalar, turns: Iterable[Scalar], step_size: StepSize = repaired_step
) -> list[tuple[Scalar, Scalar]]:
    """Theorem 1's valuations, written out. For short horizons."""
    return [(s, b) for _, _, s, b in walk(single_copy(delta), turns, step_size)]


def twin_pairs(
    delta: Scalar,
    left_turns: Iterable[Scalar],
    right_turns: Iterable[Scalar],
    coins: Iterable[Scalar],
    step_size: StepSize = repaired_step,
) -> list[tuple[Scalar, Scalar]]:
    """Theorem 3's valuations, written out. For short horizons."""
    lefts = walk(left_copy(delta), left_turns, step_size)
    rights = walk(right_copy(delta), right_turns, step_size)
    return [
        choose_copy(coin, *left[2:], *right[2:])
        for coin, left, right in zip(coins, lefts, rights, strict=True)
    ]
