"""`sweep`: a market's pure equilibria at every α from 0 to 1."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, print_json
from gamecert.cli.outputs import check_outputs, is_nfg
from gamecert.cli.searching import Html, Limit, Timeout, long_numbers, watching
from gamecert.core.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(help="A market, in TOML or JSON.")],
    plot: Annotated[
        Path | None, Option(help="Draw WRaE and the paper's bound to a .png, .svg or .pdf.")
    ] = None,
    html: Html = None,
    limit: Limit = 10_000,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Cut α from 0 to 1 into the exact pieces on which the pure equilibria do not change."""
    from algorithms.market.guarantees import scope
    from algorithms.market.sweep import sweep
    from gamecert.report.plotting import picture_format
    from instances.market.file import read_market
    from verify.market.commands.market_text import Names, block_lines
    from verify.market.commands.sweep_output import sweep_answer, sweep_blocks
    from verify.market.plots.phases import plot_phases

    if is_nfg(file):
        raise InputError(f"{file}: an .nfg file has no transaction cost to sweep; give a market")
    if plot:
        picture_format(plot)
    check_outputs(file, plot, html)
    with watching("Sweeping", timeout) as watch:
        market = read_market(file)
        diagram = sweep(market, limit if json else 0, watch=watch)
    with long_numbers():
        names, standing = Names(market), scope(replace(market, alpha=0))
        blocks = sweep_blocks(names, standing, diagram)
        if plot:
            plot_phases(market, diagram, plot)
        if html:
            from verify.market.plots.pages import write_sweep_page

            write_sweep_page(file.name, blocks, market, diagram, html)
        if json:
            print_json(sweep_answer(names, standing, diagram))
        else:
            print("\n".join(block_lines(blocks)))
            for path in filter(None, (plot, html)):
                print(f"\nWrote {path}")
