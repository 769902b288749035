"""`extremal` beside z3 on a plain encoding of the same question.

z3 has the easier job. It is told the supremum, and only has to show that no market goes past it.
"""

import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import z3

from algorithms.market.model import created, deviate, utility, welfare
from benchmarks.harness import Row, timed, timed_command
from instances.market.unknown import Externality, unknown_market
from verify.market.extremal.supremum import Wrae, extremal

PATIENCE = 20
"""The seconds after which z3 is stopped."""


def z3_reaches(
    externality: Externality,
    buyers: int,
    sellers: int,
    alpha: Fraction,
    wrae: Wrae,
    value: Fraction,
    *,
    strictly: bool,
) -> bool | None:
    """Whether some market with a pure equilibrium has at least this WRaE; None if unfinished."""
    market = unknown_market(z3.Real, buyers, 1 << sellers, externality, z3.RealVal(str(alpha)))
    profiles, solver = list(market.profiles()), z3.Solver()
    solver.set(timeout=1000 * PATIENCE)
    solver.add(*(z3.And(gain >= -1, gain <= 1) for row in market.gains for gain in row[1:]))
    for s in profiles:
        solver.add(*(market.loss(i, j, s) >= 0 for i, j in market.externality))
        solver.add(*(created(market, i, s) <= 1 for i in market.buyers))
    utilities = {s: [utility(market, i, s) for i in market.buyers] for s in profiles}
    values = {s: welfare(market, s) for s in profiles}
    optimum, least = z3.Real("optimum"), z3.RealVal(str(value))
    solver.add(z3.Or([optimum == values[s] for s in profiles]))
    stable = [
        z3.And(
            [
                utilities[s][i] >= utilities[deviate(s, i, order)][i]
                for i in market.buyers
                for order in market.orders
            ]
        )
        for s in profiles
    ]
    loses = [optimum - v > least if strictly else optimum - v >= least for v in values.values()]
    solver.add(z3.Or(list(map(z3.And, stable, loses))))
    if wrae == "best":
        solver.add(*map(z3.Implies, stable, loses))
    answer = solver.check()
    return None if answer == z3.unknown else bool(answer == z3.sat)


def rows(seed: int) -> Iterator[Row]:
    questions: list[tuple[Externality, int, int, Fraction, Wrae]] = [
        ("symmetric", 3, 2, Fraction(0), "best"),
        ("symmetric", 3, 1, Fraction(0), "best"),
        ("independent", 3, 2, Fraction(1, 3), "best"),
        ("symmetric", 3, 2, Fraction(0), "worst"),
        ("joint", 2, 2, Fraction(49, 100), "best"),
    ]
    for question in questions:
        externality, buyers, sellers, alpha, wrae = question
        found, seconds = timed(partial(extremal, *question))
        beyond = partial(z3_reaches, *question, found.supremum, strictly=found.attained)
        reached, peer_seconds = timed(beyond, repeats=1)
        assert not reached, f"z3 found a market past the supremum of {question}"
        job = f"extremal, {externality}, {wrae} WRaE, {buyers} × {1 << sellers}, α = {alpha}"
        first, unfinished = question == questions[0], reached is None
        note = "search, replay and market"
        yield Row(job, seconds, "z3", peer_seconds, 50 if first else None, unfinished, note)
        if first:
            options = f"--externality={externality} --buyers={buyers} --sellers={sellers}"
            command = [sys.executable, "-m", "verify", "extremal", *options.split()]
            seconds = timed_command([*command, f"--wrae={wrae}"])[1]
            yield Row(f"{job}, whole command", seconds, "z3", peer_seconds, None, unfinished)
