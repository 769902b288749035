"""Checks the answer to a data market: its pure equilibria, its optimum and its WRaE.

Buyer i's utility is its gain, less α times the loss that it creates, less 1 − α times the loss
that it suffers. Welfare is the gains less the losses. A loss that is one term in each buyer's order
links nobody, so the buyers fall into groups whose choices do not interact. The equilibria are the
product of the groups' equilibria, and the optimum is the sum of their optima.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import lcm, prod
from operator import add, sub
from typing import Any

from gamecert.kernel.reading import fields, index, items, rational, require

Number = int | Fraction
Profile = tuple[int, ...]
Table = list[list[Number]]

_MAX_SCALE_BITS = 4096


class Market:
    """All numbers are multiplied by a positive scale, since integers are faster than fractions.

    `own[i][a]` is the part of i's utility that its order a decides alone, and `value[i][a]` the
    same for welfare. `pay[i][j][a][c]` and `shared[i][j][a][c]` are what i's order a and j's
    order c add to i's utility and to welfare, if the two are linked.
    """

    def __init__(self, market: Any) -> None:
        share, gain_rows, entries = fields(market, "alpha", "gains", "externality")
        self.orders = orders = len(items(items(gain_rows)[0]))
        require(orders > 0, "a market needs an order")
        self.buyers = buyers = range(len(gain_rows))
        gains = [_numbers(row, orders) for row in gain_rows]
        losses: dict[tuple[int, int], list[list[Fraction]]] = {}
        for entry in items(entries):
            joint = "joint" in entry
            source, target, table = fields(entry, "from", "to", "joint" if joint else "loss")
            pair = index(source, len(buyers)), index(target, len(buyers))
            require(source != target and pair not in losses, "a loss needs a new pair of buyers")
            if joint:
                losses[pair] = [_numbers(row, orders) for row in items(table, orders)]
            else:
                losses[pair] = [[loss] for loss in _numbers(table, orders)]
        self.scale = _scale(x for table in (gains, *losses.values()) for row in table for x in row)
        created, whole = rational(share).as_integer_ratio()
        suffered = whole - created
        self.value = [_times(row, self.scale) for row in gains]
        self.own = [[whole * gain for gain in row] for row in self.value]
        self.pay: list[dict[int, Table]] = [{} for _ in buyers]
        self.shared: list[dict[int, Table]] = [{} for _ in buyers]
        for (source, target), exact in losses.items():
            table = [_times(row, self.scale) for row in exact]
            by_target = [loss - table[0][0] for loss in table[0]]
            if all([loss - row[0] for loss in row] == by_target for row in table):
                self._charge(source, [row[0] for row in table], created)
                self._charge(target, by_target, suffered)
            else:
                self._link(source, target, table, created)
                self._link(target, source, list(map(list, zip(*table, strict=True))), suffered)

    def _charge(self, buyer: int, losses: list[Number], share: int) -> None:
        for order, loss in enumerate(losses):
            self.own[buyer][order] -= share * loss
            self.value[buyer][order] -= loss

    def _link(self, buyer: int, other: int, losses: Table, share: int) -> None:
        for tables, weight in ((self.pay[buyer], share), (self.shared[buyer], 1)):
            table = tables.setdefault(other, [[0] * self.orders for _ in losses])
            for row, more in zip(table, losses, strict=True):
                row[:] = [entry - weight * loss for entry, loss in zip(row, more, strict=True)]

    def groups(self) -> list[list[int]]:
        """The connected groups, each in increasing order, by their first buyer."""
        groups, seen = [], set()
        for first in self.buyers:
            if first not in seen:
                group = [first]
                seen.add(first)
                for buyer in group:
                    group += [other for other in self.pay[buyer] if other not in seen]
                    seen.update(self.pay[buyer])
                groups.append(sorted(group))
        return groups

    def welfare(self, choice: dict[int, int]) -> Number:
        """The welfare of a whole group, or of several."""
        return sum(
            self.value[i][a] + sum(t[a][choice[j]] for j, t in self.shared[i].items() if j < i)
            for i, a in choice.items()
        )

    def replies(self, buyer: int, choice: dict[int, int]) -> list[Number]:
        """What each of the buyer's orders earns against the rest of its group."""
        utilities = self.own[buyer]
        for j, table in self.pay[buyer].items():
            utilities = [u + row[choice[j]] for u, row in zip(utilities, table, strict=True)]
        return utilities


