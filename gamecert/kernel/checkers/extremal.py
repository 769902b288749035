"""Checks the supremum of WRaE over all the markets of a shape that have a pure equilibrium.

From above: suppose a market goes past the supremum, or reaches one that is said not to be attained.
Take an optimum and an equilibrium of it (for the worst WRaE, the worst equilibrium), renumbered to
be one of `Shape.pairs`. For each pair, a tree of cases ends in sums of known rows that cannot hold.

From below: the WRaE of a path of markets tends to the supremum, or equals it if that is attained.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from gamecert.kernel.checkers.shape import (
    EXTERNALITIES,
    Form,
    Profile,
    Row,
    Shape,
    along,
    combination,
    moved,
)
from gamecert.kernel.reading import fields, index, items, rational, require

MAX_CHOICES = 12
"""The most buyers times sellers: a market has 2 to that power of profiles."""

_MAX_SCALE_BITS = 2**15
_KEYS = ("kind", "externality", "buyers", "sellers", "alpha", "wrae", "supremum", "attained")


@dataclass(frozen=True)
class Case:
    """The rows that a supposed market satisfies, given its optimum.

    A regret goes too far if, added to the row `beyond`, it makes that row hold.
    """

    shape: Shape
    optimum: Profile
    beyond: Row

    def start(self, equilibrium: Profile, potential: dict[Profile, Form] | None) -> dict[str, Row]:
        """With a potential, the equilibrium is a profile that maximises it. The optimum does not,
        or it would be an equilibrium and the best WRaE would be 0."""
        rows = dict([self._loses(equilibrium)])
        for i, a in self.shape.deviations(equilibrium):
            rows[f"stays {i} {a}"] = Row(self.shape.lead(i, equilibrium, moved(equilibrium, i, a)))
        if potential is not None:
            rise = combination((1, potential[equilibrium]), (-1, potential[self.optimum]))
            rows["potential"] = Row(rise, strict=True)
        return rows

    def split(self, profile: Profile) -> list[tuple[str, Row]]:
        """For the best WRaE: a profile loses too much as well, or a buyer gains by leaving it."""
        return [self._loses(profile)] + [
            (
                f"leaves {_text(profile)} {i} {a}",
                Row(self.shape.lead(i, moved(profile, i, a), profile), strict=True),
            )
            for i, a in self.shape.deviations(profile)
        ]

    def _loses(self, profile: Profile) -> tuple[str, Row]:
        regret = combination((1, self.shape.regret(self.optimum, profile)), (1, self.beyond.form))
        return f"loses {_text(profile)}", self.beyond._replace(form=regret)


def check_extremal(statement: Any, proof: Any) -> str:
    _, externality, buyers, sellers, alpha, wrae, supremum, attained = fields(statement, *_KEYS)
    require(externality in EXTERNALITIES, f"the externality is one of {', '.join(EXTERNALITIES)}")
    require(wrae in ("best", "worst"), "the WRaE is the best or the worst")
    require(type(attained) is bool, "`attained` is true or false")
    choices = index(buyers, MAX_CHOICES + 1) * index(sellers, MAX_CHOICES + 1)
    require(0 < choices <= MAX_CHOICES, f"buyers times sellers must be from 1 to {MAX_CHOICES}")
    shape, value = Shape(externality, buyers, 1 << sellers, rational(alpha)), rational(supremum)
    require(value > 0 or (value == 0 and attained), "no WRaE is below 0")
    share, trees, path = fields(proof, "potential", "cases", "path")
    potential = None
    if share is not None:
        require(wrae == "best", "a potential says nothing about the worst equilibrium")
        potential = shape.potential(rational(share))
        require(potential is not None, "that is not a potential of every market")
    ranges, pairs = shape.ranges(), list(shape.pairs())
    for (optimum, equilibrium), tree in zip(pairs, items(trees, len(pairs)), strict=True):
        case = Case(shape, optimum, Row({}, -value, strict=attained))
        _refute(case, ranges, case.start(equilibrium, potential), tree, wrae == "best")
    limit, slope = _wrae_along(shape, ranges, path, wrae)
    require(limit == value, "the WRaE of the path does not tend to the supremum")
    require(slope == 0 or not attained, "the path does not attain the supremum")
    return (
        f"for all {externality} markets of {buyers} buyer{'s' * (buyers > 1)} and {sellers} "
        f"seller{'s' * (sellers > 1)} at α = {alpha} that keep the model's ranges and have a pure "
        f"equilibrium: the {wrae} WRaE is {'at most' if attained else 'less than'} {supremum}, "
        f"and {'one of them attains that' if attained else 'they come arbitrarily close to that'}"
    )


def _refute(
    case: Case, ranges: dict[str, Row], known: dict[str, Row], tree: Any, may_split: bool
) -> None:
    if isinstance(tree, dict) and "split" in tree:
        require(may_split, "only the best WRaE bounds every equilibrium")
        orders, branches = fields(tree, "split", "branches")
        size, count = len(case.shape.orders), len(case.shape.buyers)
        rows = case.split(tuple(index(order, size) for order in items(orders, count)))
        for (name, row), branch in zip(rows, items(branches, len(rows)), strict=True):
            _refute(case, ranges, known | {name: row}, branch, may_split)
        return
    (weights,) = fields(tree, "sum")
    require(isinstance(weights, dict), "a sum gives each of its rows a weight")
    require(all(name in known or name in ranges for name in weights), "a row is not known here")
    rows_used = [known.get(name) or ranges[name] for name in weights]
    used = list(zip(_integers(list(weights.values()))[0], rows_used, strict=True))
    require(all(weight > 0 for weight, _ in used), "a weight must be positive")
    require(not combination(*((w, row.form) for w, row in used)), "the entries do not cancel")
    total = sum(weight * row.constant for weight, row in used)
    strict = any(row.strict for _, row in used)
    require(total < 0 or (total == 0 and strict), "the sum is no contradiction")


def _wrae_along(
    shape: Shape, ranges: dict[str, Row], entries: Any, wrae: str
) -> tuple[Fraction, Fraction]:
    """The WRaE for all small δ, of a path that must be in range and have an equilibrium."""
    pairs = [items(pair, 2) for pair in fields(entries, *shape.names)]
    numbers, scale = _integers([number for pair in pairs for number in pair])
    path = list(zip(numbers[::2], numbers[1::2], strict=True))
    for row in ranges.values():
        require(along(row.form, path) >= (-row.constant * scale, 0), "the path is out of range")
    welfare = {s: along(shape.welfare[s], path) for s in shape.profiles}
    stable = [welfare[s] for s in shape.equilibria(path)]
    require(bool(stable), "the path has no pure equilibrium")
    top, end = max(welfare.values()), (max if wrae == "best" else min)(stable)
    return Fraction(top[0] - end[0], scale), Fraction(top[1] - end[1], scale)


def _integers(texts: list[Any]) -> tuple[list[int], int]:
    """The numbers times a common denominator, and that denominator."""
    ratios = [rational(text).as_integer_ratio() for text in texts]
    scale = 1
    for bottom in {bottom for _, bottom in ratios}:
        scale = lcm(scale, bottom)
        require(scale.bit_length() <= _MAX_SCALE_BITS, "the denominators have too little in common")
    return [top * (scale // bottom) for top, bottom in ratios], scale


def _text(profile: Profile) -> str:
    return ",".join(map(str, profile))
