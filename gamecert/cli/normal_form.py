"""What `game` says about a normal-form game. Each question gives one `Section`.

An `.nfg` file is `pure_section` and whichever of the others were asked for. A market that was
written out as a `NormalForm` uses `mixed_section` and `correlated_section` alone.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import contains, getitem
from typing import Any

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.core.watch import Watch
from gamecert.finite import dense
from gamecert.finite.dynamics import Move, Trajectory
from gamecert.finite.exact_text import long_text, outcome_json, wrae_json
from gamecert.finite.normal_form import NormalForm, Profile
from gamecert.finite.solution import Solution
from gamecert.report.wording import SHOWN, counted, first_few, more_lines, number_text, table_lines


@dataclass(frozen=True)
class Section:
    """Keys for `--json`, plain lines for people, and a certificate that the kernel accepted."""

    answer: dict[str, Any]
    lines: list[str]
    certificate: dict[str, Any] | None = None


def pure_section(
    game: NormalForm,
    *,
    limit: int = 10_000,
    egalitarian: bool = False,
    certify: bool = False,
    watch: Watch | None = None,
) -> Section:
    """Pure equilibria, the optimum, WRaE, dominant strategies, and a cycle if nothing is stable."""
    names, solution = _Names(game), dense.solve(game, limit, watch=watch)
    dominant = dense.dominant_strategies(game)
    answer: dict[str, Any] = {
        "players": names.players,
        "pure_equilibria": [
            outcome_json(outcome)
            | {"utilities": list(map(long_text, game.utilities(outcome.profile)))}
            for outcome in solution.equilibria
        ],
        "equilibrium_count": solution.count,
        "truncated": solution.truncated,
        **_optimum_json(solution),
        "dominant_strategies": dominant,
    }
    sizes = " × ".join(map(str, game.shape))
    title = f"{_printable(game.title)}: " if game.title.strip() else ""
    lines = [f"{title}{counted(len(game.shape), 'player')}, {sizes} strategies", ""]
    if solution.count:
        lines.append(counted(solution.count, "pure equilibrium", "pure equilibria"))
        rows = [
            [
                *names.strategies_at(outcome.profile),
                ", ".join(map(number_text, game.utilities(outcome.profile))),
                number_text(outcome.welfare),
            ]
            for outcome in solution.equilibria[:SHOWN]
        ]
        lines += table_lines([[*names.players, "utilities", "welfare"], *rows])
        lines += more_lines(solution.count - len(rows))
    else:
        start = solution.optimum.profile
        path = dense.best_response_dynamics(game, start, watch=watch)
        answer["improving_cycle"] = list(map(_move_json, path.cycle))
        lines.append(f"No pure equilibrium. From {names.profile(path.end)} these moves go round:")
        lines += _moves(names, path.cycle)
    lines += ["", *_optimum_lines(names, solution, "")]
    solutions = {False: solution}
    if egalitarian:
        solutions[True] = dense.solve(game, 0, egalitarian=True, watch=watch)
        answer["egalitarian"] = _optimum_json(solutions[True])
        lines += _optimum_lines(names, solutions[True], "egalitarian ")
    held = [
        f"{names.players[player]}: {first_few(names.strategies[player][own] for own in strategies)}"
        for player, strategies in enumerate(dominant)
        if strategies
    ]
    lines.append(f"Dominant strategies: {'; '.join(held) or 'none'}")
    if not certify:
        return Section(answer, lines)
    from gamecert.finite.certificates import pure_certificate

    parts = [pure_certificate(game, found, egalitarian=kind) for kind, found in solutions.items()]
    return Section(answer, lines, joined(parts))


def dynamics_section(game: NormalForm, start: str, *, watch: Watch | None = None) -> Section:
    """Best responses from `start`: each player's strategy, by name or index, with commas."""
    names = _Names(game)
    path = dense.best_response_dynamics(game, names.parse(start), watch=watch)
    if path.converged:
        ending = f"stop after {counted(len(path.moves), 'move')} at the equilibrium"
    else:
        ending = f"enter a cycle of {len(path.cycle)} moves through"
    heading = f"Best responses from {names.profile(path.start)} {ending} {names.profile(path.end)}"
    lines = [heading, *_moves(names, path.moves)]
    words = [word.strip() for word in start.split(",")]
    if words != names.strategies_at(path.start) and all(map(contains, names.strategies, words)):
        lines.append("The start was read as 0-based indices; put names in quotation marks.")
    return Section({"dynamics": trajectory_json(path)}, lines)


def mixed_section(
    game: NormalForm, *, certify: bool = False, watch: Watch | None = None
) -> Section:
    """Every extreme equilibrium. With `certify`, the kernel also checks that none is missing."""
    from gamecert.finite.bimatrix.enumeration import expected_utilities
    from gamecert.finite.certificates import mixed_equilibria

    names, found = _Names(game), mixed_equilibria(game, certify=certify, watch=watch)
    answer = {
        "mixed_equilibria": found.certificate["statement"]["equilibria"],
        "mixed_components": found.components,
        "mixed_completeness_certified": found.completeness_certified,
    }
    members = [(k, member) for k, group in enumerate(found.components, 1) for member in group]
    rows = [["component", *names.players, "utilities"]]
    for component, member in members[:SHOWN]:
        pair = found.equilibria[member]
        utilities = ", ".join(map(number_text, expected_utilities(game, *pair)))
        rows.append([str(component), *map(names.mixture, (0, 1), pair), utilities])
    if found.completeness_certified:
        evidence = "The kernel checked each one, and that there are no others."
    else:
        why = "the game is too degenerate for the kernel" if certify else "--certificate tries that"
        evidence = f"The kernel checked each one. That there are no others is not certified: {why}."
    count = counted(len(members), "extreme equilibrium", "extreme equilibria")
    heading = f"{count}, pure ones included, in {counted(len(found.components), 'component')}"
    lines = [heading, *table_lines(rows), *more_lines(len(members) - SHOWN), evidence]
    return Section(answer, lines, found.certificate)


