"""The regret of a market's learners against time, as a figure and as CSV."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms.market.online import Learning
from gamecert.core.files import write_file
from gamecert.report.plotting import legend, line_style, new_figure, save

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def regret_figure(results: Sequence[Learning]) -> "Figure":
    """Effective and welfare regret per round, a line for each result, with confidence bands."""
    with new_figure(1, 2, (8.4, 3.6), sharey=True) as (figure, panels):
        for index, result in enumerate(results):
            style = line_style(index, marker=len(result.times) == 1)
            curves = result.effective_curve, result.welfare_curve
            for axes, curve in zip(panels, curves, strict=True):
                rates = [
                    [(point.mean if end is None else end) / time for end in point]
                    for point, time in zip(curve, result.times, strict=True)
                ]
                mean, low, high = zip(*rates, strict=True)
                axes.plot(result.times, mean, label=result.learner, **style)
                axes.fill_between(result.times, low, high, color=style["color"], alpha=0.18, lw=0)
        titles = "Effective regret per round, all buyers", "Welfare regret per round"
        for axes, title in zip(panels, titles, strict=True):
            axes.set(title=title, xlabel="rounds played", xscale="log")
            axes.grid()
        panels[0].set_ylim(bottom=0)
        legend(panels[0], loc="lower left")
    return figure


def plot_regret(results: Sequence[Learning], path: str | PathLike[str]) -> None:
    """Save `regret_figure` as PNG, SVG or PDF."""
    save(regret_figure(results), Path(path))


def write_curves(results: Sequence[Learning], path: str | PathLike[str]) -> None:
    """Write a row for each learner and time. One run leaves the intervals' cells empty."""
    kinds = ("effective_regret", "welfare_regret")
    lines = [
        ["learner", "rounds", *(kind + end for kind in kinds for end in ("", "_low", "_high"))]
    ]
    for result in results:
        points = zip(result.times, result.effective_curve, result.welfare_curve, strict=True)
        for time, effective, welfare in points:
            cells = ("" if value is None else f"{value:.10g}" for value in (*effective, *welfare))
            lines.append([result.learner, str(time), *cells])
    write_file(Path(path), "".join(",".join(line) + "\n" for line in lines))
