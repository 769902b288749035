"""The certificate of a normal-form game's pure equilibria."""

from typing import Any

from gamecert.finite.exact_text import game_statement, outcome_json, replayed, wrae_json
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.solution import Solution


def pure_certificate(
    game: NormalForm, solution: Solution, *, egalitarian: bool = False
) -> dict[str, Any]:
    """The certificate of the count and list of pure equilibria, the optimum and the WRaE."""
    statement = {
        "kind": "normal-form.pure",
        "game": game_statement(game),
        "objective": "egalitarian" if egalitarian else "utilitarian",
        "count": solution.count,
        "equilibria": list(map(outcome_json, solution.equilibria)),
        "optimum": outcome_json(solution.optimum),
        "wrae": wrae_json(solution),
    }
    return replayed(statement, {})
