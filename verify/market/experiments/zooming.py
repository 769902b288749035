"""Where zooming overtakes UCB, as sellers are added."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import numpy as np

from algorithms.market import bandit
from algorithms.market.means import Means, means_of
from algorithms.market.online import learn, regret
from gamecert.core.replicates import estimate, replicate
from gamecert.paper import Block, Exhibit
from gamecert.report.plotting import legend, line_style, new_figure
from instances.market.generated import additive_market

RUNS = 20
HORIZONS = (10**4, 10**5, 10**6)
SELLERS = range(2, 15)
LEARNERS = ("zooming", "UCB, Lemma 1's radius", "UCB, textbook radius")


def exhibits(seed: int) -> Iterator[Exhibit]:
    """Regret per round against the number of sellers, at each horizon."""
    markets = [means_of(additive_market(1, sellers)) for sellers in SELLERS]
    rows = [["T", *(f"Zooming beats {rival}" for rival in LEARNERS[1:])]]
    with new_figure(1, len(HORIZONS), size=(10, 3.9), sharey=True) as (figure, panels):
        for axes, rounds in zip(panels, HORIZONS, strict=True):
            # By learner, then mean, low and high, then sellers.
            curves = np.stack([_regrets(means, rounds, seed) for means in markets], axis=2) / rounds
            for index, (name, (mean, low, high)) in enumerate(zip(LEARNERS, curves, strict=True)):
                style = line_style(index, marker=True)
                axes.plot(SELLERS, mean, label=name, **style)
                axes.fill_between(SELLERS, low, high, color=style["color"], alpha=0.18, lw=0)
            axes.set(title=f"T = {rounds:,}", xlabel="sellers k", xticks=SELLERS[::2])
            axes.grid()
            rows.append([f"{rounds:,}", *(_lead(curves[0, 2] < rival[1]) for rival in curves[1:])])
        panels[0].set(ylabel="effective regret per round", ylim=(0, None))
        legend(panels[0], loc="lower right", fontsize="small")
    asymptotic = next(k for k in count(2) if k**12 < 2**k)
    yield Exhibit(
        title="Where zooming overtakes UCB",
        caption=(
            r"Simulated. One buyer, whose reward from the order $\gamma$ is 1 with probability"
            rf" $|\gamma|/k$, so closeness holds at $\lambda = 1$. Each point is the mean of {RUNS}"
            " runs, with its 95% interval. Zooming beats a rival from the first $k$ after which"
            " its interval stays below the rival's. That depends on UCB's constant: Lemma 1's"
            r" radius has $12 \ln T$ under the root, and the textbook's, for rewards in $[0, 1]$,"
            r" has $2 \ln T$. The term $k^3 2^{3k/4}$ of Theorem 3 drops below $2^k$ only from"
            f" $k = {asymptotic}$."
        ),
        figure=figure,
        tables=[Block("", rows)],
        claims=["market.thm3"],
    )


def _regrets(means: Means, rounds: int, seed: int) -> np.ndarray:
    shipped = (
        learn(means, rounds, learner, runs=RUNS, seed=seed, workers=1).effective_regret[0]
        for learner in bandit.Learner
    )
    textbook = estimate(replicate(partial(_textbook_ucb, means, rounds), RUNS, seed, workers=1))
    return np.array([*shipped, textbook])


def _textbook_ucb(means: Means, rounds: int, generator: np.random.Generator) -> float:
    learners = bandit.start("ucb", 1, means.sellers, rounds, generator)
    learners = learners._replace(log_horizon=learners.log_horizon / 6)  # 12 ln T becomes 2 ln T
    bandit.compiled_play()(
        learners, means.gains, means.created, 0.0, generator.random((rounds, 1, 2))
    )
    return float(regret(learners, means.gaps(means.alpha))[0])


def _lead(ahead: Sequence[bool]) -> str:
    """The sellers from which zooming stays ahead."""
    for position, sellers in enumerate(SELLERS):
        if all(ahead[position:]):
            return f"from k = {sellers}"
    return f"not by k = {SELLERS[-1]}"
