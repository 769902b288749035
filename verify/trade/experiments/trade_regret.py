"""2-regret against the horizon, for each cell of the trade paper's Table 1."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from algorithms.trade import bounds
from algorithms.trade.levels import Array
from algorithms.trade.regret import LearnerLike, Result, fitted_exponent, run_trade
from gamecert.paper import Block, Exhibit
from gamecert.report.plotting import INK, legend, line_style, new_figure
from instances.trade.adversaries import adversary

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RUNS = 20


class Haggler:
    """One price and two bits: it moves towards whoever refused."""

    feedback, prices = "two-bit", 1

    def __init__(self, rounds: int, rng: np.random.Generator) -> None:
        self.price, self.step = rng.random(), 1 / float(np.sqrt(rounds))

    def post(self) -> float:
        return self.price

    def observe(self, accepts: tuple[bool, bool]) -> None:
        self.price = min(1.0, max(0.0, self.price + self.step * (accepts[1] - accepts[0])))


class Sticker:
    """One price and one bit: it draws a new price after a round with no trade."""

    feedback, prices = "one-bit", 1

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng, self.price = rng, rng.random()

    def post(self) -> float:
        return self.price

    def observe(self, traded: bool) -> None:
        self.price = self.price if traded else self.rng.random()


class _Cell(NamedTuple):
    setting: str
    adversary: str
    learners: tuple[str, ...]
    bounds: tuple[bounds.Bound, ...]


_MATCHES: dict[str, tuple[list[LearnerLike], int]] = {
    "twin": (["mw", "blocks"], 6),
    "hidden-block": (["uniform", Haggler, Sticker], 5),
    "mixture": (["blocks", "uniform"], 7),
}
"""Each adversary's opponents, and the power of ten of its longest horizon."""

_FULL = bounds.THEOREM_2, bounds.THEOREM_3
_LINEAR = (bounds.theorem_4(Fraction(2)),)
_CELLS = (
    _Cell("One price, full feedback", "twin", ("mw",), _FULL),
    _Cell("One price, two bits", "hidden-block", ("Haggler", "uniform"), _LINEAR),
    _Cell("One price, one bit", "hidden-block", ("Sticker", "uniform"), _LINEAR),
    _Cell("Two prices, full feedback", "twin", ("mw", "blocks"), _FULL),
    _Cell(
        "Two prices, two bits",
        "mixture",
        ("blocks", "uniform"),
        (bounds.THEOREM_5, bounds.THEOREM_6),
    ),
    _Cell("Two prices, one bit", "twin", ("blocks",), (bounds.THEOREM_5, bounds.THEOREM_3)),
)


class _Curve(NamedTuple):
    horizons: Array
    regrets: Array
    margins: Array

    @property
    def exponent(self) -> str:
        fit = fitted_exponent(self.horizons[-3:], self.regrets[-3:])
        return "none" if fit is None else f"{fit:.2f}"


def exhibits(seed: int) -> Iterator[Exhibit]:
    """One panel for each cell, and the figures behind them."""
    curves = {name: _curves(name, seed) for name in _MATCHES}
    rows = [["Setting", "Adversary", "Learner", "T", "2-regret", "Fitted exponent"]]
    with new_figure(2, 3, size=(10, 8)) as (figure, panels):
        for axes, cell in zip(panels, _CELLS, strict=True):
            shown = {name: curves[cell.adversary][name] for name in cell.learners}
            _draw(axes, cell, shown)
            for name, curve in shown.items():
                last = f"{curve.regrets[-1]:,.0f} ± {curve.margins[-1]:,.0f}"
                horizon = f"{curve.horizons[-1]:,}"
                rows.append([cell.setting, cell.adversary, name, horizon, last, curve.exponent])
        for axes in panels[::3]:
            axes.set_ylabel("2-regret")
    yield Exhibit(
        title="Regret in each cell of Table 1",
        caption=(
            f"Simulated. Each point is the mean over {RUNS} sequences, with its 95% interval;"
            " learner and adversary are both tuned to that horizon. Exponents are fitted to the"
            " last three points. The upper bounds are for mw (Theorem 2) and blocks (Theorem 5)."
            " The paper has no learner for one price with partial feedback, so those cells show"
            " simple rules: Haggler moves its price towards whoever refused, and Sticker draws a"
            " new price after a round with no trade. The curves illustrate the rates and prove"
            " nothing: at these horizons even a uniformly random price is below Theorem 5's bound."
        ),
        figure=figure,
        tables=[Block("", rows)],
        claims=[f"trade.thm{number}" for number in (2, 3, 4, 5, 6)],
    )


def _curves(name: str, seed: int) -> dict[str, _Curve]:
    learners, longest = _MATCHES[name]
    horizons = 10 ** np.arange(2, longest + 1)
    results: dict[str, list[Result]] = {}
    for rounds in horizons.tolist():
        # One worker: a pool's processes would each hold ten million rounds.
        experiment = run_trade(adversary(name, rounds), learners, runs=RUNS, seed=seed, workers=1)
        for result in experiment.results:
            results.setdefault(result.learner.name, []).append(result)
    return {
        learner: _Curve(
            horizons,
            np.array([result.regret for result in points]),
            np.array([result.margin for result in points]).ravel(),
        )
        for learner, points in results.items()
    }


def _draw(axes: "Axes", cell: _Cell, curves: dict[str, _Curve]) -> None:
    for index, (name, (horizons, regrets, margins)) in enumerate(curves.items()):
        style = line_style(index, marker=True)
        axes.plot(horizons, regrets, label=f"{name}: exponent {curves[name].exponent}", **style)
        axes.vlines(horizons, regrets - margins, regrets + margins, style["color"], linewidth=1)
    for bound in cell.bounds:
        dashes = "dashed" if bound in (bounds.THEOREM_2, bounds.THEOREM_5) else "dotted"
        axes.plot(horizons, bound.at(horizons), label=bound.label, color=INK, lw=1, ls=dashes)
    title = f"{cell.setting}\nagainst {cell.adversary}"
    axes.set(xscale="log", yscale="log", xlabel="horizon T", title=title)
    axes.grid(visible=True)
    legend(axes, loc="upper left", bbox_to_anchor=(-0.1, -0.22), fontsize="small")
