"""Every Nash equilibrium of a game of any number of players, with the steps of a proof.

The search branches on whether a strategy is played, and drops each cell that `relaxation` excludes.
Once the support is settled it bisects the cell, until each part is excluded or lies so near a root
of the support's equations that it can hold no other. Where ties defeat that, it keeps what
equilibria it can certify, and says that the list is not complete.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import log2
from typing import Any, NamedTuple

import numpy as np

from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import game_statement, long_text
from gamecert.finite.mixtures import Equilibrium, profile_json
from gamecert.finite.multiplayer.degenerate import candidates, exact_relaxation
from gamecert.finite.multiplayer.relaxation import relax
from gamecert.finite.multiplayer.roots import TOLERANCE, Payoffs, Refined, Root
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.polymatrix.game import Array
from gamecert.kernel.checkers import nash
from gamecert.kernel.checkers.normal_form import read_game
from gamecert.kernel.reading import Rejected

MAX_STEPS = 2_000_000
_SHORTEST_EDGE = 2.0**-26
_MOST_SMALL_CELLS = 3000


class Node(NamedTuple):
    """Player i's simplex is `vertices[i, :counts[i]]`. The strategies in `played` are not 0."""

    vertices: Array
    counts: Array
    played: Array


class Search:
    """Iterating over it runs the search, and gives each equilibrium once."""

    def __init__(self, game: NormalForm, prove: bool, watch: Watch) -> None:
        self.game, self.payoffs, self.prove, self.watch = game, Payoffs(game), prove, watch
        self.complete = True
        self.continuum: Equilibrium | None = None
        """An enclosure that holds infinitely many equilibria."""
        self.steps: list[list[Any]] = []
        self.roots: list[dict[str, Any]] = []
        self._point = np.zeros((len(game.shape), max(game.shape)))

    def __iter__(self) -> Iterator[Equilibrium]:
        shape, (players, width) = self.payoffs.shape, self._point.shape
        start = Node(np.tile(np.eye(width), (players, 1, 1)), shape, self._point > 0)
        order = [(i, a) for a in range(width) for i in range(players) if a < shape[i]]
        stack, done, seen = [(start, 0, 1.0)], 0.0, set()
        while stack:
            node, depth, share = stack.pop()
            self.watch.check(
                done if share > 1e-3 and done > 0 and len(self.game.table) > 99 else None
            )
            if self._excluded(node):
                done += share
            elif depth < len(order):
                children = self._branch(node, *order[depth])
                stack += [(child, depth + 1, share / len(children)) for child in children]
            else:
                done += share
                for equilibrium in self._support(node):
                    if equilibrium not in seen:
                        seen.add(equilibrium)
                        yield equilibrium

    def _excluded(self, node: Node) -> bool:
        payoffs = self.payoffs
        margin, terms = payoffs.runner(relax)(payoffs.table, payoffs.shape, *node, self._point)
        if margin and self.prove and self.complete:
            # Round the weights as coarsely as the margin allows.
            unit, top, rounded = 2 << int(log2(len(terms) / margin) + 1), max(payoffs.bits), []
            for *places, weight in terms[abs(terms[:, 4]) * unit > 0.5].tolist():
                i, vertex, old, new = map(int, places)
                whole = long_text(round(abs(weight) * unit) << top - payoffs.bits[i])
                rounded.append([i, vertex, *((old, new) if weight > 0 else (new, old)), whole])
            self._record("exclude", rounded)
        return bool(margin)

    def _branch(self, node: Node, player: int, strategy: int) -> list[Node]:
        """The strategy is played; or it is not, which is searched first."""
        self._record("play", player, strategy)
        played, count = node.played.copy(), node.counts[player]
        played[player, strategy] = True
        if count == 1:
            return [Node(node.vertices, node.counts, played)]
        vertices, counts = node.vertices.copy(), node.counts.copy()
        place = vertices[player, :count, strategy].argmax()
        vertices[player, place : count - 1] = node.vertices[player, place + 1 : count]
        counts[player] -= 1
        return [Node(node.vertices, node.counts, played), Node(vertices, counts, node.played)]

    def _support(self, whole: Node) -> Iterator[Equilibrium]:
        """Bisect the cell of one support, which is not excluded as a whole."""
        played, mark, stack, small = whole.played, len(self.steps), [whole], 0
        inside = np.arange(played.shape[1]) < whole.counts[:, None]
        edges = np.argwhere(np.triu(inside[:, :, None] & inside[:, None, :], 1))
        near: list[tuple[Array, Root, int]] = []
        while stack:
            self.watch.check()
            node = stack.pop()
            least = node.vertices.min(axis=1, where=inside[:, :, None], initial=1) if near else None
            home = next((k for lower, _, k in near if (least >= lower).all()), None)
            if home is not None:
                self._record("root", home)
                continue
            if node is not whole and self._excluded(node):
                continue
            sides = (
                node.vertices[edges[:, 0], edges[:, 1]] - node.vertices[edges[:, 0], edges[:, 2]]
            )
            lengths = (sides * sides).sum(axis=1)
            longest = lengths.max(initial=0) ** 0.5
            if not any(abs(root.point - self._point).max() < 2 * longest for _, root, _ in near):
                root = self.payoffs.newton(self._point, played, played)
                if root.failure < TOLERANCE and not any(
                    (root.point >= x).all() for x, _, _ in near
                ):
                    refined = self.payoffs.refine(root) if (root.unknown == played).all() else None
                    lower = self.payoffs.neighbourhood(root) if refined else None
                    if refined is None or lower is None:
                        break
                    if refined.is_equilibrium:
                        if not self._is_certain(root, refined):
                            break
                        yield refined.enclosure()
                    near.append((lower + played * 1e-13, root, len(self.roots)))
                    self._add_root(lower, played, refined)
                    stack.append(node)
                    continue
            small += longest < 1e-3 and not near
            if longest < _SHORTEST_EDGE or small > _MOST_SMALL_CELLS:
                break
            player, first, second = edge = edges[lengths.argmax()].tolist()
            self._record("bisect", *edge)
            for lost in (first, second):
                vertices = node.vertices.copy()
                vertices[player, lost] = (vertices[player, first] + vertices[player, second]) / 2
                stack.append(Node(vertices, node.counts, played))
        else:
            return
        del self.steps[mark:]
        yield from self._degenerate(played, self._point.copy())

    def _degenerate(self, played: Array, start: Array) -> Iterator[Equilibrium]:
        """Exclude the support exactly, or else look for an equilibrium on it, and a continuum."""
        thorough, first = self.continuum is None, []
        if thorough:
            outcome = exact_relaxation(self.payoffs, played, self.watch)
            if not isinstance(outcome, Refined):
                self._record("exclude", outcome)
                return
            first = [outcome]
        self.complete, listed = False, False
        starts = [start, *(outcome.point for outcome in first)]
        for refined in chain(candidates(self.payoffs, played, starts, thorough), first):
            if not refined.is_equilibrium or not self._holds(refined.enclosure()):
                continue
            support = refined.point > 0
            if not listed and (support == played).all():
                listed = True
                yield refined.enclosure()
            support[support.sum(axis=1) == 1] = False
            for players in (*np.eye(len(support), dtype=bool), np.ones(len(support), bool)):
                if self.continuum is None:
                    wide = refined.enclosure(support & players[:, None])
                    self.continuum = wide if self._holds(wide, continuum=True) else None
            if listed and self.continuum:
                return

    def _is_certain(self, root: Root, refined: Refined) -> bool:
        """Whether the kernel accepts it. Only ties and coincidences make that doubtful."""
        mixed = root.tied & (root.tied.sum(axis=1) > 1)[:, None]
        untied = (self.payoffs.best_replies(root) == root.tied).all()
        plain = not refined.irrational.any() or (untied and (refined.irrational == mixed).all())
        return plain or self._holds(refined.enclosure())

    def _holds(self, enclosure: Equilibrium, continuum: bool = False) -> bool:
        """Ask the kernel now, since one doubtful enclosure would sink the whole certificate."""
        with suppress(Rejected):
            _, cell = self._checker.enclosure(profile_json(enclosure))
            return self._checker.equilibrium(cell) >= continuum
        return False

    @cached_property
    def _checker(self) -> nash.Payoffs:
        return nash.Payoffs(read_game(game_statement(self.game)))

    def _add_root(self, lower: Array, played: Array, refined: Refined) -> None:
        around = [
            [long_text(Fraction(lower[i, a])) if played[i, a] else None for a in range(count)]
            for i, count in enumerate(self.game.shape)
            if self.prove
        ]
        self.roots.append(
            {"around": around, "at": self.prove and profile_json(refined.enclosure())}
        )

    def _record(self, *step: object) -> None:
        if self.prove and self.complete:
            self.steps.append(list(step))
            if len(self.steps) > MAX_STEPS:
                raise LimitReached(f"the certificate would pass the limit of {MAX_STEPS:,} steps")
