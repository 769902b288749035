"""The steps that a `conditional` result may take without a certificate.

Each is a textbook result, or a way of gluing certified steps together. None is a paper's own.
"""

from collections.abc import Iterable
from enum import Enum


class Textbook(Enum):
    """A list of named assumptions, each with its statement. A paper may add a list of its own."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


class Assumption(Textbook):
    # Gluing steps
    SUM = "What holds for each round, buyer, pair or outcome may be summed over them, in any order."
    INDUCTION = "What holds at the start and is kept by every step holds after any number of steps."
    EXPECTATION = "Expectation is linear and monotone, and may be taken in stages by conditioning."
    FINITE_MAXIMUM = "A real function on a finite, non-empty set has a greatest value."
    INSTANTIATION = "A statement certified for all real values applies to the quantities named."
    ASYMPTOTICS = "O, Ω and Θ absorb constant factors and terms of lower order."
    NULL_SET = "A uniform draw from an interval misses any given countable set almost surely."
    UNION_BOUND = "The probability of a union is at most the sum of the probabilities."

    # Textbook results
    YAO = (
        "Yao's principle: a randomised learner's worst case is no better than the best "
        "deterministic learner's average against any distribution of inputs."
    )
    COIN_TOSSES = "In n fair tosses, k come up heads with probability C(n, k)/2^n."
    PINSKER = "Pinsker's inequality: total variation is at most √(KL/2)."
    KL_CHAIN_RULE = (
        "The chain rule: the KL divergence of two sequences is the sum of the expected "
        "divergences of each term, given those before it."
    )
    HOEFFDING = (
        "Hoeffding's inequality: the mean of h independent draws from a range of width w is "
        "further than c from its expectation with probability at most 2·exp(−2hc²/w²)."
    )
    CHERNOFF = (
        "The Chernoff–Hoeffding bound: the mean of h independent draws from [0, 1] with "
        "expectation p exceeds q ≥ p with probability at most exp(−h·KL), where KL is the "
        "integral of (q − x)/(x(1 − x)) from p to q."
    )
    BINOMIAL_BOUNDS = (
        "C(n, m) = C(n, n − m) counts the m-subsets of n things and grows with n. It is at least "
        "2^(n·H(m/n))/(n + 1), for the binary entropy H, and at most (1 + z)^n/z^m for any z > 0."
    )


def in_order(assumptions: Iterable[Textbook]) -> tuple[Textbook, ...]:
    """The toolkit's first, and each list in its own order."""

    def place(one: Textbook) -> tuple[bool, str, int]:
        return not isinstance(one, Assumption), type(one).__name__, list(type(one)).index(one)

    return tuple(sorted(assumptions, key=place))
