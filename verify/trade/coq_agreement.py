"""Coq modules in which the loops that are written in Coq are run against the Python code.

The inputs are seeded and exact. The theorems import these modules, so they fall if a run differs.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction as F
from functools import partial
from random import Random
from typing import Any

import numpy as np

from algorithms.trade import blocks, weights
from algorithms.trade.protocol import one_bit
from algorithms.trade.valuations import from_pairs
from instances.trade import hidden_block, mixture, nested

_HEADER = (
    "(** Generated: these runs of the Python code are runs of the Coq definitions. *)\n\n"
    "From Gamecert Require Import TradeReplay.\n\n"
)


def adversary_runs() -> str:
    """The sequences of Theorems 1, 3, 4 and 6."""
    random, delta = Random(1), F(1, 20)
    turns, left, right, coins = (_draws(random, 4) for _ in range(4))
    equations = [
        (
            f"nested_pairs (single_copy {_text(delta)}) {_text(turns)}",
            nested.nested_pairs(delta, turns),
        ),
        (
            f"twin_pairs {_text(delta)} {_text(list(zip(left, right, coins, strict=True)))}",
            nested.twin_pairs(delta, left, right, coins),
        ),
    ]
    for block_draw, shift in zip((F(1, 5), F(3, 5)), _draws(random, 2), strict=True):
        draws = [F(2 * cell + 1, 16) for cell in range(8)]
        drawn = hidden_block.hidden_valuations(F(9, 8), block_draw, shift, np.array(draws))
        block = f"weighted_index 2 (fun _ => 1) {_text(block_draw)}"
        cell = "weighted_index 8 (fun _ => 1) u"
        pair = f"on repaired_pair (INR ({block}), INR ({cell})) (repaired_widths 2)"
        equations.append((_shifted(shift, pair, draws), drawn.pairs()))
    for scenario_draw, shift in zip((F(1, 4), F(1, 2), F(3, 4)), _draws(random, 3), strict=True):
        draws = _draws(random, 4)
        drawn = mixture.mixture_valuations(F(1, 13), scenario_draw, shift, np.array(draws))
        atoms = f"eight_point (scenario (1/13) {_text(scenario_draw)})"
        pair = (
            f"let atom k := nth k ({atoms}) (0, 0, 0) in\n"
            "  fst (atom (weighted_index 8 (fun k => snd (atom k)) u))"
        )
        equations.append((_shifted(shift, pair, draws), drawn.pairs()))
    return _HEADER + "".join(_goal(f"{term}\n  = {_text(value)}") for term, value in equations)


def _shifted(shift: F, pair: str, draws: list[F]) -> str:
    return f"shift_pairs {_text(shift)} (map (fun u => {pair}) {_text(draws)})"


def weights_runs() -> str:
    """Multiplicative weights, at a rate so high that a wrong weight changes the price."""
    random, rounds, steps, rate = Random(2), 8, 4, F(5)
    pairs, draws = _valuations(random, rounds), _draws(random, rounds)
    gains = weights.play_weights(from_pairs(pairs), steps=steps, rate=rate, draws=np.array(draws))
    learner = f"weights_learner {steps + 1} {_text(rate)} {_function(draws)}"
    rounds_agree = (
        _goal(f"on gft (learner {_text(pairs[:t])}) {_text(pairs[t])} = {_text(gain)}")
        for t, gain in enumerate(gains)
    )
    return "".join(
        [
            f"{_HEADER}Definition learner := {learner}.\n",
            *rounds_agree,
            _rate(40, 2, weights.learning_rate(40, 2)),
        ]
    )


def block_runs() -> str:
    """Block-Decomposition: its parameters, uneven blocks, and blocks shorter than the grid."""
    random, horizons = Random(3), [*range(2, 18), 80, 81, 82, 255, 256, 257, 625, 626]
    parameters = [blocks.block_parameters(rounds) for rounds in horizons]
    return "".join(
        [
            _HEADER,
            f"Goal (map block_parameters {_text(horizons)} = {_text(parameters)})%nat.\n",
            "Proof. vm_compute. reflexivity. Qed.\n",
            _rate(90, 3, blocks.MultiplicativeWeights(3, 90).rate),
            *_block_run(random, rounds=5, prices=3, count=2),
            *_block_run(random, rounds=19, prices=3, count=4),
        ]
    )


def _block_run(random: Random, rounds: int, prices: int, count: int) -> Iterator[str]:
    pairs, choices, rate = _valuations(random, rounds), _draws(random, count), F(9)
    probes = np.array([[_draws(random, prices) for _ in range(3)] for _ in range(count)])
    run = blocks.play_blocks(
        from_pairs(pairs),
        blocks.Draws(np.array(choices), probes),
        partial(blocks.MultiplicativeWeights, rate=rate),
        np.arange(1, rounds + 1),
    )
    grid = np.array([F(k, prices - 1) for k in range(prices)])
    times, to_seller, to_buyer = blocks.plan_probes(rounds, grid, probes)
    posted = [
        (grid[choice], grid[choice])
        for block, choice in enumerate(run.choices)
        for _ in range(*blocks.block_bounds(block, count, rounds))
    ]
    for at in zip(*np.nonzero(times >= 0), strict=True):
        posted[times[at]] = to_seller[at], to_buyer[at]
    bits = [one_bit(*pq, *sb) for pq, sb in zip(posted, pairs, strict=True)]

    seeds = (
        f"({_function(row[blocks.SLOT])}, "
        f"{_function(zip(row[blocks.COIN], row[blocks.DRAW], strict=True), '(0, 0)')})"
        for row in probes
    )
    shape = f"{rounds} {prices} {count}"
    yield (
        f"Module Horizon{rounds}.\n"
        f"Definition probes : nat -> probe_seed :=\n"
        f"  {_function(seeds, '(fun _ => 0, fun _ => (0, 0))')}.\n"
        f"Definition seed := (probes, {_function(choices)}).\n"
    )
    for t, gain in enumerate(np.diff(run.earned, prepend=0)):
        round_ = f"{_text(posted[t])} {_text(pairs[t])}"
        yield _goal(
            f"block_decomposition {shape} {_text(rate)} seed {_text(bits[:t])} = {_text(posted[t])}"
            f"\n  /\\ on one_bit {round_} = {_text(bits[t])} /\\ on gft {round_} = {_text(gain)}"
        )
    estimates = f"fun b => table {prices} (estimate {shape} probes {_text(bits)} b)"
    yield _goal(f"table {count} ({estimates}) = {_text(run.estimates.tolist())}")
    offered = blocks.MultiplicativeWeights(prices, count, rate).offers(run.estimates)
    gains = f"fun b k => nth k (nth b {_text(run.estimates.tolist())} []) 0"
    weights_by_block = f"fun b => table {prices} (weight {_text(rate)} ({gains}) b)"
    yield _goal(f"table {count} ({weights_by_block}) = {_text(offered.tolist())}")
    yield f"End Horizon{rounds}.\n"


def _rate(rounds: int, experts: int, rate: float) -> str:
    low, high = (_text(F(round(1000 * rate) + side, 1000)) for side in (-1, 1))
    return (
        f"Goal {low} <= learning_rate {rounds} {experts} <= {high}.\n"
        "Proof. apply rate_near; [lia | cbn; lra..]. Qed.\n"
    )


def _draws(random: Random, count: int) -> list[F]:
    return [F(random.randrange(97), 97) for _ in range(count)]


def _valuations(random: Random, rounds: int) -> list[tuple[F, F]]:
    """Mostly wide, and often tied with a price of the grid."""
    return [(F(random.randint(0, 4), 8), F(random.randint(3, 8), 8)) for _ in range(rounds)]


def _goal(proposition: str) -> str:
    return f"Goal {proposition}.\nProof. evaluate. Qed.\n"


def _function(values: Iterable[Any], otherwise: str = "0") -> str:
    return f"(fun k => nth k {_text(list(values))} {otherwise})"


def _text(value: Any) -> str:
    match value:
        case list():
            return f"[{'; '.join(map(_text, value))}]"
        case tuple():
            return f"({', '.join(map(_text, value))})"
        case bool():
            return str(value).lower()
    return f"({value})" if isinstance(value, F) and value.denominator > 1 else str(value)
