"""What `sweep` says, for programs and for people."""

from typing import Any

from algorithms.market.guarantees import Scope
from algorithms.market.sweep import PhaseDiagram, Piece
from gamecert.report.block import Block
from gamecert.report.wording import counted, first_few
from verify.market.commands.market_text import (
    Names,
    broken_assumptions,
    count_text,
    more,
    number_text,
    wrae_answer,
)

_SHOWN_PIECES = 60
_ROOM = 60


def sweep_answer(names: Names, standing: Scope, diagram: PhaseDiagram) -> dict[str, Any]:
    safest = diagram.safest
    least = [_interval_answer(piece) for piece in safest]
    return {
        "buyers": names.buyers,
        "sellers": names.sellers,
        "externality": standing.externality,
        "optimum": vars(diagram.pieces[0].optimum),
        "pieces": [
            _interval_answer(piece)
            | {
                "pure_equilibria": [outcome.profile for outcome in piece.equilibria],
                "equilibrium_count": piece.count,
                "truncated": piece.truncated,
                "wrae": wrae_answer(piece),
            }
            for piece in diagram.pieces
        ],
        "least_worst_wrae": {"value": safest[0].worst_wrae, "pieces": least} if safest else None,
        "broken_assumptions": list(map(vars, standing.violations)),
    }


def _interval_answer(piece: Piece) -> dict[str, Any]:
    return {"from": piece.start, "to": piece.end, "closed": piece.closed}


def sweep_blocks(names: Names, standing: Scope, diagram: PhaseDiagram) -> list[Block]:
    pieces, safest = diagram.pieces, diagram.safest
    rows = [["α", "equilibria", "best WRaE", "worst WRaE", "worst equilibrium"]]
    for piece in pieces[:_SHOWN_PIECES]:
        regrets = [
            "-" if x is None else number_text(x) for x in (piece.best_wrae, piece.worst_wrae)
        ]
        worst = "-" if piece.worst is None else ", ".join(map(names.order, piece.worst.profile))
        rows.append([_interval(piece), count_text(piece.count), *regrets, worst])
    notes = more(len(pieces) - _SHOWN_PIECES, "pieces (see --json)")
    if max(len(row[-1]) for row in rows) > _ROOM:
        rows = [row[:-1] for row in rows]
    else:
        notes.append(f"Orders are those of {', '.join(names.buyers)}.")
    optimum = pieces[0].optimum
    blocks = [
        Block(
            f"{names.shape()}, {standing.externality} externality", (), broken_assumptions(standing)
        ),
        Block(counted(len(pieces), "piece"), rows, notes),
        names.block(f"Optimal welfare at every α: {number_text(optimum.welfare)}", optimum.profile),
    ]
    if safest and (least := safest[0].worst_wrae) is not None:
        where = [f"for α in {first_few(map(_interval, safest))}"]
        blocks.append(Block(f"The least worst WRaE: {number_text(least)}", notes=where))
    return blocks


def _interval(piece: Piece) -> str:
    start, end = number_text(piece.start), number_text(piece.end)
    if piece.start == piece.end:
        return f"{{{start}}}"
    return f"{'[' if piece.closed[0] else '('}{start}, {end}{']' if piece.closed[1] else ')'}"
