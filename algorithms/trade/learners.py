"""Every learner behind one interface: the paper's two, the baselines, and a user's own."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from algorithms.trade.baselines import play_fixed, uniform_gain
from algorithms.trade.blocks import (
    ExpertClass,
    MultiplicativeWeights,
    offered_weights,
    play_blocks,
    random_draws,
)
from algorithms.trade.bounds import THEOREM_2, THEOREM_5, Bound
from algorithms.trade.custom import build, is_player, play_rounds, reported
from algorithms.trade.leader import play_leader
from algorithms.trade.levels import Array
from algorithms.trade.protocol import Feedback
from algorithms.trade.valuations import Valuations
from algorithms.trade.weights import play_weights
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.isolation import Isolation

NAMES = "mw, blocks, uniform, leader, fixed or fixed=PRICE"

_RICHNESS = (Feedback.ONE_BIT, Feedback.TWO_BIT, Feedback.FULL)


@dataclass(frozen=True)
class Learner:
    """A pricing rule, and what it needs."""

    name: str
    feedback: Feedback
    prices: int

    play: Callable[..., Array]
    """From valuations, a generator and marks: the total gain from trade after each mark."""

    sampled: bool = False
    """Whether `play` gives one random outcome, and not the expectation."""

    bound: Bound | None = None
    """The paper's bound on its 2-regret."""

    own: bool = False
    """Whether `play` runs a user's code, for which it takes an `isolation` too."""


class Named(NamedTuple):
    """A learner of any kind, and the name to show for it."""

    name: str
    learner: Any


def blocks(expert: ExpertClass = MultiplicativeWeights, name: str = "blocks") -> Learner:
    """Block-Decomposition over an expert algorithm, which is built as `expert(actions, rounds)`."""
    own = expert is not MultiplicativeWeights
    bound, play = None if own else THEOREM_5, partial(_blocks, expert)
    return Learner(name, Feedback.ONE_BIT, 2, play, sampled=True, bound=bound, own=own)


def as_learners(given: Any, rounds: int, feedback: str | None, prices: int) -> list[Learner]:
    """One learner, several, or a dictionary of them by name. Each gets a name of its own."""
    if isinstance(given, Mapping):
        given = [Named(str(name), one) for name, one in given.items()]
    elif isinstance(given, str) or is_player(given) or not isinstance(given, Iterable):
        given = [given]
    learners: dict[str, Learner] = {}
    for one in given:
        learner = _as_learner(one, rounds, feedback, prices)
        name, copies = learner.name, 1
        while name in learners:
            if not learner.own:
                raise InputError(f"two learners are named {name}")
            name = f"{learner.name} #{(copies := copies + 1)}"
        learners[name] = replace(learner, name=name)
    if not learners:
        raise InputError("name at least one learner")
    return list(learners.values())


def _as_learner(given: Any, rounds: int, feedback: str | None, prices: int) -> Learner:
    name, given = given if isinstance(given, Named) else ("", given)
    allowed = _feedback(feedback or Feedback.FULL)
    if prices not in (1, 2):
        raise InputError(f"a learner posts 1 or 2 prices, not {excerpt(prices)}")
    if isinstance(given, str):
        given = _built_in(given)
    if isinstance(given, Learner):
        play = partial(given.play, isolation=Isolation()) if given.own else given.play
        learner = replace(given, name=name or given.name, play=play)
    else:
        learner = _own(given, name, rounds, allowed, prices)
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


def _own(given: Any, name: str, rounds: int, allowed: Feedback, prices: int) -> Learner:
    maker = given.func if isinstance(given, partial) else given
    label = name or str(getattr(maker, "__name__", type(maker).__name__))
    if not is_player(given) and (isinstance(given, type) or not callable(given)):
        raise InputError(
            f"{label}: a learner is a class with the methods post and observe,"
            " an instance of one, or a function that makes one"
        )
    isolation = Isolation()
    kind, needs, single = _isolated(isolation, label, partial(_declared, given, rounds), 0)
    label = kind if label == "<lambda>" else label
    feedback, prices = needs or allowed, 1 if single else prices
    play = partial(_play_own, label, given, feedback, prices, isolation=isolation)
    return Learner(label, feedback, prices, play, sampled=True, own=True)


def _declared(given: Any, rounds: int) -> tuple[str, Feedback | None, bool]:
    """An instance's class, the feedback that it asks for, and whether it posts a single price."""
    player = build(given, rounds, np.random.default_rng(0))
    # An instance may use these two names for its records, which declare nothing.
    feedback, prices = (
        [getattr(owner, name, None) for owner in (player, type(player))]
        for name in ("feedback", "prices")
    )
    needs = next((_feedback(one) for one in feedback if isinstance(one, str) and one), None)
    return type(player).__name__, needs, next((n for n in prices if isinstance(n, Real)), 2) == 1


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
    isolation: Isolation | None = None,
) -> Array:
    draws = random_draws(len(valuations), generator)
    if isolation is not None:
        expert = partial(_IsolatedExpert, isolation, expert, int(generator.integers(2**32)))
    return play_blocks(valuations, draws, expert, marks).earned


class _IsolatedExpert(MultiplicativeWeights):
    """Gives the weights of a user's expert algorithm, which runs in isolation."""

    def __init__(self, isolation: Isolation, expert: ExpertClass, seed: int, *sizes: int) -> None:
        self._isolation, self._build, self._seed = isolation, partial(expert, *sizes), seed

    def offers(self, gains: Array) -> Array:
        def weights() -> Array:
            with reported(lambda: "asked for its weights"):
                return offered_weights(self._build(), gains)

        return np.asarray(_isolated(self._isolation, "the expert", weights, self._seed))


def _play_own(
    name: str,
    given: Any,
    feedback: Feedback,
    prices: int,
    valuations: Valuations,
    generator: np.random.Generator,
    marks: Array,
    isolation: Isolation,
) -> Array:
    seed, state = int(generator.integers(2**32)), generator.bit_generator.state

    def trades() -> Array:
        generator.bit_generator.state = state  # It is seeded for this run already.
        player = build(given, len(valuations), generator)
        return play_rounds(valuations, player, feedback, prices)

    return totals_at(np.where(_isolated(isolation, name, trades, seed), valuations.gains, 0), marks)


def _isolated(isolation: Isolation, name: str, job: Callable[[], Any], seed: int) -> Any:
    try:
        return isolation.run(job, seed)
    except InputError as error:
        error.args = (f"{name}, {error}",)
        raise
