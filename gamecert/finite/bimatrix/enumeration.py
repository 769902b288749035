"""Every extreme equilibrium of a two-player game, exactly, degenerate games included.

At an equilibrium each strategy is unplayed or a best reply. The search branches on which, one
strategy at a time, and drops a branch as soon as either player has no mixed strategy left (Audet,
Hansen, Jaumard and Savard, "Enumeration of all extreme equilibria of bimatrix games"). Once every
strategy is settled, any pair of vertices of the two remaining faces is an extreme equilibrium.

The first player's strategies are labelled from 0, and the second's follow on.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd, inf
from operator import mul, truediv
from typing import Any, NamedTuple, cast

from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.bimatrix.face import Face, Identity, distances, polyhedron, restrict, tighten
from gamecert.finite.bimatrix.vertices import Vertex, vertices
from gamecert.finite.mixtures import Mixture
from gamecert.finite.normal_form import NormalForm, whole_numbers

MAX_PROFILES = 2**14
MAX_STRATEGIES = 2048
MAX_EQUILIBRIA = 200_000

_FEW_VALUES = 4
_FEW_VERTICES = 400
_SMALL_GAME = 8
"""Up to this many strategies for a player, searching is quicker than loading NumPy."""


@dataclass(frozen=True)
class Enumeration:
    """The extreme equilibria in lexicographic order, and their connected components.

    `steps` is the search tree in preorder, as certificates have it, if it was asked for.
    """

    equilibria: tuple[tuple[Mixture, Mixture], ...]
    components: tuple[tuple[int, ...], ...]
    steps: list[list[Any]]


def extreme_equilibria(
    game: NormalForm, *, prove: bool = False, watch: Watch | None = None
) -> Enumeration:
    search = _Search(game, prove, watch or Watch())
    if game.is_constant_sum and min(game.shape) > _SMALL_GAME:
        from gamecert.finite.bimatrix.one import matrix, minimax

        optimal = minimax(matrix(game, 0), search.watch)
        search.run_from(optimal)
    else:
        optimal = None
        if prove or not search.pair_all_vertices():
            search.run()
    ranks, mixtures, chance = [], [], cache(Fraction)
    for player in (0, 1):
        units = [unit for _, unit in search.opponents[player]]
        found = {tuple(map(mul, v, units)): v for v in {pair[player] for pair in search.pairs}}
        order = _lexicographic(found.keys())
        ranks.append({found[vertex]: rank for rank, vertex in enumerate(order)})
        totals = zip(order, map(sum, order), strict=True)
        mixtures.append([tuple(chance(w, total) for w in vertex) for vertex, total in totals])
    edges = sorted((ranks[0][x], ranks[1][y]) for x, y in search.pairs)
    equilibria = tuple((mixtures[0][x], mixtures[1][y]) for x, y in edges)
    if optimal and prove:
        search.steps.insert(0, ["exchange", equilibria.index(optimal)])
    return Enumeration(equilibria, _components(edges), search.steps)


def check_bimatrix(shape: Sequence[int]) -> None:
    """Refuse a game whose mixed equilibria cannot be listed."""
    if shape[0] * shape[1] > MAX_PROFILES or sum(shape) > MAX_STRATEGIES:
        raise LimitReached(
            f"mixed equilibria are listed for at most {MAX_PROFILES:,} profiles "
            f"and {MAX_STRATEGIES:,} strategies"
        )


class _Side(NamedTuple):
    """A player's face. Labels in `positive` are not zero: an earlier branch had that case."""

    face: Face
    distances: dict[int, float]
    positive: frozenset[int]


class _Branch(NamedTuple):
    """The label is zero for the player. `share` is this branch's part of the whole search."""

    sides: list[_Side]
    player: int
    label: int
    share: float


