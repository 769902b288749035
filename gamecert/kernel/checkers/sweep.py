"""A market's pure equilibria at every α from 0 to 1.

Utilities are linear in α. So a profile is an equilibrium on one closed interval, and an order that
is beaten at both ends of an interval is beaten throughout. A *moment* (α, after) is an α, or the
values just after it.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from typing import Any

from gamecert.kernel.checkers.market import (
    Market,
    Number,
    Profile,
    check_answer,
    check_optimum,
    leaves,
)
from gamecert.kernel.reading import fields, items, rational, require

Moment = tuple[Fraction, bool]
_FIRST, _END = (Fraction(0), False), (Fraction(1), True)


def check_sweep(statement: Any, proof: Any) -> str:
    _, data, optimum, pieces = fields(statement, "kind", "market", "optimum", "pieces")
    fields(data, "gains", "externality")
    zero, one = (Market(data | {"alpha": alpha}) for alpha in "01")
    groups = zero.groups()
    best, searches = check_optimum(zero, groups, optimum, proof)
    # A profile is switched on at the start of its interval, and off just after its end.
    switches: dict[Moment, list[tuple[int, Profile]]] = defaultdict(list)
    for number, (group, search) in enumerate(zip(groups, searches, strict=True)):
        alone = len(group) == 1
        found = _envelope(zero, one, group[0]) if alone else _search(zero, one, group, search)
        for profile in set(found):
            start, end = _interval(zero, one, dict(zip(group, profile, strict=True)))
            if start <= end:
                switches[start, False].append((number, profile))
                switches[end, True].append((number, profile))
    answers = _tiling(items(pieces))
    stable: list[dict[Profile, Number]] = [{} for _ in groups]
    for moment in sorted((switches.keys() | answers.keys()) - {_END}):
        had_some = all(stable)
        for number, profile in switches[moment]:
            if stable[number].pop(profile, None) is None:
                stable[number][profile] = zero.welfare(
                    dict(zip(groups[number], profile, strict=True))
                )
        changed = moment == _FIRST or (bool(switches[moment]) and (had_some or all(stable)))
        require(changed == (moment in answers), "the pieces do not end where the equilibria change")
        if changed:
            check_answer(zero, groups, stable, best, *answers[moment])
    return (
        f"the market of {len(zero.buyers)} buyers and {zero.orders} orders has optimal welfare "
        f"{optimum['welfare']}, and the pieces listed ({len(pieces)}) are the maximal intervals of "
        "α in [0, 1] with one set of pure equilibria, whose count and WRaE are as stated"
    )


def _tiling(pieces: list[Any]) -> dict[Moment, list[Any]]:
    """Each piece's answer, by its first moment. Each starts where the last one stopped."""
    answers, reached = {}, _FIRST
    for piece in pieces:
        start, end, closed, *answer = fields(
            piece, "from", "to", "closed", "equilibrium_count", "pure_equilibria", "wrae"
        )
        require(all(type(side) is bool for side in items(closed, 2)), "closed is true or false")
        stop = rational(end), closed[1]
        require((rational(start), not closed[0]) == reached < stop, "the pieces do not follow on")
        answers[reached], reached = answer, stop
    require(reached == _END, "the pieces do not end at 1")
    return answers


def _search(zero: Market, one: Market, group: list[int], parts: Any) -> Iterator[Profile]:
    """Profiles that include the group's equilibria at every α, from a search on each interval."""
    left, reached = zero, Fraction(0)
    for part in items(parts):
        end, steps = fields(part, "to", "steps")
        require(reached < rational(end) <= 1, "the searches' intervals do not follow on")
        reached = rational(end)
        right = _between(zero, one, group, reached)
        for choice in leaves([left, right], group, items(steps)):
            yield tuple(choice.values())
        left = right
    require(reached == 1, "the searches do not reach α = 1")


def _between(zero: Market, one: Market, group: list[int], alpha: Fraction) -> Market:
    """The group's utilities at α, times α's denominator."""
    top, bottom = alpha.as_integer_ratio()

    def mix(first: list[Number], second: list[Number]) -> list[Number]:
        return [(bottom - top) * a + top * b for a, b in zip(first, second, strict=True)]

    market = copy(zero)
    market.own, market.pay = zero.own.copy(), zero.pay.copy()
    for i in group:
        market.own[i] = mix(zero.own[i], one.own[i])
        market.pay[i] = {
            j: list(map(mix, table, one.pay[i][j])) for j, table in zero.pay[i].items()
        }
    return market


def _envelope(zero: Market, one: Market, buyer: int) -> Iterator[Profile]:
    """The orders that are best at some α for a buyer on its own, from one bend to the next."""
    lines = [(a, b - a) for a, b in zip(zero.own[buyer], one.own[buyer], strict=True)]
    alpha = Fraction(0)
    while alpha <= 1:
        values = [height * alpha.denominator + slope * alpha.numerator for height, slope in lines]
        top = max(values)
        best = [order for order, value in enumerate(values) if value == top]
        yield from ((order,) for order in best)
        height, slope = max((lines[order] for order in best), key=lambda line: line[1])
        crossings = (Fraction(height - h, s - slope) for h, s in lines if s > slope)
        alpha = min(crossings, default=Fraction(2))


def _interval(zero: Market, one: Market, choice: dict[int, int]) -> tuple[Fraction, Fraction]:
    """The least and the greatest α at which nobody gains by switching. They cross if none is."""
    start, end = Fraction(0), Fraction(1)
    for buyer, order in choice.items():
        first, last = zero.replies(buyer, choice), one.replies(buyer, choice)
        for left, right in zip(first, last, strict=True):
            before, after = first[order] - left, last[order] - right
            if before < 0 and after < 0:
                return Fraction(1), Fraction(0)
            if before < 0:
                start = max(start, Fraction(before, before - after))
            elif after < 0:
                end = min(end, Fraction(before, before - after))
    return start, end
