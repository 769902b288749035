"""Generated Coq modules that compare what is written in Coq with what the Python code does."""

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from algorithms.market import bandit, confidence, model
from algorithms.market.dynamics import best_response_dynamics
from algorithms.market.noise import noisy_reward
from algorithms.market.symmetric import HALF, symmetrise
from gamecert.coq.generate import coq_term
from gamecert.coq.statement import text
from gamecert.follow.functions import real, run
from gamecert.follow.term import formula_expr
from instances.market import independent, joint, symmetric

_BUYERS, _ORDERS = 3, 2
_SEEDS = 0, 1


def market_agreement() -> str:
    """A module that proves the library's market equal to the code's, at every profile of a size."""
    return (
        "(** Generated: the sums over buyers in Market.v are those of the Python code. *)\n\n"
        "From Gamecert Require Import Market Agreement.\n\n"
        + "\n".join(_agreement(joint) for joint in (True, False))
    )


def _agreement(joint: bool) -> str:
    buyers, orders, meanings = range(_BUYERS), range(_ORDERS), {}

    def entry(function: str, *indices: int) -> Any:
        variable = "_".join(map(str, (function, *indices)))
        meanings[variable] = " ".join([function, *(f"{index}%nat" for index in indices)])
        return real(variable)

    def table(i: int, j: int) -> model.Joint | model.Independent:
        if joint:
            return model.Joint([[entry("e", i, j, a, b) for b in orders] for a in orders])
        return model.Independent([entry("e", i, j, a) for a in orders])

    gains = [[entry("g", i, a) for a in orders] for i in buyers]
    losses = {pair: table(*pair) for pair in permutations(buyers, 2)}
    market = model.Market(gains, losses, real("share"))
    label = "joint_market" if joint else "independent_market"
    loss = "e" if joint else "(fun i j a _ => e i j a)"
    return (
        f"Section {label}.\nVariables (share : R) (g : nat -> nat -> R)"
        f" (e : {'nat -> ' * (3 + joint)}R).\n"
        + "".join(f"Local Notation {v} := ({meaning}).\n" for v, meaning in meanings.items())
        + f"Definition {label} := Build_market {_BUYERS} {_ORDERS} share g {loss}.\n"
        + "".join(
            f"Goal {equation}.\nProof. agree. Qed.\n"
            for profile in product(orders, repeat=_BUYERS)
            for equation in _equations(market, label, profile)
        )
        + f"End {label}.\n"
    )


def _equations(market: model.Market, label: str, profile: model.Profile) -> Iterator[str]:
    at = _naturals(profile)
    for buyer, function in product(market.buyers, (model.utility, model.transaction_cost)):
        value = run(function, market, buyer, profile)
        yield f"{function.__name__} {label} {buyer} {at} = {coq_term(value)}"
    yield f"welfare {label} {at} = {coq_term(run(model.welfare, market, profile))}"
    stable = formula_expr(run(model.is_equilibrium, market, profile))
    yield f"equilibrium {label} {at} <-> ({text(stable)})"


def instance_agreement() -> str:
    """A module that proves the instances equal to the code's at small sizes, for all α and ε."""
    sizes: list[tuple[Callable[..., model.Market], list[int], list[str]]] = [
        (independent.theorem1_market, [2, 3], ["epsilon"]),
        (independent.theorem2_market, [2, 3], ["share", "epsilon"]),
        (joint.theorem5_market, [1, 2, 3], ["share"]),
        (symmetric.theorem7_market, [2, 3], ["epsilon"]),
        (symmetric.theorem8_market, [2, 3], ["epsilon"]),
    ]
    goals = (
        f"Goal forall {' '.join(names)}, numbers ({build.__name__} {size} {' '.join(names)}) =\n"
        f"  {coq_term(run(_numbers, build, size, *map(real, names)))}.\n"
        "Proof. intros. same_numbers. Qed.\n"
        for build, counts, names in sizes
        for size in counts
    )
    return (
        "(** Generated: the markets in MarketInstances.v are those of the Python code. *)\n\n"
        "From Gamecert Require Export MarketInstances.\n\n" + "\n".join(goals)
    )


