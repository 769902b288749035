"""Games to test on, and their answers by definition. Nothing here calls the solvers."""

import copy
import json
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

GAMES = Path(__file__).resolve().parents[3] / "shared" / "games"
KNOWN = json.loads((GAMES / "expected.json").read_text()) if GAMES.is_dir() else {}
known_games = pytest.mark.parametrize(
    "name",
    list(KNOWN) or [pytest.param("", marks=pytest.mark.skip("the public .nfg files are absent"))],
)

SMALL = st.integers(-1, 1)
NUMBERS = (
    SMALL,
    st.integers(0, 1),
    st.integers(-50, 50),
    st.builds(lambda a, b: a + Fraction(b, 10**40), SMALL, SMALL),
    st.builds(lambda a, b: Fraction(a * 10**29 + b, 10**30 + b), st.integers(-9, 9), SMALL),
    st.sampled_from([2**63 - 1, -(2**63), 2**62, 0]),
)


@st.composite
def payoff_arrays(draw, players=(1, 3), most=3):
    shape = draw(st.lists(st.integers(1, most), min_size=players[0], max_size=players[1]))
    size, numbers = len(shape) * int(np.prod(shape)), draw(st.sampled_from(NUMBERS))
    entries = draw(st.lists(numbers, min_size=size, max_size=size))
    return np.array([Fraction(entry) for entry in entries]).reshape(len(shape), *shape)


def profiles(payoffs):
    return list(product(*map(range, payoffs.shape[1:])))


def gain(payoffs, player, profile, new):
    moved = (*profile[:player], new, *profile[player + 1 :])
    return payoffs[player][moved] - payoffs[player][profile]


def moves(payoffs):
    return [(i, new) for i, count in enumerate(payoffs.shape[1:]) for new in range(count)]


def stable(payoffs):
    return [
        profile
        for profile in profiles(payoffs)
        if all(gain(payoffs, i, profile, new) <= 0 for i, new in moves(payoffs))
    ]


def solved(rows):
    """The one solution of a square system with its right-hand side last, or None."""
    rows = [list(map(Fraction, row)) for row in rows]
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: row[k] == 0)
        if rows[k][k] == 0:
            return None
        unit = [entry / rows[k][k] for entry in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, unit, strict=True)] for row in rows]
        rows[k] = unit
    return [row[-1] for row in rows]


def extreme_equilibria(first, second):
    """Every vertex of either player solves a square system on a support and as many replies."""

    def corners(rival):
        own, other = rival.shape
        for size in range(1, min(own, other) + 1):
            pairs = product(combinations(range(own), size), combinations(range(other), size))
            for support, replies in pairs:
                rows = [[*(rival[i, j] for i in support), -1, 0] for j in replies]
                if point := solved([*rows, [1] * size + [0, 1]]):
                    x = tuple(dict(zip(support, point, strict=False)).get(i, 0) for i in range(own))
                    if min(x) >= 0 and max(np.array(x) @ rival) == point[-1]:
                        yield x

    def replies_best(x, earnings):
        return np.array(x) @ earnings == max(earnings)

    return sorted(
        (x, y)
        for x, y in product(set(corners(second)), set(corners(first.T)))
        if replies_best(x, first @ np.array(y)) and replies_best(y, np.array(x) @ second)
    )


JUNK = [None, True, 0, 1, -1, 2, 10**30, 0.5, "", "0", "1", "-1", "1/2", "1/0", "1e3", [], {}, [[]]]


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def edited(certificate, path, change):
    """A copy in which `change` has replaced the value at `path`."""
    holder = result = {"root": json.loads(json.dumps(certificate))}
    *parents, last = "root", *path
    for key in parents:
        holder = holder[key]
    holder[last] = change(holder[last])
    return result["root"]


def damaged(certificate, chance):
    """A copy with one value replaced, or with one entry of a list dropped or repeated."""

    def change(value):
        if isinstance(value, list) and value and chance.random() < 0.7:
            k = chance.randrange(len(value))
            return (
                value[:k] + copy.deepcopy(value[k : k + 1] * chance.choice([0, 2])) + value[k + 1 :]
            )
        return chance.choice(JUNK)

    return edited(certificate, chance.choice(list(places(certificate))), change)
