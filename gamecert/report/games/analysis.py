"""Puts questions to a game, and gathers the answers."""

from gamecert.core.errors import InputError
from gamecert.core.watch import Watch
from gamecert.finite.normal_form import NormalForm
from gamecert.report.games import pure
from gamecert.report.games.answer import Answer
from gamecert.report.games.subject import Subject, TableSubject


def analyse(
    game: NormalForm | Subject,
    *,
    limit: int = 10_000,
    egalitarian: bool = False,
    dynamics: str | None = None,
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
    if mixed or correlated or coarse:
        from gamecert.report.games import randomised

        randomised.check_sizes(subject.shape, mixed, correlated or coarse)
        table = subject.normal_form()
    found = subject.pure(limit, certify, watch)
    sections = [pure.equilibria_section(subject, found), found.own]
    if egalitarian:
        sections.append(pure.egalitarian_section(subject, certify, watch))
    if start is not None:
        sections.append(pure.dynamics_section(subject, start, dynamics or "", watch))
    if mixed:
        sections.append(randomised.mixed_section(table, certify, watch))
    if correlated or coarse:
        sections.append(randomised.correlated_section(table, coarse, watch))
    return Answer(sections, limit)
