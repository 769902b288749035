"""The sections about pure strategies: equilibria, the optimum and best-response dynamics."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from gamecert.core.tabular import width
from gamecert.core.watch import Watch
from gamecert.finite.dynamics import Move
from gamecert.finite.mixtures import Real, real_text
from gamecert.finite.names import Names
from gamecert.finite.normal_form import Profile
from gamecert.finite.solution import Outcome, Solution
from gamecert.report.block import Block
from gamecert.report.games.answer import Room, Section
from gamecert.report.games.subject import Pure, Subject, TableSubject
from gamecert.report.wording import counted, first_few, more, number_text


def equilibria_section(subject: Subject, found: Pure) -> Section:
    """Equilibria or a cycle, the optimum, WRaE and dominant strategies."""
    names, solution = subject.names, found.solution
    keys = {
        "pure_equilibria": [
            vars(outcome) | found.details.get(outcome.profile, {})
            for outcome in solution.equilibria
        ],
        "equilibrium_count": solution.count,
        "truncated": solution.truncated,
        **optimum_keys(solution),
        "dominant_strategies": found.dominant,
    } | ({} if solution.count else {"improving_cycle": list(map(vars, found.cycle))})

    def blocks(room: Room) -> list[Block]:
        if solution.count:
            opening = _equilibria(subject, found, room)
        else:
            heading = "No pure equilibrium: these improving moves go round"
            end = f"The cycle starts and ends at {names.profile(found.cycle[-1].profile)}."
            opening = _moves(names, heading, found.cycle, room, end)
        held = [(player, own) for player, own in enumerate(found.dominant) if own]
        notes = [
            f"{names.players[player]}: {first_few(names.strategy(player, s) for s in own)}"
            for player, own in held[: room.players]
        ] + more(len(held) - room.players, "players")
        dominant = Block("Dominant strategies" + ": none" * (not held), (), notes)
        return [Block(subject.heading), opening, _optimum(names, solution, "", room), dominant]

    return Section(keys, blocks, found.certificate)


def egalitarian_section(subject: Subject, certify: bool, watch: Watch) -> Section:
    solution, certificate = subject.egalitarian(certify, watch)
    notes = ["The certificate does not cover this objective."] * (certify and not certificate)
    return Section(
        {"egalitarian": optimum_keys(solution)},
        lambda room: [_optimum(subject.names, solution, "egalitarian ", room, *notes)],
        certificate,
    )


def dynamics_section(subject: Subject, start: Profile, typed: str, watch: Watch) -> Section:
    names, path = subject.names, subject.dynamics(start, watch)
    if path.converged:
        ending = f"stop after {counted(len(path.moves), 'move')} at the equilibrium"
    else:
        ending = f"enter a cycle of {len(path.cycle):,} moves through"
    heading = f"Best responses from {names.profile(start)} {ending} {names.profile(path.end)}"
    notes = ["The start was read as 0-based indices; put names in quotation marks."]
    if not names.is_ambiguous(typed):
        notes = []
    keys = vars(path) | {"end": path.end, "converged": path.converged}
    return Section(
        {"dynamics": keys | {"moves": list(map(vars, path.moves))}},
        lambda room: [_moves(names, heading, path.moves, room, *notes)],
    )


def optimum_keys(solution: Solution) -> dict[str, Any]:
    wrae = {"best": solution.best_wrae, "worst": solution.worst_wrae} if solution.count else None
    return {
        "optimum": vars(solution.optimum),
        "wrae": wrae,
        "price_of_anarchy": solution.price_of_anarchy,
        "price_of_stability": solution.price_of_stability,
    }


def price_notes(anarchy: Real | None, stability: Real | None) -> list[str]:
    prices = {"anarchy": anarchy, "stability": stability}
    known = [f"of {name} {real_text(price)}" for name, price in prices.items() if price is not None]
    return [f"Price {', '.join(known)}"] if known else []


def profile_block(names: Names, heading: str, profile: Profile, room: Room, *notes: str) -> Block:
    """A profile under a heading: on one line if it fits, and otherwise as a table."""
    line = f"at {names.profile(profile)}"
    if len(line) + 2 <= room.width and len(profile) <= 8:
        return Block(heading, (), [line, *notes])
    rows = [[names.players[i], names.strategy(i, s)] for i, s in enumerate(profile[: room.players])]
    rest = more(len(profile) - room.players, "players")
    return Block(heading, [["player", "plays"], *rows], [*rest, *notes])


def _equilibria(subject: Subject, found: Pure, room: Room) -> Block:
    names, solution = subject.names, found.solution
    listed = solution.equilibria[: room.rows]
    # Where not all the players fit, those whose strategies differ come first.
    alike = [len(set(own)) == 1 for own in zip(*(o.profile for o in listed), strict=True)]
    players = sorted(sorted(range(len(alike)), key=alike.__getitem__)[: room.players])
    utilities = isinstance(subject, TableSubject) and len(alike) <= 8

    def row(outcome: Outcome) -> list[str]:
        figures: list[Sequence[Fraction]] = [
            *([found.details[outcome.profile]["utilities"]] if utilities else []),
            [outcome.welfare],
            [solution.optimum.welfare - outcome.welfare],
        ]
        strategies = [names.strategy(i, outcome.profile[i]) for i in players]
        return strategies + [", ".join(map(number_text, cell)) for cell in figures]

    header = [*(names.players[i] for i in players), *["utilities"] * utilities, "welfare", "WRaE"]
    rows: list[Sequence[str]] = [header, *map(row, listed)]
    if width(rows) > room.width:
        # Many players read better down the page, with as many equilibria across as fit.
        rows = [[f"#{number}" if number else "", *cells] for number, cells in enumerate(rows)]
        while len(rows) > 2 and width(list(zip(*rows, strict=True))) > room.width:
            rows.pop()
        listed, rows = listed[: len(rows) - 1], list(zip(*rows, strict=True))
    notes = more(solution.count - len(listed), "equilibria") + more(
        len(alike) - room.players, "players"
    )
    if len(listed) < solution.count:
        notes.append("The count and WRaE cover them all; --json and --html list up to --limit.")
    heading = counted(solution.count, "pure equilibrium", "pure equilibria")
    return Block(heading, rows if listed else (), notes)


def _optimum(names: Names, solution: Solution, kind: str, room: Room, *notes: str) -> Block:
    best, worst, optimum = solution.best_wrae, solution.worst_wrae, solution.optimum
    if best is not None and worst is not None:
        prices = price_notes(solution.price_of_anarchy, solution.price_of_stability)
        notes = f"{kind}WRaE: best {number_text(best)}, worst {number_text(worst)}", *prices, *notes
    heading = f"Optimal {kind}welfare: {number_text(optimum.welfare)}"
    return profile_block(names, heading, optimum.profile, room, *notes)


def _moves(names: Names, heading: str, moves: Sequence[Move], room: Room, *notes: str) -> Block:
    rows = [
        [names.players[i], names.strategy(i, move.profile[i]), number_text(move.gain)]
        for move in moves[: room.rows]
        for i in [move.player]
    ]
    table = [[names.player_word, "switches to", "better off by"], *rows] if rows else []
    return Block(heading, table, [*more(len(moves) - room.rows, "moves"), *notes])
