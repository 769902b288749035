"""A market as the subject of `game`: its solvers, its buyers' accounts and the paper's bounds."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from algorithms.market.accounts import Account, accounts
from algorithms.market.dynamics import best_response_dynamics, improving_cycle
from algorithms.market.guarantees import Guarantee, scope
from algorithms.market.model import Market, Profile
from algorithms.market.names import MarketNames
from algorithms.market.solve import solve, solve_egalitarian
from algorithms.market.tensor import normal_form
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Trajectory
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.solution import Outcome, Solution
from gamecert.report.block import Block
from gamecert.report.games import analysis
from gamecert.report.games.answer import Answer, Room, Section
from gamecert.report.games.subject import Pure, Subject
from gamecert.report.wording import more, number_text
from instances.market.file import market_in, write_market
from verify.market.answers.common import broken_assumptions, market_heading, market_keys

MAX_ACCOUNTS = 200_000
"""Listed equilibria carry utilities and transfers until they hold this many of each."""


def read(path: Path, text: str, alpha: Fraction | None) -> Subject:
    """What `gamecert game` calls on the paper's files."""
    market = market_in(path, text)
    return MarketSubject(market if alpha is None else replace(market, alpha=alpha))


def analyse(market: Market, **options: Any) -> Answer:
    """All that `gamecert game` says, with the options of `gamecert.normal_form.analyse`."""
    return analysis.analyse(MarketSubject(market), **options)


class MarketSubject(Subject):
    names: MarketNames
    formats = ".toml", ".json"

    def __init__(self, market: Market) -> None:
        self.market, self.names, self.standing = market, MarketNames(market), scope(market)
        self.shape = (len(market.orders),) * len(market.buyers)
        self.heading = (
            f"{market_heading(self.names, self.standing)}, α = {number_text(self.standing.alpha)}"
        )

    def normal_form(self) -> NormalForm:
        return normal_form(self.market)

    def egalitarian(self, certify: bool, watch: Watch) -> tuple[Solution, None]:
        return solve_egalitarian(self.market, 0, watch=watch), None

    def dynamics(self, start: Profile, watch: Watch) -> Trajectory:
        return best_response_dynamics(self.market, start, watch=watch)

    def export(self, path: Path) -> None:
        write_market(self.market, path)

    def pure(self, limit: int, certify: bool, watch: Watch) -> Pure:
        market, certificate = self.market, None
        if certify:
            from algorithms.market.certificate import certify as solve_and_certify

            certified = solve_and_certify(market, limit, watch=watch)
            solution, certificate = certified.solution, certified.certificate
        else:
            solution = solve(market, limit, watch=watch)
        notable = filter(None, (solution.optimum, solution.best, solution.worst))
        detailed = solution.equilibria[: MAX_ACCOUNTS // len(market.buyers)]
        profiles = list(dict.fromkeys(outcome.profile for outcome in (*notable, *detailed)))
        books = dict(zip(profiles, accounts(market, profiles), strict=True))
        details = {
            profile: {
                "utilities": [a.utility for a in book],
                "transfers": [a.transfer for a in book],
            }
            for profile, book in books.items()
        }

        def entry(outcome: Outcome | None) -> dict[str, Any] | None:
            return None if outcome is None else vars(outcome) | details[outcome.profile]

        guarantees = self.standing.guarantees(solution)
        keys = market_keys(self.names, self.standing) | {
            "alpha": self.standing.alpha,
            "optimum": entry(solution.optimum),
            "best_equilibrium": entry(solution.best),
            "worst_equilibrium": entry(solution.worst),
            "guarantees": [vars(g) | {"applies": g.applies, "room": g.room} for g in guarantees],
        }
        own = Section(
            keys, lambda room: [*self._accounts(solution, books, room), self._bounds(guarantees)]
        )
        group, start = solution.unstable_group, solution.optimum.profile
        cycle = improving_cycle(market, group, start, watch=watch) if group else ()
        return Pure(solution, certificate, solution.dominant, cycle, details, own)

    def _accounts(
        self, solution: Solution, books: dict[Profile, tuple[Account, ...]], room: Room
    ) -> list[Block]:
        places = {"the optimum": solution.optimum}
        if solution.best and solution.worst:
            places = {
                "the best equilibrium": solution.best,
                "the worst equilibrium": solution.worst,
            }
            if solution.best == solution.worst:
                places = {f"the {'first ' * (solution.count > 1)}equilibrium": solution.best}
        blocks = []
        for place, outcome in places.items():
            rows = [["buyer", "order", "gain", "creates", "suffers", "pays", "utility"]]
            for buyer, account in enumerate(books[outcome.profile][: room.players]):
                order = self.names.strategy(buyer, outcome.profile[buyer])
                figures = map(number_text, vars(account).values())
                rows.append([self.names.players[buyer], order, *figures])
            blocks.append(
                Block(f"At {place}", rows, more(len(self.shape) - room.players, "buyers"))
            )
        return blocks

    def _bounds(self, guarantees: Sequence[Guarantee]) -> Block:
        rows = [["result", "says", "here"]]
        for g in guarantees:
            verdict = "applies" if g.applies else f"no: {g.obstacle}"
            if g.bound is not None and g.room is not None:
                verdict += f": bound {number_text(g.bound)}, room {number_text(g.room)}"
            rows.append([g.source, g.statement, verdict])
        return Block("The paper's guarantees", rows, broken_assumptions(self.standing))
