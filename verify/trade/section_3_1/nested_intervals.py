"""The nested intervals of Theorem 1, which Theorem 3 uses too."""

from algorithms.trade.draws import heads
from gamecert.audit.api import (
    ForAll,
    Formula,
    Real,
    all_of,
    claim,
    if_else,
    integral,
)
from instances.trade.nested import (
    StepSize,
    choose_copy,
    nested_pairs,
    nested_step,
    printed_step,
    repaired_step,
)


def share_a_price(delta: Real, turns: list[Real], step_size: StepSize) -> Formula:
    pairs = nested_pairs(delta, turns, step_size)
    return all_of(s <= b for s, _ in pairs for _, b in pairs)


@claim(
    "trade.thm1.recursion",
    source="Proof of Theorem 1",
    expected="refuted",
    repair="trade.thm1.recursion.repaired",
    effect="None once the step is a third as long, as the text and Figure 1 describe it.",
    printed=r"$d_{t+1} := d_t - \frac{2\delta}{3^t}$ or $c_{t+1} := c_t + \frac{2\delta}{3^t}$, "
    "each with probability $1/2$.",
    sides=("one round's seller value", "the other round's buyer value"),
)
def printed(delta: Real, u_1: Real, u_2: Real) -> ForAll:
    r"""Steps of 2δ/3^t keep a common price.

    With the printed step $2\delta/3^t$, the intervals $[s_t, b_t]$ of the first two rounds overlap.

    Round $t$ turns left if its draw $u_t$ is below $1/2$. At $\delta = 1/20$, left and then right
    gives $[0, 17/40]$ and $[61/120, 1]$.
    """
    return ForAll(
        given=[delta > 0, 8 * delta < 1],
        then=share_a_price(delta, [u_1, u_2], printed_step),
        counterexample={"delta": "1/20", "u_1": "1/4", "u_2": "3/4"},
    )


@claim("trade.thm1.recursion.repaired", source="Proof of Theorem 1")
def repaired(
    low: Real, c: Real, d: Real, high: Real, delta: Real, power: Real, turn: Real
) -> ForAll:
    r"""Steps of 2δ/3^(t+1) keep a third of the interval.

    If $d - c = \delta/3^t > 0$ inside the range, the step is $2(d - c)/3$, and the next interval
    has width $\delta/3^{t+1}$ and lies inside both $[c, d]$ and the offer $[s, b]$.
    """
    step = repaired_step(delta, power)
    next_c, next_d, s, b = nested_step(c, d, step, turn, low, high)
    nested = all_of([c <= next_c, next_d <= d, low <= s, s <= next_c, next_d <= b, b <= high])
    return ForAll(
        given=[delta > 0, power > 0, d - c == delta / power, low <= c, d <= high],
        then=nested
        & (3 * step == 2 * (d - c))
        & (step == repaired_step(d - c, 1))
        & (next_d - next_c == delta / (3 * power)),
        but_not=next_d - next_c == delta / (2 * power),
    )


@claim("trade.thm1.recursion.small", source="Proof of Theorem 1")
def three_rounds(delta: Real, first: Real, second: Real, third: Real) -> ForAll:
    r"""The repaired sequence keeps a common price for three rounds.

    For every $\delta \in (0, 1)$ and all turns, the first three intervals $[s_t, b_t]$ overlap.
    """
    turns = [first, second, third]
    return ForAll(
        given=[delta > 0, delta < 1],
        then=share_a_price(delta, turns, repaired_step),
        but_not=share_a_price(delta, turns, lambda width, power: 6 * width / (7 * power)),
    )


@claim("trade.coin", source="Theorems 1 and 3")
def fair(c: Real, d: Real, step: Real, low: Real, high: Real, draw: Real) -> ForAll:
    """The adversaries' choices are fair coins.

    Heads has probability $1/2$. A turn, and the choice of a copy, depend on their draw only through
    the coin. So an expectation is the mean over the draws 0 and 1.
    """
    outcomes = (
        [*nested_step(c, d, step, x, low, high), *choose_copy(x, c, d, low, high)]
        for x in (draw, 0, 1)
    )
    by_coin = all_of(x == if_else(heads(draw), a, b) for x, a, b in zip(*outcomes, strict=True))
    chance = integral(heads)
    return ForAll(then=(2 * chance == 1) & by_coin, but_not=2 * chance < 1)
