"""WRaE against α, for a market that meets Theorem 2's bound at one α."""

from collections.abc import Iterator
from fractions import Fraction

from algorithms.market.sweep import sweep
from gamecert.paper import Exhibit
from instances.market.independent import tied_market
from verify.market.plots.phases import phase_figure

BUYERS, TIE = 3, Fraction(2, 5)


def exhibits(seed: int) -> Iterator[Exhibit]:
    market = tied_market(BUYERS, TIE)
    diagram = sweep(market)
    tie = max(diagram.pieces, key=lambda piece: piece.count)
    yield Exhibit(
        title="Welfare regret at equilibrium, against α",
        caption=(
            rf"Exact, for every $\alpha$. Each of {BUYERS} buyers can gain ${TIE}$ by causing a "
            rf"loss of 1. At $\alpha = {tie.start}$ there are {tie.count} equilibria, whose "
            f"welfare regret runs from ${tie.best_wrae}$ to ${tie.worst_wrae}$. A filled dot "
            "belongs to its line, and a hollow one does not."
        ),
        figure=phase_figure(market, diagram),
        claims=["market.thm2", "market.thm2.ties"],
    )
