from fractions import Fraction as F

from algorithms.trade.hindsight import alpha_regret, best_price
from algorithms.trade.protocol import gft
from algorithms.trade.weights import grid_price
from gamecert.audit.api import (
    ForAll,
    Formula,
    Instances,
    Nat,
    Real,
    Seq,
    all_of,
    between,
    claim,
    invariant,
    lemma,
    termwise,
    theorem,
    unit,
    use,
)
from gamecert.core.formula import Scalar
from verify.trade.samples import Pairs, sequences, total_gain
from verify.trade.section_2.observation_1 import one_price_suffices


@claim("trade.claim1.round", source="Claim 1")
def one_round(s: Real, b: Real, p: Real, below: Real, above: Real, mesh: Real) -> ForAll:
    r"""A price gains no more than its two neighbours on the grid, plus the mesh.

    If $q^- \le p \le q^+$ and $q^+ - q^- \le \delta$, then
    $GFT(p) \le GFT(q^-) + GFT(q^+) + \delta$.
    """
    neighbours = gft(below, below, s, b) + gft(above, above, s, b)
    return ForAll(
        given=[between(below, p, above), above - below <= mesh],
        then=gft(p, p, s, b) <= neighbours + mesh,
        but_not=gft(p, p, s, b) <= neighbours + mesh / 2,
    )


@theorem("trade.eq2.neighbours", source="Equation 2", steps=["trade.claim1.round"])
def between_neighbours(
    rounds: Nat, s: Seq, b: Seq, steps: Nat, q: Seq, j: Nat, p: Real, mesh: Real
) -> ForAll:
    r"""A price between two on the grid gains at most twice the best of the grid, plus δT.

    For any sequence, and any price $p$ between two neighbours of a grid $Q$ that are at most
    $\delta$ apart, $\sum_t GFT_t(p) \le 2 \max_{q \in Q} \sum_t GFT_t(q) + \delta T$.

    Sum the one-round bound. Each neighbour's total is at most that of the best grid price.
    """
    below, above = q[j], q[j + 1]

    def gain(price: Real, t: int) -> Scalar:
        return gft(price, price, s[t], b[t])

    def total(price: Real) -> Scalar:
        return sum(gain(price, t) for t in range(rounds))

    best = max(total(q[i]) for i in range(steps + 1))
    return ForAll(
        given=[j < steps, between(below, p, above), above - below <= mesh],
        then=total(p) <= 2 * best + mesh * rounds,
        but_not=total(p) <= best + mesh * rounds,
        using=[
            termwise(lambda t: gain(p, t) <= gain(below, t) + gain(above, t) + mesh, rounds),
            lemma(total(p) <= total(below) + total(above) + mesh * rounds),
            lemma(total(below) <= best),
            lemma(total(above) <= best),
        ],
    )


def is_grid(q: Seq, steps: int, mesh: Real) -> Formula:
    """q[0], …, q[steps] run from 0 to 1, and none is more than `mesh` above the one before."""
    return all_of([q[0] == 0, q[steps] == 1, all(q[j + 1] - q[j] <= mesh for j in range(steps))])


@claim("trade.eq2.bracket", source="Equation 2")
def bracket(steps: Nat, q: Seq, p: Real) -> ForAll:
    r"""A price lies between two neighbours of the grid.

    If $n \ge 1$ and $q_0 \le p \le q_n$, then $q_j \le p \le q_{j+1}$ for some $j < n$.
    """

    def found(n: int) -> bool:
        return any(between(q[j], p, q[j + 1]) for j in range(n))

    return ForAll(
        given=[steps >= 1, between(q[0], p, q[steps])],
        then=found(steps),
        but_not=any(q[j] < p <= q[j + 1] for j in range(steps)),
        using=[invariant(lambda n: q[n] < p or found(n), steps, start=1)],
    )


@theorem("trade.eq2", source="Equation 2", steps=["trade.eq2.bracket", "trade.eq2.neighbours"])
def all_rounds(rounds: Nat, s: Seq, b: Seq, steps: Nat, q: Seq, p: Real, mesh: Real) -> ForAll:
    r"""The best price gains at most twice the best on the grid, plus δT.

    For any sequence, any grid $Q$ from 0 to 1 and any price $p \in [0, 1]$,
    $\sum_t GFT_t(p) \le 2 \max_{q \in Q} \sum_t GFT_t(q) + \delta(Q) T$.

    Each such price lies between two neighbours of the grid.
    """
    pairs = [(s[t], b[t]) for t in range(rounds)]
    best = max(total_gain(pairs, q[i]) for i in range(steps + 1))
    return ForAll(
        given=[is_grid(q, steps, mesh), unit(p)],
        then=total_gain(pairs, p) <= 2 * best + mesh * rounds,
        but_not=total_gain(pairs, p) <= 2 * best,
    )


