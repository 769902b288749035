"""The sections about mixed and correlated equilibria."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from gamecert.core.watch import Watch
from gamecert.finite.bimatrix.enumeration import check_bimatrix, expected_utilities
from gamecert.finite.certificates import mixed_equilibria
from gamecert.finite.correlated import check_size, correlated_range
from gamecert.finite.names import Names
from gamecert.finite.normal_form import NormalForm
from gamecert.report.block import Block
from gamecert.report.games.answer import Room, Section
from gamecert.report.wording import counted, more, number_text


def check_sizes(shape: tuple[int, ...], mixed: bool, correlated: bool) -> None:
    """Refuse what is too large before any search."""
    if mixed:
        check_bimatrix(shape)
    if correlated:
        check_size(shape)


def mixed_section(game: NormalForm, certify: bool, watch: Watch) -> Section:
    found = mixed_equilibria(game, certify=certify, watch=watch)
    keys = {
        "mixed_equilibria": found.certificate["statement"]["equilibria"],
        "mixed_components": found.components,
        "mixed_completeness_certified": found.completeness_certified,
    }

    def blocks(room: Room) -> list[Block]:
        members = [(k, member) for k, group in enumerate(found.components, 1) for member in group]
        rows = [["component", *game.names.players, "utilities"]]
        for component, member in members[: room.rows]:
            pair = found.equilibria[member]
            mixtures = [_mixture(game.names, player, own) for player, own in enumerate(pair)]
            utilities = ", ".join(map(number_text, expected_utilities(game, *pair)))
            rows.append([str(component), *mixtures, utilities])
        evidence = "The kernel checked each one, and that there are no others."
        if not found.completeness_certified:
            why = "the game is too degenerate for it" if certify else "--certificate tries that"
            evidence = f"The kernel checked each one. That none is missing is not certified: {why}."
        count = counted(len(members), "extreme equilibrium", "extreme equilibria")
        heading = f"{count}, pure ones included, in {counted(len(found.components), 'component')}"
        return [Block(heading, rows, [*more(len(members) - room.rows, "equilibria"), evidence])]

    return Section(keys, blocks, found.certificate)


def correlated_section(game: NormalForm, coarse: bool, watch: Watch) -> Section:
    found = correlated_range(game, coarse=coarse, watch=watch)
    ends = [
        ("min", "least", found.min_welfare, found.min_distribution),
        ("max", "greatest", found.max_welfare, found.max_distribution),
    ]
    keys: dict[str, Any] = {"coarse": coarse}
    for end, _, welfare, distribution in ends:
        keys[f"{end}_welfare"] = welfare
        keys[f"{end}_distribution"] = [
            {"profile": profile, "probability": share} for profile, share in distribution.items()
        ]

    def blocks(room: Room) -> list[Block]:
        shown = [
            Block(f"Welfare over {'coarse ' * coarse}correlated equilibria, checked by the kernel")
        ]
        for _, word, welfare, distribution in ends:
            likeliest = sorted(distribution.items(), key=lambda item: -item[1])[: room.rows]
            rows = [[game.names.profile(drawn), number_text(share)] for drawn, share in likeliest]
            rest = more(len(distribution) - room.rows, "profiles")
            heading = f"The {word}: {number_text(welfare)}, by drawing"
            shown.append(Block(heading, [["profile", "probability"], *rows], rest))
        return shown

    return Section({"correlated": keys}, blocks, found.certificate)


def _mixture(names: Names, player: int, mixture: Sequence[Fraction]) -> str:
    played = [(names.strategy(player, own), share) for own, share in enumerate(mixture) if share]
    if len(played) == 1:
        return played[0][0]
    return ", ".join(f"{name}: {number_text(share)}" for name, share in played)
