"""Plays a learner that is an ordinary Python class, one round at a time.

class Mine:
    feedback = "one-bit"                # or "two-bit" or "full"
    def __init__(self, rounds, rng): …  # either parameter may be left out
    def post(self): …                   # a price, or (seller's price, buyer's price)
    def observe(self, feedback): …
"""

import importlib
import inspect
import math
import numbers
import random
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.trade.levels import Array, Levels
from algorithms.trade.protocol import Feedback, check_prices, observe, one_bit
from algorithms.trade.valuations import Valuations
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar

_CHUNK = 2**16
_IMPORTER = ("<frozen", importlib.__file__)


class Valuation(float):
    """A valuation in full feedback. It computes as a float, but compares and is posted exactly."""

    __slots__ = ("_level", "_levels")
    _level: int
    _levels: Levels

    @property
    def exact(self) -> Fraction:
        return self._levels.exact(self._level)

    def _lead(self, other: Any) -> Any:
        """Something that compares with 0 as this number compares with `other`."""
        if isinstance(other, Valuation) and other._levels is self._levels:
            return self._level - other._level
        gap = self - other
        if isinstance(gap, float) and abs(gap) <= self._levels.error:
            return -self._levels.side(self._level, _exact(other))
        return gap

    def __lt__(self, other: Any) -> Any:
        return self._lead(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._lead(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._lead(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._lead(other) >= 0

    def __eq__(self, other: Any) -> Any:
        return self._lead(other) == 0 if isinstance(other, numbers.Real) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return self._lead(other) != 0 if isinstance(other, numbers.Real) else NotImplemented

    __hash__ = float.__hash__


def play_class(
    valuations: Valuations,
    learner: Callable[..., Any],
    generator: np.random.Generator,
    feedback: Feedback = Feedback.FULL,
    prices: int = 2,
) -> Array:
    """The realised gain of each round. The learner is given its feedback and nothing else."""
    levels, trades = valuations.levels, bytearray()

    @lru_cache(_CHUNK)
    def reveal(level: int) -> Valuation:
        value = Valuation(levels.nearest(level))
        value._level, value._levels = level, levels
        return value

    @lru_cache(_CHUNK, typed=True)
    def side(level: int, price: Scalar) -> int:
        return levels.side(level, rational(price))

    def place(price: Scalar, level: int, value: float) -> float:
        """The price on the scale of the levels: at, just below or just above this one."""
        if type(price) is Valuation:
            return price._level
        gap = price - value
        sign = math.copysign(1, gap) if abs(gap) > levels.error else side(level, price)
        return level + sign / 2

    where = "when it was created"
    try:
        with _seeded(generator):
            offered = {"rounds": len(valuations), "rng": generator}
            wanted = inspect.signature(learner).parameters
            player = learner(**{name: offered[name] for name in offered if name in wanted})
            where, full = "", feedback is Feedback.FULL
            for s, b, s_value, b_value in _rounds(valuations):
                p = q = player.post()
                if type(p) is not Valuation or p._levels is not levels:  # Those are always legal.
                    p, q = (p, q) if type(p) is float else _posted(p, levels)
                    check_prices(p, q, prices)
                p, q = place(p, s, s_value), place(q, b, b_value)
                if full:
                    player.observe(observe(feedback, p, q, reveal(s), reveal(b)))
                else:
                    player.observe(observe(feedback, p, q, s, b))
                trades.append(one_bit(p, q, s, b))
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        where = where or f"in round {len(trades) + 1}"
        raise InputError(f"{where}: {describe(error)}") from error
    return np.where(np.frombuffer(trades, np.bool_), valuations.gains, 0)


def describe(error: BaseException) -> str:
    """A failure of a user's code in one line, with the last place in that code."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if not frame.filename.startswith(_IMPORTER)]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename != __file__]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _rounds(valuations: Valuations) -> Iterator[tuple[int, int, float, float]]:
    floats = valuations.levels.floats
    for start in range(0, len(valuations), _CHUNK):
        part = valuations.take(slice(start, start + _CHUNK))
        columns = part.seller, part.buyer, floats[part.seller], floats[part.buyer]
        yield from zip(*(column.tolist() for column in columns), strict=True)


def _posted(posted: Any, levels: Levels) -> tuple[Scalar, Scalar]:
    """What `post` returned, as two numbers that compare as their exact values do."""
    if isinstance(posted, np.ndarray):
        posted = posted.tolist()
    is_pair = isinstance(posted, (tuple, list)) and len(posted) == 2
    p, q = posted if is_pair else (posted, posted)
    if type(p) is type(q) is float:
        return p, q
    if not isinstance(p, numbers.Real) or not isinstance(q, numbers.Real):
        raise InputError(f"post() must return a price or a pair of prices, not {excerpt(posted)}")
    p, q = _plain(p, levels), _plain(q, levels)
    # A Fraction would compare with a float's binary value.
    if (type(p) is Fraction) != (type(q) is Fraction) and abs(p - q) <= levels.error:
        return _exact(p), _exact(q)
    return p, q


def _plain(price: Scalar, levels: Levels) -> Scalar:
    if isinstance(price, Valuation):  # One kept from an earlier run belongs to another sequence.
        return price if price._levels is levels else price.exact
    if isinstance(price, float):
        return float(price)
    return price if type(price) in (int, Fraction) else rational(price)


def _exact(number: Scalar) -> Fraction:
    return number.exact if isinstance(number, Valuation) else rational(number)


@contextmanager
def _seeded(generator: np.random.Generator) -> Iterator[None]:
    """Make the run depend on the seed even if the learner uses the global generators."""
    states = random.getstate(), np.random.get_state()
    seed = int(generator.integers(2**32))
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
