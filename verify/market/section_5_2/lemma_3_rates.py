"""How far Lemma 3 holds where k is not a power of two."""

import math
from fractions import Fraction as F
from itertools import pairwise

from gamecert.audit.api import (
    Assumption,
    ForAll,
    Formula,
    between,
    claim,
    exact,
    ln,
    theorem,
)
from verify.market.assumptions import Coding
from verify.market.section_5_2.lemma_3 import entropy

SOURCE = "Lemma 3"

# Ends of shells, in thousandths of k. They are closest where the rate is nearest to its limit.
INNER = (200, 294, 334, 353, 363, 368)
MIDDLE = (368, 386, 399, 409, 417, 425, 433, 442, 455, 480)
OUTER = (480, 500)


def rate_below(limit: F, low: int, high: int) -> Formula:
    """Between two ends, some radius e is below Johnson's and leaves at most this rate."""
    e = F(math.floor(10**5 * (1 - math.sqrt(1 - low / 3000)) / 2), 10**5)  # a guess
    johnson = 2 * exact(e) * (1 - e) < F(low, 6000)
    return johnson & (entropy(F(high, 1000)) - entropy(e) < limit * ln(2))


@claim("market.lemma3.rates", source=SOURCE)
def rates() -> list[ForAll]:
    r"""The Elias rate of a shell that ends at wk.

    For $0.2 \le w \le 1/2$, some $e < 0.045$ has $2e(1 - e) < w/6$ and $H(w) - H(e) < 0.76$. If
    $w \le 0.368$ or $w \ge 0.48$, then 0.7499 can replace 0.76. Also $H(0.2) < 0.7499$.

    Both conditions are monotone in $w$, so one $e$ serves between two points of a grid.
    """
    limit = F("0.7499")
    grids = (limit, INNER), (F("0.76"), MIDDLE), (limit, OUTER)
    return [
        ForAll(then=entropy(F(1, 5)) < limit * ln(2), but_not=rate_below(F("0.756"), 427, 428)),
        *(ForAll(then=rate_below(rate, *ends)) for rate, grid in grids for ends in pairwise(grid)),
    ]


@theorem(
    "market.lemma3.most",
    source=SOURCE,
    steps=["market.lemma3.rates", "market.lemma3.outer-shells"],
    assumes=[Coding.JOHNSON, Coding.ELIAS, Assumption.BINOMIAL_BOUNDS, Assumption.ASYMPTOTICS],
)
def most() -> None:
    r"""Lemma 3 holds for most k, and with the exponent 0.76 for every k.

    For every $k$, the packings of the shells total $O(2^{0.76k})$. They total $O(2^{3k/4})$
    unless $1.04 < k/2^m < 1.36$ for some whole $m$.

    Let a shell end at $2r = wk$. If $w \ge 1/2$, the Elias bound on the whole cube gives the
    exponent 0.743, and if $w \le 0.2$ the shell has no more points than is allowed. Otherwise take
    the step's $e$, and the centres on one sphere, of radius $\ell \in [r, 2r]$.

    For some $v$, flipping $\lfloor ev \rfloor$ of a word's $v$ ones and $\lfloor e(k - v) \rfloor$
    of its zeros leaves $\ell$ ones, since that count moves by at most 1 as $v$ does. Up to a
    polynomial factor, this reaches $2^{kH(e)}$ points of the sphere, all equally far from the word
    and within $ek$ of it. Centres are $wk/6 - 1$ apart, so by Johnson's bound $O(1)$ of those
    points are centres. Average over the words with $v$ ones: up to a polynomial factor, the sphere
    has at most $2^{k(H(w) - H(e))}$ centres. The step's inequalities are strict, so they absorb
    that factor and the numbers of spheres and shells.

    A shell has $0.368 < w < 0.48$ only if $k/(4r)$ lies between 1.04 and 1.36.
    """


@claim("market.lemma3.printed-route", source=SOURCE)
def printed_route() -> ForAll:
    r"""At r = 3k/14, Equation 14's bound has the exponent 0.7666.

    $H(3/7) - \frac{9}{28} H(1/18) - \frac{19}{28} H(1/38)$ lies between 0.7665 and 0.7667.
    """
    nats = entropy(F(3, 7)) - F(9, 28) * entropy(F(1, 18)) - F(19, 28) * entropy(F(1, 38))
    return ForAll(then=between(F("0.7665"), nats / ln(2), F("0.7667")))
