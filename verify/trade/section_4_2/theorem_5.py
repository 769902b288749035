from fractions import Fraction as F

from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.protocol import gft
from gamecert.audit.api import (
    Assumption,
    Exists,
    ForAll,
    Real,
    between,
    claim,
    exact,
    lemma,
    ln,
    sqrt,
    theorem,
)


@claim("trade.thm5.short", source="Theorem 5")
def short(r: Real, rounds: Real) -> ForAll:
    r"""Up to T = 65536 the bound exceeds T.

    With $r = T^{1/4}$ and $2 \le T \le 16^4$, $T \le 5 r^3 \sqrt{\ln T}$.
    """
    trivial = rounds <= 5 * r**3 * sqrt(ln(rounds))
    root = [r > 0, r**4 == rounds]
    return ForAll(
        given=[*root, between(2, rounds, 16**4)],
        then=trivial,
        but_not=ForAll(
            given=[*root, between(2, rounds, 17**4)],
            then=trivial,
            counterexample={"r": 17, "rounds": 17**4},
        ),
        using=[lemma(r**2 <= 25 * ln(rounds))],
        counterexample={"r": 2, "rounds": 16},
    )


@claim("trade.thm5.logarithms", source="Proof of Theorem 5")
def logarithms(r: Real, prices: Real) -> ForAll:
    r"""From T = 65536 on, ln K is at most half of ln T.

    If $r \ge 16$ and $2 \le K \le r + 2$, then $0 < \ln K \le \ln(r^4)/2$ and $\ln(r^4) \ge 9$.
    """
    log = ln(r**4)
    return ForAll(
        given=[r >= 16, between(2, prices, r + 2)],
        then=(ln(prices) > 0) & (2 * ln(prices) <= log) & (log >= 9),
        but_not=4 * ln(prices) <= log,
        counterexample={"r": 16, "prices": 18},
    )


@claim("trade.thm5.parameters", source="Proof of Theorem 5")
def parameters(r: Real, prices: Real, blocks: Real, log: Real, log_k: Real) -> ForAll:
    r"""With K = ⌈T^¼⌉ + 1 and S = ⌊√T⌋ the repaired bound is below the theorem's.

    Let $T = r^4$, $r \ge 16$, $r + 1 \le K \le r + 2$, $r^2 - 1 \le S \le r^2$, $L \ge 9$ and
    $0 \le M \le L/2$. Then a block has room for the probes, and
    $4(T/S)\sqrt{SM} + 2(K + 1)S + T/(K - 1) \le 5r^3\sqrt{L}$. Here $L = \ln T$ and $M = \ln K$.
    """
    rounds, scale = r**4, r**3 * sqrt(log)
    learning = rounds / blocks * sqrt(blocks * log_k)
    probing, mesh = (prices + 1) * blocks, rounds / (prices - 1)
    bound = 4 * learning + 2 * probing + mesh
    return ForAll(
        given=[
            *(r >= 16, between(r + 1, prices, r + 2), between(r**2 - 1, blocks, r**2)),
            *(log >= 9, between(0, log_k, log / 2)),
        ],
        then=(rounds / blocks >= prices + 1) & (bound <= 5 * scale),
        but_not=bound <= 3 * scale,
        using=[
            lemma(blocks > 0),
            lemma(3 * r**3 <= scale, [lemma(sqrt(log) >= 3)]),
            lemma(
                4 * learning <= 3 * scale,
                [
                    lemma(8 * r**2 <= 9 * blocks),
                    lemma(16 * r**2 * blocks * log_k <= 9 * blocks**2 * log),
                    lemma(4 * r * sqrt(blocks * log_k) <= 3 * blocks * sqrt(log)),
                ],
            ),
            lemma(probing <= 2 * r**3),
            lemma(mesh <= r**3),
        ],
        counterexample={"r": 16, "prices": 17, "blocks": 256, "log": 9, "log_k": 4},
    )


def first_regret(p: Real, q: Real) -> Real:
    pairs = [(F(k, 3), F(k, 3) + F(1, 4)) for k in range(3)]
    return exact(sum(alpha_regret(gft(s, s, s, b), gft(p, q, s, b), 2) for s, b in pairs)) / 3


@claim("trade.thm5.one-round", source="Theorem 5")
def one_round(p: Real, q: Real) -> ForAll:
    """At T = 1 the bound is 0, and any prices cost more.

    Against three disjoint intervals of length $1/4$, any prices have a mean 2-regret of at least
    $1/12$.
    """
    regret = first_regret(p, q)
    return ForAll(then=regret >= F(1, 12), but_not=regret > F(1, 12))


@claim(
    "trade.thm5.horizon",
    source="Theorem 5",
    expected="refuted",
    repair="trade.thm5.short",
    effect="The theorem needs T ≥ 2.",
    printed=r"$R_T^2(BD) \le 5T^{3/4}\sqrt{\log T}$.",
)
def horizon(p: Real, q: Real) -> Exists:
    """The bound holds at T = 1, where it is 0.

    Some prices have a mean 2-regret of at most 0 against three disjoint intervals of length $1/4$.

    Any prices cost at least $1/12$, and so does any draw of them.
    """
    return Exists(such_that=[first_regret(p, q) <= 0])


@claim("trade.thm5.trivial", source="Theorem 5")
def trivial_until() -> ForAll:
    r"""The bound falls below T at T = 79590.

    $5T^{3/4}\sqrt{\ln T}$ exceeds $T$ at $T = 79589$, and is below $T$ at $T = 79590$.
    """
    return ForAll(then=(625 * ln(79_589) ** 2 > 79_589) & (625 * ln(79_590) ** 2 < 79_590))


@theorem(
    "trade.thm5",
    source="Theorem 5",
    steps=[
        "trade.claim1",
        "trade.grid",
        "trade.eq10",
        "trade.thm5.blocks",
        "trade.thm5.combination.repaired",
        "trade.thm5.short",
        "trade.thm5.logarithms",
        "trade.thm5.parameters",
    ],
    assumes=[Assumption.SUM, Assumption.INSTANTIATION],
)
def upper_bound() -> None:
    r"""Two prices and one bit allow 2-regret of order T^¾.

    For $T \ge 2$, Block-Decomposition with $K = \lceil T^{1/4} \rceil + 1$ prices and
    $S = \lfloor \sqrt{T} \rfloor$ blocks has $R_T^2 \le 5T^{3/4}\sqrt{\ln T}$.

    Regret is at most $T$, which settles short horizons, those whose blocks are shorter than the
    grid included. Beyond them, each probe loses at most 1, and so does each block for its uneven
    length. That is $(K + 1)S$ in the repaired combination, and the parameters bring it under the
    bound.
    """
