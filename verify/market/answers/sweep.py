"""What `sweep` says."""

from dataclasses import replace
from typing import Any

from algorithms.market.guarantees import scope
from algorithms.market.model import Market
from algorithms.market.sweep import PhaseDiagram, Piece
from gamecert.report.block import Block
from gamecert.report.games.answer import Answer, Room, Section
from gamecert.report.games.pure import optimum_keys, profile_block
from gamecert.report.wording import count_text, counted, first_few, more, number_text
from verify.market.answers.names import MarketNames, broken_assumptions, market_keys

_LEAST_SHOWN = 60


def sweep_answer(market: Market, diagram: PhaseDiagram) -> Answer:
    names, standing = MarketNames(market), scope(replace(market, alpha=0))
    pieces, safest, optimum = diagram.pieces, diagram.safest, diagram.pieces[0].optimum
    least = safest[0].worst_wrae if safest else None
    where = {"value": least, "pieces": list(map(_interval_keys, safest))}
    keys = market_keys(names, standing) | {
        "optimum": vars(optimum),
        "pieces": [
            _interval_keys(piece)
            | {
                "pure_equilibria": [outcome.profile for outcome in piece.equilibria],
                "equilibrium_count": piece.count,
                "truncated": piece.truncated,
                "wrae": optimum_keys(piece)["wrae"],
            }
            for piece in pieces
        ],
        "least_worst_wrae": where if safest else None,
    }

    def blocks(room: Room) -> list[Block]:
        heading = f"Optimal welfare at every α: {number_text(optimum.welfare)}"
        shown = [
            Block(names.heading(standing), (), broken_assumptions(standing)),
            _pieces(names, pieces, room),
            profile_block(names, heading, optimum.profile, room),
        ]
        if least is not None:
            note = f"for α in {first_few(map(_interval, safest))}"
            shown.append(Block(f"The least worst WRaE: {number_text(least)}", (), [note]))
        return shown

    return Answer([Section(keys, blocks)], len(pieces))


def _pieces(names: MarketNames, pieces: tuple[Piece, ...], room: Room) -> Block:
    rows = [["α", "equilibria", "best WRaE", "worst WRaE", "worst equilibrium"]]
    for piece in pieces[: max(room.rows, _LEAST_SHOWN)]:
        regrets = [
            "-" if x is None else number_text(x) for x in (piece.best_wrae, piece.worst_wrae)
        ]
        orders = piece.worst.profile[: room.players] if piece.worst else ()
        worst = ", ".join(names.strategy(0, order) for order in orders) or "-"
        rows.append([_interval(piece), count_text(piece.count), *regrets, worst])
    notes = more(len(pieces) + 1 - len(rows), "pieces (see --json)")
    if len(names.players) > room.players or max(len(row[-1]) for row in rows) > room.width - 40:
        rows = [row[:-1] for row in rows]
    else:
        notes.append(f"Orders are those of {', '.join(names.players)}.")
    return Block(counted(len(pieces), "piece"), rows, notes)


def _interval_keys(piece: Piece) -> dict[str, Any]:
    return {"from": piece.start, "to": piece.end, "closed": piece.closed}


def _interval(piece: Piece) -> str:
    start, end = number_text(piece.start), number_text(piece.end)
    if piece.start == piece.end:
        return f"{{{start}}}"
    return f"{'[' if piece.closed[0] else '('}{start}, {end}{']' if piece.closed[1] else ')'}"