def check_market(statement: Any, proof: Any) -> str:
    _, data, count, listed, optimum, wrae = fields(
        statement, "kind", "market", "equilibrium_count", "pure_equilibria", "optimum", "wrae"
    )
    market = Market(data)
    groups = market.groups()
    best_welfare, searches = check_optimum(market, groups, optimum, proof)
    stable = [_equilibria(market, *part) for part in zip(groups, searches, strict=True)]
    total = check_answer(market, groups, stable, best_welfare, count, listed, wrae)
    summary = (
        f"the market of {len(market.buyers)} buyers and {market.orders} orders at α = "
        f"{data['alpha']} has optimal welfare {optimum['welfare']} and "
    )
    if total == 0:
        return summary + "no pure equilibrium"
    return summary + (
        f"exactly {count} pure {'equilibrium' if total == 1 else 'equilibria'} "
        f"({'all' if len(listed) == total else len(listed)} listed), "
        f"with best WRaE {wrae['best']} and worst WRaE {wrae['worst']}"
    )


def check_optimum(
    market: Market, groups: list[list[int]], optimum: Any, proof: Any
) -> tuple[Number, list[Any]]:
    """The optimal welfare, and the rest of each group's proof. A buyer on its own has none."""
    profile, welfare = _outcome(market, optimum)
    require(market.welfare(dict(enumerate(profile))) == welfare, "wrong optimal welfare")
    parts, searches = iter(items(proof, sum(len(group) > 1 for group in groups))), []
    for group in groups:
        goal, search = market.welfare({buyer: profile[buyer] for buyer in group}), None
        if len(group) == 1:
            require(max(market.value[group[0]]) == goal, "the optimum is not optimal")
        else:
            search, bounding = fields(next(parts), "equilibria", "optimum")
            _check_bound(market, group, bounding, goal)
        searches.append(search)
    return welfare, searches


def check_answer(
    market: Market,
    groups: list[list[int]],
    stable: list[dict[Profile, Number]],
    best_welfare: Number,
    count: Any,
    listed: Any,
    wrae: Any,
) -> int:
    """Compare what is stated with the groups' equilibria. Returns their number."""
    total = prod(map(len, stable))
    require(rational(count) == total, "wrong number of equilibria")
    previous: Profile = ()
    for entry in items(listed):
        profile, welfare = _outcome(market, entry)
        require(profile > previous, "the equilibria are not in increasing order")
        previous = profile
        for group, known in zip(groups, stable, strict=True):
            part = tuple(map(profile.__getitem__, group))
            require(part in known, "a listed profile is not an equilibrium")
            welfare -= known[part]
        require(welfare == 0, "wrong welfare of an equilibrium")
    if total == 0:
        require(wrae is None, "there is no WRaE without an equilibrium")
        return 0
    for extreme, claimed in zip((max, min), fields(wrae, "best", "worst"), strict=True):
        regret = best_welfare - sum(extreme(known.values()) for known in stable)
        require(rational(claimed) * market.scale == regret, "wrong WRaE")
    return total


def _equilibria(market: Market, group: list[int], steps: Any) -> dict[Profile, Number]:
    """A group's equilibria, with their welfare."""
    if len(group) == 1:
        own, value = market.own[group[0]], market.value[group[0]]
        top = max(own)
        return {(a,): value[a] for a in range(market.orders) if own[a] == top}
    return {
        tuple(choice.values()): market.welfare(choice)
        for choice in leaves([market], group, items(steps))
        if all((earns := market.replies(i, choice))[a] == max(earns) for i, a in choice.items())
    }


def leaves(versions: list[Market], group: list[int], steps: list[Any]) -> Iterator[dict[int, int]]:
    """The profiles that a search leaves. It drops only what is beaten in every version of the
    market, so each equilibrium is always found or in a pending box.
    """
    market = versions[0]
    pending = [dict.fromkeys(group, tuple(range(market.orders)))]
    for step in steps:
        require(bool(pending), "the search goes on after its last box")
        box = pending.pop()
        if len(items(step)) == 0:
            require(all(len(left) == 1 for left in box.values()), "a leaf holds several profiles")
            yield {buyer: box[buyer][0] for buyer in group}
            continue
        k = index(step[0], len(market.buyers))
        require(k in box, "a step names a buyer of another group")
        if len(step) == 1:
            pending += [box | {k: (order,)} for order in reversed(box[k])]
            continue
        # Wherever buyer k takes order d, buyer i has one order, a, and gains by switching to b.
        d, b = index(items(step, 4)[1], market.orders), index(step[3], market.orders)
        i, rest = index(step[2], len(market.buyers)), tuple(c for c in box[k] if c != d)
        box[k] = (d,)
        require(len(box.get(i, ())) == 1, "the buyer who would switch must have one order")
        (a,) = box[i]
        for version in versions:
            lead = version.own[i][a] - version.own[i][b]
            for j, table in version.pay[i].items():
                mine, rival = table[a], table[b]
                lead += max([mine[c] - rival[c] for c in box[j]])
            require(lead < 0, "an order is not beaten throughout its box")
        if rest:
            box[k] = rest
            pending.append(box)
    require(not pending, "the search leaves a box open")


