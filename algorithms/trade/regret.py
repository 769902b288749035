"""The α-regret of several learners on one sequence, or against one random adversary."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from algorithms.trade.bounds import Bound
from algorithms.trade.hindsight import (
    BestPrice,
    Objective,
    best_gft_curve,
    best_price,
    sellers_total,
    welfare_regret,
)
from algorithms.trade.learners import Learner, as_learners, totals_at
from algorithms.trade.levels import Array, Enclosure, enclosure
from algorithms.trade.protocol import Feedback
from algorithms.trade.valuations import Valuations, from_pairs
from gamecert.core.errors import InputError
from gamecert.core.exact import rational
from gamecert.core.replicates import Progress, check_runs, half_width, replicate, stream

MAX_FACTOR = 10**6

LearnerLike: TypeAlias = Any
"""A name, a `Learner`, or a user's class, instance or function."""


@dataclass(frozen=True)
class Adversary:
    """A distribution over sequences of one length, which does not depend on the learner."""

    name: str
    rounds: int
    draw: Callable[[np.random.Generator], Valuations]

    bound: Bound | None = None
    """The regret in gain from trade that it forces, for `factor` and the learners below."""

    factor: Fraction | None = None
    feedback: tuple[Feedback, ...] = tuple(Feedback)
    prices: int = 2

    def binds(self, learner: Learner) -> bool:
        """Whether the bound is about this learner."""
        return learner.feedback in self.feedback and learner.prices <= self.prices


@dataclass(frozen=True)
class Result:
    """One learner's totals after each of the experiment's marks, averaged over the runs."""

    learner: Learner
    marks: Array
    gft_curve: Array
    regret_curve: Array

    margin: Array | None
    """Half the 95% confidence interval of the regret; None if it is computed, or from one run."""

    runs: int
    """How many random runs were averaged; 0 where the expectation is computed."""

    @property
    def expected_gft(self) -> float:
        return float(self.gft_curve[-1])

    @property
    def regret(self) -> float:
        return float(self.regret_curve[-1])

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval of the regret."""
        if self.margin is None:
            return None
        return self.regret - float(self.margin[-1]), self.regret + float(self.margin[-1])

    @property
    def exponent(self) -> float | None:
        """The power of t that best fits the regret from round T/10 on, if that is positive."""
        late = self.marks * 10 >= self.marks[-1]
        return fitted_exponent(self.marks[late], self.regret_curve[late])


@dataclass(frozen=True)
class Experiment:
    """Learners side by side.

    Against an adversary each run has its own sequence. The best gain and welfare are then exact
    means over those sequences, and the best price is the first sequence's.
    """

    rounds: int
    factor: Fraction
    objective: Objective
    adversary: Adversary | None
    sequences: int
    best_price: Fraction | Enclosure
    best_gft: Fraction | Enclosure
    best_welfare: Fraction | Enclosure | None
    best_curve: Array
    results: tuple[Result, ...]

    def __getitem__(self, name: str) -> Result:
        return {result.learner.name: result for result in self.results}[name]

    def expected_total(self, result: Result) -> float:
        """A learner's expected gain from trade, or its welfare if that is the objective."""
        if self.best_welfare is None:
            return result.expected_gft
        return float(self.best_welfare) - float(self.best_gft) + result.expected_gft

    def bounds(self) -> dict[Bound, list[str]]:
        """The paper's bounds that apply here, and the learners that each is about."""
        learners = [result.learner for result in self.results]
        found = {one.bound: [one.name] for one in learners if one.bound and self.factor >= 2}
        rival = self.adversary
        if rival and rival.bound and (rival.factor, self.objective) == (self.factor, Objective.GFT):
            found[rival.bound] = [one.name for one in learners if rival.binds(one)]
        # At T = 1 the upper bounds are 0, and false.
        return {bound: names for bound, names in found.items() if names and self.rounds > 1}


def fitted_exponent(rounds: Array, regrets: Array) -> float | None:
    """The slope of log regret against log rounds; None for under three or non-positive values."""
    if len(rounds) < 3 or regrets.min() <= 0:
        return None
    return float(np.polyfit(np.log(rounds), np.log(regrets), 1)[0])


