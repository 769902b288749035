"""The minimax α-regret of bilateral trade on a finite support.

An oblivious adversary picks a sequence of points (s, b). Each round the learner posts p ≤ q, and
gains b − s if s ≤ p and q ≤ b. Regret is the best fixed price's gain less α times the learner's.
The proof's learner has at most the stated regret on every sequence, and against the proof's
adversary every learner has at least that much.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, pairwise
from typing import Any, NamedTuple, TypeAlias

from gamecert.kernel.checkers.long_numbers import long_rational
from gamecert.kernel.reading import fields, index, items, require

MAX_POINTS = 24
MAX_ROUNDS = 300
MAX_SEQUENCES = 5000
MAX_HISTORIES = 1_000_000

Points: TypeAlias = tuple[int, ...]


class _Effect(NamedTuple):
    """For each point, the gain and the points that give the same feedback."""

    gains: tuple[Fraction, ...]
    alike: tuple[Points, ...]


class _Game(NamedTuple):
    points: range
    rounds: int
    factor: Fraction
    classes: set[_Effect]
    gains: set[tuple[Fraction, ...]]
    lottery: Callable[[Any], list[tuple[_Effect, Fraction]]]

    def most(self, weights: Any) -> Fraction:
        """The greatest gain of one pair of prices, with these weights on the points."""
        return max(_dot(gains, weights) for gains in self.gains)


def check_minimax(statement: Any, proof: Any) -> str:
    _, given, rounds, feedback, prices, factor, value = fields(
        statement, "kind", "support", "rounds", "feedback", "prices", "factor", "value"
    )
    support = [tuple(map(long_rational, items(point, 2))) for point in items(given)]
    require(0 < len(support) <= MAX_POINTS, f"a support has 1 to {MAX_POINTS} points")
    require(len(set(support)) == len(support), "a point is given twice")
    require(all(0 <= v <= 1 for point in support for v in point), "a valuation is outside [0, 1]")
    require(index(rounds, MAX_ROUNDS + 1) > 0 and index(prices, 3) > 0, "no rounds or no prices")
    require(feedback in ("full", "two-bit", "one-bit"), "unknown feedback")
    require(long_rational(factor) > 0, "the factor must be positive")

    @cache
    def effect(p: Fraction, q: Fraction) -> _Effect:
        bits = [(s <= p, q <= b) for s, b in support]
        shown: dict[str, Any] = {"full": support, "two-bit": bits, "one-bit": list(map(all, bits))}
        seen = shown[feedback]
        return _Effect(
            tuple(b - s if s <= p and q <= b else Fraction(0) for s, b in support),
            tuple(tuple(k for k, other in enumerate(seen) if other == own) for own in seen),
        )

    @cache
    def post(first: str, second: str) -> _Effect:
        p, q = long_rational(first), long_rational(second)
        require(0 <= p <= q <= 1 and (prices == 2 or p == q), "the learner may not post that")
        return effect(p, q)

    def lottery(entries: Any) -> list[tuple[_Effect, Fraction]]:
        posts = [post(*items(entry, 3)[:2]) for entry in items(entries)]
        return list(zip(posts, _chances([entry[2] for entry in entries]), strict=True))

    # An effect only compares each price with valuations. Every real price compares as a valuation
    # does, or as the middle of a gap, or as one beyond an end, and this rounding keeps p ≤ q.
    cuts = sorted({v for point in support for v in point})
    levels = sorted([cuts[0] - 1, *cuts, *((a + b) / 2 for a, b in pairwise(cuts)), cuts[-1] + 1])
    pairs = combinations_with_replacement(levels, 2)
    classes = {effect(p, q) for p, q in pairs if prices == 2 or p == q}
    gains = {kind.gains for kind in classes}
    game = _Game(range(len(support)), rounds, long_rational(factor), classes, gains, lottery)

    by, learner, adversary = fields(proof, "by", "learner", "adversary")
    require(by in ("counts", "histories"), "strategies go by counts or by histories")
    if by == "counts":
        upper, lower = _by_counts(game, _table(learner), _table(adversary))
    else:
        require(len(support) ** rounds <= MAX_SEQUENCES, "too many sequences")
        upper, lower = _worst_case(game, _table(learner)), _best_reply(game, _table(adversary))
    require(upper <= long_rational(value), "on some sequence the learner has a greater regret")
    require(
        lower >= long_rational(value), "against this adversary some learner has a smaller regret"
    )
    return (
        f"the minimax {factor}-regret over {rounds} round{'s' * (rounds > 1)} on the points "
        f"{', '.join(f'({s}, {b})' for s, b in support)}, with {feedback} feedback and "
        f"{'one real price' if prices == 1 else 'two real prices'}, is exactly {value}"
    )


def _by_counts(
    game: _Game, learner: dict[Any, Any], adversary: dict[Any, Any]
) -> tuple[Fraction, Fraction]:
    """Both bounds by induction on the tally of past points. The adversary ignores the learner,
    and the lower bound holds even for a learner who is shown each point.
    """
    following = {}
    levels = [{tuple(0 for _ in game.points)}]
    for _ in range(game.rounds):
        for tally in levels[-1]:
            require(tally in learner and tally in adversary, f"no strategy for the tally {tally}")
            following[tally] = [(*tally[:k], tally[k] + 1, *tally[k + 1 :]) for k in game.points]
        levels.append({after for tally in levels[-1] for after in following[tally]})

    @cache
    def earned(entries: Any) -> list[Fraction]:
        posts, chances = zip(*game.lottery(list(map(list, entries))), strict=True)
        seen = all(len(alike) == 1 for post in posts for alike in post.alike)
        require(seen or game.rounds == 1, "the learner's feedback does not show it the tally")
        return [game.factor * _dot([post.gains[k] for post in posts], chances) for k in game.points]

    @cache
    def drawn(texts: Any) -> tuple[list[Fraction], Fraction]:
        chances = _chances(items(list(texts), len(game.points)))
        return chances, game.factor * game.most(chances)

    upper = {tally: game.most(tally) for tally in levels.pop()}
    lower = dict(upper)
    for tally in (tally for level in reversed(levels) for tally in level):
        gains = earned(tuple(tuple(items(entry)) for entry in items(learner[tally])))
        chances, most = drawn(tuple(items(adversary[tally])))
        upper[tally] = max(upper[after] - gains[k] for k, after in enumerate(following[tally]))
        lower[tally] = _dot([lower[after] for after in following[tally]], chances) - most
    return upper[tally], lower[tally]


def _worst_case(game: _Game, learner: dict[Any, Any]) -> Fraction:
    """The learner's greatest regret. A history is the points that each round left possible."""
    lotteries = {history: game.lottery(entries) for history, entries in learner.items()}

    def regret(sequence: Points, histories: dict[Any, Fraction]) -> Fraction:
        if len(sequence) == game.rounds:
            return game.most([sequence.count(k) for k in game.points])
        require(histories.keys() <= lotteries.keys(), "the learner has no move after some history")
        outcomes = []
        for k in game.points:
            gain, following = Fraction(0), defaultdict[Any, Fraction](Fraction)
            for history, reach in histories.items():
                for post, chance in lotteries[history]:
                    gain += reach * chance * post.gains[k]
                    following[*history, post.alike[k]] += reach * chance
            outcomes.append(regret((*sequence, k), following) - game.factor * gain)
        return max(outcomes)

    return regret((), {(): Fraction(1)})


