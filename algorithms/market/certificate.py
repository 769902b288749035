"""Writes a solved market, and the searches that solved it, as a certificate for the kernel."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from algorithms.market.floats import exact_market, exact_numbers
from algorithms.market.model import Independent, Market
from algorithms.market.phases import Piece
from algorithms.market.solve import DEFAULT_LIMIT, MarketSolution, Trace, solve
from gamecert.core.errors import LimitReached
from gamecert.core.formula import Scalar
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import exact_text, outcome_json, replayed, wrae_json
from gamecert.finite.polymatrix.propagation import LEAF
from gamecert.finite.polymatrix.russian_dolls import CLOSE
from gamecert.finite.solution import Solution
from gamecert.kernel.certificate import FORMAT, Theorem, check


@dataclass(frozen=True)
class Certified:
    """A solution, its certificate, and the kernel's word for it."""

    solution: MarketSolution
    certificate: dict[str, Any]
    theorem: Theorem


def certify(market: Market, limit: int = DEFAULT_LIMIT, *, watch: Watch | None = None) -> Certified:
    """Solve a market and have the kernel replay the proof. It raises `Rejected` if that fails."""
    solution = solve(market, limit, watch=watch, record=True)
    try:
        certificate = market_certificate(market, solution)
    except LimitReached as error:
        raise LimitReached(f"in a certificate, {error}; ask for the answer without one") from None
    return Certified(solution, certificate, check(certificate))


def market_certificate(market: Market, solution: MarketSolution) -> dict[str, Any]:
    """The certificate of `solve(market, record=True)`, not yet checked."""
    statement = {
        "kind": "market",
        "market": {"alpha": exact_text(exact_numbers([market.alpha])[0])} | _market(market),
        **_equilibria(solution),
        "optimum": outcome_json(solution.optimum),
    }
    proof = [
        {
            "equilibria": _steps(group, len(market.orders), trace.searches[0]),
            "optimum": _optimum_proof(group, trace),
        }
        for group, trace in solution.traces.items()
    ]
    return {"format": FORMAT, "statement": statement, "proof": proof}


def sweep_certificate(
    market: Market, pieces: Sequence[Piece], traces: Mapping[tuple[int, ...], Trace]
) -> dict[str, Any]:
    """The certificate of a phase diagram, once the kernel has accepted it."""
    statement = {
        "kind": "market.sweep",
        "market": _market(market),
        "optimum": outcome_json(pieces[0].optimum),
        "pieces": [
            {"from": exact_text(piece.start), "to": exact_text(piece.end)}
            | {"closed": list(piece.closed), **_equilibria(piece)}
            for piece in pieces
        ],
    }
    proof = [
        {
            "equilibria": [
                {
                    "to": f"{end}/{len(trace.searches)}",
                    "steps": _steps(group, len(market.orders), codes),
                }
                for end, codes in enumerate(trace.searches, 1)
            ],
            "optimum": _optimum_proof(group, trace),
        }
        for group, trace in traces.items()
    ]
    return replayed(statement, proof, 2)


def _equilibria(solution: Solution) -> dict[str, Any]:
    return {
        "equilibrium_count": exact_text(solution.count),
        "pure_equilibria": list(map(outcome_json, solution.equilibria)),
        "wrae": wrae_json(solution),
    }


def _market(market: Market) -> dict[str, Any]:
    market = exact_market(market)
    return {
        "gains": list(map(_texts, market.gains)),
        "externality": [
            {"from": int(source), "to": int(target)}
            | (
                {"loss": _texts(table.losses)}
                if isinstance(table, Independent)
                else {"joint": list(map(_texts, table.losses))}
            )
            for (source, target), table in market.externality.items()
        ],
    }


def _steps(group: tuple[int, ...], orders: int, codes: list[int]) -> list[list[int]]:
    def step(code: int) -> list[int]:
        if code < 0:
            return [] if code == LEAF else [group[-2 - code]]
        row, rival = divmod(code, len(group) * orders)
        return [group[row // orders], row % orders, group[rival // orders], rival % orders]

    return list(map(step, codes))


def _optimum_proof(group: tuple[int, ...], trace: Trace) -> dict[str, Any]:
    search = trace.optimum_search.search
    trees: list[list[int | None]] = []
    depth = 0
    for code in search.run.steps:
        if depth == 0:
            trees.append([])
            depth = 1
        trees[-1].append(None if code == CLOSE else code)
        depth += -1 if code == CLOSE else 1
    return {
        "order": [group[player] for player in search.order],
        "scale": exact_text(trace.scale * trace.optimum_search.scale),
        "shares": [
            list(map(_texts, search.shares[player, search.linked[player]][:-1].tolist()))
            for player in search.order
        ],
        "bounds": _texts(search.bounds[1:-1].tolist()),
        "trees": trees[::-1],
    }


def _texts(values: Iterable[Scalar]) -> list[str]:
    return list(map(exact_text, values))
