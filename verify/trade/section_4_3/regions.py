"""The regions of the price triangle as §4.3 prints them, and a round's regret in them."""

from fractions import Fraction as F

from algorithms.trade.distribution import expected_gft
from algorithms.trade.hindsight import alpha_regret
from gamecert.audit.api import Formula, Real, all_of, any_of, unit
from gamecert.core.formula import Scalar
from instances.trade.eight_point import eight_point

BEST = {1: F(1, 4), -1: F(3, 4)}
"""The paper's p₁ and p₂, by the sign of the perturbation under which each is best."""

PRINTED = {
    "E1": ["[0,1/6) [0,1/4]"],
    "E2": ["[3/4,1] (5/6,1]"],
    "E": ["[1/4,1/2) (1/3,1/2]", "[1/2,2/3) (1/2,3/4]"],
    "G1": ["[1/6,1/4) [1/6,1/4]"],
    "G2": ["[3/4,5/6] (3/4,5/6]"],
    "G": ["[1/4,1/3] (1/4,1/3]", "[2/3,3/4) [2/3,3/4]"],
    "p0": ["[1/2,1/2] [1/2,1/2]"],
    "p1": ["[1/4,1/4] [1/4,1/4]"],
    "p2": ["[3/4,3/4] [3/4,3/4]"],
    "X": ["[0,1/6) [0,1]", "[1/6,1] (5/6,1]"],
    "X2": ["[0,1/6) (1/4,5/6]"],
}
"""Each region is a union of rectangles: an interval for p, then one for q."""

CANDIDATE = {1: "G1", -1: "G2"}
FORBIDDEN = ("p0", "p1", "p2")


def inside(p: Real, q: Real, *names: str) -> Formula:
    """(p, q) lies in one of these regions, which the paper cuts down to p ≤ q."""
    rectangles = [rectangle.split() for name in names for rectangle in PRINTED[name]]
    return (p <= q) & any_of(_within(p, across) & _within(q, up) for across, up in rectangles)


def _within(x: Real, interval: str) -> Formula:
    low, high = map(F, interval[1:-1].split(","))
    return (x >= low if interval[0] == "[" else x > low) & (
        x <= high if interval[-1] == "]" else x < high
    )


def legal(p: Real, q: Real) -> Formula:
    return unit(p, q) & (p <= q)


def allowed(p: Real, q: Real) -> Formula:
    """Lemma 4's learner may post these prices."""
    return legal(p, q) & ~inside(p, q, *FORBIDDEN)


def small(eps: Real) -> Formula:
    return all_of([eps > 0, eps < F(1, 12)])


def regret(sign: int, eps: Scalar, p: Real, q: Real) -> Real:
    """A round's expected 2-regret against p₁ under +ε, or against p₂ under −ε."""
    distribution, best = eight_point(sign * eps), BEST[sign]
    gains = expected_gft(distribution, best, best), expected_gft(distribution, p, q)
    value: Real = alpha_regret(*gains, 2)
    return value