@claim("trade.claim1.regret", source="Equation 1")
def regret(best: Real, on_grid: Real, earned: Real, slack: Real) -> ForAll:
    r"""From totals to regret.

    If the best total is at most $2G + \delta T$, the 2-regret of a learner who earns $E$ is at most
    $2(G - E) + \delta T$.
    """
    return ForAll(
        given=[best <= 2 * on_grid + slack],
        then=alpha_regret(best, earned, 2) <= 2 * (on_grid - earned) + slack,
        but_not=alpha_regret(best, earned, 2) <= on_grid - earned + slack,
    )


@theorem(
    "trade.claim1",
    source="Claim 1, Equation 1",
    steps=["trade.obs1", "trade.eq2", "trade.claim1.regret"],
)
def discretisation(
    rounds: Nat, s: Seq, b: Seq, steps: Nat, q: Seq, p: Real, ask: Real, mesh: Real, earned: Real
) -> ForAll:
    r"""Discretisation costs a factor 2 and δT.

    For any sequence, grid $Q$ and price $p$,
    $\sum_t GFT_t(p) \le 2 \max_{q \in Q} \sum_t GFT_t(q) + \delta(Q) T$. So any learner's 2-regret
    is at most twice its regret against $Q$, plus $\delta(Q) T$.

    The learner's expected gain may be any number, and the benchmark may ask the buyer for another
    price. By Observation 1 that gains no more than the single price, which Equation 2 bounds.
    """
    pairs = [(s[t], b[t]) for t in range(rounds)]
    on_grid = max(total_gain(pairs, q[i]) for i in range(steps + 1))
    best = sum(gft(p, ask, *pair) for pair in pairs)
    against_grid, slack = alpha_regret(on_grid, earned, 1), mesh * rounds
    return ForAll(
        given=[is_grid(q, steps, mesh), unit(p)],
        then=(best <= 2 * on_grid + slack)
        & (alpha_regret(best, earned, 2) <= 2 * against_grid + slack),
        but_not=alpha_regret(best, earned, 2) <= against_grid + slack,
        using=[
            termwise(
                lambda t: gft(p, ask, s[t], b[t]) <= gft(p, p, s[t], b[t]),
                rounds,
                using=lambda t: [use(one_price_suffices, s=s[t], b=b[t], q=max(p, ask), price=p)],
            ),
            lemma(best <= total_gain(pairs, p)),
            use(all_rounds),
            use(regret, best=best, on_grid=on_grid, slack=slack),
        ],
    )


@claim("trade.claim1.tight", source="Claim 1")
def tight(factor: Real, mesh: Real, q: Real) -> ForAll:
    r"""The factor 2 cannot be lowered.

    Take the rounds $(0, 1/2)$ and $(1/2, 1)$, and $0 \le c < 2 - 4\delta$. The price $1/2$ gains
    more than $c$ times what any other price does, plus $2\delta$.
    """
    rounds = [(F(0), F(1, 2)), (F(1, 2), F(1))]
    best, other = total_gain(rounds, F(1, 2)), total_gain(rounds, q)
    return ForAll(
        given=[mesh > 0, factor >= 0, factor < 2 - 4 * mesh, q != F(1, 2)],
        then=best > factor * other + 2 * mesh,
        but_not=best > 2 * other,
    )


@claim("trade.grid", source="Theorems 2 and 5")
def uniform_grid(i: Real, steps: Real) -> ForAll:
    """The learners' grid runs from 0 to 1 in equal steps.

    With $n$ steps, price 0 is 0, price $n$ is 1, and neighbours are $1/n$ apart.
    """
    mesh = grid_price(i + 1, steps) - grid_price(i, steps)
    return ForAll(
        given=[steps >= 1],
        then=(grid_price(0, steps) == 0) & (grid_price(steps, steps) == 1) & (mesh == 1 / steps),
        but_not=mesh == 1 / (steps + 1),
    )


@claim("trade.hindsight.runs", source="§2")
def hindsight() -> Instances:
    """The best price in hindsight is the best of all prices.

    On short sequences with many ties, the sweep finds the total that trying every price finds.
    """

    def agrees(pairs: Pairs, prices: list[F]) -> bool:
        found = best_price(pairs)
        most = max(total_gain(pairs, price) for price in prices)
        return bool(found.gft == most == total_gain(pairs, found.price))

    return Instances(
        label="best price against brute force",
        cases=sequences(count=40, rounds=6),
        holds=lambda pairs: agrees(pairs, [F(k, 24) for k in range(25)]),
        but_not=lambda pairs: agrees(pairs, [F(k, 24) for k in range(1, 25, 2)]),
    )
