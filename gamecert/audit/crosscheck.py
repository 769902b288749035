"""Checks on samples and instances. They can expose a fault, and they prove nothing."""

import hashlib
from math import log, sqrt

from gamecert.audit.result import Comparison, Finding
from gamecert.audit.statements import Instances, Sampler, Simulation, answer
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt

FALSE_ALARM = 1e-9
"""The chance that one comparison calls correct code refuted. A run's is at most their sum."""


def simulate(simulation: Simulation, seed: int) -> Finding:
    import numpy as np

    low, high = map(float, simulation.bounds)
    stream = int.from_bytes(hashlib.sha256(simulation.label.encode()).digest()[:8])

    def draws(sampler: Sampler) -> "np.typing.NDArray[np.float64]":
        values = sampler(np.random.default_rng([seed, stream]), simulation.runs)
        return np.asarray(values, dtype=np.float64).reshape(simulation.runs)

    sample, biased = draws(simulation.sample), draws(simulation.biased)
    slack = 1e-9 * (high - low)  # for rounding in the simulation
    if not (sample.min() >= low - slack and sample.max() <= high + slack):
        raise InputError(
            f"{simulation.label}: the draws run from {sample.min():g} to {sample.max():g}, "
            f"outside bounds=({low:g}, {high:g}); give bounds that hold them all"
        )
    radius, biased_radius = (
        _radius(float(values.var(ddof=1)), high - low, simulation.runs)
        for values in (sample, biased)
    )
    exact, mean, biased_mean = float(simulation.mean), float(sample.mean()), float(biased.mean())
    seen = (Comparison(simulation.label, simulation.mean, mean, radius, biased_mean, len(sample)),)
    if abs(mean - exact) > radius:
        reason = f"{simulation.label}: simulated {mean:.6g} ± {radius:.2g}, but exactly {exact:.6g}"
        return Finding("refuted", "sampled", reason, comparisons=seen)
    if not abs(biased_mean - exact) > biased_radius:
        reason = f"{simulation.label}: the test is too weak to reject its biased variant"
        return Finding("open", reason=reason, comparisons=seen)
    return Finding("holds", "sampled", comparisons=seen)


def _radius(variance: float, width: float, runs: int) -> float:
    """The smaller of Hoeffding's bound and Maurer and Pontil's empirical Bernstein bound.

    Each is two-sided, holds for any distribution on the range, and gets half of `FALSE_ALARM`.
    """
    hoeffding = width * sqrt(log(4 / FALSE_ALARM) / (2 * runs))
    level = log(8 / FALSE_ALARM)
    return min(hoeffding, sqrt(2 * variance * level / runs) + 7 * width * level / (3 * (runs - 1)))


def try_instances(instances: Instances) -> Finding:
    for case in instances.cases:
        if not answer(instances.holds(case)):
            return Finding(
                "refuted", "sampled", f"{instances.label}: fails at {excerpt(case, 300)}"
            )
    if all(answer(instances.but_not(case)) for case in instances.cases):
        return Finding("open", reason=f"{instances.label}: the faulty variant passes too")
    return Finding("holds", "sampled", f"{instances.label}: {len(instances.cases)} cases")
