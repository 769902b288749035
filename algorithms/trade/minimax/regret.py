"""The exact minimax α-regret on a finite support, with both players' strategies as its proof."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral
from typing import Any

from algorithms.trade.minimax.programs import Lottery, Strategies, by_counts, by_histories
from algorithms.trade.minimax.setting import Point, Setting
from algorithms.trade.protocol import Feedback
from algorithms.trade.regret import check_factor
from algorithms.trade.valuations import Valuations, from_pairs
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.exact import excerpt, rational
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import long_text, replayed
from gamecert.finite.floats import denoised
from gamecert.kernel.checkers.minimax import MAX_POINTS


@dataclass(frozen=True)
class Minimax:
    """The value, and strategies that hold each other to it. The kernel has replayed both.

    Points are numbered by their place in `setting.support`.
    If `by` is "counts", both strategies are keyed by how often each point has come so far, and the
    adversary's values are the chances of each point coming next.
    If it is "histories", the learner's is keyed by the points that each past round left possible,
    and the adversary's maps whole sequences of points to their chances.
    """

    setting: Setting
    value: Fraction
    by: str
    learner: dict[Any, Lottery] = field(repr=False)
    adversary: dict[tuple[int, ...], Any] = field(repr=False)
    certificate: dict[str, Any] = field(repr=False)


def minimax_regret(
    support: Valuations | Iterable[Iterable[object]],
    rounds: int,
    feedback: Feedback | str = Feedback.FULL,
    prices: int = 1,
    factor: object = 2,
    *,
    watch: Watch | None = None,
) -> Minimax:
    """The least α-regret that any learner can guarantee against all sequences of these points."""
    if isinstance(rounds, bool) or not isinstance(rounds, Integral) or rounds < 1:
        raise InputError(f"the number of rounds is a whole number from 1, not {excerpt(rounds)}")
    if feedback not in list(Feedback):
        raise InputError(f"the feedback is one of {', '.join(Feedback)}, not {excerpt(feedback)}")
    if prices not in (1, 2):
        raise InputError(f"a learner posts 1 or 2 prices, not {excerpt(prices)}")
    rows = support if isinstance(support, Valuations) else from_pairs(_denoised(support))
    points = _distinct(rows)
    alpha = check_factor(rational(factor))
    setting = Setting(points, int(rounds), Feedback(feedback), int(prices), alpha)
    # In a single round nothing is learnt in time, so the feedback is beside the point.
    by = "counts" if setting.rounds == 1 or setting.transparent else "histories"
    found = (by_counts if by == "counts" else by_histories)(setting, watch or Watch())
    certificate = _certificate(setting, by, found)
    return Minimax(setting, found.value, by, found.learner, found.adversary, certificate)


def _denoised(support: Any) -> Any:
    """Feedback can tell any two valuations apart, so rounding may part none of them."""
    if isinstance(support, str) or not isinstance(support, Iterable):
        return support  # `from_pairs` names the fault, here and below.
    rows = [tuple(r) if isinstance(r, Iterable) and not isinstance(r, str) else r for r in support]
    if not all(isinstance(row, tuple) and len(row) == 2 for row in rows):
        return rows
    values = denoised([value for row in rows for value in row])
    return zip(values[::2], values[1::2], strict=True)


def _distinct(rows: Valuations) -> tuple[Point, ...]:
    """The different rows, in the order in which they first come."""
    points: dict[Point, None] = {}
    while len(rows):
        if len(points) == MAX_POINTS:
            raise LimitReached(f"the support has more than the limit of {MAX_POINTS} points")
        points[rows.pair(0)] = None
        rows = rows.take((rows.seller != rows.seller[0]) | (rows.buyer != rows.buyer[0]))
    return tuple(points)


def _certificate(setting: Setting, by: str, found: Strategies) -> dict[str, Any]:
    statement = {
        "kind": "minimax",
        "support": _json(setting.support),
        "rounds": setting.rounds,
        "feedback": setting.feedback.value,
        "prices": setting.prices,
        "factor": long_text(setting.factor),
        "value": long_text(found.value),
    }
    learner = [
        [_json(state), [_json((*prices, chance)) for prices, chance in lottery.items()]]
        for state, lottery in found.learner.items()
    ]
    adversary = _json(tuple(found.adversary.items()))
    return replayed(statement, {"by": by, "learner": learner, "adversary": adversary})


def _json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_json, value))
    return long_text(value) if isinstance(value, Fraction) else value
