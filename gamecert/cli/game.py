"""`game`: the equilibria and the optimum of a market or of a game in normal form."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, number, print_json
from gamecert.cli.outputs import check_outputs, is_nfg, write_certificate
from gamecert.cli.searching import Html, Limit, Timeout, long_numbers, watching
from gamecert.core.errors import InputError
from gamecert.finite.normal_form import NormalForm
from gamecert.report.wording import SHOWN

if TYPE_CHECKING:
    from algorithms.market.model import Market


def command(
    file: Annotated[Path, typer.Argument(help="A market in TOML or JSON, or a Gambit .nfg file.")],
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
        bool, Option("--mixed", help="List every extreme equilibrium of a two-player game.")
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
    limit: Limit = 10_000,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Find every pure equilibrium, the optimum and the welfare regret (WRaE), exactly."""
    from gamecert.cli import normal_form

    check_outputs(file, certificate, export, html)
    formats = (".nfg",) if is_nfg(file) else (".nfg", ".toml", ".json")
    if export and export.suffix.lower() not in formats:
        raise InputError(f"--export: the name must end in {' or '.join(formats)}")
    certify, correlated = certificate is not None, correlated or coarse
    with watching("Searching", timeout) as watch:
        game = _read(file, alpha)
        with long_numbers():
            wanted = mixed or correlated or (export is not None and is_nfg(export))
            table = _table(game, mixed, correlated) if wanted else None
            if isinstance(game, NormalForm):
                path = (
                    []
                    if dynamics is None
                    else [normal_form.dynamics_section(game, dynamics, watch=watch)]
                )
                pure = normal_form.pure_section(
                    game, limit=limit, egalitarian=egalitarian, certify=certify, watch=watch
                )
                sections = [pure, *path]
            else:
                from verify.market.commands.market_output import market_sections

                listed = limit if json or certify else min(limit, SHOWN)
                sections = market_sections(game, listed, certify, egalitarian, dynamics, watch)
            if table and mixed:
                sections.append(normal_form.mixed_section(table, certify=certify, watch=watch))
            if table and correlated:
                sections.append(normal_form.correlated_section(table, coarse=coarse, watch=watch))
    with long_numbers():
        notes = []
        if certificate:
            write_certificate(
                normal_form.joined([s.certificate for s in sections if s.certificate]), certificate
            )
            notes.append(f"The kernel accepted the certificate, which is in {certificate}")
            if egalitarian and not isinstance(game, NormalForm):
                notes.append("It does not cover the egalitarian objective")
        if export:
            _export(table if table and is_nfg(export) else game, export)
            notes.append(f"Wrote the game to {export}")
        if html:
            from verify.market.commands.market_output import page_parts
            from verify.market.plots.pages import write_game_page

            write_game_page(file.name, page_parts(sections), html)
            notes.append(f"Wrote the page {html}")
        if json:
            print_json({key: value for part in sections for key, value in part.answer.items()})
        else:
            parts = [section.lines for section in sections] + [notes] * bool(notes)
            print("\n\n".join("\n".join(lines) for lines in parts))


def _read(file: Path, alpha: str | None) -> "Market | NormalForm":
    if is_nfg(file):
        from gamecert.finite.nfg import read_nfg

        if alpha is not None:
            raise InputError("--alpha: an .nfg file has no transaction cost")
        return read_nfg(file)
    from instances.market.file import read_market

    share = None if alpha is None else number("--alpha", alpha)
    market = read_market(file)
    return market if share is None else replace(market, alpha=share)


def _table(game: "Market | NormalForm", mixed: bool, correlated: bool) -> NormalForm:
    """The game in normal form. What is too large for its purpose is refused before any search."""
    shape = game.shape if isinstance(game, NormalForm) else (len(game.orders),) * len(game.buyers)
    if mixed:
        from gamecert.finite.bimatrix.enumeration import check_bimatrix

        check_bimatrix(shape)
    if correlated:
        from gamecert.finite.correlated import check_size

        check_size(shape)
    if isinstance(game, NormalForm):
        return game
    from algorithms.market.tensor import normal_form

    return normal_form(game)


def _export(game: "Market | NormalForm", path: Path) -> None:
    from gamecert.finite.nfg import write_nfg
    from instances.market.file import write_market

    if isinstance(game, NormalForm):
        write_nfg(game, path)
    else:
        write_market(game, path)
