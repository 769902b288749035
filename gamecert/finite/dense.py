"""Pure equilibria, dominant strategies and optimal welfare of a game given by its table.

Each scan runs as plain Python on a small game or on long numbers, and compiled on a large one.
"""

from array import array
from collections.abc import Callable, MutableSequence, Sequence
from fractions import Fraction
from typing import Any

from gamecert.core.compiled import sized
from gamecert.core.errors import InputError
from gamecert.core.formula import Scalar, jitable
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Trajectory, follow_best_responses
from gamecert.finite.normal_form import NormalForm, Profile
from gamecert.finite.solution import Outcome, Solution

_ENTRIES_PER_STEP = 32
_BEATEN = 255


def solve(
    game: NormalForm, limit: int = 10_000, *, egalitarian: bool = False, watch: Watch | None = None
) -> Solution:
    """Welfare is the sum of the utilities or, if `egalitarian`, the least of them."""
    if limit < 0:
        raise InputError(f"the limit on listed equilibria must not be negative, and it is {limit}")
    watch = watch or Watch()
    stable = _stable_positions(game)
    watch.check()
    listed = [Outcome(game.profile(p), _welfare(game, p, egalitarian)) for p in stable[:limit]]
    best, worst = (
        _extreme(game, stable, sign, egalitarian) if stable else None for sign in (1, -1)
    )
    watch.check()
    optimum = _extreme(game, None, 1, egalitarian)
    return Solution(tuple(listed), len(stable), optimum, best, worst, names=game.names)


def pure_equilibria(game: NormalForm) -> list[Profile]:
    """All pure equilibria, in lexicographic order. A tie is not a deviation."""
    return list(map(game.profile, _stable_positions(game)))


def first_pure_equilibrium(game: NormalForm) -> Profile | None:
    return next(map(game.profile, _stable_positions(game)), None)


def best_response_dynamics(
    game: NormalForm,
    start: Sequence[int],
    *,
    move_on_ties: bool = False,
    watch: Watch | None = None,
) -> Trajectory:
    """Players take turns to reply best. Without a pure equilibrium, this finds a cycle."""
    return follow_best_responses(
        game.shape, game.replies, start, move_on_ties=move_on_ties, watch=watch
    )


def _stable_positions(game: NormalForm) -> list[int]:
    passed = bytearray(game.size)
    for player in game.players:
        _scan(_keep_best_replies, game)(game.table, *_axis(game, player), player, passed)
    return _positions_of(passed, len(game.shape))


def dominant_strategies(game: NormalForm) -> list[list[int]]:
    """For each player, the strategies that are a best reply to whatever the others do."""
    answer = []
    for player in game.players:
        beaten = bytearray(game.shape[player])
        _scan(_mark_beaten, game)(game.table, *_axis(game, player), beaten)
        answer.append(_positions_of(beaten, 0))
    return answer


def _extreme(game: NormalForm, among: list[int] | None, sign: int, egalitarian: bool) -> Outcome:
    """The first profile of greatest welfare (least, if `sign` is -1) among these positions."""
    table, players = game.table, len(game.shape)
    scan, slack = _scan(_keep_near_best, game), 0
    if isinstance(table, array) and table.typecode == "d":
        # Two float sums are each within players² half-units in the last place of the truth.
        slack = players**2 * (_scan(_largest, game)(table) * 2**-50 + 2**-1070)
    elif scan is not _keep_near_best and players * _scan(_largest, game)(table) >= 2**62:
        scan = _keep_near_best
    marks = bytearray([among is None]) * game.size
    for position in among or ():
        marks[position] = 1
    first = scan(table, game.size, players, sign, egalitarian, slack, marks)
    # Rounding leaves several candidates; equal rows of payoffs are valued once.
    positions = _positions_of(marks, 1) if slack else [first]
    rows = {tuple(table[position :: game.size]): position for position in reversed(positions)}
    values = {position: _welfare(game, position, egalitarian) for position in rows.values()}
    best = max(values, key=lambda position: (sign * values[position], -position))
    return Outcome(game.profile(best), values[best])


def _welfare(game: NormalForm, position: int, egalitarian: bool) -> Fraction:
    utilities = map(game.exact, game.table[position :: game.size])
    return min(utilities) if egalitarian else sum(utilities, Fraction(0))


def _axis(game: NormalForm, player: int) -> tuple[int, int, int, int]:
    return player * game.size, game.size, game.shape[player], game.strides[player]


def _scan(function: Callable[..., Any], game: NormalForm) -> Callable[..., Any]:
    return (
        sized(function, game.size // _ENTRIES_PER_STEP)
        if isinstance(game.table, array)
        else function
    )


def _positions_of(marks: bytearray, value: int) -> list[int]:
    positions, position = [], marks.find(value)
    while position >= 0:
        positions.append(position)
        position = marks.find(value, position + 1)
    return positions


@jitable
def _best_on_line(table: Sequence[Scalar], first: int, count: int, stride: int) -> Scalar:
    best = table[first]
    for place in range(first + stride, first + count * stride, stride):
        best = max(best, table[place])
    return best


def _keep_best_replies(
    table: Sequence[Scalar],
    offset: int,
    size: int,
    count: int,
    stride: int,
    player: int,
    passed: MutableSequence[int],
) -> None:
    """`passed` counts the players, in order, who play a best reply at each profile."""
    for block in range(0, size, count * stride):
        for first in range(block, block + stride):
            best, known = table[offset], False
            for position in range(first, first + count * stride, stride):
                if passed[position] == player:
                    if not known:
                        best, known = _best_on_line(table, offset + first, count, stride), True
                    passed[position] = player + 1 if table[offset + position] == best else _BEATEN


def _mark_beaten(
    table: Sequence[Scalar],
    offset: int,
    size: int,
    count: int,
    stride: int,
    beaten: MutableSequence[int],
) -> None:
    left = count
    for block in range(offset, offset + size, count * stride):
        for first in range(block, block + stride):
            best = _best_on_line(table, first, count, stride)
            for strategy in range(count):
                if not beaten[strategy] and table[first + strategy * stride] < best:
                    beaten[strategy] = 1
                    left -= 1
            if left == 0:
                return


def _largest(table: Sequence[Scalar]) -> Scalar:
    least = greatest = table[0]
    for place in range(len(table)):
        least, greatest = min(least, table[place]), max(greatest, table[place])
    return max(-float(least), float(greatest))


@jitable
def _objective(
    table: Sequence[Scalar], position: int, size: int, players: int, egalitarian: bool
) -> Scalar:
    value = table[position]
    for place in range(position + size, players * size, size):
        value = min(value, table[place]) if egalitarian else value + table[place]
    return value


def _keep_near_best(
    table: Sequence[Scalar],
    size: int,
    players: int,
    sign: int,
    egalitarian: bool,
    slack: Scalar,
    marks: MutableSequence[int],
) -> int:
    """The first best of the marked positions. With a slack, unmark all that are further off."""
    first, best = -1, table[0]
    for position in range(size):
        if marks[position]:
            value = sign * _objective(table, position, size, players, egalitarian)
            if first < 0 or value > best:
                first, best = position, value
    for position in range(size if slack else 0):
        if marks[position]:
            value = sign * _objective(table, position, size, players, egalitarian)
            marks[position] = value >= best - slack
    return first
