"""The online market of §5: every buyer learns at once, and regret is counted from the means.

Definitions 4 and 5 are sums of gaps over the orders bought, so the noise enters a run's regret
only through the learners' choices. Welfare is the sum of the effective utilities at α = 1.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from algorithms.market import bandit
from algorithms.market.bandit import Learner, Learners
from algorithms.market.means import Means, means_of
from algorithms.market.model import Market
from algorithms.market.schedule import Phase, doubling_phases
from gamecert.core.compiled import sized
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.replicates import Estimate, Progress, estimate, replicate, stream

MAX_ROUNDS = 10**9
MAX_LIPSCHITZ = 1000
MAX_RESULTS = 10**7
"""The most runs × buyers."""

_DRAWS_AT_ONCE = 2**15


class Run(NamedTuple):
    """One play of the market."""

    effective_regret: np.ndarray  # by buyer, at the end
    effective_curve: np.ndarray  # summed over the buyers, at each of `Learning.times`
    welfare_curve: np.ndarray
    active: np.ndarray  # by buyer: the active orders in the last phase


@dataclass(frozen=True)
class Learning:
    """Independent runs of one learner on one market."""

    learner: Learner
    phases: tuple[Phase, ...]
    times: tuple[int, ...]
    runs: Sequence[Run]

    @property
    def effective_regret(self) -> list[Estimate]:
        """Definition 4, by buyer."""
        return [estimate(buyer) for buyer in np.array([r.effective_regret for r in self.runs]).T]

    @property
    def welfare_regret(self) -> Estimate:
        """Definition 5."""
        return estimate(run.welfare_curve[-1] for run in self.runs)

    @property
    def active_orders(self) -> list[float]:
        """The mean number of active orders at the end, by buyer."""
        return list(map(float, np.mean([run.active for run in self.runs], axis=0)))

    @property
    def effective_curve(self) -> list[Estimate]:
        """The buyers' total effective regret at each of `times`."""
        return [estimate(now) for now in np.array([run.effective_curve for run in self.runs]).T]

    @property
    def welfare_curve(self) -> list[Estimate]:
        return [estimate(now) for now in np.array([run.welfare_curve for run in self.runs]).T]


def learn(
    market: Market | Means,
    rounds: int,
    learner: Learner | str = Learner.ZOOMING,
    *,
    lipschitz: object = 1,
    alpha: object = None,
    doubling: bool = False,
    schedule: bool = False,
    runs: int = 1,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Learning:
    """Play the market for `rounds` rounds, `runs` times over. `lipschitz` is the paper's λ.

    `alpha` replaces the market's own. `doubling` restarts the learners on horizons 2, 4, 8, …;
    `schedule` does that too, and takes each phase's α from Corollary 1.
    """
    means, learner = means_of(market), check_learner(learner)
    if not 1 <= rounds <= MAX_ROUNDS or rounds % 1:
        raise InputError(f"the rounds must be a whole number from 1 to {MAX_ROUNDS:,}")
    rounds = int(rounds)  # Callers write 1e6.
    if runs * means.buyers > MAX_RESULTS:
        raise InputError(f"runs × buyers must be at most {MAX_RESULTS:,}")
    slope = rational(lipschitz)
    if not 0 < slope <= MAX_LIPSCHITZ:
        raise InputError(f"λ must be above 0 and at most {MAX_LIPSCHITZ:,}")
    if schedule and alpha is not None:
        raise InputError("the schedule sets α, so a fixed α cannot be given with it")
    share = means.alpha if alpha is None else rational(alpha)
    if not schedule and not 0 <= share <= 1:
        raise InputError("α must be from 0 to 1 for learning")

    phases: tuple[Phase, ...] = (Phase(rounds, rounds, share),)
    if doubling or schedule:
        phases = doubling_phases(rounds, means.sellers, None if schedule else share)
    times = _checkpoints(rounds)
    # About one round in 100/λ² activates an order, at a thirtieth of a round for each order.
    cubes = len(phases) + rounds * min(1, float(slope) ** 2 / 100) / 30
    steps = int(3 * means.buyers * (rounds + cubes * 2**means.sellers))
    job = partial(_run, means, learner, float(slope), phases, times, steps)
    if runs == 1:  # Its progress is counted in rounds.
        results = [job(stream(seed), progress)]
    else:
        results = replicate(job, runs, seed, workers=workers, progress=progress)
    return Learning(learner, phases, times, results)


def check_learner(name: str) -> Learner:
    if name not in list(Learner):
        raise InputError(f"unknown learner {excerpt(name)}; expected zooming or ucb")
    return Learner(name)


def regret(learners: Learners, gaps: np.ndarray) -> np.ndarray:
    """Each buyer's sum of `gaps[buyer, order]` over the orders that it has bought."""
    used = int(learners.active.max())
    bought = np.take_along_axis(gaps, learners.orders[:, :used], axis=1)
    return np.asarray((learners.pulls[:, :used] * bought).sum(axis=1))


def equilibrium_regret(market: Market | Means, phases: Sequence[Phase]) -> Fraction:
    """The welfare regret of buyers who knew their means: the worst WRaE, summed over the rounds."""
    means, total = means_of(market), Fraction(0)
    for buyer in range(means.buyers):
        welfare = means.utilities(buyer, Fraction(1))
        for alpha in {phase.alpha for phase in phases}:
            dominant = np.unique(means.level[buyer, means.best_orders(buyer, alpha)])
            loss = max(welfare) - min(welfare[level] for level in dominant)
            total += loss * sum(phase.rounds for phase in phases if phase.alpha == alpha)
    return total


def _checkpoints(rounds: int) -> tuple[int, ...]:
    """Five times a decade, and the last round."""
    marks = {round(10 ** (step / 5)) for step in range(math.ceil(5 * math.log10(rounds)))}
    return tuple(sorted({min(mark, rounds) for mark in marks} | {rounds}))


def _run(
    means: Means,
    learner: Learner,
    lipschitz: float,
    phases: Sequence[Phase],
    times: Sequence[int],
    steps: int,
    generator: np.random.Generator,
    progress: Progress | None = None,
) -> Run:
    play = sized(bandit.play, steps, bare=True)
    batch = max(1, _DRAWS_AT_ONCE // means.buyers)
    welfare_gaps = means.gaps(Fraction(1))
    effective, welfare = np.zeros(means.buyers), 0.0
    effective_curve, welfare_curve = [], []
    now = 0
    for horizon, rounds, alpha in phases:
        learners = bandit.start(learner, means.buyers, means.sellers, horizon, generator, lipschitz)
        gaps, end = means.gaps(alpha), now + rounds
        effective_before, welfare_before = effective, welfare
        for stop in [time for time in times if now < time < end] + [end]:
            while now < stop:
                draws = generator.random((min(batch, stop - now), means.buyers, 2))
                play(learners, means.gains, means.created, float(alpha), draws)
                now += len(draws)
                if progress is not None:
                    progress(now, times[-1])
            effective = effective_before + regret(learners, gaps)
            welfare = welfare_before + regret(learners, welfare_gaps).sum()
            if stop in times:
                effective_curve.append(effective.sum())
                welfare_curve.append(welfare)
    return Run(effective, np.array(effective_curve), np.array(welfare_curve), learners.active)
