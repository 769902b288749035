"""What `game` says about a market. Each question gives one section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from algorithms.market.accounts import Account, accounts
from algorithms.market.dynamics import best_response_dynamics, improving_cycle
from algorithms.market.guarantees import Guarantee, Scope, scope
from algorithms.market.model import Market, Profile
from algorithms.market.solve import MarketSolution, solve, solve_egalitarian
from gamecert.cli.normal_form import Section, trajectory_json
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Move
from gamecert.finite.solution import Outcome, Solution
from gamecert.report.block import Block
from gamecert.report.wording import SHOWN, counted, first_few
from verify.market.commands.market_text import (
    WIDTH,
    Names,
    block_lines,
    broken_assumptions,
    count_text,
    more,
    number_text,
    wrae_answer,
)

MAX_ACCOUNTS = 200_000
"""Listed equilibria carry utilities and transfers until they hold this many of each."""


@dataclass(frozen=True)
class MarketSection(Section):
    blocks: Sequence[Block] = ()


def market_sections(
    market: Market, limit: int, certify: bool, egalitarian: bool, start: str | None, watch: Watch
) -> list[Section]:
    profile = None if start is None else Names(market).parse(start)
    sections = [_pure_section(market, limit, certify, watch)]
    if egalitarian:
        sections.append(_egalitarian_section(market, watch))
    if profile is not None:
        sections.append(_dynamics_section(market, profile, watch))
    return sections


def page_parts(sections: Sequence[Section]) -> list[Block | str]:
    parts: list[Block | str] = []
    for part in sections:
        parts += part.blocks if isinstance(part, MarketSection) else ["\n".join(part.lines)]
    return parts


def _pure_section(market: Market, limit: int, certify: bool, watch: Watch) -> Section:
    """Equilibria or a cycle, the optimum, WRaE, accounts, dominant orders and the guarantees."""
    certificate = None
    if certify:
        from algorithms.market import certificate as market_certificate

        certified = market_certificate.certify(market, limit, watch=watch)
        solution, certificate = certified.solution, certified.certificate
    else:
        solution = solve(market, limit, watch=watch)
    names, standing = Names(market), scope(market)
    guarantees = standing.guarantees(solution)
    notable = [outcome for outcome in (solution.optimum, solution.best, solution.worst) if outcome]
    detailed = solution.equilibria[: MAX_ACCOUNTS // len(market.buyers)]
    profiles = list(dict.fromkeys(outcome.profile for outcome in (*notable, *detailed)))
    books = dict(zip(profiles, accounts(market, profiles), strict=True))

    def entry(outcome: Outcome) -> dict[str, Any]:
        if (book := books.get(outcome.profile)) is None:
            return vars(outcome)
        utilities, transfers = [line.utility for line in book], [line.transfer for line in book]
        return vars(outcome) | {"utilities": utilities, "transfers": transfers}

    answer = {
        "buyers": names.buyers,
        "sellers": names.sellers,
        "alpha": standing.alpha,
        "externality": standing.externality,
        "pure_equilibria": list(map(entry, solution.equilibria)),
        "equilibrium_count": solution.count,
        "truncated": solution.truncated,
        "optimum": entry(solution.optimum),
        "best_equilibrium": solution.best and entry(solution.best),
        "worst_equilibrium": solution.worst and entry(solution.worst),
        "wrae": wrae_answer(solution),
        "dominant_strategies": solution.dominant,
        "broken_assumptions": list(map(vars, standing.violations)),
        "guarantees": [vars(g) | {"applies": g.applies, "room": g.room} for g in guarantees],
    }
    title = (
        f"{names.shape()}, {standing.externality} externality, α = {number_text(standing.alpha)}"
    )
    if solution.count:
        opening = _equilibria(names, solution)
    else:
        cycle = improving_cycle(market, solution.restless, solution.optimum.profile, watch=watch)
        answer["improving_cycle"] = list(map(vars, cycle))
        notes = [f"The cycle starts and ends at {names.profile(cycle[-1].profile)}."]
        opening = _moves(names, "No pure equilibrium: these improving moves go round", cycle, notes)
    blocks = [
        Block(title),
        opening,
        _optimum(names, solution, ""),
        *_accounts(names, solution, books),
        _dominant(names, solution),
        _guarantees(standing, guarantees),
    ]
    return MarketSection(answer, block_lines(blocks), certificate, blocks)


def _egalitarian_section(market: Market, watch: Watch) -> Section:
    solution = solve_egalitarian(market, 0, watch=watch)
    answer = {"optimum": vars(solution.optimum), "wrae": wrae_answer(solution)}
    blocks = [_optimum(Names(market), solution, "egalitarian ")]
    return MarketSection({"egalitarian": answer}, block_lines(blocks), None, blocks)


def _dynamics_section(market: Market, start: Profile, watch: Watch) -> Section:
    names, path = Names(market), best_response_dynamics(market, start, watch=watch)
    if path.converged:
        heading = f"Best responses reach an equilibrium in {counted(len(path.moves), 'move')}"
        ending = "They stop at"
    else:
        heading = f"Best responses never stop: the last {len(path.cycle):,} moves repeat"
        ending = "They keep returning to"
    notes = [f"They start at {names.profile(start)}.", f"{ending} {names.profile(path.end)}."]
    blocks = [_moves(names, heading, path.moves, notes)]
    return MarketSection({"dynamics": trajectory_json(path)}, block_lines(blocks), None, blocks)


def _equilibria(names: Names, solution: Solution) -> Block:
    heading = f"{count_text(solution.count)} pure equilibri{'um' if solution.count == 1 else 'a'}"
    shown = solution.equilibria[:SHOWN]
    # Where not all the buyers fit, those whose orders differ are worth the most.
    spread = [len({outcome.profile[i] for outcome in shown}) for i in range(len(names.buyers))]
    buyers = sorted(sorted(range(len(spread)), key=lambda buyer: spread[buyer] == 1)[:SHOWN])
    rows = [[*(names.buyers[buyer] for buyer in buyers), "welfare", "WRaE"]]
    for outcome in shown:
        figures = outcome.welfare, solution.optimum.welfare - outcome.welfare
        rows.append(
            [*(names.order(outcome.profile[i]) for i in buyers), *map(number_text, figures)]
        )
    if _width(rows) > WIDTH:
        # Many buyers read better down the page, with as many equilibria across as fit.
        rows = [
            [label, *row]
            for label, row in zip(["", *map("#{}".format, range(1, SHOWN + 1))], rows, strict=False)
        ]
        while len(rows) > 2 and _width(_turned(rows)) > WIDTH:
            rows.pop()
        shown, rows = shown[: len(rows) - 1], _turned(rows)
    notes = more(solution.count - len(shown), "equilibria") + more(
        len(names.buyers) - SHOWN, "buyers"
    )
    if solution.truncated:
        notes.append("The count and WRaE cover them all; --json lists as many as --limit.")
    return Block(heading, rows if shown else (), notes)


def _width(rows: list[list[str]]) -> int:
    return sum(2 + max(map(len, column)) for column in _turned(rows))


def _turned(rows: list[list[str]]) -> list[list[str]]:
    return list(map(list, zip(*rows, strict=True)))


def _optimum(names: Names, solution: Solution, kind: str) -> Block:
    best, worst = solution.best_wrae, solution.worst_wrae
    heading = f"Optimal {kind}welfare: {number_text(solution.optimum.welfare)}"
    block = names.block(heading, solution.optimum.profile)
    if best is None or worst is None:
        return block
    regret = f"{kind}WRaE: best {number_text(best)}, worst {number_text(worst)}"
    return replace(block, notes=[*block.notes, regret])


def _accounts(
    names: Names, solution: Solution, books: dict[Profile, tuple[Account, ...]]
) -> list[Block]:
    places = {"the optimum": solution.optimum}
    if solution.best and solution.worst:
        places = {"the best equilibrium": solution.best, "the worst equilibrium": solution.worst}
        if solution.best == solution.worst:
            places = {f"the {'first ' * (solution.count > 1)}equilibrium": solution.best}
    blocks = []
    for place, outcome in places.items():
        rows = [["buyer", "order", "gain", "creates", "suffers", "pays", "utility"]]
        for buyer, line in enumerate(books[outcome.profile][:SHOWN]):
            figures = line.gain, line.created, line.suffered, line.transfer, line.utility
            order = names.order(outcome.profile[buyer])
            rows.append([names.buyers[buyer], order, *map(number_text, figures)])
        blocks.append(Block(f"At {place}", rows, more(len(names.buyers) - SHOWN, "buyers")))
    return blocks


def _dominant(names: Names, solution: MarketSolution) -> Block:
    held = [(buyer, orders) for buyer, orders in enumerate(solution.dominant) if orders]
    notes = [f"{names.buyers[i]}: {first_few(map(names.order, own))}" for i, own in held[:SHOWN]]
    heading = "Dominant orders" if held else "No buyer has a dominant order"
    return Block(heading, (), notes + more(len(held) - SHOWN, "buyers"))


def _guarantees(standing: Scope, guarantees: Sequence[Guarantee]) -> Block:
    rows = [["result", "says", "here"]]
    for guarantee in guarantees:
        verdict = "applies" if guarantee.applies else f"no: {guarantee.obstacle}"
        if guarantee.bound is not None and guarantee.room is not None:
            verdict += f": bound {number_text(guarantee.bound)}, room {number_text(guarantee.room)}"
        rows.append([guarantee.source, guarantee.statement, verdict])
    return Block("The paper's guarantees", rows, broken_assumptions(standing))


def _moves(names: Names, heading: str, moves: Sequence[Move], notes: list[str]) -> Block:
    rows = [
        [names.buyers[move.player], names.order(move.profile[move.player]), number_text(move.gain)]
        for move in moves[:SHOWN]
    ]
    table = [["buyer", "switches to", "better off by"], *rows] if rows else []
    return Block(heading, table, more(len(moves) - SHOWN, "moves") + notes)
