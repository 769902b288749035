"""Every extreme equilibrium of a two-player game, exactly, degenerate games included.

At an equilibrium each strategy is unplayed or a best reply. The search branches on which, one
strategy at a time, and drops a branch as soon as either player has no mixed strategy left (Audet,
Hansen, Jaumard and Savard, "Enumeration of all extreme equilibria of bimatrix games"). Once every
strategy is settled, any pair of vertices of the two remaining faces is an extreme equilibrium.

The first player's strategies are labelled from 0, and the second's follow on.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb, gcd, lcm
from typing import NamedTuple, TypeAlias

from algorithms.errors import InputError, LimitReached
from algorithms.games.mixed_face import (
    Face,
    Identity,
    distances,
    restrict,
    tighten,
    vertices,
    whole,
)
from algorithms.games.normal_form import NormalForm, whole_numbers
from algorithms.games.watch import Watch

MAX_PROFILES = 2**14
MAX_EQUILIBRIA = 200_000

Mixture: TypeAlias = tuple[Fraction, ...]
_Vertex: TypeAlias = tuple[int, ...]


class Exclusion(NamedTuple):
    """Weights, adding up to 0, on the opponent's strategies. They force variables to zero."""

    player: int
    weights: list[int]


Step: TypeAlias = int | Exclusion | None
"""A label to branch on, an exclusion, or None where every strategy is settled."""


@dataclass(frozen=True)
class Enumeration:
    """The extreme equilibria in lexicographic order, and their connected components.

    `steps` is the search tree in preorder, if it was asked for. Trying every basis of one of its
    last faces takes at most `bases` tries.
    """

    equilibria: tuple[tuple[Mixture, Mixture], ...]
    components: tuple[tuple[int, ...], ...]
    steps: list[Step]
    bases: int


def extreme_equilibria(
    game: NormalForm, *, prove: bool = False, watch: Watch | None = None
) -> Enumeration:
    check_bimatrix(game.shape)
    search = _Search(game, prove, watch or Watch())
    search.run()
    ranks, mixtures = [], []
    for player in (0, 1):
        exact = {vertex: _mixture(vertex) for vertex in {pair[player] for pair in search.pairs}}
        order = sorted(exact, key=exact.__getitem__)
        ranks.append({vertex: rank for rank, vertex in enumerate(order)})
        mixtures.append([exact[vertex] for vertex in order])
    edges = sorted((ranks[0][x], ranks[1][y]) for x, y in search.pairs)
    equilibria = tuple((mixtures[0][x], mixtures[1][y]) for x, y in edges)
    return Enumeration(equilibria, _components(edges), search.steps, search.bases)


def check_bimatrix(shape: tuple[int, ...]) -> None:
    """Refuse a game whose mixed equilibria cannot be listed."""
    if len(shape) != 2:
        raise InputError(
            f"mixed equilibria are listed for two players only, and this game has {len(shape)}"
        )
    if shape[0] * shape[1] > MAX_PROFILES:
        raise LimitReached(f"mixed equilibria are listed for at most {MAX_PROFILES:,} profiles")


def expected_utilities(game: NormalForm, x: Mixture, y: Mixture) -> tuple[Fraction, Fraction]:
    """What the two players expect when they mix independently."""
    rows, columns = ([(s, p) for s, p in enumerate(whole_numbers(z)) if p] for z in (x, y))
    total = lcm(*(p.denominator for p in x)) * lcm(*(p.denominator for p in y))
    first, second = (
        game.exact_sum(player, [(i * len(y) + j, p * q) for i, p in rows for j, q in columns])
        for player in (0, 1)
    )
    return first / total, second / total


class _Side(NamedTuple):
    face: Face
    distances: dict[int, float]


class _Search:
    def __init__(self, game: NormalForm, prove: bool, watch: Watch) -> None:
        rows, columns = game.shape
        self.labels = range(rows), range(rows, rows + columns)
        first, second = (whole_numbers(game.payoffs(player)) for player in (0, 1))
        self.rivals = (
            [second[i * columns : (i + 1) * columns] for i in range(rows)],
            [first[j::columns] for j in range(columns)],
        )
        self.prove, self.watch = prove, watch
        self.pairs: set[tuple[_Vertex, _Vertex]] = set()
        self.steps: list[Step] = []
        self.bases = 1
        self.corners: dict[tuple[int, frozenset[int]], set[_Vertex]] = {}

    def run(self) -> None:
        sides = [
            self.side(k, whole(self.rivals[k], self.labels[k], self.labels[1 - k], self.prove))
            for k in (0, 1)
        ]
        stack, done = self.branches(sides, 1.0), 0.0
        while stack:
            self.watch.check(done)
            sides, player, label, share = stack.pop()
            face = restrict(sides[player].face, label)
            if isinstance(face, Face):
                sides = sides.copy()
                sides[player] = self.side(player, face)
                branches = self.branches(sides, share)
            else:
                self.exclude(player, face)
                branches = []
            stack += branches
            done += 0 if branches else share

    def side(self, player: int, face: Face) -> _Side:
        face, reasons = tighten(face)
        for reason in reasons:
            self.exclude(player, reason)
        return _Side(face, distances(face))

    def branches(
        self, sides: list[_Side], share: float
    ) -> list[tuple[list[_Side], int, int, float]]:
        """Branch on the strategy that is furthest from being settled either way."""
        first, second = sides[0].distances, sides[1].distances
        scores = [(first[label] + second[label], label) for label in first if label in second]
        label = max(scores)[1] if scores else None
        if self.prove:
            self.steps.append(label)
        if label is not None:
            return [(sides, player, label, share / 2) for player in (1, 0)]
        for pair in product(self.vertices(0, sides[0].face), self.vertices(1, sides[1].face)):
            self.pairs.add(pair)
            if len(self.pairs) > MAX_EQUILIBRIA:
                raise LimitReached(f"the game has more than {MAX_EQUILIBRIA:,} extreme equilibria")
        return []

    def vertices(self, player: int, face: Face) -> set[_Vertex]:
        key = player, frozenset(face.basic + face.free)
        if key not in self.corners:
            self.bases = max(self.bases, comb(len(key[1]), len(face.free)))
            self.corners[key] = vertices(face, self.labels[player], self.watch.check)
        return self.corners[key]

    def exclude(self, player: int, reason: Identity) -> None:
        if self.prove:
            weights = [reason.get(label, 0) for label in self.labels[1 - player]]
            divisor = gcd(*weights) or 1
            self.steps.append(Exclusion(player, [weight // divisor for weight in weights]))


def _mixture(vertex: _Vertex) -> Mixture:
    total = sum(vertex)
    values = {weight: Fraction(weight, total) for weight in set(vertex)}
    return tuple(values[weight] for weight in vertex)


def _components(edges: list[tuple[int, int]]) -> tuple[tuple[int, ...], ...]:
    """Two equilibria that share a strategy are joined by a segment of equilibria."""
    touching: dict[tuple[int, int], list[int]] = {}
    for number, edge in enumerate(edges):
        for end in enumerate(edge):
            touching.setdefault(end, []).append(number)
    components = []
    for number, edge in enumerate(edges):
        if (0, edge[0]) in touching:
            members, stack = {number}, [number]
            while stack:
                for end in enumerate(edges[stack.pop()]):
                    fresh = set(touching.pop(end, ())) - members
                    members |= fresh
                    stack += fresh
            components.append(tuple(sorted(members)))
    return tuple(components)
