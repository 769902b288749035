"""The simulator's regrets, against their exact laws."""

from collections.abc import Callable
from fractions import Fraction as F
from functools import cache, reduce
from typing import Any, NamedTuple

from algorithms.market.model import Independent, Market
from algorithms.market.schedule import corollary_alpha
from gamecert.audit.api import Instances, Simulation, claim
from verify.market.section_5_3.pseudocode import Law, Means, Reference, added

ALPHA = F(1, 4)
NOISY = ((F(0), F(0)), (F(3, 4), F(1, 2)), (F(-1, 2), F(1, 4)), (F(1, 2), F(1)))
NOISELESS = ((F(0), F(0)), (F(1), F(1)), (F(-1), F(1)), (F(1), F(0)))
HARMFUL = ((F(0), F(0)), (F(3, 4), F(1)))
RIVAL = ((F(0), F(0)), (F(0), F(1)))


class Case(NamedTuple):
    """Each buyer harms the next. `phases` is "one", "doubling" or "schedule"."""

    learner: str
    phases: str
    rounds: int
    lipschitz: int
    buyers: tuple[Means, ...]

    def law(self, means: Means) -> Law:
        """Exactly, by following every outcome of every phase."""
        k, rounds = len(means).bit_length() - 1, self.rounds
        plan = [(2**i, min(2**i, rounds + 2 - 2**i)) for i in range(1, (rounds + 1).bit_length())]
        laws = (
            Reference(self.learner == "zooming", k, horizon, self.lipschitz).law(
                means, corollary_alpha(k, horizon) if self.phases == "schedule" else ALPHA, length
            )
            for horizon, length in ([(rounds, rounds)] if self.phases == "one" else plan)
        )
        return reduce(added, laws)

    def simulate(self, runs: int, seed: int, copies: int = 1) -> Any:
        from algorithms.market.online import learn

        buyers = self.buyers * copies
        losses = {
            (i, (i + 1) % len(buyers)): Independent([created for _, created in means])
            for i, means in enumerate(buyers)
        }
        return learn(
            Market([[gain for gain, _ in means] for means in buyers], losses, ALPHA),
            self.rounds,
            self.learner,
            lipschitz=self.lipschitz,
            doubling=self.phases == "doubling",
            schedule=self.phases == "schedule",
            runs=runs,
            seed=seed,
            workers=1,
        )


SHORT = {
    "zooming": Case("zooming", "one", 6, 6, (NOISY,)),
    "UCB": Case("ucb", "one", 6, 1, (HARMFUL,)),
    "the doubling trick": Case("zooming", "doubling", 7, 4, (HARMFUL,)),
}


def _simulation(
    label: str, law: Law, part: int, sample: Callable[[int, int], Any], runs: int
) -> Simulation:
    """The biased variant counts one round in ten twice."""
    once = cache(sample)
    values = [pair[part] for pair in law]

    def sampler(scale: float) -> Callable[[Any, int], Any]:
        return lambda generator, runs: [
            scale * x for x in once(int(generator.integers(2**32)), runs)
        ]

    return Simulation(
        label=label,
        sample=sampler(1),
        mean=sum((pair[part] * chance for pair, chance in law.items()), F(0)),
        biased=sampler(1.1),
        bounds=(min(values), max(values)),
        runs=runs,
    )


@claim("market.def4.simulation", source="Definition 4")
def effective() -> list[Simulation]:
    """Simulated effective regret agrees with its exact expectation.

    For zooming, UCB and the doubling trick on a short horizon, the mean over many like buyers is
    the sum over every start and every outcome of the noise. An excess of a tenth is caught.
    """

    def simulation(name: str, case: Case) -> Simulation:
        def sample(seed: int, buyers: int) -> Any:
            return case.simulate(1, seed, buyers).runs[0].effective_regret

        return _simulation(f"effective regret of {name}", case.law(*case.buyers), 0, sample, 1500)

    return [simulation(*named) for named in SHORT.items()]


@claim("market.def5.simulation", source="Definition 5")
def social() -> list[Simulation]:
    """Simulated welfare regret agrees with its exact expectation.

    For zooming, UCB and the doubling trick on a short horizon, the mean over runs of two buyers is
    the sum over every start and every outcome of the noise. An excess of a tenth is caught.
    """

    def simulation(name: str, case: Case) -> Simulation:
        def sample(seed: int, runs: int) -> Any:
            return [run.welfare_curve[-1] for run in case.simulate(runs, seed, 2).runs]

        law = case.law(*case.buyers)
        return _simulation(f"welfare regret of {name}", added(law, law), 1, sample, 600)

    return [simulation(*named) for named in SHORT.items()]


@claim("market.def5.runs", source="Definitions 4 and 5")
def noiseless() -> Instances:
    """Without noise, both regrets are exactly those of some start.

    Where every mean is 0 or ±1, only the first orders are random. The regrets that the simulator
    reports are then among the few that the transcription of the algorithm allows, with one horizon,
    with doubling and with Corollary 1's schedule. One round too many is caught.
    """
    two, one = (NOISELESS, NOISELESS[::-1]), (NOISELESS[:2], RIVAL)

    def possible(case: Case, extra: int) -> bool:
        first, second = map(case.law, case.buyers)
        return all(
            any(
                abs(run.welfare_curve[-1] - (a + b)) < 1e-9
                for a in _matching(first, run.effective_regret[0])
                for b in _matching(second, run.effective_regret[1])
            )
            for run in case._replace(rounds=case.rounds + extra).simulate(3, 0).runs
        )

    return Instances(
        label="regrets without noise",
        cases=[
            Case("zooming", "one", 200, 3, two),
            Case("ucb", "one", 60, 1, two),
            Case("zooming", "doubling", 50, 3, one),
            Case("zooming", "doubling", 33, 6, two),
            Case("ucb", "doubling", 31, 1, one),
            Case("zooming", "schedule", 50, 3, one),
        ],
        holds=lambda case: possible(case, 0),
        but_not=lambda case: possible(case, 1),
    )


def _matching(law: Law, effective_regret: float) -> list[F]:
    """The parts of welfare regret that can go with this effective regret."""
    return [social for own, social in law if abs(own - effective_regret) < 1e-9]
