"""Puts millions of exact numbers in order: by floats, and exactly where those cannot tell."""

from itertools import pairwise

import numpy as np

from algorithms.trade.levels import Array
from algorithms.trade.multiples import MultipleLevels, Multiples


def sort_levels(numbers: Multiples) -> tuple[MultipleLevels, Array]:
    """The levels of numbers in [0, 1], and the level of each number."""
    order = _rough_order(numbers.floats()[0])
    ordered = numbers.take(order)
    values, error = ordered.floats()
    if (values[1:] < values[:-1]).any():
        finer = np.argsort(values, kind="stable")  # It is linear on what is nearly in order.
        places = np.flatnonzero(finer != np.arange(len(finer), dtype=np.int32))
        finer = finer[places]
        for column in (order, ordered.counts, ordered.kinds, values):
            column[places] = column[finer]
        del finer, places
    close = np.diff(values) <= 2 * error
    del values
    repeated = (ordered.counts[1:] == ordered.counts[:-1]) & (np.diff(ordered.kinds) == 0)
    if (close & ~repeated).any():
        moved = _settle(numbers, order, close, repeated)
        ordered.counts[moved], ordered.kinds[moved], *_ = numbers.take(order[moved])
    fresh = np.concatenate(([True], ~repeated))
    level_of = np.empty(len(order), np.int32)
    level_of[order] = np.cumsum(fresh, dtype=np.int32) - 1
    del order
    ordered = ordered if fresh.all() else ordered.take(fresh)
    return MultipleLevels(ordered), level_of


def _rough_order(values: Array) -> Array:
    """The order by leading bits. Sorting them with the index attached beats `argsort` fourfold."""
    index_bits = len(values).bit_length()
    keys: Array = np.multiply(values, 2 ** (62 - index_bits), out=values).astype(np.int64)
    keys <<= index_bits
    keys |= np.arange(len(keys), dtype=np.int32)
    keys.sort()
    keys &= 2**index_bits - 1
    return keys.astype(np.int32)


def _settle(numbers: Multiples, order: Array, close: Array, repeated: Array) -> Array:
    """Mend `order` and `repeated` in each run of numbers that floats cannot tell apart.

    Returns the places of those runs.
    """
    run = np.concatenate(([0], np.cumsum(~close, dtype=np.int32)), dtype=np.int32)
    mixed = np.zeros(run[-1] + 1, bool)
    mixed[run[1:][close & ~repeated]] = True
    places = np.flatnonzero(mixed[run])
    spellings, _, spelling_of = numbers.take(order[places]).distinct()
    values = spellings.fractions()
    ranks = np.zeros(len(values), np.int32)
    for before, after in pairwise(sorted(range(len(values)), key=values.__getitem__)):
        ranks[after] = ranks[before] + (values[before] != values[after])
    # Runs are in the right order among themselves, so one sort leaves each in its own places.
    by_value = np.argsort(ranks[spelling_of])
    order[places] = order[places][by_value]
    repeated[places[1:] - 1] = np.diff(ranks[spelling_of][by_value]) == 0
    return places
