"""Random choices as pure functions of draws that are uniform on [0, 1)."""

import numpy as np

from algorithms.trade.levels import Array
from gamecert.core.formula import Scalar, jitable


@jitable
def heads(draw: Scalar) -> Scalar:
    """A fair coin. The draws 0 and 1 stand for heads and for tails."""
    return 2 * draw < 1


@jitable
def uniform_index(count: int, draw: Scalar) -> int:
    """One of 0, …, count − 1, each as likely."""
    return int(draw * count)


def weighted_index(weights: Array, draws: Scalar) -> Scalar:
    """An index for each draw, with probability in proportion to its weight.

    The weights are one row for all draws, or a row for each.
    """
    ends = weights.cumsum(axis=-1)
    targets = np.asarray(draws * ends[..., -1])
    return (ends[..., :-1] <= targets[..., None]).sum(axis=-1, dtype=np.int32)


@jitable
def injection(size: int, draws: Array) -> Array:
    """Distinct members of 0, …, size − 1, one for each draw, all such lists being as likely."""
    slots = np.arange(size)
    for k in range(len(draws)):
        chosen = k + uniform_index(size - k, draws[k])
        slots[k], slots[chosen] = slots[chosen], slots[k]
    return slots[: len(draws)]
