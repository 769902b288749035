"""Plays a learner that is ordinary Python, one round at a time.

class Mine:
    feedback = "one-bit"                # or "two-bit" or "full"
    def __init__(self, rounds, rng): …  # either parameter may be left out
    def post(self): …                   # a price, or (seller's price, buyer's price)
    def observe(self, feedback): …

An instance will do in place of the class, and so will any function that makes one.
"""

import contextlib
import importlib
import inspect
import math
import numbers
import traceback
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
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
_CALLERS = "<frozen", importlib.__file__, contextlib.__file__, str(Path(__file__).parent)


class Valuation(float):
    """A valuation in full feedback. It computes as a float, but compares and is posted exactly."""

    __slots__ = ("_level", "_levels")
    _level: int
    _levels: Levels

    @property
    def exact(self) -> Fraction:
        return self._levels.exact(self._level)

    def _minus(self, other: Any) -> Any:
        """Something that compares with 0 as this number compares with `other`."""
        if isinstance(other, Valuation) and other._levels is self._levels:
            return self._level - other._level
        gap = self - other
        if isinstance(gap, float) and abs(gap) <= self._levels.error:
            return -self._levels.side(self._level, _exact(other))
        return gap

    def __lt__(self, other: Any) -> Any:
        return self._minus(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._minus(other) <= 0

    def __gt__(self, other: Any) -> Any:
        return self._minus(other) > 0

    def __ge__(self, other: Any) -> Any:
        return self._minus(other) >= 0

    def __eq__(self, other: Any) -> Any:
        return self._minus(other) == 0 if isinstance(other, numbers.Real) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return self._minus(other) != 0 if isinstance(other, numbers.Real) else NotImplemented

    __hash__ = float.__hash__


def is_player(given: object) -> bool:
    """Whether this is a learner's class, or an instance of one."""
    return hasattr(given, "post") and hasattr(given, "observe")


def build(given: Any, rounds: int, generator: np.random.Generator) -> Any:
    """The instance that plays a run. A class or a function is called with what it asks for."""
    if is_player(given) and not isinstance(given, type):
        return given
    with reported(lambda: "when it was created"):
        bound = given.keywords if isinstance(given, partial) else {}
        wanted = inspect.signature(given).parameters.keys() - bound.keys()
        offered = {"rounds": rounds, "rng": generator}
        player = given(**{name: offered[name] for name in offered if name in wanted})
        if not is_player(player):
            raise InputError(f"it gave {excerpt(player)}, which lacks the methods post and observe")
    return build(player, rounds, generator) if isinstance(player, type) else player


def play_rounds(valuations: Valuations, player: Any, feedback: Feedback, prices: int) -> Array:
    """Whether each round trades. The learner is given its feedback and nothing else."""
    levels, trades = valuations.levels, bytearray()
    revealed = bytearray(len(levels))

    @lru_cache(_CHUNK)
    def reveal(level: int) -> Valuation:
        value = Valuation(levels.nearest(level))
        value._level, value._levels, revealed[level] = level, levels, True
        return value

    @lru_cache(_CHUNK, typed=True)
    def side(level: int, price: Scalar, is_revealed: bool) -> int:
        if is_revealed and _is_float_of(levels, level, price):
            return 0
        return levels.side(level, rational(price))

    def place(price: Scalar, level: int, value: float) -> float:
        """The price on the scale of the levels: at, just below or just above this one."""
        if type(price) is Valuation:
            return price._level
        gap = price - value
        if abs(gap) > levels.error:
            return level + math.copysign(0.5, gap)
        return level + side(level, price, revealed[level]) / 2

    full = feedback is Feedback.FULL
    with reported(lambda: f"in round {len(trades) + 1}"):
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
    return np.frombuffer(trades, np.bool_)


@contextlib.contextmanager
def reported(where: Callable[[], str]) -> Iterator[None]:
    """Turn a failure of a user's code into one line of bad input."""
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{where()}: {describe(error)}") from error


def describe(error: BaseException) -> str:
    """A failure of a user's code in one line, with the last place in that code."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_CALLERS)]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"


def _is_float_of(levels: Levels, level: int, price: Scalar) -> bool:
    """Whether a price is the float of this valuation and no other, and too long to be typed."""
    if type(price) is not float or float(f"{price:.15g}") == price:
        return False
    near = range(max(level - 1, 0), min(level + 2, len(levels)))
    return [k for k in near if levels.nearest(k) == price] == [level]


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
    if isinstance(price, Valuation):  # An instance may hold one from another sequence.
        return price if price._levels is levels else price.exact
    if isinstance(price, float):
        return float(price)
    return price if type(price) in (int, Fraction) else rational(price)


def _exact(number: Scalar) -> Fraction:
    return number.exact if isinstance(number, Valuation) else rational(number)
