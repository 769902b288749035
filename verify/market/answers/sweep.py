"""What `sweep` says."""

from dataclasses import replace
from typing import Any

from algorithms.market.guarantees import scope
from algorithms.market.model import Market
from algorithms.market.names import MarketNames
from algorithms.market.phases import PhaseDiagram, Piece
from gamecert.report.block import Block
from gamecert.report.games.answer import Answer, Room, Section
from gamecert.report.games.pure import optimum_keys, profile_block
from gamecert.report.wording import counted, first_few, more, number_text
from verify.market.answers.common import broken_assumptions, market_heading, market_keys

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
            Block(market_heading(names, standing), (), broken_assumptions(standing)),
            _pieces(names, diagram, room),
            profile_block(names, heading, optimum.profile, room),
        ]
        if least is not None:
            note = f"for α in {first_few(piece.interval for piece in safest)}"
            shown.append(Block(f"The least worst WRaE: {number_text(least)}", (), [note]))
        return shown

    return Answer([Section(keys, blocks, diagram.certificate)], len(pieces))


def _pieces(names: MarketNames, diagram: PhaseDiagram, room: Room) -> Block:
    pieces, rows = diagram.pieces, diagram.rows(max(room.rows, _LEAST_SHOWN))
    notes = more(len(pieces) + 1 - len(rows), "pieces (see --json)")
    if len(names.players) > room.players or max(len(row[-1]) for row in rows) > room.width - 40:
        rows = [row[:-1] for row in rows]
    else:
        notes.append(f"Orders are those of {', '.join(names.players)}.")
    return Block(counted(len(pieces), "piece"), rows, notes)


def _interval_keys(piece: Piece) -> dict[str, Any]:
    return {"from": piece.start, "to": piece.end, "closed": piece.closed}
