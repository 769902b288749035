"""Finite distributions of valuations, and what a pair of prices earns and reveals under them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from algorithms.trade.protocol import gft, two_bits
from gamecert.core.formula import Scalar, jitable


class Atom(NamedTuple):
    """One pair of valuations and its probability."""

    seller: Scalar
    buyer: Scalar
    probability: Scalar


Distribution: TypeAlias = Sequence[Atom]

SIGNALS = ((False, False), (False, True), (True, False), (True, True))
"""The values of two-bit feedback: (the seller accepts, the buyer accepts)."""


def expected_gft(distribution: Distribution, p: Scalar, q: Scalar) -> Scalar:
    """The expected gain from trade of posting (p, q)."""
    return sum(probability * gft(p, q, s, b) for s, b, probability in distribution)


def feedback_law(distribution: Distribution, p: Scalar, q: Scalar) -> tuple[Scalar, ...]:
    """The probability of each of `SIGNALS` when (p, q) is posted."""
    return tuple(
        sum(probability * _shows(p, q, s, b, signal) for s, b, probability in distribution)
        for signal in SIGNALS
    )


@jitable
def _shows(p: Scalar, q: Scalar, s: Scalar, b: Scalar, signal: tuple[bool, bool]) -> Scalar:
    return 1 if two_bits(p, q, s, b) == signal else 0
