"""The divergence of one round's feedback."""

from fractions import Fraction as F

from gamecert.audit.api import ForAll, Formula, Hint, Real, all_of, implies, lemma, theorem, use
from gamecert.core.formula import Scalar
from verify.trade.section_4_3 import claim_2, claim_4
from verify.trade.section_4_3.claim_4 import (
    Law,
    agree,
    are_laws,
    is_slight,
    laws_at,
    monotone,
    moves,
    named_laws,
    term,
)
from verify.trade.section_4_3.regions import inside, legal, small


def divergence(base: Law, law: Law) -> Scalar:
    """KL from `base` to `law`. It is defined only if `law` allows each signal that `base` does."""
    return sum(term(a, b - a) if a != 0 else 0 for a, b in zip(base, law, strict=True))


def _moved(a: Real, b: Real, change: Real) -> ForAll:
    return ForAll(
        given=[abs(change) < F(1, 12), a >= F(1, 8), b == a + change],
        then=term(a, b - a) <= term(F(1, 8), change),
        using=[lemma(term(a, b - a) == term(a, change)), use(monotone, mass=a)],
    )


def most(a: Real, b: Real, eps: Real, part: Real, up: Real, down: Real) -> Formula:
    """A signal's part is 0 if it keeps its chance, and else at most `up` or `down`."""
    return all_of([part == 0 if b == a else part <= (up if b == a + eps else down)])


def _one_signal(a: Real, b: Real, eps: Real) -> ForAll:
    part, up, down = divergence([a], [b]), term(F(1, 8), eps), term(F(1, 8), -eps)
    return ForAll(
        given=[small(abs(eps)), (b == a) | ((a >= F(1, 8)) & ((b == a + eps) | (b == a - eps)))],
        then=most(a, b, eps, part, up, down),
        using=[
            lemma(
                implies(b == a + e, term(a, b - a) <= term(F(1, 8), e)),
                using=[use(_moved, change=e)],
            )
            for e in (eps, -eps)
        ],
    )


def _added(eps: Real, up: Real, down: Real, w: Real, x: Real, y: Real, z: Real) -> ForAll:
    """Two signals move, or none does."""
    (base, law), parts = named_laws(), (w, x, y, z)
    same = agree(base, law)
    each = (most(a, b, eps, part, up, down) for a, b, part in zip(base, law, parts, strict=True))
    return ForAll(
        given=[eps != 0, same | moves(base, law, eps, F(1, 8)), *each],
        then=sum(parts) == 0 if same else sum(parts) <= up + down,
    )


def what_moves(p: Real, q: Real, eps: Real, base: Law, law: Law) -> list[Hint]:
    """Nothing does outside X, for either sign of ε, and two signals do in X."""
    explores = inside(p, q, "X")
    silent = [
        lemma(implies(~explores & (e > 0), agree(base, law)), using=[use(claim_2.repaired, eps=e)])
        for e in (eps, -eps)
    ]
    moved = implies(explores, moves(base, law, eps, F(1, 8)))
    return [*silent, lemma(moved, using=[use(claim_4.laws)])]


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
def one_round(p: Real, q: Real, eps: Real) -> ForAll:
    r"""One round's divergence.

    For $0 \le p \le q \le 1$ and $0 < \varepsilon < 1/12$, the KL divergence of a round's feedback
    from $P^0$ to $P^i$ is 0 outside $X$. In $X$ it is at most $12\varepsilon^2 \le
    16\varepsilon^2$, and at most $9\varepsilon^2$ if $\varepsilon \le 1/24$.

    The perturbation is $\varepsilon$ under $P^1$ and $-\varepsilon$ under $P^2$. Only two signals
    contribute, and each at most what a signal of probability $1/8$ would.
    """
    base, law = named_laws()
    kl, signals = divergence(base, law), list(zip(base, law, strict=True))
    parts = {name: divergence([a], [b]) for name, (a, b) in zip("wxyz", signals, strict=True)}
    return ForAll(
        given=[small(abs(eps)), legal(p, q), *are_laws(p, q, eps, base, law)],
        then=(inside(p, q, "X") | (kl == 0)) & is_slight(kl, eps),
        but_not=kl <= 10 * eps**2,
        using=[
            *what_moves(p, q, eps, base, law),
            *(use(_one_signal, a=a, b=b) for a, b in signals),
            use(_added, **parts, up=term(F(1, 8), eps), down=term(F(1, 8), -eps)),
            use(claim_4.divergence),
        ],
        counterexample=laws_at(F(0), F(1, 3), F(2, 25)),
    )
