"""Joins the equilibria of groups of players that do not affect one another's choices."""

import heapq
from collections.abc import Sequence
from math import prod

from gamecert.finite.polymatrix.pure import MAX_ENTRIES, EquilibriumSet, ScoredProfile

Groups = Sequence[Sequence[int]]
"""The players of each group, in increasing order. Each player is in exactly one."""


def join(groups: Groups, parts: Sequence[ScoredProfile]) -> ScoredProfile:
    """One profile of all the players, from one of each group. The objectives add up."""
    profile = [0] * sum(map(len, groups))
    for players, (actions, _) in zip(groups, parts, strict=True):
        for player, action in zip(players, actions, strict=True):
            profile[player] = action
    return tuple(profile), sum(value for _, value in parts)


def join_equilibria(groups: Groups, parts: Sequence[EquilibriumSet], keep: int) -> EquilibriumSet:
    """The equilibria of the whole game. Each part lists at least one equilibrium, if it has any."""
    count = prod(part.count for part in parts)
    if not count:
        return EquilibriumSet(0, (), None, None)
    best = join(groups, [part.best for part in parts if part.best])
    worst = join(groups, [part.worst for part in parts if part.worst])
    keep = min(keep, count, MAX_ENTRIES // len(best[0]))
    return EquilibriumSet(count, _first(groups, [part.first for part in parts], keep), best, worst)


def _first(
    groups: Groups, lists: Sequence[Sequence[ScoredProfile]], keep: int
) -> list[ScoredProfile]:
    """The first profiles of the product of sorted lists, whose players may interleave."""

    def first_change(group: int) -> int:
        (one, _), (two, _) = lists[group][:2]
        return next(player for player, a, b in zip(groups[group], one, two, strict=True) if a != b)

    # The t groups that change latest give 2^t profiles before any other group has to change.
    several = [group for group, listed in enumerate(lists) if len(listed) > 1]
    varying = sorted(several, key=first_change, reverse=True)[: keep.bit_length()]
    players = sorted(player for group in varying for player in groups[group])
    place = {player: position for position, player in enumerate(players)}
    base, total = join(groups, [listed[0] for listed in lists])
    heap = [([base[player] for player in players], total, 0, 0)]
    found: list[ScoredProfile] = []
    profile = list(base)
    while len(found) < keep:
        actions, total, last, rank = heapq.heappop(heap)
        for player, action in zip(players, actions, strict=True):
            profile[player] = action
        found.append((tuple(profile), total))
        # Advancing only the group last advanced, or a later one, reaches each profile once.
        for turn in range(last, len(varying)):
            group, old = varying[turn], rank if turn == last else 0
            if old + 1 < len(lists[group]):
                following, (chosen, value) = actions.copy(), lists[group][old + 1]
                for player, action in zip(groups[group], chosen, strict=True):
                    following[place[player]] = action
                change = value - lists[group][old][1]
                heapq.heappush(heap, (following, total + change, turn, old + 1))
    return found
