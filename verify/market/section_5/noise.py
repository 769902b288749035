from fractions import Fraction as F
from typing import Any

from algorithms.market.model import Independent, Market, effective_utility, utility
from algorithms.market.noise import noisy, noisy_loss, noisy_reward, realised_utility
from gamecert.audit.api import ForAll, Real, Simulation, between, claim, integral, unit

SOURCE = "§5, stochastic gains and externalities"


@claim("market.noise.mean", source=SOURCE)
def unbiased(alpha: Real, gain: Real, created: Real, loss: Real) -> list[ForAll]:
    r"""The simulated gains and externalities have the market's means.

    Over its uniform draws, a reward has the mean $\bar g - \alpha \sum \bar e$, and each victim's
    part of an externality has the mean $\bar e$.
    """
    reward = integral(lambda u: integral(lambda v: noisy_reward(alpha, gain, created, u, v)))
    part = integral(lambda v: noisy_loss(loss, created, v))
    return [
        ForAll(
            given=[between(-1, gain, 1), unit(created)],
            then=reward == gain - alpha * created,
            but_not=reward == gain - created,
        ),
        ForAll(
            given=[unit(created), between(0, loss, created)],
            then=part == loss,
            but_not=part == created,
        ),
    ]


@claim("market.noise.range", source=SOURCE)
def in_range(gain: Real, created: Real, loss: Real, draw: Real) -> list[ForAll]:
    r"""The simulated gains and externalities keep the model's ranges.

    A gain is a performance in $[0, 1]$ less a fixed price: 0 if its mean is positive, and 1 if not.
    The externality that a buyer creates is in $[0, 1]$, and two parts that make up its mean make up
    each sample of it.
    """
    performance = noisy(gain, draw) + (gain <= 0)
    parts = noisy_loss(loss, created, draw) + noisy_loss(created - loss, created, draw)
    return [
        ForAll(
            given=[between(-1, gain, 1), unit(draw)],
            then=unit(performance),
            but_not=unit(noisy(gain, draw)),
        ),
        ForAll(
            given=[unit(created, draw), between(0, loss, created)],
            then=unit(parts) & (parts == noisy(created, draw)),
            but_not=parts <= created,
        ),
    ]


@claim("market.eq1.simulation", source="Equation 1")
def sampled() -> list[Simulation]:
    """Simulated utilities agree with their exact expectations.

    Three buyers harm one another unequally. The first one's realised utility, transaction cost
    included, and its reward have the exact means. An α that is 1/4 too small is caught.
    """
    alpha, profile = F(2, 3), (1, 1, 0)
    gains = [[F(0), F(-1, 5)], [F(0), F(1, 2)], [F(0), F(3, 4)]]
    losses = {(0, 1): (0, 5), (0, 2): (1, 4), (1, 0): (0, 1), (1, 2): (0, 6), (2, 0): (1, 7)}

    def market(share: F, number: type[F] | type[float]) -> Market:
        tables = {
            pair: Independent([number(F(n, 10)) for n in row]) for pair, row in losses.items()
        }
        return Market([list(map(number, row)) for row in gains], tables, number(share))

    def utilities(share: F, generator: Any, runs: int) -> list[float]:
        floating, draws = market(share, float), generator.random((runs, 3, 2)).tolist()
        return [realised_utility(floating, 0, profile, draw) for draw in draws]

    def rewards(share: F, generator: Any, runs: int) -> list[float]:
        draws = generator.random((runs, 2)).tolist()
        return [noisy_reward(float(share), -0.2, 0.9, *draw) for draw in draws]

    def simulation(label: str, sampler: Any, mean: F) -> Simulation:
        return Simulation(
            label=label,
            sample=lambda generator, runs: sampler(alpha, generator, runs),
            mean=mean,
            biased=lambda generator, runs: sampler(alpha - F(1, 4), generator, runs),
            bounds=(-3, 0),
            runs=5000,
        )

    return [
        simulation("realised utility", utilities, utility(market(alpha, F), 0, profile)),
        simulation("reward", rewards, effective_utility(alpha, F(-1, 5), F(9, 10))),
    ]