def _numbers(build: Callable[..., model.Market], *parameters: Any) -> list[Any]:
    market = build(*parameters)
    losses = [
        market.externality[pair].at(a, b)
        for pair in permutations(market.buyers, 2)
        for a, b in product(market.orders, repeat=2)
    ]
    return [market.alpha, *(gain for row in market.gains for gain in row), *losses]


def best_responses() -> str:
    """A module that proves the code's reduction to a symmetric market, and its best responses
    there, to be those of Lemma 4 and Theorem 6, on seeded markets.
    """
    return (
        "(** Generated: what the Python code did on seeded markets. *)\n\n"
        "From Gamecert Require Import ResponseReplay.\n\n" + "\n".join(map(_responses, _SEEDS))
    )


def _responses(seed: int) -> str:
    draws, buyers, orders = random.Random(seed), range(_BUYERS), range(3)

    def table(rows: range) -> list[list[int]]:
        return [[int(3 * draws.random()) for _ in orders] for _ in rows]  # few values, so ties

    gains, losses = table(buyers), [[table(orders) for _ in buyers] for _ in buyers]
    pairs = {(i, j): model.Joint(losses[i][j]) for i, j in permutations(buyers, 2)}
    market = model.Market(gains, pairs, HALF)
    start = profile = (0,) * _BUYERS
    moves, turns = list(best_response_dynamics(symmetrise(market), start).moves), []
    for buyer in [*buyers] * (len(moves) + 1):  # In the last round nobody moves.
        if moves and moves[0].player == buyer:
            profile = moves.pop(0).profile
        turns.append(_naturals(profile))
    return (
        f"Definition m{seed} := symmetrised (listed_market (1 / 2) {coq_term(gains)}\n"
        f"  {coq_term(losses)}).\n"
        f"Goal numbers m{seed} = {coq_term(_numbers(symmetrise, market))}.\n"
        "Proof. same_numbers. Qed.\n"
        f"Goal turns m{seed} 0 {_naturals(start)} [{'; '.join(turns)}].\n"
        "Proof. check_turns. Qed.\n"
    )


class _Run(NamedTuple):
    sellers: int
    bits: int  # the horizon is 2^bits
    lipschitz: int
    seed: int


_RUNS = _Run(1, 5, 9, 0), _Run(3, 7, 2, 1), _Run(4, 7, 5, 2)


def zooming_runs() -> str:
    """A module that proves seeded runs of the Python learner to be runs of Coq's Algorithm 1."""
    return (
        "(** Generated: what the Python learner did on seeded draws. *)\n\n"
        "From Coq Require Import QArith.\nFrom Gamecert Require Import ZoomingReplay.\n\n"
        + "\n".join(map(_replay, _RUNS))
    )


def _replay(case: _Run) -> str:
    horizon, draws = 2**case.bits, random.Random(case.seed)
    means = [(draws.uniform(-1, 1), draws.random()) for _ in range(2**case.sellers)]
    generator = np.random.default_rng(case.seed)
    learners = bandit.start("zooming", 1, case.sellers, horizon, generator, case.lipschitz)
    orders, purchases, rewards, counts = learners.orders[0], [], [], [1]
    for _ in range(horizon):
        slot = bandit.choose(learners, 0)
        purchases.append(orders[slot])
        counts.append(learners.active[0])
        gain, created = means[orders[slot]]
        rewards.append(noisy_reward(0.5, gain, created, draws.random(), draws.random()))
        bandit.observe(learners, 0, slot, rewards[-1])
    squares = map(partial(confidence.squared_radius, math.log(horizon)), range(horizon))
    radii = [round(Fraction(math.sqrt(square)), 10) for square in squares]
    activated = _naturals(orders[: counts[-1]])
    return (
        f"Goal zooms {case.sellers} (2 ^ {case.bits}) (Q2R {case.lipschitz})\n"
        f"  (recorded {_rationals(rewards)}\n    {_naturals(purchases)})\n"
        f"  (fun t => rev (firstn (nth t {_naturals(counts)} O) {activated})).\n"
        f"Proof.\n  apply replay with {_rationals(radii)}.\n  now vm_compute.\nQed.\n"
    )


def _naturals(numbers: Any) -> str:
    return f"[{'; '.join(map(str, numbers))}]%nat"


def _rationals(numbers: Any) -> str:
    return f"[{'; '.join(f'{x.numerator} # {x.denominator}' for x in map(Fraction, numbers))}]%Q"