class _Search:
    def __init__(self, game: NormalForm, prove: bool, watch: Watch) -> None:
        rows, columns = game.shape
        self.labels = range(rows), range(rows, rows + columns)
        first, second = game.payoffs(0), game.payoffs(1)
        # Each strategy is counted in a unit of its own, which keeps unrelated denominators apart.
        self.opponents = (
            [whole_numbers(second[i * columns : (i + 1) * columns]) for i in range(rows)],
            [whole_numbers(first[j::columns]) for j in range(columns)],
        )
        self.values = max(len(set(game.entries(player))) for player in (0, 1))
        self.prove, self.watch = prove, watch
        self.pairs: set[tuple[Vertex, Vertex]] = set()
        self.steps: list[list[Any]] = []
        self.corners: dict[tuple[int, frozenset[int]], dict[int, Vertex]] = {}

    def pair_all_vertices(self) -> bool:
        """Where that is likely to be quicker than a search."""
        rows, columns = map(len, self.labels)
        if self.values > _FEW_VALUES or min(rows, columns) <= _SMALL_GAME or rows + columns > 28:
            return False
        from gamecert.finite.bimatrix.tied import vertex_pairs

        self.pairs.update(
            vertex_pairs([[row for row, _ in own] for own in self.opponents], self.watch)
        )
        return bool(self.pairs)

    def run_from(self, optimal: tuple[Mixture, Mixture]) -> None:
        """In a constant-sum game, what is positive for one optimal strategy is zero for all of
        the opponent's. If that settles every label, there is no other equilibrium.
        """
        corners, positive = [], []
        for player, mixture in enumerate(optimal):
            rows, units = zip(*self.opponents[player], strict=True)
            weights = whole_numbers(map(truediv, mixture, units))[0]
            earnings = [sum(map(mul, weights, column)) for column in zip(*rows, strict=True)]
            regrets = [max(earnings) - payoff for payoff in earnings]
            values = weights + regrets if player == 0 else regrets + weights
            corners.append(tuple(weights))
            positive.append([label for label, value in enumerate(values) if value])
        if sum(map(len, positive)) == len(values):
            self.pairs.add((corners[0], corners[1]))
            self.record("listed")
        else:
            self.run((positive[1], positive[0]))

    def run(self, zeros: tuple[Sequence[int], Sequence[int]] = ((), ())) -> None:
        sides = []
        for player, (own, other) in enumerate((self.labels, self.labels[::-1])):
            face = polyhedron([row for row, _ in self.opponents[player]], own, other, self.prove)
            for label in zeros[player]:
                self.watch.check()
                face = cast(Face, restrict(face, label))
            sides.append(self.side(player, face, frozenset()))
        # Ties merge vertices, often into so few that matching them all beats any search.
        if self.values <= min(map(len, self.labels)) and self.match(sides, _FEW_VERTICES):
            return
        stack, done = self.split(sides, 1.0), 0.0
        while stack:
            self.watch.check(done)
            branch = stack.pop()
            branches = self.enter(branch)
            stack += branches
            done += 0 if branches else branch.share

    def enter(self, branch: _Branch) -> list[_Branch]:
        sides, player = branch.sides.copy(), branch.player
        face = restrict(sides[player].face, branch.label)
        if isinstance(face, Face):
            sides[player] = side = self.side(player, face, sides[player].positive)
            if side.positive <= side.distances.keys():
                return self.split(sides, branch.share)
        else:
            self.exclude(player, face)
        self.record("empty", player)
        return []

    def side(self, player: int, face: Face, positive: frozenset[int]) -> _Side:
        face, reasons = tighten(face)
        for reason in reasons:
            self.exclude(player, reason)
        return _Side(face, distances(face), positive)

    def split(self, sides: list[_Side], share: float) -> list[_Branch]:
        """Branch on the strategy that is furthest from being settled either way."""
        first, second = sides[0].distances, sides[1].distances
        scores = [(first[label] + second[label], label) for label in first if label in second]
        if not scores:
            self.match(sides, inf)
            return []
        label = max(scores)[1]
        player = int(second[label] > first[label])
        self.record("split", player, label)
        others, (face, far, positive) = sides.copy(), sides[player]
        others[player] = _Side(face, far, positive | {label})
        return [
            _Branch(others, 1 - player, label, share / 2),
            _Branch(sides, player, label, share / 2),
        ]

    def match(self, sides: list[_Side], most: float) -> bool:
        """Pair off the two faces' vertices, unless there are more than `most`."""
        found = []
        for player, (face, variables, _) in enumerate(sides):
            key = player, frozenset(variables)
            corners = self.corners.get(key) or vertices(
                face, self.labels[player], self.watch.check, most
            )
            if corners is None:
                return False
            found.append(self.corners.setdefault(key, corners))
        for positive, x in found[0].items():
            self.pairs.update([(x, y) for other, y in found[1].items() if not positive & other])
            if len(self.pairs) > MAX_EQUILIBRIA:
                raise LimitReached(f"the game has more than {MAX_EQUILIBRIA:,} extreme equilibria")
        self.record("listed")
        return True

    def exclude(self, player: int, reason: Identity) -> None:
        if self.prove:
            weights = [reason.get(label, 0) for label in self.labels[1 - player]]
            divisor = gcd(*weights) or 1
            self.record("exclude", player, [weight // divisor for weight in weights])

    def record(self, *step: object) -> None:
        if self.prove:
            self.steps.append(list(step))


def _lexicographic(strategies: Collection[Vertex]) -> list[Vertex]:
    """Probabilities with denominators up to d differ by 1/d² or more, so whole keys order them."""
    scale = max(map(sum, strategies)) ** 2

    def key(vertex: Vertex) -> list[int]:
        total = sum(vertex)
        return [weight * scale // total for weight in vertex]

    return sorted(strategies, key=key)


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
