"""Mixed equilibria of many players, values, and one equilibrium, beside pygambit 17.

Our times include the kernel's check of each equilibrium, except where a row says "search".
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import Row, timed
from gamecert.finite.multiplayer.search import Search
from gamecert.normal_form import (
    NormalForm,
    Watch,
    expected_utilities,
    make_game,
    matrix_game,
    mixed_equilibria,
    one_equilibrium,
    write_nfg,
)

SHAPES = (3, 3, 3), (3, 3, 2, 2), (2, 2, 2, 2, 2), (4, 4, 4)


def rows(seed: int) -> Iterator[Row]:
    draw = partial(np.random.default_rng(seed).integers, 0, 1000)
    mixed_equilibria(make_game(draw((3, 4, 4, 4))))  # This loads the compiled code.
    for shape in SHAPES:
        yield _all([make_game(draw((len(shape), *shape))) for _ in range(9)])
    for size in (30, 60, 300):
        yield _value(matrix_game(draw((size, size))))
    for size in (30, 45, 60):
        yield _one([make_game(draw((2, size, size))) for _ in range(20)])


def in_gambit(game: NormalForm) -> Any:
    with TemporaryDirectory() as folder:
        write_nfg(game, path := Path(folder, "game.nfg"))
        return import_module("pygambit").read_nfg(str(path))


def mixtures(profile: Any) -> list[list[Any]]:
    return [list(dict(own).values()) for own in profile]


def _peer(game: NormalForm, method: str, **options: Any) -> tuple[Any, float]:
    solver = getattr(import_module("pygambit").nash, f"{method}_solve")
    return timed(partial(solver, in_gambit(game), **options), 1)


def _search(game: NormalForm) -> Iterator[object]:
    yield from Search(game, False, Watch())


def _all(games: list[NormalForm]) -> Row:
    ours, checked = zip(*(timed(partial(mixed_equilibria, game)) for game in games), strict=True)
    seconds = [timed(partial(list, _search(game)), 1)[1] for game in games]
    proved, proving = zip(
        *(timed(partial(mixed_equilibria, game, certify=True), 1) for game in games), strict=True
    )
    complete = sum(found.completeness_certified for found in proved)
    job = f"All equilibria, {' × '.join(map(str, games[0].shape))}, median of {len(games)}: search"
    row = Row(
        job,
        median(seconds),
        note=f"with each one checked {median(checked):.2g} s; "
        f"{complete} certified complete, in {median(proving):.2g} s",
    )
    if not find_spec("pygambit"):
        return row
    theirs, peer = zip(*(_peer(game, "enumpoly") for game in games), strict=True)
    short = 0
    for found, result in zip(ours, theirs, strict=True):
        listed = np.array([np.concatenate(e).astype(float) for e in found.equilibria])
        gaps = [abs(listed - np.concatenate(mixtures(e))).max(axis=1) for e in result.equilibria]
        assert not found.isolated or all(gap.min() < 1e-4 for gap in gaps)
        short += len({gap.argmin() for gap in gaps}) < len(listed)
    note = f"{row.note}; the peer missed some in {short}"
    return replace(row, peer="pygambit enumpoly", peer_seconds=median(peer), goal=2, note=note)


def _value(game: NormalForm) -> Row:
    size = game.shape[0]
    ours, seconds = timed(partial(one_equilibrium, game), 3 if size < 100 else 1)
    row = Row(f"Exact value, zero-sum, {size} × {size}", seconds)
    if size > 100 or not find_spec("pygambit"):
        return row
    result, peer = _peer(game, "lp")
    theirs = [list(map(Fraction, own)) for own in mixtures(result.equilibrium)]
    assert expected_utilities(game, *theirs)[0] == ours.value
    return replace(
        row, peer="pygambit lp_solve", peer_seconds=peer, goal=50 if size == 60 else None
    )


def _one(games: list[NormalForm]) -> Row:
    size, seconds = games[0].shape[0], [timed(partial(one_equilibrium, g))[1] for g in games]
    job = f"One exact equilibrium, {size} × {size}, median of {len(games)}"
    row = Row(job, median(seconds), note=f"slowest {max(seconds):.2g} s")
    if not find_spec("pygambit"):
        return row
    results, peer = zip(*(_peer(game, "lcp", stop_after=1) for game in games), strict=True)
    assert all(result.equilibria[0].max_regret() == 0 for result in results)
    return replace(row, peer="pygambit lcp_solve", peer_seconds=median(peer), goal=2)
