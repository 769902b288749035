"""What a second price and a second bit are worth over a few rounds, exactly."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from algorithms.trade.minimax.regret import minimax_regret
from algorithms.trade.minimax.setting import Point
from gamecert.paper import Block, Exhibit
from gamecert.report.plotting import legend, line_style, new_figure
from instances.trade.eight_point import eight_point


class _Case(NamedTuple):
    name: str
    support: list[Point]
    factor: int
    rounds: int


def _twentieths(points: list[tuple[int, int]]) -> list[Point]:
    return [(Fraction(s, 20), Fraction(b, 20)) for s, b in points]


_CASES = (
    _Case("Four separate intervals", _twentieths([(0, 4), (5, 9), (10, 15), (16, 20)]), 2, 4),
    _Case("The paper's eight points", [(s, b) for s, b, _ in eight_point(0)], 2, 3),
    _Case(
        "Two clusters that cross",
        _twentieths([*product((1, 4), (5, 8)), *product((14, 15), (17, 20))]),
        1,
        3,
    ),
)

_WORTH = {
    "Full feedback over two bits": (("two-bit", 2), ("full", 2)),
    "A second bit": (("one-bit", 2), ("two-bit", 2)),
    "A second price, with two bits": (("two-bit", 1), ("two-bit", 2)),
    "A second price, with one bit": (("one-bit", 1), ("one-bit", 2)),
}
"""Each advantage, as the (feedback, prices) of a learner without it and of one with it."""


def exhibits(seed: int) -> Iterator[Exhibit]:
    """One panel and one table for each support. Nothing here is random."""
    tables, greatest = [], dict.fromkeys(_WORTH, Fraction(0))
    with new_figure(1, len(_CASES), size=(10, 4.2), sharey=True) as (figure, panels):
        for axes, case in zip(panels, _CASES, strict=True):
            horizons = range(1, case.rounds + 1)
            values = [_values(case, rounds) for rounds in horizons]
            worth = {
                name: [value[without] - value[with_it] for value in values]
                for name, (without, with_it) in _WORTH.items()
            }
            for index, (name, savings) in enumerate(worth.items()):
                greatest[name] = max(greatest[name], *savings)
                style = line_style(index, marker=True)
                axes.plot(horizons, list(map(float, savings)), label=name, **style)
            axes.set(title=f"{case.name}, α = {case.factor}", xlabel="horizon T", xticks=horizons)
            axes.grid(visible=True)
            columns = [[value["full", 2] for value in values], *worth.values()]
            rows = [[str(t), *map(_shown, row)] for t, *row in zip(horizons, *columns, strict=True)]
            points = ", ".join(f"({s}, {b})" for s, b in case.support)
            header = ["T", f"Minimax {case.factor}-regret, full feedback", *_WORTH]
            tables.append(Block(case.name, [header, *rows], [f"(seller, buyer): {points}."]))
        panels[0].set_ylabel("minimax regret saved")
        legend(panels[1], loc="upper left")
    most = "; ".join(f"{name.lower()}: {_shown(saving)}" for name, saving in greatest.items())
    yield Exhibit(
        title="What a second price and a second bit are worth",
        caption=(
            "Exact: each figure is a difference of two minimax regrets that the kernel replayed,"
            " over all learners and all sequences of the listed points. Long fractions are shown"
            f" rounded. The most that each advantage saves here is, for {most}. Feedback is"
            " compared for a learner with two prices. These learners know the support, so they"
            " can aim a single price between its valuations; Theorem 4 hides the support from the"
            " learner, which no finite list does."
        ),
        figure=figure,
        tables=tables,
        claims=["trade.thm4", "trade.thm5", "trade.thm6"],
    )


def _values(case: _Case, rounds: int) -> dict[tuple[str, int], Fraction]:
    learners = sorted({learner for pair in _WORTH.values() for learner in pair})
    return {
        learner: minimax_regret(case.support, rounds, *learner, case.factor).value
        for learner in learners
    }


def _shown(value: Fraction) -> str:
    return str(value) if value.denominator < 1000 else f"≈ {float(value):.3g}"
