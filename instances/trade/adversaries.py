"""The paper's adversaries by name, as repaired, with the parameters that their proofs choose."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.trade import bounds
from algorithms.trade.multiples import Multiples
from algorithms.trade.protocol import Feedback
from algorithms.trade.regret import Adversary, check_factor
from algorithms.trade.valuations import Valuations, check_rounds, from_multiples
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from instances.trade.hidden_block import hidden_valuations
from instances.trade.long_nested import nested_valuations, twin_valuations
from instances.trade.mixture import mixture_valuations, repaired_epsilon
from instances.trade.nested import single_delta, twin_delta

THEOREMS = {"thm1": "nested", "thm3": "twin", "thm4": "hidden-block", "thm6": "mixture"}

MAX_HIDDEN_FACTOR = 100
"""Theorem 4's set has 8α² pairs."""

_PARTIAL = (Feedback.TWO_BIT, Feedback.ONE_BIT)


def adversary(name: str, rounds: int, factor: object = 2) -> Adversary:
    """A named adversary for this horizon, built against α-regret with α = `factor`."""
    rounds = check_rounds(rounds)
    alpha, name = check_factor(factor), THEOREMS.get(name.lower(), name.lower())
    build = partial(Adversary, name, rounds, factor=alpha)
    if name == "nested":
        # From α = 2 on the theorem says nothing, and any small δ serves.
        delta = single_delta(2 - alpha if alpha < 2 else Fraction(1, 10))
        return build(
            partial(_nested, delta, rounds), bounds.theorem_1(alpha) if alpha < 2 else None
        )
    if name == "twin":
        delta = twin_delta(Fraction(math.isqrt(rounds - 1) + 1))
        return build(partial(_twin, delta, rounds), bounds.THEOREM_3 if alpha <= 2 else None)
    if name == "hidden-block":
        if alpha > MAX_HIDDEN_FACTOR:
            raise InputError(f"hidden-block takes a factor of at most {MAX_HIDDEN_FACTOR}")
        bound = bounds.theorem_4(alpha) if alpha > 1 else None
        return build(partial(_hidden, alpha, rounds), bound, feedback=_PARTIAL, prices=1)
    if name == "mixture":
        epsilon = repaired_epsilon(Fraction(round(1000 * math.cbrt(rounds)), 1000))
        bound = bounds.THEOREM_6 if alpha <= 2 else None
        return build(partial(_mixture, epsilon, rounds), bound, feedback=_PARTIAL)
    if name == "random":
        return build(partial(_random, rounds))
    names = ", ".join(THEOREMS.values())
    raise InputError(f"no adversary is named {excerpt(name)}; choose {names} or random")


def _nested(delta: Fraction, rounds: int, rng: Generator) -> Valuations:
    return nested_valuations(delta, rng.random(rounds))


def _twin(delta: Fraction, rounds: int, rng: Generator) -> Valuations:
    return twin_valuations(delta, *rng.random((3, rounds)))


def _hidden(alpha: Fraction, rounds: int, rng: Generator) -> Valuations:
    return hidden_valuations(alpha, rng.random(), Fraction(rng.random()), rng.random(rounds))


def _mixture(epsilon: Fraction, rounds: int, rng: Generator) -> Valuations:
    return mixture_valuations(epsilon, rng.random(), Fraction(rng.random()), rng.random(rounds))


def _random(rounds: int, rng: Generator) -> Valuations:
    """Independent valuations, uniform on the numbers with nine decimals. Not from the paper."""
    counts = rng.integers(10**9, size=2 * rounds, dtype=np.uint64, endpoint=True)
    return from_multiples(Multiples(counts, np.zeros(2 * rounds, np.uint8), [Fraction(1, 10**9)]))
