"""`trade`: learners against a file of valuations, or against one of the paper's adversaries."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from algorithms.trade.protocol import Feedback
from gamecert.cli.common import (
    JsonFlag,
    Seed,
    Workers,
    number,
    print_json,
    printing_to_stderr,
    progress,
)
from gamecert.cli.outputs import CurveCsv, CurvePlot, check_outputs, not_read
from gamecert.core.errors import InputError
from gamecert.report.wording import counted
from verify.trade.commands import options


def command(
    file: Annotated[
        Path | None, typer.Argument(help="CSV with the columns seller and buyer, a round a row.")
    ] = None,
    learner: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="mw (the default), blocks, uniform, leader, fixed=PRICE, or your own as"
            " MODULE:NAME. Repeat it to compare several.",
        ),
    ] = None,
    adversary: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Instead of a file: nested, twin, hidden-block, mixture or random."
        ),
    ] = None,
    rounds: Annotated[
        int | None, Option(min=1, help="The horizon. With a file, only its first rows are played.")
    ] = None,
    factor: Annotated[str, Option(metavar="ALPHA", help="The α of α-regret.")] = "2",
    objective: Annotated[
        str, Option(metavar="NAME", help="gft (gain from trade) or welfare.")
    ] = "gft",
    feedback: Annotated[
        Feedback | None,
        Option(metavar="NAME", help="The most a learner may see: full, two-bit or one-bit."),
    ] = None,
    prices: Annotated[int, Option(min=1, max=2, help="How many prices a learner may post.")] = 2,
    value_range: options.Range = None,
    seller_column: options.SellerColumn = None,
    buyer_column: options.BuyerColumn = None,
    side_column: options.SideColumn = None,
    value_column: options.ValueColumn = None,
    round_column: options.RoundColumn = None,
    runs: Annotated[
        int | None,
        Option(min=1, help="Repetitions of what is random: 10, or 3 past a million rounds."),
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    curve: Annotated[
        bool, Option("--curve", help="Record regret against time, and fit its exponent.")
    ] = False,
    plot: CurvePlot = None,
    csv: CurveCsv = None,
    json: JsonFlag = False,
) -> None:
    """Measure the α-regret of pricing rules in repeated bilateral trade."""
    from algorithms.trade.loading import load_learner
    from algorithms.trade.regret import Adversary, check_factor, run_trade
    from algorithms.trade.valuations import Valuations
    from instances.trade import adversaries
    from instances.trade.valuations_file import read_valuations
    from verify.trade.commands import trade_output
    from verify.trade.plots import regret as regret_plot

    check_outputs(file, csv, picture=plot)
    alpha, ends = check_factor(number("--factor", factor)), options.range_ends(value_range)
    columns = seller_column, buyer_column, side_column, value_column, round_column
    source: Valuations | Adversary
    if file and adversary is None:
        with options.showing_options():
            source = read_valuations(file, ends, *columns)
        if rounds and rounds > len(source):
            has = counted(len(source), "round" if side_column else "row")
            raise InputError(f"{file}: has {has}, fewer than --rounds")
        source = source.take(slice(rounds))
    elif adversary is None or file:
        raise InputError("give either a file of valuations or --adversary")
    elif rounds is None or ends or any(columns):
        raise InputError("--adversary needs --rounds, and takes no --range and no columns")
    else:
        source = adversaries.adversary(adversary, rounds, alpha)

    with printing_to_stderr(), not_read(plot, csv):
        learners = [load_learner(name, seed) if ":" in name else name for name in learner or ["mw"]]
        with progress("runs") as report:
            experiment = run_trade(
                source,
                learners,
                factor=alpha,
                objective=objective,
                feedback=feedback,
                prices=prices,
                curve=bool(curve or plot or csv),
                runs=runs,
                seed=seed,
                workers=workers,
                progress=report,
            )
    if csv:
        regret_plot.write_curves(experiment, csv)
    if plot:
        regret_plot.plot_regret(experiment, plot)
    if json:
        print_json(trade_output.as_json(experiment))
    else:
        trade_output.show(experiment, ends)
