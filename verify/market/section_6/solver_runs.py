"""The solver and the dynamics, run on the paper's instances and on random markets."""

import random
from collections.abc import Callable
from fractions import Fraction as F
from itertools import pairwise, product
from typing import TypeAlias

from algorithms.market.dynamics import best_response_dynamics
from algorithms.market.model import Market, is_equilibrium, welfare
from algorithms.market.symmetric import potential, symmetrise
from gamecert.audit.api import Certified, Instances, claim
from instances.market.independent import theorem1_market, theorem2_market, tied_market
from instances.market.joint import theorem5_market
from instances.market.symmetric import (
    TIE_CYCLE,
    cycling_market,
    theorem7_market,
    theorem8_market,
    two_step_market,
)
from instances.market.unknown import Externality, unknown_market

Wrae: TypeAlias = tuple[F | None, F | None]

EPSILONS = F(1, 100), F(1, 6)
ALPHAS = F(0), F(1, 3), F(1, 2), F(5, 6)


def solved(market: Market) -> Wrae:
    from algorithms.market.solve import solve

    solution = solve(market)
    return solution.best_wrae, solution.worst_wrae


def closed_form(
    label: str, cases: list[tuple[Market, Wrae]], misread: Callable[[Wrae], Wrae]
) -> Instances:
    return Instances(
        label=label,
        cases=cases,
        holds=lambda case: solved(case[0]) == case[1],
        but_not=lambda case: solved(case[0]) == misread(case[1]),
    )


def shifted(wrae: Wrae) -> Wrae:
    return wrae[0], (wrae[1] or 0) + F(1, 1000)


@claim("market.thm1.runs", source="Theorem 1")
def theorem1() -> Instances:
    r"""The solver finds Theorem 1's WRaE.

    With 2 to 5 buyers it is $n(1 - \epsilon)$, both as printed and as repaired.
    """
    cases: list[tuple[Market, Wrae]] = [
        (theorem1_market(n, e, printed=printed), (n * (1 - e), n * (1 - e)))
        for n, e, printed in product(range(2, 6), EPSILONS, (False, True))
    ]
    return closed_form("Theorem 1's instance", cases, shifted)


@claim("market.thm2.runs", source="Theorem 2")
def theorem2() -> list[Instances]:
    r"""The solver finds Theorem 2's WRaE.

    With up to 12 buyers it is $n(1 - \alpha - \epsilon)$ in the paper's instance. In the market of
    ties it runs from 0 to $n(1 - \alpha)$.
    """
    shapes = list(product((2, 3, 12), ALPHAS))
    paper: list[tuple[Market, Wrae]] = [
        (theorem2_market(n, a, e), (n * (1 - a - e), n * (1 - a - e)))
        for (n, a), e in product(shapes, EPSILONS)
    ]
    tied: list[tuple[Market, Wrae]] = [(tied_market(n, a), (F(0), n * (1 - a))) for n, a in shapes]
    return [closed_form("Theorem 2's instance", paper, shifted), closed_form("ties", tied, shifted)]


@claim("market.thm5.runs", source="Theorem 5")
def theorem5() -> Instances:
    r"""The solver finds no equilibrium in Theorem 5's instance.

    With 1 to 4 sellers there is none, but for $\alpha = 1/2$, where the WRaE is 0.
    """
    cases: list[tuple[Market, Wrae]] = [
        (theorem5_market(sellers, a), (F(0), F(0)) if a == F(1, 2) else (None, None))
        for sellers, a in product(range(1, 5), (*ALPHAS, F(499, 1000), F(501, 1000), F(1)))
    ]
    return closed_form("Theorem 5's instance", cases, lambda wrae: (None, None))


@claim("market.thm7.runs", source="Theorem 7")
def theorem7() -> Instances:
    r"""The solver finds Theorem 7's WRaE.

    With 2 to 4 buyers the best equilibrium loses $2\epsilon$, and the worst $n - (n + 6)\epsilon$.
    """
    cases: list[tuple[Market, Wrae]] = [
        (theorem7_market(n, e), (2 * e, n - (n + 6) * e))
        for n, e in product(range(2, 5), (F(1, 100), F(1, 6)))
    ]
    return closed_form("Theorem 7's instance", cases, shifted)


@claim("market.thm8.runs", source="Theorem 8")
def theorem8() -> Instances:
    r"""The solver finds the WRaE of the market on which Theorem 8 is tight.

    With 2 to 6 buyers it is $n(1/2 - \epsilon)$.
    """
    cases: list[tuple[Market, Wrae]] = [
        (theorem8_market(n, e), (n * (F(1, 2) - e), n * (F(1, 2) - e)))
        for n, e in product(range(2, 7), EPSILONS)
    ]
    return closed_form("the tight market", cases, shifted)


