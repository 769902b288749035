"""The names of a game's players and strategies, as they are shown and as they are typed."""

from collections import Counter
from collections.abc import Sequence
from operator import contains, getitem

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt


class Names:
    """A missing name is a number, and a repeated one gets one."""

    player_word = "player"

    def __init__(
        self, shape: Sequence[int], players: Sequence[str], strategies: Sequence[Sequence[str]]
    ) -> None:
        self.players = distinct(list(map(shown, players)) or [""] * len(shape), "Player {}", 1)
        given = strategies or [[""] * count for count in shape]
        self._strategies = [distinct(list(map(shown, labels)), "#{}", 0) for labels in given]

    def strategy(self, player: int, own: int) -> str:
        return self._strategies[player][own]

    def profile(self, profile: Sequence[int]) -> str:
        return f"({', '.join(map(self.strategy, range(len(profile)), profile))})"

    def is_ambiguous(self, start: str) -> bool:
        """Whether `start` could be read as names too, and would then be another profile."""
        words = [word.strip() for word in start.split(",")]
        named = all(map(contains, self._strategies, words))
        return named and words != list(map(getitem, self._strategies, self.parse(start)))

    def parse(self, start: str) -> tuple[int, ...]:
        """A strategy for each player, between commas: indices if they fit, or else names."""
        words = [word.strip() for word in start.split(",")]
        if len(words) != len(self.players):
            raise InputError(
                f"give one strategy for each of the {len(self.players)} players, between commas"
            )
        indices = [{str(own): own for own in range(len(labels))} for labels in self._strategies]
        if all(map(contains, indices, words)):
            return tuple(map(getitem, indices, words))
        profile = []
        for player, word, labels in zip(self.players, words, self._strategies, strict=True):
            if (name := word if word in labels else word.strip('"')) not in labels:
                raise InputError(
                    f"{player} has no strategy {excerpt(word)}; give names only "
                    f"({excerpt(labels, 100)[1:-1]}), or indices only (0 to {len(labels) - 1})"
                )
            profile.append(labels.index(name))
        return tuple(profile)


def distinct(labels: Sequence[str], fallback: str, first: int) -> list[str]:
    uses = Counter(labels)
    return [
        label if label and uses[label] == 1 else f"{label} {fallback.format(number)}".lstrip()
        for number, label in enumerate(labels, first)
    ]


def shown(text: str) -> str:
    """On one short line, without the characters that would steer a terminal."""
    text = " ".join(text.split())
    text = text if len(text) <= 200 else text[:197] + "..."
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)
