from algorithms.market.confidence import covers, is_close, squared_radius
from gamecert.audit.api import Assumption, ForAll, Real, between, claim, ln, theorem, unit

SOURCE = "Algorithm 1"


@claim("market.covering.slope", source=SOURCE)
def slope(lipschitz: Real, k: Real, gap: Real) -> ForAll:
    r"""Closeness limits λ to 6.

    If $k \ge 2$ and the order opposite the dominant one is close, with a gap of at most 3, then
    $\lambda \le 6$.
    """
    return ForAll(
        given=[k >= 2, is_close(lipschitz, 1, 1 / k, gap), gap <= 3],
        then=lipschitz <= 6,
        but_not=lipschitz < 6,
    )


@claim("market.covering.fresh", source=SOURCE)
def fresh(lipschitz: Real, distance: Real, T: Real) -> list[ForAll]:
    r"""An order that has not been bought covers the whole cube.

    It covers every distance up to 1 if $T \ge 21$ and $0 \le \lambda \le 6$, or if $T \ge 2$ and
    $0 \le \lambda \le 2$.
    """

    def covered(horizon: int, most: int) -> ForAll:
        given = [between(0, lipschitz, most), unit(distance)]
        then = covers(lipschitz, distance, squared_radius(ln(T), 0))
        return ForAll(
            given=[*given, horizon <= T],
            then=then,
            but_not=ForAll(
                given=[*given, horizon - 1 <= T],
                then=then,
                counterexample={"lipschitz": most, "distance": 1, "T": horizon - 1},
            ),
        )

    return [covered(21, 6), covered(2, 2)]


@theorem(
    "market.covering",
    source=SOURCE,
    steps=["market.gap-range", "market.covering.slope", "market.covering.fresh"],
    assumes=[Assumption.INSTANTIATION],
)
def covering() -> None:
    r"""Algorithm 1 keeps every order covered.

    Let a buyer's gaps be close with $\lambda > 0$, and let $T \ge 21$, or $T \ge 2$ and
    $\lambda \le 2$. Whenever the buyer chooses, every order is covered by an active one.

    The algorithm activates one order a round, however many are uncovered, and the paper does not
    say why that is enough. If nothing is uncovered there is nothing to show. Otherwise the order
    just activated has not been bought. For $k \ge 2$, gaps are at most 3, so $\lambda \le 6$, and
    that order covers the whole cube by itself. For $k = 1$ both orders are then active, and each
    covers itself.

    These are the standing conditions of Lemma 2 and of what follows it. The paper's own choice,
    $\lambda = 1$, meets them for every $T \ge 2$.
    """
