from collections.abc import Callable
from fractions import Fraction as F
from typing import Any

from algorithms.trade.estimator import estimate_gft, probe_prices
from algorithms.trade.protocol import gft
from gamecert.audit.api import Assumption, ForAll, Real, Simulation, claim, integral, unit


def mean(outcome: Callable[[Real, Real], Any]) -> Real:
    """The expectation over the estimator's two uniform draws."""
    return integral(lambda coin: integral(lambda draw: outcome(coin, draw)))


@claim("trade.lemma2", source="Lemma 2")
def unbiased(s: Real, b: Real, p: Real) -> ForAll:
    r"""The one-bit estimator is unbiased.

    For all $s, b, p \in [0, 1]$, $E[\widehat{GFT}(p)] = GFT(p)$.

    This includes $p = 0$ and $p = 1$, where the printed proof divides by zero, and $s > b$.
    """
    estimate = mean(lambda coin, draw: estimate_gft(p, coin, draw, s, b))
    return ForAll(
        given=[unit(s, b, p)], then=estimate == gft(p, p, s, b), but_not=estimate == b - s
    )


@claim(
    "trade.lemma2.variance",
    source="Lemma 2",
    depends_on=["trade.lemma2"],
    assumes=[Assumption.EXPECTATION],
)
def variance(s: Real, b: Real, p: Real, coin: Real, draw: Real) -> ForAll:
    r"""The estimator's variance is g(1 − g).

    With $g = GFT(p)$, each estimate $x$ has $(x - g)^2 = g(1 - g) + (1 - 2g)(x - g)$, and the last
    term has mean 0.
    """
    g, x = gft(p, p, s, b), estimate_gft(p, coin, draw, s, b)
    return ForAll(
        then=(x - g) ** 2 == g * (1 - g) + (1 - 2 * g) * (x - g),
        but_not=(x - g) ** 2 == g * (1 - g),
    )


@claim("trade.lemma2.legal", source="§4.2")
def legal(s: Real, b: Real, p: Real, coin: Real, draw: Real) -> ForAll:
    """The estimator posts legal prices and returns a bit.

    Its prices are in $[0, 1]$ with the seller's no higher, and its value is 0 or 1.
    """
    (seller, buyer), x = probe_prices(p, coin, draw), estimate_gft(p, coin, draw, s, b)
    return ForAll(
        given=[unit(p, coin, draw)],
        then=unit(seller, buyer) & (seller <= buyer) & ((x == 0) | (x == 1)),
        but_not=seller < buyer,
    )


@claim("trade.lemma2.simulation", source="Lemma 2")
def sampled() -> list[Simulation]:
    """The sampled estimator agrees with the gain from trade.

    Its mean over floating-point draws is the exact gain from trade, inside the interval and at its
    ends. A coin that is 5% too light is caught.
    """

    def simulation(p: F, s: F, b: F) -> Simulation:
        def sampler(scale: float) -> Callable[[Any, int], list[int]]:
            price, seller, buyer = float(p), float(s), float(b)
            return lambda generator, runs: [
                estimate_gft(price, coin * scale, draw, seller, buyer)
                for coin, draw in generator.random((runs, 2)).tolist()
            ]

        label = f"estimator at p = {p}, s = {s}, b = {b}"
        return Simulation(
            label=label, sample=sampler(1), mean=gft(p, p, s, b), biased=sampler(1.05), runs=60_000
        )

    return [simulation(F(3, 4), F(1, 8), F(3, 4)), simulation(F(7, 10), F(3, 5), F(1))]