@claim("market.cases", source="Section 6")
def cases() -> list[Certified]:
    r"""All the equilibria of three small markets.

    Theorem 7's instance at $n = 3$ and $\epsilon = 1/100$ has two, which lose 1/50 and 291/100. The
    market whose ties cycle has 010 and 101. The market that refutes Equation 26 has only 11, which
    loses 1/2.
    """
    from algorithms.market.certificate import market_certificate
    from algorithms.market.solve import solve

    def answer(market: Market, equilibria: list[list[int]], best: str, worst: str) -> Certified:
        return Certified(
            market_certificate(market, solve(market, record=True)),
            lambda proved: (
                proved["equilibrium_count"] == str(len(equilibria))
                and [entry["profile"] for entry in proved["pure_equilibria"]] == equilibria
                and proved["wrae"] == {"best": best, "worst": worst}
            ),
        )

    return [
        answer(theorem7_market(3, F(1, 100)), [[1, 3, 3], [2, 2, 2]], "1/50", "291/100"),
        answer(cycling_market(), [[0, 1, 0], [1, 0, 1]], "0", "1"),
        answer(two_step_market(), [[1, 1]], "1/2", "1/2"),
    ]


def random_markets(externality: Externality, alphas: tuple[F, ...], count: int) -> list[Market]:
    """The entries take few values, so that ties are common."""
    draw = random.Random(0)
    shapes = product(range(count), ((2, 4), (3, 2), (3, 3)), alphas)
    return [
        unknown_market(lambda name: F(draw.randint(0, 4), 8), buyers, orders, externality, alpha)
        for _, (buyers, orders), alpha in shapes
    ]


@claim("market.wrae.runs", source="Definition 2")
def definition() -> Instances:
    """The solver agrees with the definitions.

    On random independent and joint markets it finds the equilibria, the optimum and both WRaEs
    that trying every profile finds.
    """
    from algorithms.market.solve import solve

    def agrees(market: Market, worst: Callable[[list[F]], F]) -> bool:
        values = {s: welfare(market, s) for s in market.profiles()}
        stable = [s for s in values if is_equilibrium(market, s)]
        lost = [max(values.values()) - values[s] for s in stable]
        found = solve(market)
        return (
            [(e.profile, e.welfare) for e in found.equilibria] == [(s, values[s]) for s in stable]
            and values[found.optimum.profile] == found.optimum.welfare == max(values.values())
            and (found.best_wrae, found.worst_wrae)
            == ((min(lost), worst(lost)) if lost else (None, None))
        )

    return Instances(
        label="random markets",
        cases=random_markets("independent", ALPHAS, 1) + random_markets("joint", ALPHAS, 3),
        holds=lambda market: agrees(market, max),
        but_not=lambda market: agrees(market, min),
    )


@claim("market.thm6.runs", source="Theorem 6")
def dynamics() -> list[Instances]:
    r"""Best responses climb the potential and stop at an equilibrium.

    They do from every profile of random joint markets at $\alpha = 1/2$, by the same moves as in
    the symmetrised market. Each move gains what $\Phi$ does. In the market whose ties cycle they go
    round only when they move on ties.
    """

    def climbs(market: Market, height: Callable[[Market, tuple[int, ...]], F]) -> bool:
        shared = symmetrise(market)
        for start in market.profiles():
            path = best_response_dynamics(market, start)
            rises = [height(market, t) - height(market, s) for s, t in pairwise(path.profiles)]
            if not (
                path.converged
                and is_equilibrium(market, path.end)
                and rises == [move.gain for move in path.moves]
                and all(rise > 0 for rise in rises)
                and path == best_response_dynamics(shared, start)
            ):
                return False
        return True

    def goes_round(ties: bool) -> bool:
        path = best_response_dynamics(cycling_market(), TIE_CYCLE[0], move_on_ties=ties)
        return not path.converged and path.profiles == (*TIE_CYCLE, TIE_CYCLE[0])

    return [
        Instances(
            label="random markets",
            cases=random_markets("joint", (F(1, 2),), 2),
            holds=lambda market: climbs(market, potential),
            but_not=lambda market: climbs(market, welfare),
        ),
        Instances(
            label="moves on ties",
            cases=[True, False],
            holds=lambda ties: goes_round(ties) == ties,
            but_not=goes_round,
        ),
    ]
