"""The shipped learners, watched round by round."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

from algorithms.market.noise import noisy_reward
from gamecert.audit.api import Instances, claim
from verify.market.section_5_1.trace import Run, radius_after
from verify.market.section_5_2 import equation_11_witness as witness
from verify.market.section_5_3.pseudocode import Arm, Arms, Means, Reference, gaps, observed

ALPHA = F(1, 2)


class Case(NamedTuple):
    learner: str
    sellers: int
    horizon: int
    seed: int

    @property
    def reference(self) -> Reference:
        return Reference(self.learner == "zooming", self.sellers, self.horizon, lipschitz=2)

    @property
    def means(self) -> Means:
        """Close at λ = 2. The buyer wants the first half of the datasets. The last one harms."""
        k = self.sellers
        wanted = 2 ** (k // 2) - 1
        harms = [F(order >> (k - 1), 2) for order in range(2**k)]
        return [
            (1 - F(2 * (order ^ wanted).bit_count(), k) + ALPHA * harm, harm)
            for order, harm in enumerate(harms)
        ]


ZOOMING = [Case("zooming", 2, 1500, 0), Case("zooming", 4, 3000, 1), Case("zooming", 6, 2000, 2)]
UCB = [Case("ucb", 2, 600, 3), Case("ucb", 4, 600, 4)]


def _start(reference: Reference, buyers: int, generator: Any) -> Any:
    from algorithms.market.bandit import start

    learner = "zooming" if reference.zooming else "ucb"
    size = buyers, reference.sellers, reference.horizon
    return start(learner, *size, generator, reference.lipschitz)


def _arms(learners: Any, buyer: int) -> Arms:
    columns = learners.orders, learners.pulls, learners.totals
    return tuple(
        map(Arm, *(column[buyer, : learners.active[buyer]].tolist() for column in columns))
    )


def _watch(learners: Any, rounds: int, reward: Callable[[Arm], float]) -> Iterator[Arms]:
    """The first buyer's active orders at each choice."""
    from algorithms.market.bandit import choose, observe

    for _ in range(rounds):
        slot = choose(learners, 0)
        arms = _arms(learners, 0)
        yield arms
        observe(learners, 0, slot, reward(arms[slot]))


@cache
def _history(case: Case) -> list[Arms]:
    from numpy.random import default_rng

    generator = default_rng(case.seed)
    means = [(float(gain), float(created)) for gain, created in case.means]

    def reward(arm: Arm) -> float:
        return float(noisy_reward(float(ALPHA), *means[arm.order], *generator.random(2)))

    return list(_watch(_start(case.reference, 1, generator), case.horizon, reward))


def _is_clean(arms: set[Arm], reference: Reference, utilities: list[float]) -> bool:
    return all(
        abs(arm.total / (arm.pulls or 1) - utilities[arm.order]) <= reference.radius(arm.pulls)
        for arm in arms
    )


@claim("market.algorithm1.runs", source="Algorithm 1")
def as_printed() -> Instances:
    """The shipped learners make the printed choices.

    On the same draws, two buyers who zoom or use UCB end with the same active orders, counts and
    totals as a plain transcription of the algorithm. A radius with 11 for 12 is caught.
    """
    import numpy as np

    from algorithms.market.bandit import play

    def agrees(case: Case, constant: int) -> bool:
        generator, rounds = np.random.default_rng(case.seed), case.horizon // 2
        reference = replace(case.reference, constant=constant)
        learners, draws = _start(reference, 2, generator), generator.random((rounds, 2, 2))
        first = learners.orders[:, : 1 if reference.zooming else None].tolist()
        gains, created = np.array([case.means, case.means[::-1]], float).transpose(2, 0, 1)
        play(learners, gains, created, float(ALPHA), draws)
        for buyer in range(2):
            arms = tuple(map(Arm, first[buyer]))
            for gain_draw, loss_draw in draws[:, buyer].tolist():
                arms, place = reference.choose(arms)
                gain, harm = gains[buyer, arms[place].order], created[buyer, arms[place].order]
                won = np.sign(gain) if gain_draw < abs(gain) else 0
                arms = observed(arms, place, float(won - float(ALPHA) * (loss_draw < harm)))
            if arms != _arms(learners, buyer):
                return False
        return True

    return Instances(
        label="runs against the transcription",
        cases=ZOOMING + UCB,
        holds=lambda case: agrees(case, 12),
        but_not=lambda case: agrees(case, 11),
    )


