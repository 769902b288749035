"""The supremum of WRaE over a shape, by best-first branch and bound over linear programs.

Fix an optimum and an equilibrium. The greatest regret between them is a linear program in the
market's entries, which settles the worst WRaE. For the best WRaE, the program's market may have a
better equilibrium. Then that profile splits the case: it loses as much, or some buyer leaves it.
The first market that needs no split is extremal, since no open case has a higher bound.
"""

import heapq
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any, TypeAlias

from flint import fmpq

from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import exact_text
from gamecert.kernel.checkers.extremal import Case
from gamecert.kernel.checkers.shape import Form, Profile, Row, Shape, along
from verify.market.extremal.dual_simplex import Program, Region

MAX_PROGRAMS = 200_000

Bound: TypeAlias = tuple[fmpq, bool]
"""A value, and whether it may be attained. Bounds compare as these pairs do."""


@dataclass(frozen=True)
class Found:
    """`path[name]` is (x, y), where that entry of the market is x + δ·y for a small δ > 0."""

    supremum: Fraction
    attained: bool
    path: dict[str, tuple[Fraction, Fraction]]
    proof: dict[str, Any]


@dataclass
class _Node:
    """A solved case. `bound` is None if no market is in it."""

    bound: Bound | None
    weights: dict[str, fmpq]
    split: Profile = ()
    branches: dict[int, "_Node"] = field(default_factory=dict)


def search(
    externality: str, buyers: int, sellers: int, alpha: Fraction, best: bool, watch: Watch
) -> Found:
    """Sellers are added one by one, and each shape's answer is the one for the next to beat."""
    state = _Search(best, watch)
    for orders in (1 << known for known in range(1, sellers + 1)):
        shape = Shape(externality, buyers, orders, alpha)
        share, potential = _potential(shape, alpha) if best else (None, None)
        state.widen(shape)
        roots = state.run(shape, potential)
    path = {name: (_exact(x), _exact(y)) for name, (x, y) in state.path.items()}
    proof = {
        "potential": None if share is None else exact_text(share),
        "cases": [_tree(root, state.answer) for root in roots],
        "path": {name: list(map(exact_text, pair)) for name, pair in path.items()},
    }
    return Found(_exact(state.answer[0]), state.answer[1], path, proof)


class _Search:
    """`answer` is the WRaE of `path`, the best market so far. At first that is all zeros."""

    def __init__(self, best: bool, watch: Watch) -> None:
        self._best, self._watch = best, watch
        self._open: list[tuple[Any, ...]] = []
        self._tickets = count()
        self.answer: Bound = fmpq(0), True
        self.path: dict[str, tuple[fmpq, fmpq]] = {}
        self._programs = 0

    def widen(self, shape: Shape) -> None:
        """Add a seller whose data changes nothing, which keeps both WRaEs."""
        known = len(shape.orders) // 2

        def without_seller(name: str) -> str:
            parts = name.split("_")
            head = 2 if parts[0] == "g" else 3
            return "_".join([*parts[:head], *(str(int(order) % known) for order in parts[head:])])

        zero = fmpq(0), fmpq(0)
        self.path = {name: self.path.get(without_seller(name), zero) for name in shape.names}

    def run(self, shape: Shape, potential: dict[Profile, Form] | None) -> list[_Node]:
        """The tree of each pair of profiles, grown until no open case can beat the answer."""
        region, roots = Region(len(shape.names), shape.ranges()), []
        for optimum, equilibrium in shape.pairs():
            case = Case(shape, optimum, Row({region.objective: -1}))
            program = Program(region, case.start(equilibrium, potential), self._watch)
            roots.append(self._visit(case, program))
        while self._open:
            *_, node, case, program, branch = heapq.heappop(self._open)
            if branch is not None:
                place, (name, row) = branch
                node.branches[place] = self._visit(case, program.with_row(name, row))
            elif self._best and (rival := _better_equilibrium(case, program)):
                node.split = rival
                for branch in reversed(list(enumerate(case.split(rival)))):
                    self._push(node, case, program, branch)
            else:
                self.answer, self.path = (
                    node.bound,
                    dict(zip(shape.names, program.path, strict=False)),
                )
                self._open.clear()
        return roots

    def _visit(self, case: Case, program: Program) -> _Node:
        self._programs += 1
        if self._programs > MAX_PROGRAMS:
            raise LimitReached(f"stopped at {MAX_PROGRAMS:,} linear programs; no answer is claimed")
        value, slope = program.value
        node = _Node((value, not slope) if program.feasible else None, program.weights())
        self._push(node, case, program, None)
        return node

    def _push(self, node: _Node, case: Case, program: Program, branch: object) -> None:
        """A branch waits, unsolved, under its parent's bound. Among equal bounds the newest goes
        first, so the search dives towards a market."""
        if node.bound is not None and node.bound > self.answer:
            order = -node.bound[0], not node.bound[1], -next(self._tickets)
            heapq.heappush(self._open, (*order, node, case, program, branch))


def _potential(shape: Shape, alpha: Fraction) -> tuple[Fraction | None, dict[Profile, Form] | None]:
    """A buyer bears α of an independent loss that it creates, and half of a pair's shared loss."""
    for share in (Fraction(1, 2), alpha):
        if potential := shape.potential(share):
            return share, potential
    return None, None


def _better_equilibrium(case: Case, program: Program) -> Profile | None:
    """The best equilibrium of the program's market, unless that loses as much as the bound."""
    shape, (value, slope) = case.shape, program.value
    welfare = {s: along(shape.welfare[s], program.path) for s in shape.equilibria(program.path)}
    rival = max(welfare, key=welfare.__getitem__)
    lost = along(shape.regret(case.optimum, rival), program.path)
    return None if lost[0] >= value and (slope or lost >= (value, slope)) else rival


def _tree(node: _Node, answer: Bound) -> dict[str, Any]:
    """A case that cannot beat the answer needs no split, even if the search split it."""
    if node.bound is None or node.bound <= answer:
        return {"sum": {name: exact_text(_exact(w)) for name, w in node.weights.items()}}
    branches = [_tree(node.branches[place], answer) for place in sorted(node.branches)]
    return {"split": list(node.split), "branches": branches}


def _exact(value: fmpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
