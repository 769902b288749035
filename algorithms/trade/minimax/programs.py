"""The linear programs behind the minimax regret."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb
from typing import Any, NamedTuple, TypeAlias

from algorithms.trade.minimax.setting import Block, Offer, Setting, tallies
from gamecert.core.errors import LimitReached
from gamecert.core.watch import Watch
from gamecert.kernel.checkers.minimax import MAX_ROUNDS
from gamecert.lp.exact import Constraint, Number, maximise

MAX_TALLY_WORK = 1_000_000
MAX_SEQUENCES = 1_100
MAX_COEFFICIENTS = 600_000

Lottery: TypeAlias = dict[tuple[Fraction, Fraction], Fraction]
"""The chance of posting each pair of prices."""

History: TypeAlias = tuple[Block, ...]

_LEAST_REGRET: dict[Any, Number] = {"regret": -1}


class Strategies(NamedTuple):
    value: Fraction
    learner: dict[Any, Lottery]
    adversary: dict[tuple[int, ...], Any]


def by_counts(setting: Setting, watch: Watch) -> Strategies:
    """Backward induction, for a learner who sees each round's point.

    Then only the tally of past points matters, and the sequence form falls apart into one small
    matrix game for each tally.
    """
    points, rounds = len(setting.support), setting.rounds
    offers = setting.last_offers if rounds == 1 else setting.offers
    if rounds > MAX_ROUNDS:
        raise _too_large(setting, f"{MAX_ROUNDS} rounds")
    if comb(rounds + points, points) * points * (4 + len(offers)) > MAX_TALLY_WORK:
        raise _too_large(setting, f"{MAX_TALLY_WORK:,} steps")
    losses = [
        {a: -setting.factor * o.gains[k] for a, o in enumerate(offers)} for k in range(points)
    ]

    @cache
    def stage(ahead: tuple[Fraction, ...]) -> tuple[Fraction, Lottery, tuple[Fraction, ...]]:
        rows = [Constraint(row | {"regret": -1}, -v) for row, v in zip(losses, ahead, strict=True)]
        rows.append(Constraint(dict.fromkeys(range(len(offers)), 1), 1))
        best = maximise(_LEAST_REGRET, rows, free={"regret"}, watch=watch)
        shares = [best.primal[a] for a in range(len(offers))]
        return -best.value, _lottery(offers, shares), tuple(best.dual[:points])

    values = {tally: setting.best_in_hindsight(tally) for tally in tallies(points, rounds)}
    learner: dict[tuple[int, ...], Lottery] = {}
    adversary, total = {}, comb(rounds - 1 + points, points)
    for past in reversed(range(rounds)):
        for tally in tallies(points, past):
            watch.check(len(learner) / total)
            ahead = [values[(*tally[:k], tally[k] + 1, *tally[k + 1 :])] for k in range(points)]
            value, learner[tally], adversary[tally] = stage(tuple(v - ahead[0] for v in ahead))
            values[tally] = value + ahead[0]
    order = list(reversed(learner))
    return Strategies(
        values[order[0]], {t: learner[t] for t in order}, {t: adversary[t] for t in order}
    )


def by_histories(setting: Setting, watch: Watch) -> Strategies:
    """The sequence form. Its variables are the chances that a history leads to an offer.

    A history is only what was learnt in each round: the prices behind it matter no more, so
    all the learner's sequences that differ in them alone share their variables.
    """
    points, rounds = range(len(setting.support)), setting.rounds
    blocks = sorted({block for offer in setting.offers for block in offer.blocks})
    _check_size(setting, blocks)
    menus = [setting.offers] * (rounds - 1) + [setting.last_offers]
    rows: list[Constraint] = []
    gains: dict[tuple[int, ...], dict[Any, Number]] = defaultdict(dict)
    for past, menu in enumerate(menus):
        for history in product(blocks, repeat=past):
            watch.check()
            # No trade loses, so it does no harm that the flow may leak.
            flow: dict[Any, Number] = {(history, a): 1 for a in range(len(menu))}
            for a, offer in enumerate(setting.offers if history else ()):
                if history[-1] in offer.blocks:
                    flow[history[:-1], a] = -1
            rows.append(Constraint(flow, 0 if history else 1))
            for prefix, k in product(product(*history), points):
                for a, offer in enumerate(menu):
                    if offer.gains[k]:
                        gains[*prefix, k][history, a] = -1
    # One more variable for each prefix is the chance of a trade in its last round.
    rows += [Constraint(row | {("trade", prefix): 1}) for prefix, row in gains.items()]
    sequences = list(product(points, repeat=rounds))
    for sequence in sequences:
        row: dict[Any, Number] = {"regret": -1}
        for past, k in enumerate(sequence, 1):
            if sequence[:past] in gains:
                seller, buyer = setting.support[k]
                row["trade", sequence[:past]] = -setting.factor * (buyer - seller)
        rows.append(Constraint(row, -setting.best_in_hindsight(list(map(sequence.count, points)))))
    best = maximise(_LEAST_REGRET, rows, free={"regret"}, watch=watch)

    learner: dict[History, Lottery] = {}
    reached: set[History] = {()}
    for menu in menus:
        following: set[History] = set()
        for history in sorted(reached):
            lottery = _lottery(menu, [best.primal[history, a] for a in range(len(menu))])
            learner[history] = lottery
            following |= {(*history, b) for o in menu if (o.p, o.q) in lottery for b in o.blocks}
        reached = following
    chances = zip(sequences, best.dual[-len(sequences) :], strict=True)
    return Strategies(-best.value, learner, {sequence: p for sequence, p in chances if p})


def _check_size(setting: Setting, blocks: list[Block]) -> None:
    points, past = len(setting.support), setting.rounds - 1
    if past > MAX_ROUNDS or points**setting.rounds > MAX_SEQUENCES:
        raise _too_large(setting, f"{MAX_SEQUENCES:,} sequences of points")
    trades = sum(gain > 0 for offer in setting.last_offers for gain in offer.gains)
    if sum(map(len, blocks)) ** past * max(trades, 1) > MAX_COEFFICIENTS:
        raise _too_large(setting, f"{MAX_COEFFICIENTS:,} coefficients")


def _too_large(setting: Setting, limit: str) -> LimitReached:
    return LimitReached(
        f"{len(setting.support)} points with {setting.feedback} feedback would pass the limit of "
        f"{limit}; take fewer rounds or points"
    )


def _lottery(offers: list[Offer], shares: list[Fraction]) -> Lottery:
    """The offers in proportion to their shares. Where all are 0, any offer will do."""
    total = sum(shares)
    lottery = {(o.p, o.q): share / total for o, share in zip(offers, shares, strict=True) if share}
    return lottery or {(offers[0].p, offers[0].q): Fraction(1)}
