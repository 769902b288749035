"""`trade`: learners against a file of valuations, or against one of the paper's adversaries."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from algorithms.trade.protocol import Feedback
from gamecert.cli.common import JsonFlag, Seed, Workers, number, print_json, progress
from gamecert.cli.outputs import CurveCsv, CurvePlot, check_outputs
from gamecert.core.errors import InputError
from gamecert.report.wording import counted


def command(
    file: Annotated[
        Path | None, typer.Argument(help="CSV with the columns seller and buyer, a round a row.")
    ] = None,
    learner: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="mw (the default), blocks, uniform, leader, fixed=PRICE, or your own class as"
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
    value_range: Annotated[
        tuple[str, str] | None,
        Option("--range", metavar="LOW HIGH", help="Rescale valuations from this range to [0, 1]."),
    ] = None,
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
    from algorithms.trade.regret import Adversary, check_factor, check_learners, run_trade
    from algorithms.trade.valuations import Valuations
    from gamecert.report.plotting import picture_format
    from instances.trade import adversaries
    from instances.trade.valuations_file import read_valuations
    from verify.trade.commands import trade_output
    from verify.trade.commands.trade_learner import load_learner, printing_to_stderr
    from verify.trade.plots import regret as regret_plot

    if plot:
        picture_format(plot)
    check_outputs(file, plot, csv)
    alpha = check_factor(number("--factor", factor))
    with printing_to_stderr():
        named = [load_learner(name) if ":" in name else name for name in learner or ["mw"]]
        learners = check_learners(named, feedback, prices)

        source: Valuations | Adversary
        if file and adversary is None:
            low, high = (number("--range", end) for end in value_range or ("0", "1"))
            source = read_valuations(file, (low, high))
            if rounds and rounds > len(source):
                raise InputError(f"{file}: has {counted(len(source), 'row')}, fewer than --rounds")
            source = source.take(slice(rounds))
        elif adversary is None or file:
            raise InputError("give either a file of valuations or --adversary")
        elif rounds is None or value_range:
            raise InputError("--adversary needs --rounds, and takes no --range")
        else:
            source = adversaries.adversary(adversary, rounds, alpha)

        with progress("runs") as report:
            experiment = run_trade(
                source,
                learners,
                factor=alpha,
                objective=objective,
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
        trade_output.show(experiment, value_range and (low, high))
