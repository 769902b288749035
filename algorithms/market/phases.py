"""A phase diagram: the pieces of [0, 1] on which a market's pure equilibria do not change."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from gamecert.core.tabular import Rows, Tabular, count_text, number_text
from gamecert.finite.solution import Solution


@dataclass(frozen=True)
class Piece(Solution):
    """A maximal interval with one set of equilibria. `closed` says which ends belong to it."""

    start: Fraction
    end: Fraction
    closed: tuple[bool, bool]

    @property
    def interval(self) -> str:
        start, end = number_text(self.start), number_text(self.end)
        if self.start == self.end:
            return f"{{{start}}}"
        return f"{'[' if self.closed[0] else '('}{start}, {end}{']' if self.closed[1] else ')'}"


@dataclass(frozen=True)
class PhaseDiagram(Tabular):
    pieces: tuple[Piece, ...]
    certificate: dict[str, Any] | None = field(default=None, repr=False, compare=False)

    @property
    def safest(self) -> tuple[Piece, ...]:
        """The pieces on which the worst WRaE is least, among those that have an equilibrium."""
        regrets = [piece.worst_wrae for piece in self.pieces if piece.worst_wrae is not None]
        least = min(regrets, default=None)
        return tuple(piece for piece in self.pieces if piece.count and piece.worst_wrae == least)

    def rows(self, most: int | None = None) -> Rows:
        rows = [["α", "equilibria", "best WRaE", "worst WRaE", "worst equilibrium"]]
        for piece in self.pieces[:most]:
            regrets = [
                "-" if x is None else number_text(x) for x in (piece.best_wrae, piece.worst_wrae)
            ]
            orders = piece.worst.profile if piece.worst else ()
            worst = ", ".join(piece.names.strategy(0, order) for order in orders) or "-"
            rows.append([piece.interval, count_text(piece.count), *regrets, worst])
        return rows
