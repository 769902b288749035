"""A cell gives each player a simplex of mixed strategies. The search cuts cells in two."""

from typing import NamedTuple

from gamecert.finite.polymatrix.game import Array


class Cell(NamedTuple):
    """Player i's simplex is `vertices[i, :counts[i]]`. The strategies in `played` are not 0."""

    vertices: Array
    counts: Array
    played: Array

    def branches(self, player: int, strategy: int) -> list["Cell"]:
        """The strategy is played; or it is not, if the player has another."""
        played, count = self.played.copy(), self.counts[player]
        played[player, strategy] = True
        if count == 1:
            return [Cell(self.vertices, self.counts, played)]
        vertices, counts = self.vertices.copy(), self.counts.copy()
        place = vertices[player, :count, strategy].argmax()
        vertices[player, place : count - 1] = self.vertices[player, place + 1 : count]
        counts[player] -= 1
        return [Cell(self.vertices, self.counts, played), Cell(vertices, counts, self.played)]

    def halves(self, player: int, first: int, second: int) -> list["Cell"]:
        """Cut at the middle of an edge. The second half keeps the first vertex."""
        one, other = self.vertices.copy(), self.vertices.copy()
        one[player, first] = other[player, second] = (one[player, first] + one[player, second]) / 2
        return [Cell(one, self.counts, self.played), Cell(other, self.counts, self.played)]


def measure(
    vertices: Array, counts: Array, lower: Array
) -> tuple[int, bool, float, tuple[int, int, int]]:
    """Where a cell lies among some neighbourhoods, each given by its `lower` probabilities.

    Returns one that holds the cell, or −1; whether any is near; and the longest edge's length, and
    its player and ends.
    """
    longest, edge = 0.0, (0, 0, 0)
    for player in range(len(counts)):
        for first in range(counts[player]):
            for second in range(first):
                length = 0.0
                for a in range(vertices.shape[2]):
                    length += (vertices[player, first, a] - vertices[player, second, a]) ** 2
                if length > longest:
                    longest, edge = length, (player, first, second)
    home, near, longest = -1, False, longest**0.5
    for k in range(len(lower)):
        outside = 0.0
        for player in range(len(counts)):
            for vertex in range(counts[player]):
                for a in range(vertices.shape[2]):
                    outside = max(outside, lower[k, player, a] - vertices[player, vertex, a])
        home, near = k if outside == 0 else home, near or outside < 2 * longest
    return home, near, longest, edge
