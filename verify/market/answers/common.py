"""What `game` and `sweep` both say about a market."""

from algorithms.market.guarantees import Scope
from algorithms.market.names import MarketNames
from gamecert.report.wording import counted


def market_heading(names: MarketNames, standing: Scope) -> str:
    buyers, sellers = counted(len(names.players), "buyer"), counted(len(names.sellers), "seller")
    return f"{buyers}, {sellers}, {standing.externality} externality"


def market_keys(names: MarketNames, standing: Scope) -> dict[str, object]:
    return {
        "buyers": names.players,
        "sellers": names.sellers,
        "externality": standing.externality,
        "broken_assumptions": list(map(vars, standing.violations)),
    }


def broken_assumptions(standing: Scope) -> list[str]:
    return [
        f"The paper assumes that {broken.assumption}, but {broken.place}."
        for broken in standing.violations
    ]
