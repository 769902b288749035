"""What an analysis needs of a kind of game. A paper's own kind is a subclass of `Subject`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gamecert.core.watch import Watch
from gamecert.finite import dense
from gamecert.finite.dynamics import Move, Trajectory
from gamecert.finite.names import Names, shown
from gamecert.finite.normal_form import NormalForm, Profile
from gamecert.finite.solution import Solution
from gamecert.report.games.answer import Section
from gamecert.report.wording import counted

Certificate = dict[str, Any] | None


class Pure(NamedTuple):
    """`details` has more keys for some profiles, and `own` what only this kind of game has."""

    solution: Solution
    certificate: Certificate
    dominant: Sequence[Sequence[int]]
    cycle: Sequence[Move]
    details: dict[Profile, dict[str, Any]]
    own: Section


class Subject(ABC):
    names: Names
    shape: tuple[int, ...]
    heading: str
    formats: tuple[str, ...] = ()
    """The suffixes that `export` writes."""

    @abstractmethod
    def normal_form(self) -> NormalForm: ...

    @abstractmethod
    def pure(self, limit: int, certify: bool, watch: Watch) -> Pure: ...

    @abstractmethod
    def egalitarian(self, certify: bool, watch: Watch) -> tuple[Solution, Certificate]: ...

    @abstractmethod
    def dynamics(self, start: Profile, watch: Watch) -> Trajectory: ...

    def export(self, path: Path) -> None:
        raise NotImplementedError


class TableSubject(Subject):
    """A game given by its payoffs."""

    def __init__(self, game: NormalForm) -> None:
        self.game, self.shape, self.names = game, game.shape, game.names
        title = f"{shown(game.title)}: " if game.title.strip() else ""
        sizes = " × ".join(map(str, game.shape))
        self.heading = f"{title}{counted(len(game.shape), 'player')}, {sizes} strategies"

    def normal_form(self) -> NormalForm:
        return self.game

    def pure(self, limit: int, certify: bool, watch: Watch) -> Pure:
        solution, certificate = self._solve(limit, False, certify, watch)
        cycle = () if solution.count else self.dynamics(solution.optimum.profile, watch).cycle
        profiles = (outcome.profile for outcome in solution.equilibria)
        details = {profile: {"utilities": self.game.utilities(profile)} for profile in profiles}
        own = Section(
            {"players": self.names.players, "optimum": vars(solution.optimum)}, lambda room: []
        )
        dominant = dense.dominant_strategies(self.game)
        return Pure(solution, certificate, dominant, cycle, details, own)

    def egalitarian(self, certify: bool, watch: Watch) -> tuple[Solution, Certificate]:
        return self._solve(0, True, certify, watch)

    def dynamics(self, start: Profile, watch: Watch) -> Trajectory:
        return dense.best_response_dynamics(self.game, start, watch=watch)

    def _solve(
        self, limit: int, egalitarian: bool, certify: bool, watch: Watch
    ) -> tuple[Solution, Certificate]:
        solution = dense.solve(self.game, limit, egalitarian=egalitarian, watch=watch)
        if not certify:
            return solution, None
        from gamecert.finite.certificates import pure_certificate

        return solution, pure_certificate(self.game, solution, egalitarian=egalitarian)
