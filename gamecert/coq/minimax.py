"""Exports a minimax regret in the words of Minimax.v, with both strategies written out in full."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from gamecert.coq.answers import bracketed, naturals, rationals
from gamecert.coq.part import BY_COMPUTING, Part, require_at_most
from gamecert.kernel.checkers.long_numbers import long_rational

MAX_SEQUENCES = 100
MAX_ROUNDS = 6
MAX_POINTS = 10

_FEEDBACK = {"full": "Full", "two-bit": "TwoBit", "one-bit": "OneBit"}

Plan = list[tuple[list[list[int]], Any]]
"""For each history of the points that a round left possible, the lottery over prices."""
Adversary = list[tuple[tuple[int, ...], Fraction]]


def export_minimax(statement: Any, proof: Any) -> list[Part]:
    support, rounds = statement["support"], statement["rounds"]
    require_at_most(len(support), MAX_POINTS, "points")
    require_at_most(rounds, MAX_ROUNDS, "rounds")
    require_at_most(len(support) ** rounds, MAX_SEQUENCES, "sequences of points")
    points = bracketed(f"({rationals(s)}, {rationals(b)})" for s, b in support)
    proposition = (
        f"is_minimax\n{{| points := {points};\nhorizon := {rounds:d}; "
        f"shown := {_FEEDBACK[statement['feedback']]}; "
        f"one_price := {'true' if statement['prices'] == 1 else 'false'}; "
        f"factor := {rationals(statement['factor'])} |}}\n{rationals(statement['value'])}"
    )
    if proof["by"] == "counts":
        plan, adversary = _unrolled(proof, range(len(support)), rounds)
    else:
        plan = proof["learner"]
        adversary = [(sequence, long_rational(chance)) for sequence, chance in proof["adversary"]]
    hints = (
        f"Definition plan := {bracketed(_plan(plan, range(len(support))))}.\n"
        f"Definition adversary := {bracketed(_adversary(adversary, support))}.\n"
    )
    script = f"apply (strategies_sound _ plan adversary). {BY_COMPUTING}"
    return [Part(proposition, hints, script, "Minimax", "Strategies")]


def _unrolled(proof: Any, points: range, rounds: int) -> tuple[Plan, Adversary]:
    """Strategies that go by the tally of past points, as strategies that go by the history."""
    learner, adversary = ({tuple(k): v for k, v in proof[key]} for key in ("learner", "adversary"))

    def tally(past: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(past.count, points))

    def chance(sequence: tuple[int, ...]) -> Fraction:
        steps = (adversary[tally(sequence[:t])][k] for t, k in enumerate(sequence))
        return prod(map(long_rational, steps), start=Fraction(1))

    pasts = (past for t in range(rounds) for past in product(points, repeat=t))
    plan = [([[k] for k in past], learner[tally(past)]) for past in pasts]
    return plan, [(sequence, chance(sequence)) for sequence in product(points, repeat=rounds)]


def _plan(plan: Plan, points: range) -> Iterator[str]:
    for history, lottery in plan:
        masks = (bracketed(str(k in block).lower() for k in points) for block in reversed(history))
        posts = (f"({rationals(c)}, ({rationals(p)}, {rationals(q)}))" for p, q, c in lottery)
        yield f"({bracketed(masks)} : list mask, {bracketed(posts)})"


def _adversary(adversary: Adversary, support: list[list[str]]) -> Iterator[str]:
    valuations = [tuple(map(long_rational, point)) for point in support]

    def best_price(sequence: tuple[int, ...]) -> Fraction:
        offers = [valuations[k] for k in sequence]
        return max(
            (s for s, _ in offers), key=lambda p: sum(b - s for s, b in offers if s <= p <= b)
        )

    for sequence, chance in adversary:
        if chance:
            price = rationals(best_price(sequence))
            yield f"({rationals(chance)}, ({naturals(sequence)}, {price}))"
