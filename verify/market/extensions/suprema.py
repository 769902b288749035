from fractions import Fraction as F
from typing import Literal

from algorithms.market.guarantees import independent_bound, symmetric_bound
from gamecert.audit.api import Certified, claim
from instances.market.unknown import Externality


def supremum(
    externality: Externality,
    buyers: int,
    alpha: F,
    wrae: Literal["best", "worst"],
    value: F,
    *,
    attained: bool,
) -> Certified:
    """The search is told the shape alone, and its certificate must prove this value."""
    from verify.market.extremal.supremum import extremal

    expected = {"externality": externality, "buyers": buyers, "sellers": 2, "alpha": str(alpha)}
    expected |= {"wrae": wrae, "supremum": str(value), "attained": attained}
    return Certified(
        extremal(externality, buyers, 2, alpha, wrae).certificate,
        lambda proved: proved == {"kind": "extremal", **expected},
    )


@claim("market.suprema.independent", source="Beyond the paper")
def independent() -> list[Certified]:
    r"""The worst equilibrium attains Theorem 2's bound, and the best only approaches it.

    Over all independent markets of 3 buyers and two sellers at $\alpha = 1/3$, both WRaEs have the
    supremum $n(1 - \alpha) = 2$. Only the worst attains it.
    """
    alpha = F(1, 3)
    bound = independent_bound(3, alpha)
    return [
        supremum("independent", 3, alpha, "worst", bound, attained=True),
        supremum("independent", 3, alpha, "best", bound, attained=False),
    ]


@claim("market.suprema.symmetric", source="Beyond the paper")
def symmetric() -> list[Certified]:
    """With symmetric losses the suprema are n and n/2.

    Over all symmetric markets of 3 buyers and two sellers, without a transaction cost, the worst
    WRaE attains 3. The best has the supremum 3/2, and never attains it.
    """
    return [
        supremum("symmetric", 3, F(0), "worst", F(3), attained=True),
        supremum("symmetric", 3, F(0), "best", symmetric_bound(3), attained=False),
    ]


@claim("market.suprema.joint", source="Beyond the paper")
def joint() -> list[Certified]:
    r"""From α = 1/2 to α = 49/100 the best equilibrium's guarantee falls to the worst's.

    Over the joint markets of 2 buyers and two sellers that have a pure equilibrium, the best WRaE
    has the supremum 1 at $\alpha = 1/2$, and 2 at $\alpha = 49/100$. The worst WRaE has 2 there
    too.
    """
    near = F(49, 100)
    return [
        supremum("joint", 2, F(1, 2), "best", symmetric_bound(2), attained=False),
        supremum("joint", 2, near, "best", F(2), attained=False),
        supremum("joint", 2, near, "worst", F(2), attained=True),
    ]
