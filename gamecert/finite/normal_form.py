"""A finite game given by the payoffs at every profile."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from math import lcm, prod
from operator import add
from typing import TypeAlias

from gamecert.core.errors import InputError, LimitReached
from gamecert.core.exact import rational
from gamecert.core.formula import Scalar
from gamecert.core.tabular import Rows, Tabular, number_text
from gamecert.finite.floats import denoised
from gamecert.finite.names import Names

Profile: TypeAlias = tuple[int, ...]

MAX_PLAYERS = 64
MAX_PAYOFFS = 2**23
_MAX_SCALE_BITS = 256


@dataclass(frozen=True, eq=False)
class NormalForm(Tabular):
    """`table` holds the payoffs times `denominator`: player by player, profiles in lexicographic
    order. Its entries are integers, fractions, or floats that stand for their shortest decimals,
    so that comparing two entries is always exact. Names are only for output.
    """

    shape: tuple[int, ...]
    table: Sequence[Scalar] = field(repr=False)
    denominator: int = 1
    player_names: Sequence[str] = ()
    strategy_names: Sequence[Sequence[str]] = ()
    title: str = ""

    @classmethod
    def from_function(
        cls,
        shape: Sequence[int],
        payoff: Callable[[int, Profile], object],
        player_names: Sequence[str] = (),
        strategy_names: Sequence[Sequence[str]] = (),
        title: str = "",
    ) -> "NormalForm":
        """The game in which `payoff(player, profile)` is what the player gets."""
        check_shape(shape)
        profiles = list(product(*map(range, shape)))
        values = [payoff(player, profile) for player in range(len(shape)) for profile in profiles]
        ratios = [rational(value).as_integer_ratio() for value in denoised(values, shape)]
        entries, denominator = scaled(ratios)
        return cls(tuple(shape), packed(entries), denominator, player_names, strategy_names, title)

    @property
    def players(self) -> range:
        return range(len(self.shape))

    @cached_property
    def names(self) -> Names:
        return Names(self.shape, self.player_names, self.strategy_names)

    @cached_property
    def size(self) -> int:
        """The number of profiles."""
        return prod(self.shape)

    @cached_property
    def strides(self) -> tuple[int, ...]:
        """How far one step of each player's strategy moves in the order of the profiles."""
        return tuple(prod(self.shape[player + 1 :]) for player in self.players)

    def profiles(self) -> Iterator[Profile]:
        """Every profile, in lexicographic order."""
        return product(*map(range, self.shape))

    def position(self, profile: Profile) -> int:
        """The profile's place in lexicographic order."""
        return sum(own * stride for own, stride in zip(profile, self.strides, strict=True))

    def profile(self, position: int) -> Profile:
        return tuple(
            position // stride % count
            for stride, count in zip(self.strides, self.shape, strict=True)
        )

    def exact(self, entry: Scalar) -> Fraction:
        """The payoff for which an entry of the table stands."""
        return Fraction(rational(entry) if isinstance(entry, float) else entry, self.denominator)

    def exact_sum(self, player: int, weights: Iterable[tuple[int, int]]) -> Fraction:
        """The sum of the player's payoffs at some positions, each times a whole number."""
        terms = ((self.table[player * self.size + place], weight) for place, weight in weights)
        return self.exact(sum((rational(e) if isinstance(e, float) else e) * w for e, w in terms))

    def entries(self, player: int) -> Sequence[Scalar]:
        """The player's part of the table."""
        return self.table[player * self.size : (player + 1) * self.size]

    def payoffs(self, player: int) -> list[Fraction]:
        """The player's payoff at every profile."""
        entries = self.entries(player)
        values = {entry: self.exact(entry) for entry in set(entries)}
        return [values[entry] for entry in entries]

    def whole_payoffs(self, player: int) -> list[int]:
        """The same, times the least common multiple of their denominators."""
        if self.denominator == 1 and getattr(self.table, "typecode", None) == "q":
            return list(self.entries(player))
        return whole_numbers(self.payoffs(player))[0]

    @cached_property
    def is_constant_sum(self) -> bool:
        """Whether there are two players, whose payoffs always add up to the same."""
        if len(self.shape) != 2:
            return False
        rounded = getattr(self.table, "typecode", None) == "d"
        first, second = map(self.payoffs if rounded else self.entries, self.players)
        return len(set(map(add, first, second))) == 1

    def rows(self, most: int | None = None) -> Rows:
        """The matrix of payoffs. The last player picks a column, and the others a row."""
        names, last = self.names, len(self.shape) - 1
        columns = range(self.shape[last])
        header = [
            *names.players[:last],
            *(f"{names.players[last]}: {names.strategy(last, a)}" for a in columns),
        ]
        return [header] + [
            [*map(names.strategy, self.players, start)]
            + [", ".join(map(number_text, self.utilities((*start, a)))) for a in columns]
            for start in islice(product(*map(range, self.shape[:last])), most)
        ]

    def utilities(self, profile: Profile) -> tuple[Fraction, ...]:
        """Each player's payoff at the profile."""
        return tuple(map(self.exact, self.table[self.position(profile) :: self.size]))

    def welfare(self, profile: Profile) -> Fraction:
        return sum(self.utilities(profile), Fraction(0))

    def replies(self, player: int, profile: Profile) -> list[Fraction]:
        """What each of the player's strategies earns against the others' part of the profile."""
        stride = self.strides[player]
        first = player * self.size + self.position(profile) - profile[player] * stride
        line = self.table[first : first + self.shape[player] * stride : stride]
        return list(map(self.exact, line))


def check_shape(shape: Sequence[int]) -> None:
    """Refuse a game with nothing in it, or one too large to hold."""
    if not 1 <= len(shape) <= MAX_PLAYERS:
        raise InputError(f"a game has 1 to {MAX_PLAYERS} players, and this one has {len(shape)}")
    if min(shape) < 1:
        raise InputError("every player needs at least one strategy")
    if len(shape) * prod(shape) > MAX_PAYOFFS:
        raise LimitReached(f"the game's table would pass the limit of {MAX_PAYOFFS:,} payoffs")


def scaled(ratios: Sequence[tuple[int, int]]) -> tuple[list[Scalar], int]:
    """Numbers given as (numerator, denominator), as entries over one denominator."""
    denominators = {denominator for _, denominator in ratios}
    common = 1
    for denominator in denominators:
        common = lcm(common, denominator)
        if common.bit_length() > _MAX_SCALE_BITS:
            # With many unrelated denominators, each entry would be as long as the whole game.
            return [top if bottom == 1 else Fraction(top, bottom) for top, bottom in ratios], 1
    factors = {denominator: common // denominator for denominator in denominators}
    return [top * factors[bottom] for top, bottom in ratios], common


def packed(entries: list[Scalar]) -> Sequence[Scalar]:
    """The entries as machine integers, which compiled code can read, if they all fit."""
    try:
        return array("q", entries)
    except (OverflowError, TypeError):
        return entries


def whole_numbers(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """The values times the least common multiple of their denominators, and that multiple."""
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*{bottom for _, bottom in ratios})
    return [top * (common // bottom) for top, bottom in ratios], common
