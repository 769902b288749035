"""Markets: all pure equilibria beside CP-SAT, the optimum beside toulbar2, and how costs grow.

The joint markets keep the paper's ranges: each loss is uniform on [0, 1/(n−1)], and each gain on
[0, 1/2], or on [0, 1] in the easier ones. A peer starts from integer tables, and only its
solver's run is timed. A row with `solve` times that whole call: from the market's fractions to the
equilibria, the optimum and the dominant orders. A row with "search alone" starts as the peer does.
"""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from algorithms.market.certificate import market_certificate
from algorithms.market.model import Independent, Joint, Market
from algorithms.market.solve import solve
from algorithms.market.sweep import sweep
from algorithms.market.tables import Tables, Weights
from benchmarks import market_peers
from benchmarks.harness import Row, timed, timed_command
from gamecert.core.watch import Watch
from gamecert.finite.polymatrix.game import Array
from gamecert.finite.polymatrix.portfolio import best_profile, equilibria
from gamecert.kernel.certificate import check
from instances.market.file import write_market

ALPHA = Fraction(1, 4)
SHAPES = ((12, 8), (14, 8), (17, 8), (8, 16))
PEER_PATIENCE = 200.0


@dataclass(frozen=True)
class Sample:
    """Gains and losses in units of 1/`unit`."""

    gains: Array
    losses: Array
    unit: int
    name: str

    @classmethod
    def draw(cls, seed: int, buyers: int, orders: int, easy: bool = False) -> "Sample":
        generator, unit = np.random.default_rng([seed, buyers, orders]), 10_000
        gains = generator.integers(0, unit // (1 if easy else 2) + 1, (buyers, orders))
        losses = generator.integers(0, unit // (buyers - 1) + 1, (buyers, buyers, orders, orders))
        gains[:, 0] = losses[range(buyers), range(buyers)] = 0
        return cls(gains, losses, unit, f"{buyers} × {orders}{', easier' * easy}")

    @cached_property
    def market(self) -> Market:
        return self.read(lambda value: Fraction(value, self.unit))

    def read(self, number: Callable[[int], Fraction]) -> Market:
        gains, losses = (np.frompyfunc(number, 1, 1)(t) for t in (self.gains, self.losses))
        pairs = permutations(range(len(gains)), 2)
        return Market(gains.tolist(), {pair: Joint(losses[pair].tolist()) for pair in pairs}, ALPHA)


def rows(seed: int) -> Iterator[Row]:
    solve(Sample.draw(seed, 16, 16, easy=True).market)  # loads the compiled searches
    hard = [Sample.draw(seed, *shape) for shape in SHAPES]
    easy = [Sample.draw(seed, *shape, easy=True) for shape in SHAPES]
    for sample in (*hard, easy[2]):
        yield from _equilibria(sample, whole_command=sample is hard[2])
    for sample in (*hard, Sample.draw(seed, 20, 4), *easy, Sample.draw(seed, 20, 4, easy=True)):
        yield _optimum(sample)
    yield from _long_decimals(hard[2])
    yield from _long_decimals(easy[2])
    yield from _certificate_and_sweep(hard[0])
    yield from _independent()
    yield from _structured(seed)


def _equilibria(sample: Sample, whole_command: bool) -> Iterator[Row]:
    tables = Tables(sample.market)
    (game,), (welfare,) = (tables.games(w(ALPHA)) for w in (Weights.of_utility, Weights.of_welfare))
    found, seconds = timed(lambda: equilibria(game, welfare, 10_000, Watch()))
    solution, whole = timed(partial(solve, sample.market))
    profiles = [outcome.profile for outcome in solution.equilibria]
    assert profiles == [profile for profile, _ in found.first]
    job, note = f"All pure equilibria, {sample.name}", f"{found.count} found"
    easy = "easier" in sample.name  # There, making the tables is nearly all of `solve`.
    ours = [
        Row(f"{job}: `solve`", whole, "CP-SAT", goal=None if easy else 300, note=note),
        Row(f"{job}: search alone", seconds, "CP-SAT", goal=300),
    ]
    if whole_command:
        answer, seconds = _command(sample.market)
        assert [tuple(entry["profile"]) for entry in answer["pure_equilibria"]] == profiles
        ours.append(Row(f"{job}: whole command", seconds, "CP-SAT"))
    # The peer is stopped once it is well past the goal.
    patience = min(
        max(15, *(1.2 * row.goal * row.seconds for row in ours if row.goal)), PEER_PATIENCE
    )
    arguments = sample.gains, sample.losses, ALPHA.as_integer_ratio(), patience
    peer = market_peers.run("ortools", market_peers.cp_sat, *arguments)
    for row in ours:
        if peer is None:
            yield replace(row, note="ortools is not installed")
        else:
            theirs, peer_seconds, finished = peer
            assert theirs == profiles if finished else set(theirs) <= set(profiles)
            yield replace(row, peer_seconds=peer_seconds, peer_unfinished=not finished)


def _optimum(sample: Sample) -> Row:
    tables = Tables(sample.market)
    (welfare,), linked = tables.games(Weights.of_welfare(ALPHA)), tables.linked(0)
    (_, value), seconds = timed(lambda: best_profile(welfare, linked, Watch()))
    row = Row(f"Optimal welfare, {sample.name}: search alone", seconds, "toulbar2", goal=2)
    peer = market_peers.run("pytoulbar2", market_peers.toulbar2, sample.gains, sample.losses)
    if peer is None:
        return replace(row, note="pytoulbar2 is not installed")
    assert Fraction(peer[0], sample.unit) == Fraction(value, tables.scale)
    return replace(row, peer_seconds=peer[1])


def _long_decimals(sample: Sample) -> Iterator[Row]:
    long = sample.read(lambda value: Fraction(repr(value / sample.unit / 1.000_000_123)))
    short, seconds = (timed(partial(solve, market))[1] for market in (sample.market, long))
    note = f"{seconds / short:.2f} times as long as with 4 digits; the goal is at most 3"
    yield Row(f"`solve` with 17-digit decimals, {sample.name}", seconds, note=note)


def _certificate_and_sweep(sample: Sample) -> Iterator[Row]:
    market = sample.market
    certificate, seconds = timed(lambda: market_certificate(market, solve(market, record=True)))
    size = len(json.dumps(certificate, separators=(",", ":")))
    yield Row(f"Solve and write the certificate, {sample.name}", seconds, note=f"{size:,} bytes")
    yield Row(f"Replay it, {sample.name}", timed(lambda: check(certificate))[1])
    diagram, seconds = timed(lambda: sweep(market), 1)
    yield Row(f"`sweep`, {sample.name}", seconds, note=f"{len(diagram.pieces)} pieces")


def _independent() -> Iterator[Row]:
    for buyers in (1_000, 10_000):
        ring = {(i, (i + 1) % buyers): Independent([0, 1]) for i in range(buyers)}
        answer, seconds = _command(Market([[0, ALPHA]] * buyers, ring, ALPHA), "--limit", "10")
        assert answer["equilibrium_count"] == 2**buyers
        job = f"`game`, whole command, {buyers:,} independent buyers"
        yield Row(job, seconds, note=f"2^{buyers} equilibria counted")


def _structured(seed: int) -> Iterator[Row]:
    """Buyers lose by each seller that they share with a neighbour."""
    generator = np.random.default_rng(seed)
    shared = np.bitwise_count(np.bitwise_and.outer(range(4), range(4))).astype(int)
    chain = [pair for ends in pairwise(range(300)) for pair in permutations(ends)]
    for name, buyers, kinds, pairs, loss in (
        ("20 identical buyers", 20, 1, permutations(range(20), 2), Fraction(1, 50)),
        ("a chain of 300 buyers", 300, 300, chain, Fraction(1, 4)),
    ):
        worth = generator.integers(100, 250, (kinds, 2)).tolist() * (buyers // kinds)
        gains = [[Fraction(x, 1000) for x in (0, a, b, a + b)] for a, b in worth]
        market = Market(gains, dict.fromkeys(pairs, Joint((shared * loss).tolist())), ALPHA)
        solution, seconds = timed(partial(solve, market))
        note = f"{solution.count:.3g} equilibria counted, {len(solution.equilibria):,} listed"
        yield Row(f"`solve`, {name} × 4 orders", seconds, note=note)


def _command(market: Market, *options: str) -> tuple[dict, float]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "market.toml")
        write_market(market, path)
        command = [sys.executable, "-m", "verify", "game", str(path), "--json", *options]
        output, seconds = timed_command(command)
    return json.loads(output), seconds
