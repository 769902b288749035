from collections.abc import Callable
from fractions import Fraction as F
from typing import Any

from algorithms.trade.distribution import expected_gft
from algorithms.trade.protocol import gft
from gamecert.audit.api import (
    ForAll,
    Formula,
    Real,
    Simulation,
    all_of,
    between,
    claim,
    implies,
    integral,
    unit,
)
from gamecert.core.formula import Scalar
from instances.trade.eight_point import eight_point
from instances.trade.mixture import mixture_valuations, scenario
from verify.trade.section_4_3.regions import inside, legal


def printed(eps: Scalar) -> dict[str, Scalar]:
    return {
        "E1": F(1, 32) + eps / 4,
        "E2": F(1, 32) - eps / 4,
        "E": F(1, 32),
        "G1": F(1, 24) + eps / 6,
        "G2": F(1, 24) - eps / 6,
        "G": F(1, 24),
        "p0": F(1, 16),
        "p1": F(1, 12) + eps / 6,
        "p2": F(1, 12) - eps / 6,
    }


@claim("trade.table", source="§4.3")
def table(p: Real, q: Real, eps: Real) -> ForAll:
    r"""The ten-case table of the expected gain from trade.

    For all $0 \le p \le q \le 1$ and all $\varepsilon$, the expected gain under the eight-point
    distribution is the printed value in each printed region, and 0 elsewhere.

    The statement is about all real prices, so it covers every point, edge and face of the triangle.
    """
    gain = expected_gft(eight_point(eps), p, q)

    def matches(values: dict[str, Scalar]) -> Formula:
        cases = [implies(inside(p, q, name), gain == value) for name, value in values.items()]
        return all_of([*cases, inside(p, q, *values) | (gain == 0)])

    return ForAll(
        given=[legal(p, q)],
        then=matches(printed(eps)),
        but_not=matches(printed(eps) | {"p0": F(1, 32)}),
        counterexample={"p": "1/2", "q": "1/2", "eps": "1/30"},
    )


@claim("trade.mixture", source="§4.3")
def mixture(eps: Real) -> ForAll:
    r"""The hard sequence is a uniform mixture of three distributions.

    For $0 < \varepsilon \le 1/8$, each of $0$, $\varepsilon$ and $-\varepsilon$ is drawn with
    probability $1/3$, and gives valuations in $[0, 1]$ with probabilities that sum to 1.
    """
    values: list[Scalar] = [0 * eps, eps, -eps]

    def chance(value: Real) -> Real:
        return integral(lambda draw: scenario(eps, draw) == value)

    proper = all_of(
        all_of(unit(*atom) for atom in atoms) & (sum(atom.probability for atom in atoms) == 1)
        for atoms in map(eight_point, values)
    )
    return ForAll(
        given=[eps > 0, eps <= F(1, 8)],
        then=proper & all_of(3 * chance(value) == 1 for value in values),
        but_not=ForAll(given=[between(0, eps, F(1, 7))], then=proper),
    )


@claim("trade.table.simulation", source="§4.3")
def sampled() -> list[Simulation]:
    r"""The sampled adversary agrees with the printed table.

    At $\varepsilon = 1/30$, at a pair of prices in each region whose value depends on
    $\varepsilon$. An $\varepsilon$ of $1/45$ is caught.
    """
    import numpy as np

    points = {
        "E1": (F(1, 12), F(1, 5)),
        "E2": (F(3, 4), F(9, 10)),
        "G1": (F(1, 6), F(1, 4)),
        "G2": (F(3, 4), F(5, 6)),
        "p1": (F(1, 4), F(1, 4)),
        "p2": (F(3, 4), F(3, 4)),
    }

    def sampler(eps: F, p: F, q: F) -> Callable[[Any, int], Any]:
        def sample(generator: Any, runs: int) -> Any:
            drawn = mixture_valuations(eps, F(1, 2), None, generator.random(runs))
            values = [drawn.levels.exact(level) for level in range(len(drawn.levels))]
            gains = np.array([[gft(p, q, s, b) for b in values] for s in values], float)
            return gains[drawn.seller, drawn.buyer]

        return sample

    return [
        Simulation(
            label=f"expected gain in {name}",
            sample=sampler(F(1, 30), p, q),
            mean=printed(F(1, 30))[name],
            biased=sampler(F(1, 45), p, q),
            bounds=(0, F(1, 4)),
            runs=600_000,
        )
        for name, (p, q) in points.items()
    ]
