"""What `table` prints, for people and for programs."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from algorithms.trade.cells import Interval
from algorithms.trade.family import Family
from algorithms.trade.polynomial import Polynomial
from algorithms.trade.regions import Box, Law, Posted, Table, is_informative
from gamecert.report.wording import counted, table_lines

ACCEPTS = ("neither", "buyer", "seller", "both")
"""Who accepts, for each of `distribution.SIGNALS`."""


def table_json(table: Table) -> dict[str, Any]:
    return {
        **_family_json(table.family),
        "gft_regions": [
            {"expected_gft": str(region.value), "boxes": list(map(_box_json, region.boxes))}
            for region in table.gft
        ],
        "feedback_regions": [
            {**_law_json(region.value), "boxes": list(map(_box_json, region.boxes))}
            for region in table.feedback
        ],
    }


def posted_json(family: Family, p: Fraction, q: Fraction, posted: Posted) -> dict[str, Any]:
    answer = {"p": p, "q": q, "expected_gft": str(posted.expected_gft)}
    return {**_family_json(family), **answer, **_law_json(posted.feedback)}


def _family_json(family: Family) -> dict[str, Any]:
    return {"parameter": family.parameter, "parameter_range": family.limits}


def _law_json(law: Law) -> dict[str, Any]:
    feedback = dict(zip(ACCEPTS, map(str, law), strict=True))
    return {"feedback": feedback, "informative": is_informative(law)}


def _box_json(box: Box) -> dict[str, Any]:
    def ends(interval: Interval) -> dict[str, Any]:
        return {"from": interval.low, "to": interval.high, "closed": interval.closed}

    return {"p": ends(box.p), "q": ends(box.q)}


def show_posted(p: Fraction, q: Fraction, posted: Posted) -> None:
    print(f"Expected gain from trade at p = {p}, q = {q}: {posted.expected_gft}")
    print("Who accepts:")
    rows = [[who, str(law)] for who, law in zip(ACCEPTS, posted.feedback, strict=True)]
    print("\n".join(table_lines(rows)))


def show_table(table: Table) -> None:
    family = table.family
    heading = f"{counted(len(family.atoms), 'pair')} of valuations"
    if family.limits:
        heading += f", for {family.limits[0]} ≤ {family.parameter} ≤ {family.limits[1]}"
    elif family.parameter:
        heading += f", for any {family.parameter} at which no probability is negative"
    print(f"{heading}. In every row, p ≤ q.\n\nExpected gain from trade")
    _print_regions(["value"], [([region.value], region.boxes) for region in table.gft])
    print("\nFeedback: the probability of who accepts")
    _print_regions(ACCEPTS, [(region.value, region.boxes) for region in table.feedback])


def _print_regions(
    headers: Sequence[str], regions: Sequence[tuple[Sequence[Polynomial], Sequence[Box]]]
) -> None:
    rows = [["#", *headers, "p", "q"]]
    for number, (values, boxes) in enumerate(regions, 1):
        head = [str(number), *map(str, values)]
        for box in boxes:
            rows.append([*head, str(box.p), str(box.q)])
            head = [""] * len(head)
    print("\n".join(table_lines(rows)))
