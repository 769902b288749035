"""The price triangle of the eight-point distribution."""

from collections.abc import Iterator

from algorithms.trade.polynomial import parameter
from algorithms.trade.regions import gft_table, is_informative
from gamecert.paper import Exhibit
from instances.trade.eight_point import eight_point
from verify.trade.plots.triangle import triangle_figure


def exhibits(seed: int) -> Iterator[Exhibit]:
    table = gft_table(eight_point(parameter("ε")))
    informative = sum(is_informative(region.value) for region in table.feedback)
    yield Exhibit(
        title="The price triangle of the eight-point distribution",
        caption=(
            rf"Exact, for symbolic $\varepsilon$. The price pairs $p \le q$ fall into "
            f"{len(table.gft)} regions of expected gain from trade, and {len(table.feedback)} of "
            rf"feedback. The feedback depends on $\varepsilon$ in {informative} of them."
        ),
        figure=triangle_figure(table),
        claims=["trade.table", "trade.claim2", "trade.eq11"],
    )
