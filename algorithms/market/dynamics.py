"""Sequential best response: the buyers take turns until none moves or a position repeats."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from algorithms.errors import InputError, LimitReached
from algorithms.formula import Scalar
from algorithms.games.watch import Watch
from algorithms.market.model import Market, Profile, deviate, utility


@dataclass(frozen=True)
class Move:
    """A buyer changes its order, which gives `profile` and raises its utility by `gain`."""

    buyer: int
    profile: Profile
    gain: Scalar


@dataclass(frozen=True)
class Trajectory:
    """The moves from `start`. They end at an equilibrium, or `moves[cycle_start:]` repeat."""

    start: Profile
    moves: tuple[Move, ...]
    cycle_start: int | None

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return (self.start, *(move.profile for move in self.moves))

    @property
    def end(self) -> Profile:
        return self.profiles[-1]

    @property
    def converged(self) -> bool:
        return self.cycle_start is None

    @property
    def cycle(self) -> tuple[Move, ...]:
        """The moves that lead from `end` back to `end`; none if the dynamics converged."""
        return () if self.cycle_start is None else self.moves[self.cycle_start :]


def best_response_dynamics(
    market: Market,
    start: Sequence[int],
    *,
    move_on_ties: bool = False,
    max_moves: int = 100_000,
    watch: Watch | None = None,
) -> Trajectory:
    """Let buyers 0, 1, ... in turn move to their lowest-numbered best order.

    A buyer stays unless it gains strictly. With `move_on_ties` it also leaves a best order for
    another one, and then the dynamics can cycle even in a potential game.
    """
    if len(start) != len(market.buyers) or any(order not in market.orders for order in start):
        raise InputError(
            f"a start is {len(market.buyers)} orders, each from 0 to {len(market.orders) - 1}"
        )
    watch = watch or Watch()
    views = _neighbourhoods(market)
    first = profile = tuple(map(int, start))
    moves: list[Move] = []
    seen: dict[tuple[Profile, int], int] = {}
    last_move = -1
    for turn in count():
        if turn - last_move > len(views):
            break
        watch.check()
        buyer = turn % len(views)
        members, view = views[buyer]
        local = tuple(profile[member] for member in members)
        values = [utility(view, 0, deviate(local, 0, order)) for order in market.orders]
        top, current = max(values), profile[buyer]
        rivals = [order for order in market.orders if values[order] == top and order != current]
        if not rivals or (values[current] == top and not move_on_ties):
            continue
        if (profile, buyer) in seen:
            return Trajectory(first, tuple(moves), seen[profile, buyer])
        if len(moves) == max_moves:
            raise LimitReached(f"best responses neither stopped nor cycled in {max_moves} moves")
        seen[profile, buyer], last_move = len(moves), turn
        profile = deviate(profile, buyer, rivals[0])
        moves.append(Move(buyer, profile, top - values[current]))
    return Trajectory(first, tuple(moves), None)


def _neighbourhoods(market: Market) -> list[tuple[list[int], Market]]:
    """For each buyer, the market of itself (as buyer 0) and those with whom it shares a loss.

    Its utility is the same there, and costs time for its neighbours only.
    """
    pairs: list[list[tuple[int, int]]] = [[] for _ in market.buyers]
    for pair in market.externality:
        for buyer in pair:
            pairs[buyer].append(pair)
    views = []
    for buyer in market.buyers:
        members = list(dict.fromkeys([buyer, *(end for pair in pairs[buyer] for end in pair)]))
        place = {member: position for position, member in enumerate(members)}
        losses = {(place[i], place[j]): market.externality[i, j] for i, j in pairs[buyer]}
        views.append((members, Market([market.gains[i] for i in members], losses, market.alpha)))
    return views
