"""What `trade` prints, for people and for programs."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.trade.levels import DIGITS, Enclosure, enclosure
from algorithms.trade.regret import Experiment, Result
from gamecert.cli.common import console
from gamecert.report.wording import counted, number_text
from verify.trade.plots.regret import regret_label

PLACES = 40
"""The decimals of a printed enclosure."""


def as_json(experiment: Experiment) -> dict[str, Any]:
    """The answer as JSON. The first learner's figures also stand at the top level."""
    learners = [_learner_json(experiment, result) for result in experiment.results]
    answer = {
        "rounds": experiment.rounds,
        "best_price": _exact(experiment.best_price),
        "best_gft": _exact(experiment.best_gft),
        "expected_gft": learners[0]["expected_gft"],
        "regret": learners[0]["regret"],
        "regret_interval": learners[0]["regret_interval"],
        "factor": experiment.factor,
        "objective": experiment.objective,
        "adversary": experiment.adversary and experiment.adversary.name,
        "sequences": experiment.sequences,
        "learners": learners,
        "bounds": [
            {"bound": label, "value": value, "learners": names}
            for label, value, names in _bounds(experiment)
        ],
    }
    if experiment.best_welfare is not None:
        answer["best_welfare"] = _exact(experiment.best_welfare)
    return answer


def _learner_json(experiment: Experiment, result: Result) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "name": result.learner.name,
        "method": "sampled" if result.runs else "computed",
        "runs": result.runs,
        "expected_gft": result.expected_gft,
        "regret": result.regret,
        "regret_interval": result.interval,
    }
    if experiment.best_welfare is not None:
        answer["expected_welfare"] = experiment.expected_total(result)
    if len(result.marks) > 1:
        answer["exponent"] = result.exponent
        answer["curve"] = {"rounds": result.marks.tolist(), "regret": result.regret_curve.tolist()}
    return answer


def show(experiment: Experiment, value_range: tuple[Fraction, Fraction] | None) -> None:
    """Print the answer as a few lines and a table."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    several, rival = experiment.sequences > 1, experiment.adversary
    heading = counted(experiment.rounds, "round")
    if rival:
        drawn = f"means over {experiment.sequences} sequences" if several else "one sequence"
        heading += f" against {rival.name}: {drawn}"
    if value_range:
        heading += f", rescaled from [{', '.join(map(number_text, value_range))}] to [0, 1]"
    print(heading)
    first = " (in the first sequence)" if several else ""
    print(f"Best fixed price: {_readable(experiment.best_price)}{first}")
    print(f"Best gain from trade: {_readable(experiment.best_gft)}")
    if experiment.best_welfare is not None:
        print(f"Best social welfare: {_readable(experiment.best_welfare)}")

    fitted = len(experiment.results[0].marks) > 1
    total = "Gain" if experiment.best_welfare is None else "Welfare"
    headers = [total, regret_label(experiment), "95% interval", *["Exponent"] * fitted]
    figures = (Column(header, justify="right", overflow="fold") for header in headers)
    table = Table(Column("Learner", overflow="fold"), *figures, box=SIMPLE_HEAD, pad_edge=False)
    for result in experiment.results:
        if result.interval:
            doubt = f"± {_figure(result.interval[1] - result.regret)} ({result.runs} runs)"
        else:
            doubt = "none: 1 run" if result.runs else "computed"
        exponent = "–" if result.exponent is None else f"{result.exponent:.2f}"
        numbers = _figure(experiment.expected_total(result)), _figure(result.regret)
        table.add_row(result.learner.name, *numbers, doubt, *[exponent] * fitted)
    console().print(table)
    for label, value, names in _bounds(experiment):
        print(f"{label} = {_figure(value)} for {', '.join(names)}")


def _bounds(experiment: Experiment) -> list[tuple[str, float, list[str]]]:
    return [
        (bound.label, float(bound.at(np.array(experiment.rounds))), names)
        for bound, names in experiment.bounds().items()
    ]


def _exact(value: Fraction | Enclosure) -> Fraction | dict[str, str]:
    if isinstance(value, Fraction) and value.denominator < 10**DIGITS:
        return value
    low, high = (end * 10**PLACES for end in enclosure(value))
    return {"low": _decimal(math.floor(low)), "high": _decimal(math.ceil(high))}


def _decimal(scaled: int) -> str:
    whole, decimals = divmod(abs(scaled), 10**PLACES)
    return f"{'-' * (scaled < 0)}{whole}.{decimals:0{PLACES}}"


def _readable(value: Fraction | Enclosure) -> str:
    if not isinstance(value, Fraction) or value.denominator > 10**9:
        return f"≈ {float(value):.12g}"
    rounded = f"{float(value):.10g}"
    sign = "=" if Fraction(rounded) == value else "≈"
    return str(value) if value.denominator == 1 else f"{value} {sign} {rounded}"


def _figure(value: float) -> str:
    return f"{value:,.1f}" if abs(value) >= 100 else f"{value:.4g}"
