"""The cycle of best responses in Theorem 5's market, and the same market at α = 1/2."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from algorithms.market.dynamics import best_response_dynamics
from algorithms.market.model import Market, Profile, deviate, is_equilibrium, utility
from gamecert.paper import Exhibit
from gamecert.report.plotting import INK, PALETTE, new_figure
from instances.market.joint import theorem5_block, theorem5_market

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SELLERS = 2
ALPHAS = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 4))
BLOCK = theorem5_block(SELLERS)


def exhibits(seed: int) -> Iterator[Exhibit]:
    with new_figure(1, len(ALPHAS), (9.6, 3.0)) as (figure, panels):
        for axes, alpha in zip(panels, ALPHAS, strict=True):
            market = theorem5_market(SELLERS, alpha)
            cycle = best_response_dynamics(market, (BLOCK[0], BLOCK[0])).cycle
            fate = f"a cycle of {len(cycle)} moves" if cycle else "play settles"
            axes.set_title(f"α = {alpha}: {fate}", loc="center")
            _draw(axes, market)
    yield Exhibit(
        title="Best responses in the market of Theorem 5",
        caption=(
            "Exact, with two sellers. A box has the two buyers' orders, among $a$ and $b$, and "
            "their utilities. An arrow is a change of order that gains the amount beside it. "
            "A box with a heavy border is an equilibrium of the whole market."
        ),
        figure=figure,
        claims=["market.thm5", "market.thm6"],
    )


def _place(profile: Profile) -> tuple[int, int]:
    return BLOCK.index(profile[1]), -BLOCK.index(profile[0])


def _draw(axes: "Axes", market: Market) -> None:
    axes.set(xlim=(-0.45, 1.45), ylim=(-1.3, 0.3))
    axes.set_axis_off()
    for profile in product(BLOCK, repeat=2):
        utilities = [utility(market, buyer, profile) for buyer in market.buyers]
        orders = ", ".join("ab"[BLOCK.index(order)] for order in profile)
        width = 2.4 if is_equilibrium(market, profile) else 0.7
        box = {"boxstyle": "round,pad=0.4", "fc": "none", "ec": INK, "lw": width}
        label = f"({orders})\n{', '.join(map(str, utilities))}"
        axes.text(*_place(profile), label, ha="center", va="center", bbox=box)
        for buyer, order in product(market.buyers, BLOCK):
            moved = deviate(profile, buyer, order)
            if (gain := utility(market, buyer, moved) - utilities[buyer]) > 0:
                _arrow(axes, _place(profile), _place(moved), f"+{gain}", PALETTE[buyer])


def _arrow(
    axes: "Axes", start: tuple[int, int], end: tuple[int, int], label: str, colour: str
) -> None:
    across = start[1] == end[1]
    clear = 32 if across else 22
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": clear, "shrinkB": clear}
    axes.annotate("", end, start, arrowprops=style)
    middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    offset = (0, 9) if across else (17, 0)
    axes.annotate(label, middle, offset, textcoords="offset points", ha="center", va="center")