def _trace(case: Case, rounds: int, horizon: int) -> Run:
    """The first rounds of a run, with the radii that go with this horizon."""
    history, orders = _history(case)[: rounds + 1], range(2**case.sellers)
    since, pulls, mean, radius = [rounds] * len(orders), {}, {}, {}
    for t, arms in enumerate(history):
        for order, count, total in (*map(Arm, orders), *arms):
            pulls[t, order], mean[t, order] = count, total / (count or 1)
            radius[t, order] = radius_after(horizon, count)
        since[arms[-1].order] = min(since[arms[-1].order], t)
    first, gap = history[0][0].order, gaps(case.means, ALPHA)
    since[first] = -1
    bought = [next(a for a in orders if pulls[t + 1, a] > pulls[t, a]) for t in range(rounds)]

    def distance(a: int, b: int) -> float:
        return (a ^ b).bit_count() / case.sellers

    market = horizon, case.sellers, len(orders), case.reference.lipschitz, distance
    utility = [1 - float(each) for each in gap]
    return Run(*market, utility, gap.index(F(0)), rounds, first, since, bought, pulls, mean, radius)


@claim("market.trace.runs", source="Algorithm 1")
def as_traced() -> Instances:
    """Zooming's runs are among those that the theorems speak of.

    The first 250 rounds of the shipped learner meet the conditions for covering, as the formal
    statements write them. With the radii of twice the horizon, they do not.
    """
    return Instances(
        label="runs against the rules of a trace",
        cases=ZOOMING[:2],
        holds=lambda case: all(_trace(case, 250, case.horizon).conditions()),
        but_not=lambda case: all(_trace(case, 250, 2 * case.horizon).conditions()),
    )


@claim("market.covering.runs", source="Algorithm 1")
def covering() -> Instances:
    """Zooming's runs keep every order covered.

    At every choice, each order is within the printed radius of an active one. With a radius that is
    4% smaller, it is not.
    """

    def covered(case: Case, constant: int) -> bool:
        reference = replace(case.reference, constant=constant)
        return not any(map(reference.uncovered, _history(case)))

    return Instances(
        label="covering at every round",
        cases=ZOOMING,
        holds=lambda case: covered(case, 12),
        but_not=lambda case: covered(case, 11),
    )


@claim("market.lemma2.runs", source="Lemma 2")
def lemma2() -> list[Instances]:
    r"""Zooming's runs are clean, and keep both parts of Lemma 2.

    In every round the means are within their radii, $n\Delta^2 \le 108 \ln T$, and active orders
    have $\lambda D > \min(\Delta_1, \Delta_2)/4$. Ordinary noise stays well inside these bounds:
    the constants 18 and 1 are the ones that fail.
    """

    def seldom(case: Case, constant: int) -> bool:
        arms, gap = set().union(*_history(case)), list(map(float, gaps(case.means, ALPHA)))
        most = constant / 12 * case.reference.radius(0) ** 2
        clean = _is_clean(arms, case.reference, [1 - each for each in gap])
        return clean and all(arm.pulls * gap[arm.order] ** 2 <= most for arm in arms)

    def apart(case: Case, share: F) -> bool:
        gap = gaps(case.means, ALPHA)
        return all(
            F(2 * (a.order ^ b.order).bit_count(), case.sellers)
            > share * min(gap[a.order], gap[b.order])
            for a, b in combinations(_history(case)[-1], 2)
        )

    return [
        Instances(
            label="purchases of each order",
            cases=ZOOMING,
            holds=lambda case: seldom(case, 108),
            but_not=lambda case: seldom(case, 18),
        ),
        Instances(
            label="distances between active orders",
            cases=ZOOMING,
            holds=lambda case: apart(case, F(1, 4)),
            but_not=lambda case: apart(case, F(1)),
        ),
    ]


@claim("market.lemma2.witness.run", source="Lemma 2")
def too_near() -> Instances:
    """The shipped learner follows the witness against Lemma 2.

    Given the witness's rewards, it stays clean, and activates an order that is nearer to another
    than a third of the smaller gap. It is not nearer than a quarter.
    """
    reference = Reference(zooming=True, sellers=5, horizon=witness.T, lipschitz=1)
    utilities = [float(witness.BEST - gap) for gap in witness.GAPS]

    @cache
    def least_ratio(seed: int) -> F:
        from numpy.random import default_rng

        learners = _start(reference, 1, default_rng(seed))
        worst = int(learners.orders[0, 0]) ^ 1
        flips = [5 - (order ^ worst).bit_count() for order in range(32)]
        seen: set[Arm] = set()

        def reward(arm: Arm) -> float:
            return float(witness.reward(flips[arm.order], arm.pulls + 1))

        for arms in _watch(learners, reference.horizon, reward):
            seen.update(arms)
            if arms[-1].order == worst:
                break
        if not _is_clean(seen, reference, [utilities[count] for count in flips]):
            return F(1)
        return min(
            F((a ^ b).bit_count(), 5) / min(witness.GAPS[flips[a]], witness.GAPS[flips[b]])
            for a, b in combinations([arm.order for arm in arms], 2)
        )

    return Instances(
        label="least distance over gap",
        cases=[0],
        holds=lambda seed: least_ratio(seed) < F(1, 3),
        but_not=lambda seed: least_ratio(seed) < F(1, 4),
    )
