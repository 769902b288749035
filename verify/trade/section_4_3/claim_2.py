from fractions import Fraction as F

from algorithms.trade.distribution import feedback_law
from gamecert.audit.api import ForAll, Formula, Real, all_of, claim, unit
from instances.trade.eight_point import eight_point
from verify.trade.section_4_3.regions import inside, legal, small


def uninformative(p: Real, q: Real, eps: Real) -> Formula:
    base, *perturbed = (feedback_law(eight_point(value), p, q) for value in (F(0), eps, -eps))
    return all_of(a == b for law in perturbed for a, b in zip(law, base, strict=True))


@claim(
    "trade.claim2",
    source="Claim 2",
    expected="refuted",
    repair="trade.claim2.repaired",
    printed=r"For prices $(p, q) \in [0, 1]^2 \setminus X$, $P^0(Z = z) = P^1(Z = z) = P^2(Z = "
    "z)$.",
    effect="None. §2 lets a learner post only p ≤ q, and for those prices the claim is true.",
    sides=("one signal's chance under $P^1$", "its chance under $P^0$"),
)
def printed(p: Real, q: Real, eps: Real) -> ForAll:
    r"""Outside X, feedback says nothing, even for p > q.

    Read to the letter, the claim also covers prices with $p > q$.

    No learner may post those, so the square stands for the triangle $p \le q$.
    """
    return ForAll(
        given=[small(eps), unit(p, q), ~inside(p, q, "X")],
        then=uninformative(p, q, eps),
        counterexample={"p": "1/12", "q": 0, "eps": "1/30"},
    )


@claim("trade.claim2.repaired", source="Claim 2")
def repaired(p: Real, q: Real, eps: Real) -> ForAll:
    r"""Outside X, feedback says nothing, for p ≤ q.

    For $0 \le p \le q \le 1$ outside $X$, the two-bit feedback has the same law under all three
    distributions.
    """
    silent = uninformative(p, q, eps)
    return ForAll(
        given=[small(eps), legal(p, q), ~inside(p, q, "X")],
        then=silent,
        but_not=ForAll(
            given=[small(eps), legal(p, q)],
            then=silent,
            counterexample={"p": 0, "q": 0, "eps": "1/30"},
        ),
    )


@claim(
    "trade.claim2.points",
    source="Proof of Claim 2",
    misprint=r"$P^i((S, B) \in \{(3/4, 1), (5/6, 1)\}) = 1/4$.",
    effect="None. The point (5/6, 1) is not in the support.",
)
def points(eps: Real) -> ForAll:
    r"""The perturbations cancel in pairs.

    For every $\varepsilon$, the points $(0, 1/4)$ and $(1/6, 1/4)$ have probability $1/4$ together,
    and so have $(3/4, 1)$ and $(3/4, 5/6)$.
    """

    def quarter(*points: tuple[F | int, F | int]) -> Formula:
        mass = sum(chance for s, b, chance in eight_point(eps) if (s, b) in points)
        return all_of([mass == F(1, 4)])

    return ForAll(
        then=quarter((0, F(1, 4)), (F(1, 6), F(1, 4))) & quarter((F(3, 4), 1), (F(3, 4), F(5, 6))),
        but_not=quarter((F(3, 4), 1), (F(5, 6), 1)),
    )
