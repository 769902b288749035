"""The divergence of one round's feedback."""

from fractions import Fraction as F

from algorithms.trade.distribution import feedback_law
from gamecert.audit.api import ForAll, Formula, Real, Seq, all_of, implies, lemma, theorem, use
from gamecert.core.formula import Scalar
from instances.trade.eight_point import eight_point
from verify.trade.section_4_3 import claim_2, claim_4
from verify.trade.section_4_3.claim_4 import Law, is_slight, monotone, moves, term
from verify.trade.section_4_3.regions import inside, legal, small


def divergence(base: Law, law: Law) -> Scalar:
    """KL from `base` to `law`. It is defined only if `law` allows each signal that `base` does."""
    return sum(term(a, b - a) if a != 0 else 0 for a, b in zip(base, law, strict=True))


def agree(base: Law, law: Law) -> Formula:
    return all_of(a == b for a, b in zip(base, law, strict=True))


def _one_signal(a: Real, b: Real, change: Real) -> ForAll:
    """A signal adds nothing if it keeps its chance, and else no more than one of chance 1/8."""
    part, moved = divergence([a], [b]), (a >= F(1, 8)) & (b == a + change)
    bounded = term(a, b - a) == term(a, change) <= term(F(1, 8), change)
    return ForAll(
        given=[abs(change) < F(1, 12)],
        then=implies(b == a, part == 0) & implies(moved, part <= term(F(1, 8), change)),
        using=[lemma(implies(moved, bounded), using=[use(monotone, mass=a)])],
    )


def signals(law: Seq) -> Law:
    return [law[z] for z in range(4)]


def _four_signals(base: Seq, law: Seq, eps: Real) -> ForAll:
    """Two signals move, or none does."""
    before, after = signals(base), signals(law)
    kl, same = divergence(before, after), agree(before, after)
    return ForAll(
        given=[abs(eps) < F(1, 12), same | moves(before, after, eps, F(1, 8))],
        then=kl == 0 if same else kl <= term(F(1, 8), eps) + term(F(1, 8), -eps),
        using=[
            use(_one_signal, a=base[z], b=law[z], change=e) for z in range(4) for e in (eps, -eps)
        ],
    )


def are_laws(p: Real, q: Real, eps: Real, base: Seq, law: Seq) -> list[Formula]:
    """Those of the feedback to legal prices, without a perturbation and with one of either sign."""
    seen = (feedback_law(eight_point(shift), p, q) for shift in (F(0), eps))
    return [small(abs(eps)), legal(p, q), *map(agree, (signals(base), signals(law)), seen)]


def _what_moves(p: Real, q: Real, eps: Real, base: Seq, law: Seq) -> ForAll:
    explores, same = inside(p, q, "X"), agree(signals(base), signals(law))
    moved = implies(explores, moves(signals(base), signals(law), eps, F(1, 8)))
    silent = [
        lemma(implies(~explores & (e > 0), same), using=[use(claim_2.repaired, eps=e)])
        for e in (eps, -eps)
    ]
    return ForAll(
        given=are_laws(p, q, eps, base, law),
        then=(explores | same) & moved,
        using=[*silent, lemma(moved, using=[use(claim_4.laws)])],
    )


@theorem(
    "trade.eq35",
    source="Equations 25 to 36",
    steps=[
        "trade.claim2.repaired",
        "trade.claim4.laws",
        "trade.claim4.monotone",
        "trade.claim4.divergence",
    ],
)
def one_round(p: Real, q: Real, eps: Real, base: Seq, law: Seq) -> ForAll:
    r"""One round's divergence.

    For $0 < \varepsilon < 1/12$, the KL divergence of a round's feedback from $P^0$ to $P^i$ is 0
    outside $X$. In $X$ it is at most $12\varepsilon^2 \le 16\varepsilon^2$, and at most
    $9\varepsilon^2$ if $\varepsilon \le 1/24$.

    The perturbation is $\varepsilon$ under $P^1$ and $-\varepsilon$ under $P^2$. Only two signals
    contribute, and each at most what a signal of probability $1/8$ would.
    """
    kl = divergence(signals(base), signals(law))
    return ForAll(
        given=are_laws(p, q, eps, base, law),
        then=(inside(p, q, "X") | (kl == 0)) & is_slight(kl, eps),
        but_not=kl <= 10 * eps**2,
        using=[use(_what_moves), use(_four_signals), use(claim_4.divergence)],
        counterexample={
            "p": 0, "q": "1/3", "eps": "2/25",
            "base": ["1/8", "3/4", "1/8", 0], "law": ["9/200", "3/4", "41/200", 0],
        },
    )  # fmt: skip