def _best_reply(game: _Game, adversary: dict[Any, Any]) -> Fraction:
    """The least expected regret of any learner against this lottery over sequences."""
    sequences = [
        tuple(index(k, len(game.points)) for k in items(list(sequence), game.rounds))
        for sequence in adversary
    ]
    chances = _chances(list(adversary.values()))
    blocks = {block for kind in game.classes for block in kind.alike}
    require(len(blocks) ** (game.rounds - 1) <= MAX_HISTORIES, "too many histories")

    @cache
    def gain(past: int, possible: tuple[int, ...]) -> Fraction:
        """The most to be gained from round `past` on, over the sequences still possible."""
        weights = [Fraction(0) for _ in game.points]
        for n in possible:
            weights[sequences[n][past]] += chances[n]
        if past + 1 == game.rounds or not possible:
            return game.most(weights)
        later = {
            block: gain(past + 1, tuple(n for n in possible if sequences[n][past] in block))
            for block in blocks
        }
        return max(
            _dot(kind.gains, weights) + sum(later[block] for block in set(kind.alike))
            for kind in game.classes
        )

    best = [game.most([sequence.count(k) for k in game.points]) for sequence in sequences]
    return _dot(best, chances) - game.factor * gain(0, tuple(range(len(sequences))))


def _table(entries: object) -> dict[Any, Any]:
    """[key, value] pairs, whose keys are lists of integers or of lists of them."""

    def frozen(key: object) -> Any:
        return tuple(map(frozen, key)) if isinstance(key, list) else index(key, MAX_ROUNDS)

    table = {frozen(items(entry, 2)[0]): entry[1] for entry in items(entries)}
    require(len(table) == len(items(entries)), "a strategy has two entries for one case")
    return table


def _chances(texts: list[Any]) -> list[Fraction]:
    chances = list(map(long_rational, texts))
    require(sum(chances) == 1 and min(chances) >= 0, "chances must be non-negative and add up to 1")
    return chances


def _dot(left: Any, right: Any) -> Fraction:
    return sum((a * b for a, b in zip(left, right, strict=True) if a and b), Fraction(0))
