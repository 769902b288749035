"""`sweep`: a market's pure equilibria at every α from 0 to 1."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, print_json
from gamecert.cli.outputs import check_outputs, write_certificate
from gamecert.cli.searching import Html, Latex, Limit, Timeout, long_numbers, watching


def command(
    file: Annotated[Path, typer.Argument(help="A market, in TOML or JSON.")],
    plot: Annotated[
        Path | None, Option(help="Draw WRaE and the paper's bound to a .png, .svg or .pdf.")
    ] = None,
    certificate: Annotated[
        Path | None, Option(help="Write a proof of the answer, which `check` replays.")
    ] = None,
    html: Html = None,
    latex: Latex = None,
    limit: Limit = 10_000,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Cut α from 0 to 1 into the exact pieces on which the pure equilibria do not change."""
    from algorithms.market.sweep import sweep
    from gamecert.core.files import write_file
    from gamecert.report.plotting import picture_format, svg
    from instances.market.file import read_market
    from verify.market.answers.sweep import sweep_answer
    from verify.market.plots.phases import CAPTION, phase_figure, plot_phases

    if plot:
        picture_format(plot)
    check_outputs(file, plot, certificate, html, latex)
    with watching("Sweeping", timeout) as watch:
        market = read_market(file)
        with long_numbers():
            listed = limit if json or certificate else 0
            diagram = sweep(market, listed, certify=certificate is not None, watch=watch)
    with long_numbers():
        answer = sweep_answer(market, diagram)
        if plot:
            plot_phases(market, diagram, plot)
        if html:
            picture = svg(phase_figure(market, diagram), "Best and worst WRaE against α")
            write_file(html, answer.html(file.name, picture, CAPTION))
        if latex:
            write_file(latex, answer.to_latex())
        if certificate and answer.certificate:
            write_certificate(answer.certificate, certificate)
        if json:
            print_json(answer.data)
        else:
            notes = [f"Wrote {path}" for path in (plot, html, latex) if path]
            if certificate:
                notes.append(f"The kernel accepted the certificate, which is in {certificate}")
            print(answer, *notes, sep="\n\n")
