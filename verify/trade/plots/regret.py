"""Regret against time, as a picture and as CSV."""

import csv
import io
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from algorithms.trade.hindsight import Objective
from algorithms.trade.regret import Experiment, Result
from gamecert.core.errors import InputError
from gamecert.core.files import write_file
from gamecert.report.plotting import INK, legend, line_style, new_figure, save

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BOUND_DASHES = ((0, (1, 2)), (0, (6, 3)), (0, (6, 2, 1, 2, 1, 2)))


def regret_label(experiment: Experiment) -> str:
    """Such as "2-regret"."""
    welfare = " in welfare" if experiment.objective is Objective.WELFARE else ""
    return f"{float(experiment.factor):g}-regret{welfare}"


def plot_regret(experiment: Experiment, path: Path | str | None = None) -> "Figure":
    """The curves on linear axes, and beside the paper's bounds on logarithmic ones.

    The figure is saved as PNG, SVG or PDF if a path is given.
    """
    marks = experiment.results[0].marks
    if len(marks) == 1 < experiment.rounds:
        raise InputError("this experiment has no curve to plot; run it with curve=True")
    with new_figure(1, 2, size=(9.6, 4.4)) as (figure, (linear, logarithmic)):
        logarithmic.set(xscale="log", title="Logarithmic axes, linear within ±1")
        logarithmic.set_yscale("symlog", linthresh=1)
        for axes in (linear, logarithmic):
            for index, result in enumerate(experiment.results):
                _draw(axes, result, index, labelled=axes is linear)
            axes.set(xlabel="round t")
            axes.grid(visible=True)
        for index, (bound, names) in enumerate(experiment.bounds().items()):
            some = f" ({', '.join(names)})" if len(names) < len(experiment.results) else ""
            logarithmic.plot(
                marks[1:],
                bound.at(marks[1:]),
                label=textwrap.fill(bound.label + some, 55),
                color=INK,
                linewidth=1,
                linestyle=_BOUND_DASHES[index % len(_BOUND_DASHES)],
            )
        against = f" against {experiment.adversary.name}" if experiment.adversary else ""
        linear.set(ylabel=regret_label(experiment), title=f"{experiment.rounds:,} rounds{against}")
        linear.locator_params(axis="x", nbins=4, integer=True)
        linear.xaxis.set_major_formatter("{x:,.0f}")
        below = {"loc": "upper left", "bbox_to_anchor": (0, -0.16), "fontsize": "small"}
        legend(linear, **below)
        if experiment.bounds():
            legend(logarithmic, **below)
    if path is not None:
        save(figure, path)
    return figure


def _draw(axes: "Axes", result: Result, index: int, *, labelled: bool) -> None:
    fit = "" if result.exponent is None else f", fitted exponent {result.exponent:.2f}"
    band = "" if result.margin is None else f" (95% band, {result.runs} runs)"
    style = line_style(index, marker=len(result.marks) < 5)
    label = result.learner.name + fit + band if labelled else None
    axes.plot(result.marks, result.regret_curve, label=label, **style)
    if result.margin is not None:
        low, high = result.regret_curve - result.margin, result.regret_curve + result.margin
        axes.fill_between(result.marks, low, high, color=style["color"], alpha=0.15, linewidth=0)


def write_curves(experiment: Experiment, path: Path | str) -> None:
    """One CSV row for each learner and recorded round."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("learner", "round", "best_gft", "expected_gft", "regret", "low", "high"))
    for result in experiment.results:
        name, regret = result.learner.name, result.regret_curve
        # A spreadsheet would run a name that starts like a formula.
        name = f"'{name}" if name.lstrip()[:1] in ("=", "+", "-", "@") else name
        blank = np.full(len(regret), "")
        margin = result.margin
        ends = (blank, blank) if margin is None else (regret - margin, regret + margin)
        columns = result.marks, experiment.best_curve, result.gft_curve, regret, *ends
        writer.writerows((name, *row) for row in zip(*(c.tolist() for c in columns), strict=True))
    write_file(Path(path), text.getvalue())
