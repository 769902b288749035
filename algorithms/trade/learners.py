"""Every learner behind one interface: the paper's two, the baselines, and a user's class."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.trade.baselines import play_fixed, uniform_gain
from algorithms.trade.blocks import ExpertClass, MultiplicativeWeights, play_blocks, random_draws
from algorithms.trade.bounds import THEOREM_2, THEOREM_5, Bound
from algorithms.trade.custom import play_class
from algorithms.trade.leader import play_leader
from algorithms.trade.levels import Array
from algorithms.trade.protocol import Feedback
from algorithms.trade.valuations import Valuations
from algorithms.trade.weights import play_weights
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational

NAMES = "mw, blocks, uniform, leader, fixed or fixed=PRICE"

_RICHNESS = (Feedback.ONE_BIT, Feedback.TWO_BIT, Feedback.FULL)


@dataclass(frozen=True)
class Learner:
    """A pricing rule, and what it needs."""

    name: str
    feedback: Feedback
    prices: int

    play: Callable[[Valuations, np.random.Generator, Array], Array]
    """The total gain from trade after each of the given numbers of rounds."""

    sampled: bool = False
    """Whether `play` gives one random outcome, and not the expectation."""

    bound: Bound | None = None
    """The paper's bound on its 2-regret."""


def blocks(expert: ExpertClass = MultiplicativeWeights, name: str = "blocks") -> Learner:
    """Block-Decomposition over an expert algorithm, which is built as `expert(actions, rounds)`."""
    bound = THEOREM_5 if expert is MultiplicativeWeights else None
    return Learner(name, Feedback.ONE_BIT, 2, partial(_blocks, expert), sampled=True, bound=bound)


def as_learner(
    given: str | Learner | Callable[..., Any], feedback: str | None = None, prices: int = 2
) -> Learner:
    """The learner that a name or a class stands for, if the feedback and prices allow it."""
    allowed = _feedback(feedback or Feedback.FULL)
    if prices not in (1, 2):
        raise InputError(f"a learner posts 1 or 2 prices, not {excerpt(prices)}")
    if isinstance(given, str):
        given = _built_in(given)
    learner = given if isinstance(given, Learner) else _from_class(given, allowed, prices)
    if _RICHNESS.index(learner.feedback) > _RICHNESS.index(allowed):
        raise InputError(f"{learner.name} needs {learner.feedback} feedback, not {allowed}")
    if learner.prices > prices:
        raise InputError(f"{learner.name} needs two prices")
    return learner


def _built_in(name: str) -> Learner:
    kind, equals, price = name.strip().lower().partition("=")
    if kind == "fixed":
        try:
            fixed = rational(price if equals else "1/2")
        except InputError as error:
            raise InputError(f"the fixed price: {error}") from None
        if not 0 <= fixed <= 1:
            raise InputError(f"the fixed price {excerpt(price)} is outside [0, 1]")
        play = partial(_totals, partial(play_fixed, price=fixed))
        return Learner(f"fixed={price.strip() or fixed}", Feedback.ONE_BIT, 1, play)
    known = (
        Learner("mw", Feedback.FULL, 1, partial(_totals, play_weights), bound=THEOREM_2),
        blocks(),
        Learner("uniform", Feedback.ONE_BIT, 1, partial(_totals, _uniform)),
        Learner("leader", Feedback.FULL, 1, partial(_totals, play_leader)),
    )
    for learner in known:
        if learner.name == kind and not equals:
            return learner
    raise InputError(f"no learner is named {excerpt(name)}; choose {NAMES}, or give MODULE:NAME")


def _from_class(given: Callable[..., Any], allowed: Feedback, prices: int) -> Learner:
    name = getattr(given, "__name__", type(given).__name__)
    if not isinstance(given, type) or not (hasattr(given, "post") and hasattr(given, "observe")):
        raise InputError(f"{name}: a learner is a class with the methods post and observe")
    feedback = _feedback(getattr(given, "feedback", allowed))
    prices = 1 if getattr(given, "prices", None) == 1 else prices
    return Learner(name, feedback, prices, partial(_own, given, feedback, prices), sampled=True)


def _feedback(name: object) -> Feedback:
    if name not in _RICHNESS:
        raise InputError(f"feedback is full, two-bit or one-bit, not {excerpt(name)}")
    return Feedback(str(name))


def totals_at(values: Array, marks: Array) -> Array:
    """The sum of the first m values, for each m in `marks`, the last of which is all of them."""
    return np.cumsum(np.add.reduceat(values, np.append(0, marks[:-1])))


def _totals(
    gains: Callable[[Valuations], Array], valuations: Valuations, _: object, marks: Array
) -> Array:
    return totals_at(gains(valuations), marks)


def _uniform(valuations: Valuations) -> Array:
    return np.asarray(uniform_gain(valuations.gains))


def _blocks(
    expert: ExpertClass,
    valuations: Valuations,
    generator: np.random.Generator,
    marks: Array,
) -> Array:
    return play_blocks(valuations, random_draws(len(valuations), generator), expert, marks).earned


def _own(
    given: type,
    feedback: Feedback,
    prices: int,
    valuations: Valuations,
    generator: np.random.Generator,
    marks: Array,
) -> Array:
    try:
        return totals_at(play_class(valuations, given, generator, feedback, prices), marks)
    except InputError as error:
        raise InputError(f"{given.__name__}, {error}") from error.__cause__