def _check_bound(market: Market, group: list[int], proof: Any, goal: Number) -> None:
    """Shows that the group's welfare is at most `goal`, by bounding ever longer tails of it."""
    listed, factor, share_lists, bound_list, trees = fields(
        proof, "order", "scale", "shares", "bounds", "trees"
    )
    order = [index(buyer, len(market.buyers)) for buyer in items(listed)]
    require(sorted(order) == group, "the order must list the group's buyers")
    require(rational(factor) > 0, "the scale must be positive")
    # The proof's numbers are welfare times its own scale. Bring them and ours to one.
    ours, theirs = (rational(factor) / market.scale).as_integer_ratio()
    shares = {}
    for i, rows in zip(order, items(share_lists, len(order)), strict=True):
        *linked, last = sorted(market.shared[i])
        shares[i, last] = [value * ours for value in market.value[i]]
        for j, row in zip(linked, items(rows, len(linked)), strict=True):
            shares[i, j] = _times(_numbers(row, market.orders), theirs)
            shares[i, last] = list(map(sub, shares[i, last], shares[i, j]))
    # Each buyer's shares add up to its own values, so welfare is the sum of these tables.
    place = {buyer: position for position, buyer in enumerate(order)}
    later: list[dict[int, Table]] = [{} for _ in order]
    for i, j in shares:
        if place[i] < place[j]:
            later[place[i]][place[j]] = [
                [
                    entry * ours + mine + other
                    for entry, other in zip(row, shares[j, i], strict=True)
                ]
                for row, mine in zip(market.shared[i][j], shares[i, j], strict=True)
            ]
    bounds = [goal * ours, *_times(_numbers(bound_list, len(order) - 2), theirs), 0]
    for first, tree in enumerate(items(trees, len(order) - 1)):
        _check_tail(market, later, bounds, first, items(tree))


def _check_tail(
    market: Market,
    later: list[dict[int, Table]],
    bounds: list[Number],
    first: int,
    tree: list[Any],
) -> None:
    """The tables among the buyers from place `first` on add up to at most `bounds[first]`.

    This may use the bounds of later places only. `sums[j][b]` is what the buyers already chosen
    add if the buyer at place j takes order b.
    """
    zero: list[Number] = [0] * market.orders
    stack: list[tuple[Number, Table, set[int]]] = [(0, [zero] * len(later), set())]
    for step in tree:
        require(bool(stack), "a tree goes on after its root is closed")
        depth, (so_far, sums, opened) = first + len(stack) - 1, stack[-1]
        if step is None:
            stack.pop()
            rest = [value for order, value in enumerate(sums[depth]) if order not in opened]
            if rest:
                require(depth > first, "a tree must open every order of its first buyer")
                bound = so_far + max(rest) + sum(map(max, sums[depth + 1 :])) + bounds[depth]
                require(bound <= bounds[first], "a closed branch may hold more welfare")
            continue
        opened.add(index(step, market.orders))
        require(depth + 1 < len(later), "the last buyer's orders are closed, never opened")
        child = sums.copy()
        for j, table in later[depth].items():
            child[j] = list(map(add, sums[j], table[step]))
        stack.append((so_far + sums[depth][step], child, set()))
    require(not stack, "a tree leaves a branch open")


def _outcome(market: Market, entry: Any) -> tuple[Profile, Number]:
    profile, welfare = fields(entry, "profile", "welfare")
    orders = tuple(index(order, market.orders) for order in items(profile, len(market.buyers)))
    return orders, _times([rational(welfare)], market.scale)[0]


def _numbers(value: Any, length: int) -> list[Fraction]:
    return list(map(rational, items(value, length)))


def _scale(numbers: Iterable[Fraction]) -> int:
    """A common denominator, if there is a short one. Any positive number would be sound."""
    scale = 1
    for denominator in {number.denominator for number in numbers}:
        scale = lcm(scale, denominator)
        if scale.bit_length() > _MAX_SCALE_BITS:
            return 1
    return scale


def _times(numbers: list[Fraction], factor: int) -> list[Number]:
    return [
        x * factor if factor % x.denominator else x.numerator * (factor // x.denominator)
        for x in numbers
    ]
