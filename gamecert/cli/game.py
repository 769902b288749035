"""`game`: the equilibria and the optimum of a market or of a game in normal form."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, number, print_json
from gamecert.cli.outputs import check_outputs, write_certificate
from gamecert.cli.searching import Html, Latex, Limit, Timeout, long_numbers, watching
from gamecert.core.errors import InputError
from gamecert.report.wording import SHOWN

if TYPE_CHECKING:
    from gamecert.report.games.subject import Subject


def command(
    file: Annotated[
        Path,
        typer.Argument(
            help="A market (TOML, JSON), a Gambit .nfg file, a CSV matrix or lrsnash's text."
        ),
    ],
    alpha: Annotated[
        str | None, Option(help="The transaction cost's α, in place of the market's own.")
    ] = None,
    dynamics: Annotated[
        str | None,
        Option(metavar="START", help="Follow best responses from these orders, between commas."),
    ] = None,
    egalitarian: Annotated[
        bool, Option("--egalitarian", help="Also take the least utility as the objective.")
    ] = False,
    mixed: Annotated[
        bool, Option("--mixed", help="List every Nash equilibrium, in mixed strategies too.")
    ] = False,
    one: Annotated[
        bool, Option("--one", help="Find one equilibrium fast, and a constant-sum game's value.")
    ] = False,
    dominance: Annotated[
        bool, Option("--dominance", help="Remove strictly dominated strategies, round after round.")
    ] = False,
    correlated: Annotated[
        bool, Option("--correlated", help="Bound the welfare of correlated equilibria.")
    ] = False,
    coarse: Annotated[
        bool, Option("--coarse", help="The same for coarse correlated equilibria instead.")
    ] = False,
    certificate: Annotated[
        Path | None, Option(help="Write a proof of the answer, which `check` replays.")
    ] = None,
    export: Annotated[
        Path | None, Option(help="Write the game as .nfg, or a market as .toml or .json.")
    ] = None,
    html: Html = None,
    latex: Latex = None,
    limit: Limit = 10_000,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Find every pure equilibrium, the optimum and the welfare regret (WRaE), exactly."""
    from gamecert.core.files import write_file
    from gamecert.finite.nfg import write_nfg
    from gamecert.report.games.analysis import analyse

    check_outputs(file, certificate, export, html, latex)
    with watching("Searching", timeout) as watch:
        subject = _read(file, alpha)
        formats = ".nfg", *subject.formats
        if export and export.suffix.lower() not in formats:
            raise InputError(f"--export: the name must end in {' or '.join(formats)}")
        table = subject.normal_form() if export and export.suffix.lower() == ".nfg" else None
        with long_numbers():
            answer = analyse(
                subject,
                limit=limit if json or html or latex or certificate else min(limit, SHOWN),
                egalitarian=egalitarian,
                dynamics=dynamics,
                dominance=dominance,
                one=one,
                mixed=mixed,
                correlated=correlated,
                coarse=coarse,
                certify=certificate is not None,
                watch=watch,
            )
    with long_numbers():
        notes = []
        if export:
            write_nfg(table, export) if table else subject.export(export)
            notes.append(f"Wrote the game to {export}")
        if certificate and answer.certificate:
            write_certificate(answer.certificate, certificate)
            notes.append(f"The kernel accepted the certificate, which is in {certificate}")
        if html:
            write_file(html, answer.html(file.name))
            notes.append(f"Wrote the page {html}")
        if latex:
            write_file(latex, answer.to_latex())
            notes.append(f"Wrote the tables to {latex}")
        if json:
            print_json(answer.data)
        else:
            print(answer, *[""] * bool(notes), *notes, sep="\n")


def _read(file: Path, alpha: str | None) -> "Subject":
    """A table of payoffs is ours to read. Any other kind of game belongs to a paper."""
    from gamecert.finite.files import game_text, table_in
    from gamecert.report.games.subject import TableSubject

    share, text = None if alpha is None else number("--alpha", alpha), game_text(file)
    if game := table_in(file, text):
        if share is not None:
            raise InputError("--alpha: a table of payoffs has no transaction cost")
        return TableSubject(game)
    from gamecert.audit.installed import game_formats, require_working

    for wanted in (file.suffix.lower(), ".toml"):
        for suffix, module in game_formats():
            if suffix == wanted:
                subject: Subject = import_module(module).read(file, text, share)
                return subject
    require_working()
    raise InputError(f"{file}: no installed paper reads such a file")