def run_trade(
    source: Valuations | Adversary | Iterable[Iterable[object]],
    learners: LearnerLike | Iterable[LearnerLike] = "mw",
    *,
    factor: object = None,
    objective: str = Objective.GFT,
    feedback: str | None = None,
    prices: int = 2,
    curve: bool = False,
    runs: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Experiment:
    """Play each learner, and compare `factor` times its total with the best fixed price's.

    The factor is 2, or the one that the adversary was built for. What is random is run `runs`
    times: by default 10, or 3 past a million rounds. A learner's result depends on the seed, but
    not on the workers or the other learners. `curve` also records about 50 earlier rounds.

    A user's learner starts each run from its state at this call, in a process of its own.
    """
    if not isinstance(source, Valuations | Adversary):
        source = from_pairs(source)
    rival = source if isinstance(source, Adversary) else None
    alpha = check_factor(((rival and rival.factor) or 2) if factor is None else factor)
    if objective not in tuple(Objective):
        raise InputError(f"the objective is gft or welfare, not {objective!r}")
    rounds = source.rounds if isinstance(source, Adversary) else len(source)
    players = as_learners(learners, rounds, feedback, prices)
    marks = _marks(rounds) if curve else np.array([rounds])
    welfare = objective == Objective.WELFARE
    runs = (10 if rounds <= 10**6 else 3) if runs is None else check_runs(runs)
    repeat = partial(replicate, runs=runs, seed=seed, workers=workers, progress=progress)

    if isinstance(source, Adversary):
        own = any(player.own for player in players)
        drawn = repeat(partial(_against, source, players, marks, welfare), fork=own)
        facts = [hindsight for hindsight, _ in drawn]
        earned = [np.array([gains[k] for _, gains in drawn]) for k in range(len(players))]
    else:
        facts = [_hindsight(source, marks, welfare)]
        earned = [
            np.array(repeat(partial(_play, source, marks, player), fork=player.own))
            if player.sampled
            else player.play(source, stream(0), marks)[None]
            for player in players
        ]

    best, sellers = np.array([f.curve for f in facts]), np.array([f.sellers for f in facts])
    results = []
    for player, gains in zip(players, earned, strict=True):
        regrets = welfare_regret(best, gains, sellers, float(alpha))
        margin = half_width(regrets) if len(regrets) > 1 else None
        samples = len(regrets) if rival or player.sampled else 0
        results.append(Result(player, marks, gains.mean(0), regrets.mean(0), margin, samples))
    return Experiment(
        rounds=rounds,
        factor=alpha,
        objective=Objective(objective),
        adversary=rival,
        sequences=len(facts),
        best_price=facts[0].best.price,
        best_gft=_mean([enclosure(fact.best.gft) for fact in facts]),
        best_welfare=_mean([fact.total for fact in facts]) if welfare else None,
        best_curve=best.mean(0),
        results=tuple(results),
    )


def check_factor(factor: object) -> Fraction:
    """The exact α of α-regret."""
    alpha = rational(factor)
    if not 1 <= alpha <= MAX_FACTOR:
        raise InputError(f"the factor must be from 1 to {MAX_FACTOR:,}")
    return alpha


class _Hindsight(NamedTuple):
    best: BestPrice
    total: Enclosure
    curve: Array
    sellers: Array  # Zero unless the objective is welfare.


def _hindsight(valuations: Valuations, marks: Array, welfare: bool) -> _Hindsight:
    best = best_price(valuations)
    curve = np.append(best_gft_curve(valuations, marks[:-1]), float(best.gft))
    if not welfare:
        return _Hindsight(best, enclosure(best.gft), curve, np.zeros(len(marks)))
    sellers = totals_at(valuations.levels.floats[valuations.seller], marks)
    return _Hindsight(best, enclosure(best.gft).plus(sellers_total(valuations)), curve, sellers)


def _play(
    valuations: Valuations, marks: Array, player: Learner, generator: np.random.Generator
) -> Array:
    return player.play(valuations, generator, marks)


def _against(
    adversary: Adversary,
    players: list[Learner],
    marks: Array,
    welfare: bool,
    generator: np.random.Generator,
) -> tuple[_Hindsight, list[Array]]:
    seed = int(generator.integers(2**63))
    valuations = adversary.draw(generator)
    if not isinstance(valuations, Valuations) or len(valuations) != adversary.rounds:
        raise InputError(f"{adversary.name} must draw Valuations of {adversary.rounds} rounds")
    facts = _hindsight(valuations, marks, welfare)
    return facts, [player.play(valuations, stream(seed), marks) for player in players]


def _marks(rounds: int) -> Array:
    """Rounds that are spread evenly on a linear axis and on a logarithmic one."""
    spread = np.append(np.geomspace(1, rounds, 25), np.linspace(1, rounds, 26))
    return np.unique(np.rint(spread).astype(np.int64))


def _mean(values: list[Enclosure]) -> Fraction | Enclosure:
    low, high = reduce(Enclosure.plus, values)
    return Enclosure(low / len(values), high / len(values)).value
