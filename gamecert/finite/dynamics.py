"""Sequential best response: the players take turns until none moves or a position repeats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.normal_form import Profile


@dataclass(frozen=True)
class Move:
    """A player changes strategy, which gives `profile` and raises its utility by `gain`."""

    player: int
    profile: Profile
    gain: Scalar


@dataclass(frozen=True)
class Trajectory:
    """The moves from `start`. They end at an equilibrium, or `moves[cycle_start:]` repeat."""

    start: Profile
    moves: tuple[Move, ...]
    cycle_start: int | None

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return (self.start, *(move.profile for move in self.moves))

    @property
    def end(self) -> Profile:
        return self.moves[-1].profile if self.moves else self.start

    @property
    def converged(self) -> bool:
        return self.cycle_start is None

    @property
    def cycle(self) -> tuple[Move, ...]:
        """The moves that lead from `end` back to `end`; none if the dynamics converged."""
        return () if self.cycle_start is None else self.moves[self.cycle_start :]


def follow_best_responses(
    shape: Sequence[int],
    replies: Callable[[int, Profile], Sequence[Scalar]],
    start: Sequence[int],
    *,
    move_on_ties: bool = False,
    max_moves: int = 100_000,
    watch: Watch | None = None,
) -> Trajectory:
    """Let players 0, 1, ... in turn move to their lowest-numbered best strategy.

    `replies(player, profile)` is what each strategy earns against the rest of the profile.
    A player stays unless it gains strictly. With `move_on_ties` it also leaves a best strategy for
    another one, and then the dynamics can cycle even in a potential game.
    """
    if len(start) != len(shape):
        raise InputError(f"a start has {len(shape)} entries, and this one has {len(start)}")
    for place, (own, choices) in enumerate(zip(start, shape, strict=True), 1):
        if own not in range(choices):
            raise InputError(f"entry {place} of the start must be from 0 to {choices - 1}")
    watch = watch or Watch()
    first = profile = tuple(map(int, start))
    moves: list[Move] = []
    seen: dict[tuple[Profile, int], int] = {}
    last_move = -1
    for turn in count():
        if turn - last_move > len(shape):
            break
        watch.check()
        player = turn % len(shape)
        values, current = replies(player, profile), profile[player]
        top = max(values)
        rivals = [own for own, value in enumerate(values) if value == top and own != current]
        if not rivals or (values[current] == top and not move_on_ties):
            continue
        if (profile, player) in seen:
            return Trajectory(first, tuple(moves), seen[profile, player])
        if len(moves) == max_moves:
            raise LimitReached(f"best responses neither stopped nor cycled in {max_moves} moves")
        seen[profile, player], last_move = len(moves), turn
        profile = (*profile[:player], rivals[0], *profile[player + 1 :])
        moves.append(Move(player, profile, top - values[current]))
    return Trajectory(first, tuple(moves), None)
