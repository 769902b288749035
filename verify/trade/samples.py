"""Small sequences and draws, the same in every run, for the checks on instances."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import TypeAlias

from algorithms.trade.protocol import gft
from gamecert.core.formula import Scalar

Pairs: TypeAlias = Sequence[tuple[Scalar, Scalar]]


def draws(count: int, seed: int, denominator: int = 997) -> list[Fraction]:
    """Exact draws from [0, 1). Of the generator's methods only `random` is stable over versions."""
    uniform = Random(seed).random
    return [Fraction(int(uniform() * denominator), denominator) for _ in range(count)]


def sequences(count: int, rounds: int) -> list[Pairs]:
    """Valuations in twelfths, so that ties abound. One round in five has s ≥ b."""

    def sequence(seed: int) -> Pairs:
        values = [value * Fraction(13, 12) for value in draws(2 * rounds, seed, 13)]
        pairs = [sorted(values[2 * t : 2 * t + 2], reverse=t % 5 == 4) for t in range(rounds)]
        return [(s, b) for s, b in pairs]

    return [sequence(seed) for seed in range(count)]


def total_gain(pairs: Pairs, price: Scalar) -> Scalar:
    return sum(gft(price, price, s, b) for s, b in pairs)
