"""One player's best-response polyhedron in a two-player game.

Strategies are labelled from 0, the first player's and then the second's. A mixed strategy gives
each label a non-negative value: an own strategy its probability, and an opponent's strategy its
regret, which is how far it falls short of a best reply. A set of labels is an integer's bits.
"""

from collections.abc import Iterable
from math import gcd
from operator import mul

from gamecert.kernel.reading import Rejected, require

MAX_RAYS = 3000


class TooManyVertices(Rejected):
    """The kernel gave up on listing the vertices of a face."""


def bits(labels: Iterable[int]) -> int:
    return sum(1 << label for label in labels)


class Polyhedron:
    """`rival[j][i]` is what the opponent's j-th strategy earns against the player's i-th."""

    def __init__(self, own: range, other: range, rival: list[list[int]]) -> None:
        least = min(map(min, rival))
        self.own, self.other = own, other
        self.rival = [[payoff - least for payoff in row] for row in rival]

    def vertex(self, weights: list[int]) -> int:
        """The zeros of the strategy with these proportions. They must fix it, as a vertex's do."""
        earns = [sum(map(mul, row, weights)) for row in self.rival]
        best = max(earns)
        replies = [j for j, payoff in enumerate(earns) if payoff == best]
        support = [i for i, weight in enumerate(weights) if weight]
        # The replies earn alike. That must leave the proportions one line of solutions.
        first, *rest = (self.rival[j] for j in replies)
        rank = _rank([[row[i] - first[i] for i in support] for row in rest])
        require(rank == len(support) - 1, "a listed strategy is not extreme")
        return (
            bits(self.own)
            - bits(self.own[i] for i in support)
            + bits(self.other[j] for j in replies)
        )

    def exclude(self, zeros: int, weights: list[int]) -> int:
        """Weights w that add up to 0 give Σ w·regret + Σ (w·rival)·probability = 0.

        If no term is negative, each label with a positive coefficient is zero too.
        """
        require(sum(weights) == 0, "the weights do not add up to 0")
        terms = list(zip(self.other, weights, strict=True))
        columns = zip(self.own, zip(*self.rival, strict=True), strict=True)
        terms += [(i, sum(map(mul, weights, column))) for i, column in columns]
        require(all(c >= 0 or zeros >> label & 1 for label, c in terms), "a term may be negative")
        return zeros | bits(label for label, coefficient in terms if coefficient)

    def vertices(self, zeros: int) -> list[int]:
        """The zeros of every vertex at which these labels are zero, by double description.

        The cone of (proportions, level) ≥ 0 is cut by one regret, level − payoff, after another.
        A ray is the bits of its positive values so far, and all its regrets.
        """
        level = 1 << len(self.own) + len(self.other)
        rays = [(level, [1] * len(self.other))]
        for i, label in enumerate(self.own):
            if not zeros >> label & 1:
                rays.append((1 << label, [-row[i] for row in self.rival]))
        order = sorted(enumerate(self.other), key=lambda cut: not zeros >> cut[1] & 1)
        for cuts, (j, label) in enumerate(order):
            kept = [ray for ray in rays if ray[1][j] == 0]
            above, below = ([ray for ray in rays if side * ray[1][j] > 0] for side in (1, -1))
            signs = [positive for positive, _ in rays]
            for high, first in above:
                for low, second in below:
                    # Two rays are adjacent if no third one is zero wherever both are.
                    both = high | low
                    if both.bit_count() <= cuts + 2 and [s | both for s in signs].count(both) == 2:
                        mix = [
                            first[j] * b - second[j] * a for a, b in zip(first, second, strict=True)
                        ]
                        divisor = gcd(*mix) or 1
                        kept.append((both, [regret // divisor for regret in mix]))
                if len(kept) > MAX_RAYS:
                    raise TooManyVertices(f"a face needs more than {MAX_RAYS} rays")
            rays = kept if zeros >> label & 1 else kept + [(s | 1 << label, r) for s, r in above]
        return [level - 1 & ~positive for positive, _ in rays if positive & bits(self.own)]


def _rank(rows: list[list[int]]) -> int:
    """By Bareiss's elimination, in which every division is exact."""
    rank, scale = 0, 1
    while rows and rows[0]:
        top = next((row for row in rows if row[0]), None)
        if top is None:
            rows = [row[1:] for row in rows]
            continue
        rows = [
            [(a * top[0] - row[0] * b) // scale for a, b in zip(row[1:], top[1:], strict=True)]
            for row in rows
            if row is not top
        ]
        rank, scale = rank + 1, top[0]
    return rank
