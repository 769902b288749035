"""Theorem 1's nested intervals, with the printed step and with the repaired one."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from gamecert.paper import Exhibit
from gamecert.report.plotting import PALETTE, new_figure
from instances.trade.nested import StepSize, nested_pairs, printed_step, repaired_step

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DELTA = Fraction(1, 20)
LEFT, RIGHT = Fraction(0), Fraction(3, 4)  # as uniform draws
TURNS = (LEFT, RIGHT, RIGHT, LEFT)


def exhibits(seed: int) -> Iterator[Exhibit]:
    with new_figure(1, 2, (9.6, 2.7), sharey=True) as (figure, (left, right)):
        printed = _draw(left, "As printed", printed_step, 0.39, 0.57)
        repaired = _draw(right, "Repaired, enlarged", repaired_step, 0.482, 0.496)
        names = [f"{t}: {'left' if turn == LEFT else 'right'}" for t, turn in enumerate(TURNS, 1)]
        left.set_yticks(range(len(TURNS)), names)
        left.set(ylabel="round and turn", ylim=(len(TURNS) - 0.5, -0.5))
    yield Exhibit(
        title="The nested intervals of Theorem 1",
        caption=(
            rf"Exact, for $\delta = {DELTA}$. Each bar is a round's $[s, b]$, from 0 or to 1, and "
            "the proof needs a price that lies in all of them. With the printed step they share "
            f"{printed}. With the repaired step they share {repaired}."
        ),
        figure=figure,
        claims=["trade.thm1.recursion", "trade.thm1.recursion.repaired", "trade.thm1"],
    )


def _draw(axes: "Axes", title: str, step: StepSize, *window: float) -> str:
    """Returns the prices that trade in every round, in words."""
    pairs = nested_pairs(DELTA, TURNS, step)
    low, high = max(s for s, _ in pairs), min(b for _, b in pairs)
    for row, (s, b) in enumerate(pairs):
        axes.plot([s, b], [row, row], color=PALETTE[0], linewidth=7, solid_capstyle="butt")
        end, side = (b, "right") if s == 0 else (s, "left")
        offset = (-2 if s == 0 else 2, 6)
        axes.annotate(str(end), (end, row), offset, textcoords="offset points", ha=side, size=8)
    if low <= high:
        axes.axvspan(float(low), float(high), color=PALETTE[4], alpha=0.4, linewidth=0)
    shared = "common prices (shaded)" if low <= high else "no common price"
    axes.set(title=f"{title}: {shared}", xlabel="price", xlim=window)
    axes.locator_params(axis="x", nbins=4)
    return f"the prices from ${low}$ to ${high}$" if low <= high else "none"
