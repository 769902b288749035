"""Keeps the rounding noise in computed floats from deciding a tie.

A float means its shortest decimal. One of over 15 digits was computed, and 0.30000000000000004
is not meant to beat 0.3. If rounding explains every such float in a game as a short decimal or a
simple fraction, those are meant. Otherwise, two numbers that differ by noise alone are refused.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from math import floor, log10
from typing import Any

from gamecert.core.errors import InputError

_NOISE = 2.0**-44
"""The relative error of a short computation: 256 units in the last place."""

_COINCIDENCE = 1e-5
"""The chance that an arbitrary float is taken for a simple number."""

_LARGEST = 1e300


def denoised(values: Sequence[Any], shape: Sequence[int] = ()) -> Sequence[Any]:
    """The values, with noisy floats mended. With a `shape` they are a game's table."""
    floats = (value for value in values if isinstance(value, float) and abs(value) < _LARGEST)
    if not any(map(cache(partial(_longer_than, 15)), floats)):
        return values
    import numpy as np

    sizes = np.asarray(values if hasattr(values, "typecode") else list(map(_size, values)))
    magnitudes = np.abs(sizes[sizes != 0])
    simple = cache(lambda value: _simple(value, max(abs(value), typical)))
    typical, mended = float(np.median(magnitudes)), []
    for value in values:
        mended.append(simple(value) if isinstance(value, float) else value)
        if mended[-1] is None:
            break
    else:
        return mended
    # Where most numbers are rounded zeros, their median says nothing about the noise.
    typical = float(np.median(magnitudes[magnitudes > magnitudes.max() * _NOISE * 16]))
    if typical < _NOISE and not sizes.all():
        typical = 1.0
    places = np.arange(len(values)).reshape(len(shape) or 1, *(shape or [-1]))
    for player, table in enumerate(places):
        lines = np.take_along_axis(table, sizes[table].argsort(axis=player), player)
        lines = np.moveaxis(lines, player, 0)
        low, high = sizes[lines[:-1]], sizes[lines[1:]]
        close = (low < high) & (high - low <= _NOISE / 4 * np.maximum(abs(high), typical))
        for places_of_pair in zip(lines[:-1][close], lines[1:][close], strict=True):
            first, second = pair = [values[place] for place in places_of_pair]
            if any(isinstance(value, float) and _longer_than(12, value) for value in pair):
                raise InputError(
                    f"{first} and {second} differ only by what may be the rounding of floats, so "
                    "whether they tie is ambiguous; round the numbers, or give them as fractions "
                    "or strings"
                )
    return values


def _longer_than(digits: int, value: float) -> bool:
    return float(f"{value:.{digits}g}") != value


def _size(value: Any) -> float:
    """As a float. What is no number, or is too large, is for the caller to refuse or keep."""
    try:
        return float(value) if abs(float(value)) < _LARGEST else 0.0
    except (TypeError, ValueError, OverflowError):
        return 0.0


def _simple(value: float, scale: float) -> float | Fraction | None:
    """The short decimal or simple fraction of which the value is a rounding, if there is one."""
    if not abs(value) < _LARGEST or not _longer_than(12, value):
        return value
    exact, noise = Fraction(value), max(_NOISE * scale, 1e-300)
    fineness = _COINCIDENCE / noise
    guesses = round(exact, floor(log10(fineness))), exact.limit_denominator(int(fineness**0.5) or 1)
    return next((g for g in guesses[: 1 + (fineness >= 1)] if abs(g - exact) <= noise), None)
