"""Puts questions to a game, and gathers the answers."""

from gamecert.core.errors import InputError
from gamecert.core.watch import Watch
from gamecert.finite.correlated import check_correlated_size
from gamecert.finite.nash import check_mixed_size
from gamecert.finite.normal_form import NormalForm
from gamecert.report.games import pure, randomised
from gamecert.report.games.answer import Answer
from gamecert.report.games.subject import Subject, TableSubject


def analyse(
    game: NormalForm | Subject,
    *,
    limit: int = 10_000,
    egalitarian: bool = False,
    dynamics: str | None = None,
    dominance: bool = False,
    one: bool = False,
    mixed: bool = False,
    correlated: bool = False,
    coarse: bool = False,
    certify: bool = False,
    watch: Watch | None = None,
) -> Answer:
    """All that `gamecert game` says, with the same options."""
    subject, watch = TableSubject(game) if isinstance(game, NormalForm) else game, watch or Watch()
    try:
        start = None if dynamics is None else subject.names.parse(dynamics)
    except InputError as error:
        raise InputError(f"--dynamics: {error}") from None
    # What is too large is refused before any search.
    if mixed:
        check_mixed_size(subject.shape)
    if correlated or coarse:
        check_correlated_size(subject.shape)
    if mixed or dominance or correlated or coarse:
        table = subject.normal_form()
    found = subject.pure(limit, certify, watch)
    sections = [pure.equilibria_section(subject, found), found.own]
    if egalitarian:
        sections.append(pure.egalitarian_section(subject, certify, watch))
    if start is not None:
        sections.append(pure.dynamics_section(subject, start, dynamics or "", watch))
    if dominance:
        sections.append(randomised.dominance_section(table, watch))
    if one:
        sections.append(randomised.one_section(subject, found, watch))
    if mixed:
        sections.append(randomised.mixed_section(table, certify, watch))
    if correlated or coarse:
        sections.append(randomised.correlated_section(table, coarse, watch))
    return Answer(sections, limit)
