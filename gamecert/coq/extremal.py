"""Exports the supremum of WRaE in the words of Extremal.v, with its cases and its path."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

from gamecert.coq.answers import bracketed, naturals, rationals
from gamecert.coq.encoding import Writer, numeral
from gamecert.coq.part import BY_COMPUTING, Part, require_at_most
from gamecert.kernel.checkers.long_numbers import long_rational, whole
from gamecert.kernel.checkers.shape import Profile, Shape, along

MAX_CHOICES = 8
"""The most buyers times sellers. Coq visits every pair of profiles."""


def export_extremal(statement: Any, proof: Any) -> list[Part]:
    buyers, sellers = statement["buyers"], statement["sellers"]
    require_at_most(buyers * sellers, MAX_CHOICES, "buyers times sellers")
    losses = {"independent": "Independent", "symmetric": "Symmetric", "joint": "Joint"}
    proposition = (
        f"is_supremum\n{{| losses := {losses[statement['externality']]}; "
        f"buyer_count := {buyers:d}; order_count := {2**sellers:d}; "
        f"share := {rationals(statement['alpha'])} |}}\n"
        f"{'Best' if statement['wrae'] == 'best' else 'Worst'} {rationals(statement['supremum'])} "
        f"(* attained: *) {'true' if statement['attained'] else 'false'}"
    )
    shape = Shape(statement["externality"], buyers, 2**sellers, long_rational(statement["alpha"]))
    share, writer = proof["potential"], Writer([])
    cases = _Cases(shape, writer, long_rational(share or "0").denominator)
    trees = bracketed(
        f"({naturals(3 * a + b for a, b in zip(o, e, strict=True))}, {cases.tree(tree, e)})"
        for (o, e), tree in zip(shape.pairs(), proof["cases"], strict=True)
    )
    segment, rest = _approach(shape, statement, proof["path"])
    hints = (
        f"{writer.definitions()}Definition trees := {trees}.\nDefinition segment := {segment}.\n"
    )
    part = "None" if share is None else f"(Some {rationals(share)})"
    script = f"apply (supremum_sound _ _ _ _ {part} trees segment {rest})."
    return [Part(proposition, hints, f"{script} {BY_COMPUTING}", "Extremal", "Approach")]


def _indices(name: str) -> list[int]:
    """An entry's buyer and order, or two of each. An independent loss is filed under order 0."""
    indices = [int(index) for index in name.split("_")[1:]]
    return [*indices, 0] if len(indices) == 3 else indices


class _Cases:
    """The kernel keeps its forms whole by scaling them, so its weights are scaled back."""

    def __init__(self, shape: Shape, writer: Writer, potential_scale: int) -> None:
        self.shape, self.node, self.potential_scale = shape, writer.node, potential_scale

    def tree(self, tree: Any, equilibrium: Profile) -> str:
        if "sum" in tree:
            weights = whole(map(long_rational, tree["sum"].values()))[0]
            terms = (
                f"({numeral(weight * scale)}%positive, {row})"
                for name, weight in zip(tree["sum"], weights, strict=True)
                for scale, row in self._rows(name, equilibrium)
            )
            return self.node("Sum", bracketed(terms))
        profile = tuple(tree["split"])
        at = naturals(profile)
        rows = [
            f"(Loses {at})",
            *(f"(Leaves {at} {i} {a})" for i, a in self.shape.deviations(profile)),
        ]
        data = self.node("Stable", at)
        for row, branch in zip(rows, tree["branches"], strict=True):
            data = self.node("Case", row, self.tree(branch, equilibrium), data)
        return data

    def _rows(self, name: str, equilibrium: Profile) -> Iterator[tuple[int, str]]:
        match name.split():
            case ["loses", at]:
                yield 1, f"Loses {naturals(map(int, at.split(',')))}"
            case ["leaves", at, i, a]:
                yield self.shape.scale, f"Leaves {naturals(map(int, at.split(',')))} {i} {a}"
            case ["stays", i, a]:
                yield self.shape.scale, f"Not (Leaves {naturals(equilibrium)} {i} {a})"
            case ["potential"]:
                yield self.potential_scale, f"Rises {naturals(equilibrium)}"
            case [side, entry] if side == "low" or entry[0] == "g":
                kind = "Gain" if entry[0] == "g" else "Loss"
                yield 1, " ".join(map(str, [side.title() + kind, *_indices(entry)]))
            case [_, entries]:  # A buyer creates these and other losses, none negative.
                bounded = {self.shape.names[entry] for entry in entries.split("+")}
                profile, buyer, form = next(
                    (profile, buyer, form)
                    for profile, forms in self.shape.created.items()
                    for buyer, form in enumerate(forms)
                    if bounded <= form.keys()
                )
                yield 1, f"Creates {buyer} {naturals(profile)}"
                for entry, place in self.shape.names.items():
                    if place in form.keys() - bounded:
                        yield from self._rows(f"low {entry}", equilibrium)


def _approach(shape: Shape, statement: Any, entries: Any) -> tuple[str, str]:
    """A stretch of path on which no comparison changes; its optimum, equilibrium and shortfall."""
    path = [(long_rational(x), long_rational(y)) for x, y in map(entries.get, shape.names)]
    # Two values at the limit differ by a multiple of 1/grain, which the step is too short to cover.
    grain = lcm(*(x.denominator for x, _ in path))
    weight = max(abs(c) for us in shape.utility.values() for u in us for c in (1, *u.values()))
    step = 1 / Fraction(grain * (1 + 4 * weight * sum(abs(y) for _, y in path)))
    segment = bracketed(
        f"({naturals(_indices(name))}, ({rationals(x)}, {rationals(x + step * y)}))"
        for name, (x, y) in zip(shape.names, path, strict=True)
    )
    welfare = {s: along(shape.welfare[s], path) for s in shape.profiles}
    optimum = max(welfare, key=welfare.__getitem__)
    worst = min(shape.equilibria(path), key=welfare.__getitem__)
    short = rationals("0" if statement["attained"] else statement["supremum"])
    return segment, f"{naturals(optimum)} {naturals(worst)} {short}"
