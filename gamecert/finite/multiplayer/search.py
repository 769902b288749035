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
from itertools import chain, count
from math import log2
from typing import Any

import numpy as np

from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import game_statement, long_text
from gamecert.finite.mixtures import Equilibrium, profile_json
from gamecert.finite.multiplayer.cells import Cell, measure
from gamecert.finite.multiplayer.degenerate import candidates, exact_relaxation
from gamecert.finite.multiplayer.relaxation import relax
from gamecert.finite.multiplayer.roots import TOLERANCE, Payoffs, Refined, Root
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.polymatrix.game import Array
from gamecert.kernel.checkers import nash
from gamecert.kernel.checkers.normal_form import read_game
from gamecert.kernel.reading import Rejected

MAX_STEPS = 2_000_000
_SMALL_EDGE, _SHORTEST_EDGE = 2.0**-10, 2.0**-26
_MOST_SMALL_CELLS = 3000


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
        start = Cell(np.tile(np.eye(width), (players, 1, 1)), shape, self._point > 0)
        order = [(i, a) for a in range(width) for i in range(players) if a < shape[i]]
        stack, done, seen = [(start, 0, 1.0)], 0.0, set[Equilibrium]()
        for visits in count(1):
            if not stack:
                return
            cell, depth, share = stack.pop()
            self.watch.check(done if visits % 256 == 0 else None)
            if self._excluded(cell):
                done += share
                continue
            for place in range(depth, len(order)):
                self._record("play", *order[place])
                cell, *unplayed = cell.branches(*order[place])
                if unplayed:  # Otherwise it was the player's last strategy, and nothing is new.
                    stack += [(child, place + 1, share / 2) for child in (cell, *unplayed)]
                    break
            else:
                done += share
                for equilibrium in self._support(cell):
                    known = len(seen)
                    seen.add(equilibrium)  # Fractions are slow to hash, so it is done once.
                    if len(seen) > known:
                        yield equilibrium

    def _excluded(self, cell: Cell) -> bool:
        payoffs = self.payoffs
        margin, terms = payoffs.runner(relax)(payoffs.table, payoffs.shape, *cell, self._point)
        if margin and self.prove and self.complete:
            # Round the weights as coarsely as the margin allows.
            unit, top, rounded = 2 << int(log2(len(terms) / margin) + 1), max(payoffs.bits), []
            for *places, weight in terms[abs(terms[:, 4]) * unit > 0.5].tolist():
                i, vertex, old, new = map(int, places)
                whole = long_text(round(abs(weight) * unit) << top - payoffs.bits[i])
                rounded.append([i, vertex, *((old, new) if weight > 0 else (new, old)), whole])
            self._record("exclude", rounded)
        return bool(margin)

    def _support(self, whole: Cell) -> Iterator[Equilibrium]:
        """Bisect the cell of one support, which is not excluded as a whole."""
        played, mark, stack, small = whole.played, len(self.steps), [whole], 0
        lower, first_root = np.empty((0, *played.shape)), len(self.roots)
        while stack:
            self.watch.check()
            cell = stack.pop()
            home, near, length, edge = self.payoffs.runner(measure)(*cell[:2], lower)
            if home >= 0:
                self._record("root", first_root + home)
                continue
            if cell is not whole and self._excluded(cell):
                continue
            # Linear equations are solved at once. Close to one root there may be another.
            if cell is whole or length < (_SMALL_EDGE if near else 0.5):
                root = self.payoffs.newton(self._point, played, played)
                if root.failure < TOLERANCE and not (root.point >= lower).all(axis=(1, 2)).any():
                    if not (isolated := self._isolate(root)):
                        break
                    refined, least = isolated
                    if refined.is_equilibrium:
                        yield refined.enclosure()
                    lower = np.append(lower, [least + played * 1e-13], axis=0)
                    stack.append(cell)
                    continue
            small += length < _SMALL_EDGE and not near
            if length < _SHORTEST_EDGE or small > _MOST_SMALL_CELLS:
                break
            self._record("bisect", *edge)
            stack += cell.halves(*edge)
        else:
            return
        del self.steps[mark:]
        yield from self._degenerate(played, self._point.copy())

    def _isolate(self, root: Root) -> tuple[Refined, Array] | None:
        """A regular root to many digits, and a neighbourhood that holds no other."""
        refined = self.payoffs.refine(root) if (root.unknown == root.tied).all() else None
        lower = self.payoffs.neighbourhood(root) if refined else None
        if refined is None or lower is None:
            return None
        if refined.is_equilibrium and refined.irrational.any():
            # Only a tie or a rational coordinate can keep the kernel from accepting it.
            mixed = root.tied & (root.tied.sum(axis=1) > 1)[:, None]
            plain = (self.payoffs.best_replies(root) == root.tied) & (refined.irrational == mixed)
            if not (plain.all() or self._holds(refined.enclosure())):
                return None
        if self.prove:
            around = [
                [long_text(Fraction(lower[i, a])) if root.tied[i, a] else None for a in range(size)]
                for i, size in enumerate(self.game.shape)
            ]
            self.roots.append({"around": around, "at": profile_json(refined.enclosure())})
        return refined, lower

    def _degenerate(self, played: Array, start: Array) -> Iterator[Equilibrium]:
        """Exclude the support exactly, or else look for an equilibrium on it, and a continuum."""
        thorough, first = self.continuum is None, []
        if thorough:
            outcome = exact_relaxation(self.payoffs, played, self.watch)
            if not isinstance(outcome, Refined):
                self._record("exclude", outcome)
                return
            first = [outcome]
        listed = None
        starts = [start, *(outcome.point for outcome in first)]
        for refined in chain(candidates(self.payoffs, played, starts, thorough), first):
            if not refined.is_equilibrium or not self._holds(refined.enclosure()):
                continue
            support = refined.point > 0
            if not listed and (support == played).all():
                listed = refined
                yield refined.enclosure()
            support[support.sum(axis=1) == 1] = False
            for players in (*np.eye(len(support), dtype=bool), np.ones(len(support), bool)):
                if self.continuum is None:
                    wide = refined.enclosure(support & players[:, None])
                    self.continuum = wide if self._holds(wide, continuum=True) else None
            if listed and self.continuum:
                break
        if not (
            self.complete and listed and not self.continuum and self._is_unique(listed, played)
        ):
            self.complete = False

    def _is_unique(self, found: Refined, played: Array) -> bool:
        """Unplayed strategies that tie can hold an equilibrium in place, where it is then alone."""
        ties = {
            (player, a)
            for player, payoffs in enumerate(self.payoffs.earnings(found.values))
            for a, payoff in enumerate(payoffs)
            if payoff == max(payoffs) and not played[player, a]
        }
        terms = exact_relaxation(self.payoffs, played, self.watch, ties) if ties else []
        if isinstance(terms, Refined):
            return False
        try:
            nash.at_most_one(
                self._checker, [set(np.flatnonzero(own).tolist()) for own in played], terms
            )
        except Rejected:
            return False
        self._record("unique", terms)
        return True

    def _holds(self, enclosure: Equilibrium, continuum: bool = False) -> bool:
        """Ask the kernel now, since one doubtful enclosure would sink the whole certificate."""
        with suppress(Rejected):
            _, cell = self._checker.enclosure(profile_json(enclosure))
            return self._checker.equilibrium(cell) >= continuum
        return False

    @cached_property
    def _checker(self) -> nash.Payoffs:
        return nash.Payoffs(read_game(game_statement(self.game)))

    def _record(self, *step: object) -> None:
        if self.prove and self.complete:
            self.steps.append(list(step))
            if len(self.steps) > MAX_STEPS:
                raise LimitReached(f"the certificate would pass the limit of {MAX_STEPS:,} steps")
