"""Games given by their payoffs, beside pygambit, lrsnash, Nashpy and QuantEcon."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.harness import Row, timed, timed_command
from benchmarks.nash import in_gambit, mixtures
from gamecert.finite.mixtures import Mixture
from gamecert.normal_form import (
    correlated_range,
    make_game,
    mixed_equilibria,
    pure_equilibria,
    solve,
    write_nfg,
)

GAME = (sys.executable, "-m", "verify", "game")

GAMBIT_FILE = """
import sys, pygambit
game = pygambit.read_nfg(sys.argv[1])
print(len(pygambit.nash.enumpure_solve(game).equilibria))
"""

SHORTEST_SCRIPTS = {
    "pygambit": "import pygambit as g; game = g.StrategicGame.from_arrays({0}, {1});"
    " print(len(g.nash.enummixed_solve(game).equilibria))",
    "nashpy": "import nashpy as n; print(len(list(n.Game({0}, {1}).support_enumeration())))",
    "quantecon": "import numpy, quantecon.game_theory as q;"
    " print(len(q.support_enumeration(q.NormalFormGame(numpy.dstack([{0}, {1}])))))",
}


def rows(seed: int) -> Iterator[Row]:
    generator = np.random.default_rng(seed)
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield from _dense(generator.integers(0, 1000, (6, *[8] * 6)))
        path, payoffs = folder / "game.nfg", generator.integers(0, 1000, (5, *[8] * 5))
        for kind, table in (("integers", payoffs), ("17 digits", generator.random(payoffs.shape))):
            write_nfg(make_game(table), path)
            yield _file(path, kind)
        if find_spec("pygambit"):
            path.write_text(in_gambit(make_game(payoffs)).to_nfg())
            yield _file(path, "as Gambit writes it")
        for size, top in (
            (12, 1000),
            (14, 1000),
            (15, 1000),
            (16, 1000),
            (12, 10),
            (12, 3),
            (12, 2),
        ):
            yield from _mixed(generator.integers(0, top, (2, size, size)), top, folder)
        yield _smallest(folder)
    for shape in ((20, 20), (5,) * 5):
        game = make_game(generator.integers(0, 1000, (len(shape), *shape)))
        _, seconds = timed(partial(correlated_range, game), 2)
        job = f"Correlated welfare range, {' × '.join(map(str, shape))}"
        yield Row(job, seconds, note="exact, replay included")


def lrsnash(payoffs: Any, path: Path) -> set[tuple[Mixture, Mixture]]:
    """The extreme equilibria, by lrsnash. It prints each y, and then the x that they answer."""
    first, second = payoffs
    lines = [" ".join(map(str, row)) for row in (*first, *second)]
    path.write_text("\n".join([f"{len(first)} {len(first[0])}", *lines, ""]))
    found, answers = set(), []
    for words in map(str.split, subprocess.check_output(["lrsnash", path], text=True).splitlines()):
        if words[:1] == ["2"]:
            answers.append(tuple(map(Fraction, words[1:-1])))
        elif words[:1] == ["1"]:
            found |= set(product([tuple(map(Fraction, words[1:-1]))], answers))
            answers = []
    return found


def _dense(payoffs: Any) -> Iterator[Row]:
    import_module("numba")  # Once it is loaded, the scans are compiled at this size.
    game = make_game(payoffs)
    solve(game)
    ours, seconds = timed(partial(pure_equilibria, game))
    _, everything = timed(lambda: solve(make_game(payoffs)))
    job = "All pure equilibria, dense, 6 players × 8"
    note = f"from the arrays, with the optimum and WRaE: {everything:.3g} s"
    if not find_spec("pygambit"):
        yield Row(job, seconds, note=f"{note}; pygambit is not installed")
        return
    pygambit = import_module("pygambit")
    theirs = in_gambit(game)
    found, peer = timed(partial(pygambit.nash.enumpure_solve, theirs))
    profiles = [tuple(own.index(1) for own in mixtures(mixed)) for mixed in found.equilibria]
    assert sorted(profiles) == ours
    yield Row(job, seconds, "pygambit enumpure", peer, 20, note=note)


def _file(path: Path, numbers: str) -> Row:
    output, seconds = timed_command([*GAME, str(path), "--json"])
    job = f"`.nfg` file to answer, 5 players × 8, {numbers}, whole command"
    if not find_spec("pygambit"):
        return Row(job, seconds, note="pygambit is not installed")
    count, peer = timed_command([sys.executable, "-c", GAMBIT_FILE, str(path)], 1)
    assert int(count) == json.loads(output)["equilibrium_count"]
    return Row(job, seconds, "pygambit", peer)


def _mixed(payoffs: Any, top: int, folder: Path) -> Iterator[Row]:
    size, game = payoffs.shape[1], make_game(payoffs)
    job = f"All extreme equilibria, {size} × {size}, payoffs below {top}"
    ours, seconds = timed(partial(mixed_equilibria, game))
    proved, proving = timed(partial(mixed_equilibria, game, certify=True), 1)
    write_nfg(game, folder / "game.nfg")
    _, command = timed_command([*GAME, str(folder / "game.nfg"), "--mixed", "--json"], 2)
    note = f"{len(ours.equilibria)} found, each replayed; whole command {command:.2g} s"
    if proved.completeness_certified:
        note += f"; with completeness certified {proving:.2g} s"
    if not shutil.which("lrsnash"):
        yield Row(job, seconds, note=f"{note}; lrsnash is not installed")
        return
    run = partial(lrsnash, payoffs.tolist(), folder / "game.txt")
    theirs, peer = timed(run, 3 if size < 14 else 1)
    assert theirs == set(ours.equilibria)
    yield Row(job, seconds, "lrsnash", peer, 2, note=note)


def _smallest(folder: Path) -> Row:
    payoffs, path = [[[3, 0], [0, 2]], [[2, 0], [0, 3]]], folder / "game.nfg"
    write_nfg(make_game(payoffs), path)
    output, seconds = timed_command([*GAME, str(path), "--mixed", "--json"], 5)
    script = f"import gamecert.normal_form as g; g.mixed_equilibria(g.make_game({payoffs}))"
    note = f"as a Python script {timed_command([sys.executable, '-c', script], 5)[1]:.2g} s"
    job, peers = "A 2 × 2 game, whole process", {}
    for name, text in SHORTEST_SCRIPTS.items():
        if find_spec(name):
            count, peers[name] = timed_command([sys.executable, "-c", text.format(*payoffs)])
            assert int(count) == len(json.loads(output)["mixed_equilibria"])
    if not peers:
        return Row(job, seconds, note=f"{note}; no peer is installed")
    fastest = min(peers, key=peers.__getitem__)
    others = ", ".join(f"{name} {time:.2g} s" for name, time in peers.items() if name != fastest)
    return Row(job, seconds, fastest, peers[fastest], 2, note=f"{note}; {others}".strip("; "))
