"""Sequential best response in a market, on the model's own `utility`."""

from collections.abc import Callable, Sequence

from algorithms.market.floats import exact_market
from algorithms.market.model import Market, Profile, deviate, utility
from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Move, Trajectory, follow_best_responses


def best_response_dynamics(
    market: Market,
    start: Sequence[int],
    *,
    move_on_ties: bool = False,
    max_moves: int = 100_000,
    watch: Watch | None = None,
) -> Trajectory:
    """Let buyers 0, 1, ... in turn move to their lowest-numbered best order, until none moves or
    a position repeats. A buyer stays unless it gains strictly, or `move_on_ties` is set.
    """
    shape = [len(market.orders)] * len(market.buyers)
    return follow_best_responses(
        shape, _replies(market), start, move_on_ties=move_on_ties, max_moves=max_moves, watch=watch
    )


def improving_cycle(
    market: Market, buyers: Sequence[int], start: Profile, *, watch: Watch | None = None
) -> tuple[Move, ...]:
    """Strictly improving moves of `buyers` that lead back to where they began, or none if their
    best responses settle. The buyers join in one by one, which keeps the cycle short.
    """
    replies, shape = _replies(market), [len(market.orders)] * len(market.buyers)
    moving: set[int] = set()

    def restricted(buyer: int, profile: Profile) -> Sequence[Scalar]:
        return replies(buyer, profile) if buyer in moving else [0] * len(market.orders)

    for buyer in buyers:
        moving.add(buyer)
        path = follow_best_responses(shape, restricted, start, watch=watch)
        if path.cycle:
            return path.cycle
        start = path.end
    return ()


def _replies(market: Market) -> Callable[[int, Profile], Sequence[Scalar]]:
    views = _neighbourhoods(exact_market(market))

    def replies(buyer: int, profile: Profile) -> list[Scalar]:
        members, view = views[buyer]
        local = tuple(profile[member] for member in members)
        return [utility(view, 0, deviate(local, 0, order)) for order in market.orders]

    return replies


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
