"""How much the best equilibrium can lose under joint externality, as α leaves 1/2."""

from collections.abc import Iterator
from fractions import Fraction

from algorithms.market.symmetric import HALF
from gamecert.paper import Block, Exhibit
from gamecert.report.plotting import legend, line_style, new_figure
from verify.market.extremal.supremum import extremal

BUYERS = (2, 3)
SELLERS = {1: "one seller", 2: "two sellers"}
NEAR = Fraction(1, 100)
ALPHAS = sorted({*(Fraction(step, 10) for step in range(11)), HALF - NEAR, HALF + NEAR})


def exhibits(seed: int) -> Iterator[Exhibit]:
    """The supremum of the best WRaE against α. Nothing here is random."""
    values = {
        (n, k): {alpha: extremal("joint", n, k, alpha, "best").supremum for alpha in ALPHAS}
        for n in BUYERS
        for k in SELLERS
    }
    with new_figure(1, len(BUYERS), size=(9, 3.9), sharey=True) as (figure, panels):
        for axes, n in zip(panels, BUYERS, strict=True):
            for index, (k, name) in enumerate(SELLERS.items()):
                # No line passes through 1/2, where the value may jump.
                sides = [[a for a in ALPHAS if a < HALF], [HALF], [a for a in ALPHAS if a > HALF]]
                for side, label in zip(sides, (name, None, None), strict=True):
                    points = [float(values[n, k][alpha]) for alpha in side]
                    style = line_style(index, marker=True)
                    axes.plot(list(map(float, side)), points, label=label, **style)
            axes.set(title=f"{n} buyers", xlabel="α", ylim=(0, max(BUYERS) + 0.2))
            axes.grid()
        panels[0].set(ylabel="supremum of the best WRaE")
        legend(panels[0], loc="lower right")
    header = ["α", *(f"{n} buyers, {SELLERS[k]}" for n, k in values)]
    rows = [[str(alpha), *(str(curve[alpha]) for curve in values.values())] for alpha in ALPHAS]
    jumps = "; ".join(
        f"with {n} buyers and {SELLERS[k]}, {curve[HALF]} becomes {curve[HALF - NEAR]}"
        for (n, k), curve in values.items()
    )
    yield Exhibit(
        title="Theorem 8 away from α = 1/2",
        caption=(
            "Exact. Each point is the supremum of the best WRaE over all joint markets of that"
            " shape that have a pure equilibrium, and the kernel checked it. The lines only join"
            r" the points. Theorem 8 gives $n/2$ at $\alpha = 1/2$, and the paper says nothing"
            rf" elsewhere. From there to $\alpha = {HALF - NEAR}$: {jumps}."
        ),
        figure=figure,
        tables=[Block("", [header, *rows])],
        claims=["market.thm8.collapse", "market.thm8.one-seller"],
    )