def correlated_section(
    game: NormalForm, *, coarse: bool = False, watch: Watch | None = None
) -> Section:
    """The least and greatest welfare over correlated equilibria, or over coarse ones."""
    from gamecert.finite.correlated import correlated_range

    names, found = _Names(game), correlated_range(game, coarse=coarse, watch=watch)
    answer: dict[str, Any] = {"coarse": coarse}
    lines = [f"Welfare over {'coarse ' * coarse}correlated equilibria, checked by the kernel"]
    for end, word, welfare, distribution in (
        ("min", "least", found.min_welfare, found.min_distribution),
        ("max", "greatest", found.max_welfare, found.max_distribution),
    ):
        answer[f"{end}_welfare"] = long_text(welfare)
        answer[f"{end}_distribution"] = [
            {"profile": profile, "probability": long_text(share)}
            for profile, share in distribution.items()
        ]
        likeliest = sorted(distribution.items(), key=lambda item: -item[1])[: SHOWN // 2]
        rows = [[names.profile(profile), number_text(share)] for profile, share in likeliest]
        body = table_lines(rows) + more_lines(len(distribution) - len(rows))
        lines += [f"  {word}: {number_text(welfare)}, by drawing", *(f"  {line}" for line in body)]
    return Section({"correlated": answer}, lines, found.certificate)


def joined(certificates: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One certificate for all that these prove."""
    if len(certificates) == 1:
        return certificates[0]
    return {
        "format": certificates[0]["format"],
        "statement": {"kind": "all", "parts": [part["statement"] for part in certificates]},
        "proof": [part["proof"] for part in certificates],
    }


class _Names:
    """Labels that a terminal can show. A missing one is a number, and a repeated one gets one."""

    def __init__(self, game: NormalForm) -> None:
        self.players = _distinct(game.player_names or [""] * len(game.shape), "Player {}", 1)
        given = game.strategy_names or [[""] * count for count in game.shape]
        self.strategies = [_distinct(labels, "#{}", 0) for labels in given]

    def strategies_at(self, profile: Profile) -> list[str]:
        return [self.strategies[player][own] for player, own in enumerate(profile)]

    def profile(self, profile: Profile) -> str:
        return f"({', '.join(self.strategies_at(profile))})"

    def mixture(self, player: int, mixture: Sequence[Fraction]) -> str:
        played = [pair for pair in zip(self.strategies[player], mixture, strict=True) if pair[1]]
        if len(played) == 1:
            return played[0][0]
        return ", ".join(f"{name}: {number_text(share)}" for name, share in played)

    def parse(self, start: str) -> Profile:
        """Indices if it can be read so, and otherwise names, which may be in quotation marks."""
        words = [word.strip() for word in start.split(",")]
        if len(words) != len(self.players):
            raise InputError(
                f"--dynamics: give one strategy for each of the {len(self.players)} players, "
                "separated by commas"
            )
        indices = [{str(own): own for own in range(len(labels))} for labels in self.strategies]
        if all(map(contains, indices, words)):
            return tuple(map(getitem, indices, words))
        for player, word, labels in zip(self.players, words, self.strategies, strict=True):
            if word not in labels and word.strip('"') not in labels:
                raise InputError(
                    f"--dynamics: {player} has no strategy {excerpt(word)}; give names only "
                    f"({first_few(labels)}), or indices only (0 to {len(labels) - 1})"
                )
        pairs = zip(words, self.strategies, strict=True)
        return tuple(labels.index(w if w in labels else w.strip('"')) for w, labels in pairs)


def _distinct(labels: Sequence[str], fallback: str, first: int) -> list[str]:
    shown = [_printable(label) for label in labels]
    uses = Counter(shown)
    return [
        label if label and uses[label] == 1 else f"{label} {fallback.format(number)}".lstrip()
        for number, label in enumerate(shown, first)
    ]


def _printable(text: str) -> str:
    text = " ".join(text.split())
    text = text if len(text) <= 120 else text[:117] + "..."
    return "".join(mark if mark.isprintable() else repr(mark)[1:-1] for mark in text)


def _optimum_json(solution: Solution) -> dict[str, Any]:
    return {"optimum": outcome_json(solution.optimum), "wrae": wrae_json(solution)}


def _optimum_lines(names: _Names, solution: Solution, kind: str) -> list[str]:
    best, worst, optimum = solution.best_wrae, solution.worst_wrae, solution.optimum
    lines = [
        f"Optimal {kind}welfare: {number_text(optimum.welfare)} at {names.profile(optimum.profile)}"
    ]
    if best is not None and worst is not None:
        lines.append(
            f"{kind.capitalize()}WRaE: best {number_text(best)}, worst {number_text(worst)}"
        )
    return lines


def _move_json(move: Move) -> dict[str, Any]:
    return {"player": move.player, "profile": move.profile, "gain": long_text(move.gain)}


def trajectory_json(path: Trajectory) -> dict[str, Any]:
    return {
        "start": path.start,
        "moves": list(map(_move_json, path.moves)),
        "end": path.end,
        "converged": path.converged,
        "cycle_start": path.cycle_start,
    }


def _moves(names: _Names, moves: Sequence[Move]) -> list[str]:
    rows = [
        [
            names.players[move.player],
            f"gains {number_text(move.gain)}",
            f"→ {names.profile(move.profile)}",
        ]
        for move in moves[:SHOWN]
    ]
    return table_lines(rows) + more_lines(len(moves) - SHOWN)
