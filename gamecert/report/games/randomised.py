"""The sections about mixed strategies, and about correlated equilibria."""

from typing import Any

from gamecert.core.watch import Watch
from gamecert.finite.correlated import correlated_range
from gamecert.finite.dominance import iterated_dominance
from gamecert.finite.mixtures import Real, profile_json, pure_profile, real_json, real_text
from gamecert.finite.nash import mixed_equilibria, one_equilibrium
from gamecert.finite.normal_form import NormalForm
from gamecert.report.block import Block
from gamecert.report.games.answer import Room, Section
from gamecert.report.games.pure import price_notes, profile_block
from gamecert.report.games.subject import Pure, Subject, TableSubject
from gamecert.report.wording import counted, first_few, more, number_text

_LARGEST_WRITTEN_OUT = 2048


def mixed_section(game: NormalForm, certify: bool, watch: Watch) -> Section:
    """With more players than two, only the kernel's replay vouches for the search in floats."""
    two = len(game.shape) == 2
    found = mixed_equilibria(game, certify=certify or not two, watch=watch)
    count, covered = len(found.equilibria), "all equilibria" if found.components else "those listed"

    def exact(value: Real | None) -> Any:
        return None if value is None else real_json(value)

    keys = {
        "mixed_equilibria": found.certificate["statement"]["equilibria"],
        "mixed_components": found.components,
        "mixed_completeness_certified": found.completeness_certified,
        "mixed_isolated": found.isolated,
        "mixed_wrae": {"best": exact(found.best_wrae), "worst": exact(found.worst_wrae)},
        "mixed_price_of_anarchy": exact(found.price_of_anarchy),
        "mixed_price_of_stability": exact(found.price_of_stability),
    }
    kind = "extreme" if two else "Nash"
    heading = f"{counted(count, f'{kind} equilibrium', f'{kind} equilibria')}, pure ones included"
    if two:
        heading += f", in {counted(len(found.components or ()), 'component')}"
    evidence = "The kernel checked each one. "
    if found.completeness_certified:
        evidence = "The kernel checked each one, and that there are no others."
    elif two:
        why = "the game is too degenerate for it" if certify else "--certificate tries that"
        evidence += f"That none is missing is not certified: {why}."
    elif found.isolated is False:
        evidence += "It also checked that they are not isolated: there are infinitely many."
    else:
        evidence += "Ties leave open whether they are isolated, and there may be others."

    def blocks(room: Room) -> list[Block]:
        best, worst = map(real_text, (found.best_wrae, found.worst_wrae))
        notes = [
            *more(count - room.rows, "equilibria"),
            evidence,
            f"WRaE over {covered}: best {best}, worst {worst}",
            *price_notes(found.price_of_anarchy, found.price_of_stability),
        ]
        return [Block(heading, found.rows(room.rows), notes)]

    return Section(keys, blocks, found.certificate)


def one_section(subject: Subject, pure: Pure, watch: Watch) -> Section:
    """A game with solvers of its own is written out only if it has to be."""
    listed = pure.solution.equilibria
    may_have_value = len(subject.shape) == 2 and sum(subject.shape) <= _LARGEST_WRITTEN_OUT
    if listed and not may_have_value and not isinstance(subject, TableSubject):
        profile = listed[0].profile
        return Section(
            {"equilibrium": profile_json(pure_profile(subject.shape, profile))},
            lambda room: [profile_block(subject.names, "One equilibrium", profile, room)],
        )
    found = one_equilibrium(subject.normal_form(), watch=watch)
    keys: dict[str, Any] = {"equilibrium": profile_json(found.equilibrium)}
    notes = []
    if found.value is not None:
        keys["value"] = found.value
        notes = [f"The value of the game is {number_text(found.value)}"]
    heading = "One equilibrium, checked by the kernel"
    return Section(keys, lambda room: [Block(heading, found.rows(), notes)], found.certificate)


def dominance_section(game: NormalForm, watch: Watch) -> Section:
    found, names = iterated_dominance(game, watch=watch), game.names
    count = len(found.removed)

    def blocks(room: Room) -> list[Block]:
        notes = more(count - room.rows, "removals") + [
            f"{names.players[player]} keeps {first_few(names.strategy(player, a) for a in own)}"
            for player, own in enumerate(found.surviving)
        ]
        removed = counted(count, "strategy", "strategies")
        heading = f"Iterated strict dominance removes {removed}, checked by the kernel"
        return [Block(heading, found.rows(room.rows) if count else (), notes)]

    keys = {"removed": list(map(vars, found.removed)), "surviving": found.surviving}
    return Section({"dominance": keys}, blocks, found.certificate)


def correlated_section(game: NormalForm, coarse: bool, watch: Watch) -> Section:
    found = correlated_range(game, coarse=coarse, watch=watch)
    keys: dict[str, Any] = {"coarse": coarse}
    for end, welfare, distribution in (
        ("min", found.min_welfare, found.min_distribution),
        ("max", found.max_welfare, found.max_distribution),
    ):
        keys[f"{end}_welfare"] = welfare
        keys[f"{end}_distribution"] = [
            {"profile": profile, "probability": share} for profile, share in distribution.items()
        ]

    def blocks(room: Room) -> list[Block]:
        heading = f"Welfare over {'coarse ' * coarse}correlated equilibria, checked by the kernel"
        drawn = len(found.min_distribution | found.max_distribution)
        note = "A column is the chance of each profile in an equilibrium with that welfare."
        return [Block(heading, found.rows(room.rows), [*more(drawn - room.rows, "profiles"), note])]

    return Section({"correlated": keys}, blocks, found.certificate)
